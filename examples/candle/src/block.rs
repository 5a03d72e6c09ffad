//! A transformer block that candle can train. `tests/pytorch.rs` holds it to PyTorch's numbers.

use candle_core::{D, Module, Result, Tensor};
use candle_nn::ops::{layer_norm_slow, softmax};
use candle_nn::{Activation, Init, Linear, VarBuilder, linear, linear_no_bias};

/// Causal self-attention and a feed-forward layer, each after a layer norm.
pub struct Block {
    heads: usize,
    attention_norm: LayerNorm,
    // Three matrices and not one, so that `check_gradients` sees it if only the values learn.
    query: Linear,
    key: Linear,
    value: Linear,
    mix: Linear,
    feed_forward_norm: LayerNorm,
    up: Linear,
    activation: Activation,
    down: Linear,
}

impl Block {
    /// A block for tokens of `width` features, which `heads` must divide.
    pub fn new(
        width: usize,
        heads: usize,
        activation: Activation,
        builder: VarBuilder,
    ) -> Result<Self> {
        Ok(Self {
            heads,
            attention_norm: LayerNorm::new(width, builder.pp("attention_norm"))?,
            query: linear_no_bias(width, width, builder.pp("query"))?,
            key: linear_no_bias(width, width, builder.pp("key"))?,
            value: linear_no_bias(width, width, builder.pp("value"))?,
            mix: linear(width, width, builder.pp("mix"))?,
            feed_forward_norm: LayerNorm::new(width, builder.pp("feed_forward_norm"))?,
            up: linear(width, 2 * width, builder.pp("up"))?,
            activation,
            down: linear(2 * width, width, builder.pp("down"))?,
        })
    }

    /// What each token takes from itself and those before it: batch × length × width.
    pub fn attend(&self, tokens: &Tensor) -> Result<Tensor> {
        let (batch, length, width) = tokens.dims3()?;
        let head_width = width / self.heads;
        let normed = tokens.apply(&self.attention_norm)?;
        let by_head = |layer: &Linear| {
            let shape = (batch, length, self.heads, head_width);
            normed
                .apply(layer)?
                .reshape(shape)?
                .transpose(1, 2)?
                .contiguous()
        };
        let queries = (by_head(&self.query)? / (head_width as f64).sqrt())?;
        let scores = queries.matmul(&by_head(&self.key)?.t()?)?;

        // The logarithm is 0 for the tokens that may be seen, and −∞ for later ones.
        let causal = Tensor::tril2(length, tokens.dtype(), tokens.device())?.log()?;
        // Not `softmax_last_dim`, which has no backward pass.
        let shares = softmax(&scores.broadcast_add(&causal)?, D::Minus1)?;
        let taken = shares.matmul(&by_head(&self.value)?)?;
        taken
            .transpose(1, 2)?
            .reshape(tokens.shape())?
            .apply(&self.mix)
    }
}

impl Module for Block {
    fn forward(&self, tokens: &Tensor) -> Result<Tensor> {
        let tokens = (tokens + self.attend(tokens)?)?;
        let hidden = tokens.apply(&self.feed_forward_norm)?.apply(&self.up)?;
        tokens + hidden.apply(&self.activation)?.apply(&self.down)?
    }
}

/// Stands in for `candle_nn::LayerNorm`, which has no backward pass on contiguous input.
struct LayerNorm {
    weight: Tensor,
    bias: Tensor,
}

impl LayerNorm {
    fn new(width: usize, builder: VarBuilder) -> Result<Self> {
        Ok(Self {
            weight: builder.get_with_hints(width, "weight", Init::Const(1.0))?,
            bias: builder.get_with_hints(width, "bias", Init::Const(0.0))?,
        })
    }
}

impl Module for LayerNorm {
    fn forward(&self, tokens: &Tensor) -> Result<Tensor> {
        layer_norm_slow(tokens, &self.weight, &self.bias, 1e-5)
    }
}
