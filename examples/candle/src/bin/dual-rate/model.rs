//! A language model that reads a scene's text, and a head that predicts each object's next step.
//!
//! In the shapes, B counts a batch's rows, L its tokens, N its objects, and K the frames that one
//! pass of the language model serves.

use anyhow::{Context, Result};
use assay_candle::{Block, to_candle};
use candle_core::{D, DType, Device, IndexOp, Tensor};
use candle_nn::{Activation, Embedding, Linear, Sequential, VarBuilder, embedding, linear, seq};
use dualrate_data::Batch;

/// The most tokens in a context. One frame of the largest sample scene needs about 360.
pub const MAX_TOKENS: usize = 384;
const WIDTH: usize = 16;
const HEADS: usize = 1;
/// The head sees an object's state and static features, `gravity_dt`, and the context's summary.
const HEAD_INPUTS: usize = 6 + 7 + 3 + WIDTH;
const HEAD_WIDTH: usize = 64;

pub struct Model {
    tokens: Embedding,
    positions: Embedding,
    block: Block,
    next_token: Linear,
    head: Sequential,
    device: Device,
}

pub struct Losses {
    /// The cross-entropy of each next token.
    pub text: Tensor,
    /// The mean squared error of the normalised steps.
    pub physics: Tensor,
}

impl Model {
    pub fn new(vocabulary: usize, builder: VarBuilder) -> Result<Self> {
        Ok(Self {
            tokens: embedding(vocabulary, WIDTH, builder.pp("tokens"))?,
            positions: embedding(MAX_TOKENS, WIDTH, builder.pp("positions"))?,
            block: Block::new(WIDTH, HEADS, Activation::Gelu, builder.pp("block"))?,
            next_token: linear(WIDTH, vocabulary, builder.pp("next_token"))?,
            head: seq()
                .add(linear(HEAD_INPUTS, HEAD_WIDTH, builder.pp("head.hidden"))?)
                .add(Activation::Silu)
                .add(linear(HEAD_WIDTH, 6, builder.pp("head.output"))?),
            device: builder.device().clone(),
        })
    }

    /// The slow part: the language model's output for each token, B × L × width.
    ///
    /// Rows must be padded on the right. Causal attention then hides the padding from every token.
    pub fn read(&self, batch: &Batch) -> Result<Tensor> {
        let ids = self.tensor(batch, "input_ids")?;
        let places = Tensor::arange(0, ids.dim(1)? as u32, &self.device)?;
        let tokens = ids
            .apply(&self.tokens)?
            .broadcast_add(&places.apply(&self.positions)?)?;
        Ok(tokens.apply(&self.block)?)
    }

    /// The fast part: the normalised step from each of `states`. Both are B × K × N × 6.
    pub fn predict(&self, batch: &Batch, summary: &Tensor, states: &Tensor) -> Result<Tensor> {
        let (rows, frames, objects, _) = states.dims4()?;
        // The features of a scene or of an object, repeated for each of the states.
        let repeated = |features: &Tensor| {
            let width = features.dim(D::Minus1)?;
            features
                .reshape((rows, 1, (), width))?
                .broadcast_as((rows, frames, objects, width))
        };
        // Static features are not normalised, and a radius is far larger than a friction.
        let fixed = (self.tensor(batch, "static")? + 1.0)?.log()?;
        let inputs = [
            states.clone(),
            repeated(&fixed)?,
            repeated(&self.tensor(batch, "gravity_dt")?)?,
            repeated(&summary.tanh()?)?,
        ];
        // `cat` can give strides that candle's matrix product refuses.
        let inputs = Tensor::cat(&inputs, D::Minus1)?.contiguous()?;
        Ok(inputs.apply(&self.head)?)
    }

    /// Both losses of a batch that has tick targets.
    pub fn losses(&self, batch: &Batch) -> Result<Losses> {
        let outputs = self.read(batch)?;
        Ok(Losses {
            text: self.text_loss(batch, &outputs)?,
            physics: self.physics_loss(batch, &summarise(batch, &outputs)?)?,
        })
    }

    fn text_loss(&self, batch: &Batch, outputs: &Tensor) -> Result<Tensor> {
        let ids = self.tensor(batch, "input_ids")?;
        let (mut before, mut next) = (Vec::new(), Vec::new());
        for (row, sample) in batch.samples().iter().enumerate() {
            before.push(outputs.i((row, ..sample.tokens() - 1))?);
            next.push(ids.i((row, 1..sample.tokens()))?);
        }
        let logits = Tensor::cat(&before, 0)?.apply(&self.next_token)?;
        Ok(candle_nn::loss::cross_entropy(
            &logits,
            &Tensor::cat(&next, 0)?,
        )?)
    }

    fn physics_loss(&self, batch: &Batch, summary: &Tensor) -> Result<Tensor> {
        let steps = self.predict(batch, summary, &self.tensor(batch, "tick_state")?)?;
        let errors = (steps - self.tensor(batch, "tick_delta")?)?
            .sqr()?
            .mean(D::Minus1)?;

        // Padded objects, and frames past a scene's end, do not count.
        let frames = self.tensor(batch, "tick_mask")?.unsqueeze(2)?;
        let objects = self.tensor(batch, "obj_mask")?.unsqueeze(1)?;
        let counted = frames.broadcast_mul(&objects)?.to_dtype(DType::F32)?;
        Ok(((errors * &counted)?.sum_all()? / counted.sum_all()?)?)
    }

    /// One of the batch's tensors, on the model's device.
    pub fn tensor(&self, batch: &Batch, name: &str) -> Result<Tensor> {
        let tensor = batch
            .tensor(name)
            .with_context(|| format!("the batch has no `{name}`"))?;
        to_candle(tensor, &self.device)
    }
}

/// The output at each context's last token, which has seen all of it: B × width.
pub fn summarise(batch: &Batch, outputs: &Tensor) -> Result<Tensor> {
    let mut last = Vec::new();
    for (row, sample) in batch.samples().iter().enumerate() {
        last.push(outputs.i((row, sample.tokens() - 1))?);
    }
    Ok(Tensor::stack(&last, 0)?)
}
