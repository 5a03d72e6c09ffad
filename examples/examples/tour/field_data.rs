//! `field-data`: check splits of PDE fields, then take one from its files to a batch and a score.

use std::path::Path;

use field_data::{
    ArrayPath, BalancedSchedule, BatchBuffers, BatchSource, Config, FieldBatches, Normalisation,
    Normaliser, Prediction, ScoreOptions, Split, SplitOptions, SplitSpec, Target, TargetTransform,
    check, coordinate_features, save_json,
};

pub(crate) fn run(data: &Path, scratch: &Path) -> core_tensor::Result<()> {
    let config = Config::open(data.join("config.yaml"))?;
    let options = SplitOptions::new().points(config.get("data.points")?);
    let train = SplitSpec::new("train").count(config.get("data.train_fields")?);

    // Two faults were planted in the split `faulty`.
    let report = check(data, &[train.clone(), SplitSpec::new("faulty")], &options)?;
    for finding in report.findings() {
        println!("  found {}: {finding}", finding.kind());
    }

    let train = Split::load(data, &train, &options)?;
    let transform = TargetTransform::fit(&train.targets())?;
    println!(
        "  {} training fields of {} points, target deviation {:.4}",
        train.fields(),
        train.points(),
        transform.std()
    );

    // The same queries as NumPy draws from this seed.
    let (total, seed) = (
        config.get("queries.per_epoch")?,
        config.get("queries.seed")?,
    );
    let queries = BalancedSchedule::new(train.fields(), train.points(), total, seed)?.epoch(0)?;
    let (fields, points) = (
        &queries.field_indices()[..3],
        &queries.coordinate_indices()[..3],
    );

    let features = coordinate_features(train.points().isqrt(), config.get("model.fourier_order")?)?;
    let mut targets = [0.0; 3];
    let source = BatchSource::new(&train, &features, &transform)?;
    source.gather(fields, points, BatchBuffers::new().targets(&mut targets))?;
    println!("  epoch 0 starts at points {points:?}, with normalised targets {targets:.2?}");

    let test = Split::load(data, &SplitSpec::new("test"), &options)?;
    let predictions = Prediction::new(ArrayPath::new(data.join("predictions.npy")).read()?);
    let errors = Target::new(test.targets()).score(&predictions, &ScoreOptions::new())?;
    save_json(scratch.join("metrics.json"), &errors)?;
    println!(
        "  predictions for {} test fields: mean relative L2 {:.4}, worst on {}",
        test.fields(),
        errors.mean_relative_l2(),
        test.names()[errors.worst_field()]
    );
    published(&data.join("published"))
}

/// One HDF5 file of trajectories, as PDEBench has them: from two steps, predict the last.
fn published(data: &Path) -> core_tensor::Result<()> {
    let options = SplitOptions::new()
        .keys("tensor[:, :2]", "tensor[:, -1]", None)
        .channel_axis(1);
    let train = Split::load(data, &SplitSpec::new("pdebench.hdf5[1:]"), &options)?;
    let normaliser = Normaliser::fit_inputs(&train, Normalisation::Channel)?;
    let batch = FieldBatches::new(&train, 2)?
        .normalise(&normaliser)?
        .gather(&[0, 1])?;
    println!(
        "  {} rows of an HDF5 stack, in batches of inputs {:?} and targets {:?}",
        train.fields(),
        batch.inputs().shape(),
        batch.targets().shape()
    );
    Ok(())
}
