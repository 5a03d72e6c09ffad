//! Trains a DeepONet on field-data's batches, to tell what the heat equation makes of a plate's
//! temperatures. It is then scored, in physical units, on fields that it has not seen.

use std::f32::consts::PI;

use anyhow::Result;
use assay_candle::{
    check_gradients, check_loss_fell, from_candle, named_weights, seed_weights, to_candle,
};
use candle_core::{DType, Device, Tensor};
use candle_nn::{Activation, AdamW, Optimizer, Sequential, VarBuilder, VarMap, linear, seq};
use field_data::ndarray::{Array2, Ix2};
use field_data::{
    FieldBatches, Generator, Normalisation, Normaliser, Prediction, ScoreOptions, ScoreReport,
    Split, Target, coordinate_features,
};

const GRID: usize = 16;
const POINTS: usize = GRID * GRID;
const FOURIER_ORDER: usize = 2;
const WIDTH: usize = 64;
const BASIS_FUNCTIONS: usize = 16;
const BATCH_SIZE: usize = 32;
const EPOCHS: u32 = 80;
const LEARNING_RATE: f64 = 0.01;
const SEED: u64 = 7;

fn main() -> Result<()> {
    let device = Device::Cpu;
    // For fields in files, use `Split::load`.
    let (train, test) = (heat_fields(256, 1)?, heat_fields(32, 2)?);
    // The statistics come from the training split alone, and serve the test split too.
    let normaliser = Normaliser::fit_targets(&train, Normalisation::Global)?;
    let batches = FieldBatches::new(&train, BATCH_SIZE)?
        .shuffle(SEED.into())
        .normalise(&normaliser)?;
    let points = to_candle(coordinate_features(GRID, FOURIER_ORDER)?, &device)?;

    let variables = VarMap::new();
    let builder = VarBuilder::from_varmap(&variables, DType::F32, &device);
    let model = DeepOnet::new(train.input_points(), points.dim(1)?, builder)?;
    let weights = named_weights(&variables);
    seed_weights(&weights, SEED)?;
    let mut optimiser = AdamW::new_lr(variables.all_vars(), LEARNING_RATE)?;

    let score = || -> Result<ScoreReport> {
        let outputs = model.forward(&to_candle(test.inputs(), &device)?, &points)?;
        let mut fields = from_candle(&outputs)?.to_array::<f32, Ix2>()?;
        normaliser.invert(&mut fields)?;
        Ok(Target::new(test.targets()).score(&Prediction::new(fields), &ScoreOptions::new())?)
    };
    let before = score()?;

    for epoch in 0..EPOCHS {
        optimiser.set_learning_rate(LEARNING_RATE * (1.0 - f64::from(epoch) / f64::from(EPOCHS)));
        let mut losses = Vec::new();
        for batch in batches.epoch(epoch.into()) {
            let outputs = model.forward(&to_candle(batch.inputs(), &device)?, &points)?;
            let loss = candle_nn::loss::mse(&outputs, &to_candle(batch.targets(), &device)?)?;
            let gradients = loss.backward()?;
            check_gradients(&weights, &gradients)?;
            optimiser.step(&gradients)?;
            losses.push(loss.to_scalar::<f32>()?);
        }
        if epoch.is_multiple_of(10) {
            let mean = losses.iter().sum::<f32>() / losses.len() as f32;
            println!("epoch {epoch:2}: loss {mean:.4}");
        }
    }
    println!("Every weight had a gradient at every step.");

    let after = score()?;
    println!("\nThe test split\n{after}");
    let [before, after] = [before, after].map(|report| report.mean_relative_l2() as f32);
    check_loss_fell("Mean relative L2", before, after, 0.15)
}

/// The trunk gives some basis functions at each point, and the branch their weights for each input.
struct DeepOnet {
    branch: Sequential,
    trunk: Sequential,
}

impl DeepOnet {
    fn new(input_points: usize, point_features: usize, builder: VarBuilder) -> Result<Self> {
        let network = |inputs, builder: VarBuilder| -> Result<Sequential> {
            Ok(seq()
                .add(linear(inputs, WIDTH, builder.pp("hidden"))?)
                .add(Activation::Silu)
                .add(linear(WIDTH, BASIS_FUNCTIONS, builder.pp("output"))?))
        };
        Ok(Self {
            branch: network(input_points, builder.pp("branch"))?,
            trunk: network(point_features, builder.pp("trunk"))?,
        })
    }

    /// The normalised target of each input at each point: fields × points.
    fn forward(&self, inputs: &Tensor, points: &Tensor) -> Result<Tensor> {
        let basis = points.apply(&self.trunk)?;
        Ok(inputs.apply(&self.branch)?.matmul(&basis.t()?)?)
    }
}

/// Stands in for a solver. An input is a random sum of waves on a square with cold edges, and in
/// its target each wave has faded as the heat equation says: the shorter, the faster.
fn heat_fields(count: usize, seed: u128) -> Result<Split> {
    const TIME: f32 = 0.01;
    let wavenumbers = [
        (1.0, 1.0),
        (1.0, 2.0),
        (2.0, 1.0),
        (2.0, 2.0),
        (1.0, 3.0),
        (3.0, 1.0),
    ];
    let coordinates = coordinate_features(GRID, 0)?;
    let waves_at = |time: f32| {
        Array2::from_shape_fn((wavenumbers.len(), POINTS), |(wave, point)| {
            let (kx, ky) = (PI * wavenumbers[wave].0, PI * wavenumbers[wave].1);
            let (x, y) = (coordinates[[point, 0]], coordinates[[point, 1]]);
            (kx * x).sin() * (ky * y).sin() * (-(kx * kx + ky * ky) * time).exp()
        })
    };

    let mut generator = Generator::new(seed);
    let amplitudes = Array2::from_shape_simple_fn((count, wavenumbers.len()), || {
        2.0 * generator.random_f32() - 1.0
    });
    Ok(Split::from_arrays(
        (0..count).map(|field| format!("plate {field}")).collect(),
        amplitudes.dot(&waves_at(0.0)),
        amplitudes.dot(&waves_at(TIME)),
        Array2::ones((count, POINTS)),
    )?)
}
