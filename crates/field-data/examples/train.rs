//! A whole training loop: load, fit the transform, draw each epoch's queries, gather, fit a linear
//! model, invert and score.
//!
//! Each field is a few waves, and its target is what the heat equation leaves of them. The model
//! learns a weight for each product of a coordinate feature and an amplitude of the input.

use std::f32::consts::TAU;
use std::fs::{self, File};
use std::path::Path;

use field_data::ndarray::{Array1, Array2, ArrayView2, Axis};
use field_data::{
    BalancedSchedule, BatchBuffers, BatchSource, Generator, Prediction, ScoreOptions, Split,
    SplitOptions, SplitSpec, Target, TargetTransform, coordinate_features,
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const GRID: usize = 16;
const POINTS: usize = GRID * GRID;
const FOURIER_ORDER: usize = 2;
const QUERIES: usize = 1024;
const BATCH: usize = 64;
const EPOCHS: u64 = 8;
const LEARNING_RATE: f32 = 0.5;

fn main() -> Result<()> {
    let root = tempfile::tempdir()?;
    write_fields(&root.path().join("train"), 64, 1)?;
    write_fields(&root.path().join("test"), 16, 2)?;

    let options = SplitOptions::new()
        .points(POINTS)
        .keys("before", "after", None);
    let train = Split::load(root.path(), &SplitSpec::new("train").count(64), &options)?;
    let test = Split::load(root.path(), &SplitSpec::new("test").count(16), &options)?;

    // The statistics come from the training split alone, and serve the test split too.
    let transform = TargetTransform::fit(&train.targets())?;
    let features = coordinate_features(GRID, FOURIER_ORDER)?;
    let source = BatchSource::new(&train, &features, &transform)?;
    let schedule = BalancedSchedule::new(train.fields(), POINTS, QUERIES, 42)?;

    let (train_codes, test_codes) = (encode(&train, &features), encode(&test, &features));
    let mut model = Model(Array2::zeros((train_codes.ncols(), source.columns())));
    let test_error = |model: &Model| -> Result<f64> {
        let mut predictions = model.predict_fields(&test_codes, &features);
        transform.invert(&mut predictions)?;
        let (target, options) = (Target::new(test.targets()), ScoreOptions::new());
        let report = target.score(&Prediction::new(predictions), &options)?;
        Ok(report.mean_relative_l2())
    };

    let untrained = test_error(&model)?;
    println!("untrained  relative L2 on the test split {untrained:.4}");
    let (mut coordinates, mut targets) = (vec![0.0; BATCH * source.columns()], [0.0; BATCH]);
    for epoch in 0..EPOCHS {
        for (fields, points) in schedule.epoch(epoch)?.batches(BATCH) {
            let buffers = BatchBuffers::new()
                .coordinates(&mut coordinates)
                .targets(&mut targets);
            source.gather(fields, points, buffers)?;
            let rows: Vec<usize> = fields.iter().map(|&field| field as usize).collect();
            let coordinates = ArrayView2::from_shape((BATCH, source.columns()), &coordinates)?;
            model.step(&train_codes.select(Axis(0), &rows), coordinates, &targets);
        }
        println!(
            "epoch {epoch}    relative L2 on the test split {:.4}",
            test_error(&model)?
        );
    }
    assert!(
        test_error(&model)? < untrained / 10.0,
        "the model has not learned"
    );
    Ok(())
}

/// Describes each input by how much it holds of each wave, and a constant.
fn encode(split: &Split, features: &Array2<f32>) -> Array2<f32> {
    let mut codes = split.inputs().dot(features) * (2.0 / POINTS as f32);
    // The first two features are x and y, not waves.
    codes.column_mut(0).fill(1.0);
    codes.column_mut(1).fill(0.0);
    codes
}

/// Predicts the normalised target as `code · weights · coordinates`.
struct Model(Array2<f32>);

impl Model {
    /// One step of gradient descent on the mean squared error.
    fn step(&mut self, codes: &Array2<f32>, coordinates: ArrayView2<'_, f32>, targets: &[f32]) {
        let predictions = (codes.dot(&self.0) * coordinates).sum_axis(Axis(1));
        let errors = (predictions - Array1::from(targets.to_vec())).insert_axis(Axis(1));
        let gradient = codes.t().dot(&(&coordinates * &errors)) / targets.len() as f32;
        self.0.scaled_add(-LEARNING_RATE, &gradient);
    }

    fn predict_fields(&self, codes: &Array2<f32>, features: &Array2<f32>) -> Array2<f32> {
        codes.dot(&self.0).dot(&features.t())
    }
}

/// Stands in for a solver: writes one `.npz` for each field.
fn write_fields(folder: &Path, count: usize, seed: u128) -> Result<()> {
    fs::create_dir(folder)?;
    let mut generator = Generator::new(seed);
    for index in 0..count {
        let [a, b, c] = [(); 3].map(|()| 2.0 * generator.random_f32() - 1.0);
        let state = |decay: f32| {
            Array1::from_shape_fn(POINTS, |point| {
                let [x, y] =
                    [point / GRID, point % GRID].map(|step| TAU * step as f32 / (GRID - 1) as f32);
                decay * (a * x.sin() + b * y.cos()) + decay.powi(4) * c * (2.0 * y).sin()
            })
        };
        let mut file =
            ndarray_npy::NpzWriter::new(File::create(folder.join(format!("{index:03}.npz")))?);
        file.add_array("before", &state(1.0))?;
        file.add_array("after", &state(0.8))?;
        file.finish()?;
    }
    Ok(())
}

#[test]
fn the_error_falls() {
    main().unwrap();
}
