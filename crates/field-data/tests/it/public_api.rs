//! Uses the whole public API as a dependent would. Only ever add to this file: what compiles here
//! must compile with every later release.

use std::ops::ControlFlow;
use std::path::Path;

use field_data::ndarray::{Array2, ArrayView1, ArrayView2, array};
use field_data::*;

use crate::support::fixture;

fn split_options() -> SplitOptions {
    let monitor = Monitor::new(|progress: Progress| {
        assert_eq!(progress.unit(), Unit::Items);
        ControlFlow::Continue(())
    });
    let keys = SplitOptions::default().keys("init_value", "last_value", Some("sparse_mask"));
    keys.points(9)
        .any_mask(false)
        .convert(false)
        .monitor(monitor)
}

#[test]
fn types_cross_threads() {
    fn shareable<T: Send + Sync + std::fmt::Debug>() {}
    shareable::<(
        Error,
        CheckReport,
        Finding,
        FindingKind,
        SplitListing,
        SplitOptions,
        SplitSpec,
    )>();
    shareable::<(
        Split,
        Queries,
        TargetTransform,
        BalancedSchedule,
        BatchSource<'_>,
        BatchBuffers<'_>,
    )>();
    shareable::<(
        PrepareOptions,
        PrepareReport,
        ScoreOptions,
        ScoreReport,
        FieldScore,
        ArrayPath,
        Tensor,
    )>();
    shareable::<(
        Config,
        ConfigWarning,
        ConfigWarningKind,
        Device,
        RandomStreams,
    )>();
    shareable::<(
        Generator,
        SeedSequence,
        PythonRandom,
        RandomState,
        TorchGenerator,
    )>();
}

#[test]
fn checking() -> Result<()> {
    let splits = ["train=3".parse()?, SplitSpec::new("test").count(2)];
    let report: CheckReport = check(fixture("splits"), &splits, &split_options())?;
    assert!(!report.passed() && !report.has_unreadable() && report.warnings().is_empty());
    let listing: &SplitListing = &report.splits()[1];
    assert_eq!((listing.name(), listing.names().len()), ("test", 2));

    let leak: &Finding = &report.findings()[0];
    assert_eq!(
        (leak.kind().as_str(), leak.split(), leak.file()),
        ("leak", "test", Some("leaked.npz"))
    );
    assert_eq!(
        (leak.array(), leak.index(), leak.same_as()),
        (None, None, Some("train/b.npz"))
    );
    assert!(leak.to_string().ends_with(leak.message()));

    use FindingKind::*;
    let errors = [
        Count,
        Unreadable,
        MissingArray,
        DType,
        Shape,
        NonFinite,
        MaskValues,
        Leak,
    ];
    let names = errors.map(|kind| kind.to_string()).join(" ");
    assert_eq!(
        names,
        "count unreadable missing_array dtype shape non_finite mask_values leak"
    );
    let warnings = [Duplicate, ZeroTarget, EmptyMask, NameOrder].map(FindingKind::as_str);
    assert_eq!(
        warnings,
        ["duplicate", "zero_target", "empty_mask", "name_order"]
    );
    Ok(())
}

#[test]
fn errors() {
    let error: Error =
        Split::load("absent", &SplitSpec::new("train"), &SplitOptions::new()).unwrap_err();
    let place: (Option<&Path>, Option<Position>) = (error.path(), error.position());
    assert_eq!(place, (Some(&*Path::new("absent").join("train")), None));
    assert!(error.report().is_none() && error.clone().message().contains("missing"));
    assert_eq!(
        Error::from(core_tensor::Error::from(error)).kind(),
        ErrorKind::Io
    );
    let boxed: Box<dyn std::error::Error> = Error::from(std::io::Error::other("full")).into();
    assert_eq!(boxed.to_string(), "full");
}

#[test]
fn preparing() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("out");
    let transform = TargetTransform::open(fixture("v1/transform.safetensors"))?;
    let options = PrepareOptions::new()
        .split_options(split_options())
        .fourier_order(1)
        .transform(transform.clone());
    let report: PrepareReport =
        prepare(fixture("splits"), &SplitSpec::new("train"), &path, &options)?;
    assert!(report.passed() && report.check().passed());
    assert_eq!(report.transform(), Some(&transform));

    let split = Split::open(&path)?;
    assert_eq!(
        (split.fields(), split.points(), split.names()),
        (3, 9, report.names())
    );
    let _: [ArrayView2<'_, f32>; 3] = [split.inputs(), split.targets(), split.masks()];
    let _: &[Finding] = split.warnings();
    let (names, inputs, targets, masks) = split.clone().into_parts();
    assert_eq!(Split::from_arrays(names, inputs, targets, masks)?, split);

    transform.save(&path)?;
    save_coordinate_features(&path, &coordinate_features(3, 1)?)?;
    assert_eq!(ArrayPath::locate(&path).read()?.shape(), [9, 6]);
    assert_eq!(ArrayPath::new("a.npz").name("u").to_string(), "a.npz:u");
    assert_eq!(ArrayPath::new(&path).file(), path);
    Ok(())
}

#[test]
fn sampling() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("out");
    let schedule = BalancedSchedule::new(3, 9, 5, 0)?;
    let mut queries: Queries = tune_queries(3, 9, 5, 0)?;
    schedule.epoch_into(1, &mut queries)?;
    schedule.save_epochs(&path, 1, 1, &Monitor::default())?;
    assert_eq!(Queries::open(&path)?, queries);
    schedule.epoch(1)?.save(&path)?;
    let (fields, points): (Vec<i64>, Vec<i64>) = Queries::open(&path)?.into_parts();
    assert_eq!(
        (queries.field_indices(), queries.coordinate_indices()),
        (&fields[..], &points[..])
    );
    assert_eq!(
        (queries.len(), queries.is_empty(), queries.batches(2).len()),
        (5, false, 3)
    );
    assert_eq!(Queries::new(fields, points)?, queries);
    Ok(())
}

#[test]
fn reading_from_any_source() -> Result<()> {
    let prepared = &include_bytes!("../fixtures/v1/prepared.safetensors")[..];
    let fitted = TargetTransform::fit(&Split::from_reader(prepared)?.targets())?;
    assert_eq!(TargetTransform::from_reader(prepared)?, fitted);
    let queries = std::fs::File::open(fixture("v1/queries.safetensors"))?;
    assert_eq!(Queries::from_reader(queries)?.len(), 14);
    Ok(())
}

#[test]
fn gathering() -> Result<()> {
    let split = Split::load(
        fixture("splits"),
        &SplitSpec::new("train"),
        &split_options(),
    )?;
    let (features, transform): (Array2<f32>, _) = (
        coordinate_features(3, 0)?,
        TargetTransform::fit(&split.targets())?,
    );
    let source = BatchSource::new(&split, &features, &transform)?;
    let (mut coordinates, [mut input, mut target, mut mask]) =
        (vec![0.0; source.columns()], [[0.0]; 3]);
    let buffers = BatchBuffers::new()
        .coordinates(&mut coordinates)
        .inputs(&mut input)
        .masks(&mut mask);
    source.gather(&[1], &[3], buffers.targets(&mut target))?;
    transform.invert_at(&[3], &mut target)?;
    assert_eq!(target, [6.0]);

    let (mean, std): (ArrayView1<'_, f32>, f64) = (transform.mean(), transform.std());
    let mut field = mean.to_owned();
    TargetTransform::new(mean.to_owned(), std)?.apply(&mut field)?;
    transform.invert(&mut field.view_mut())?;
    assert_eq!(field, mean);
    Ok(())
}

#[test]
#[allow(deprecated)]
fn scoring() -> Result<()> {
    let options = ScoreOptions::new()
        .mask([false; 2])
        .invert_mask(true)
        .max_relative_l2(0.0);
    let target: Tensor = array![1.0, 2.0].to_tensor();
    let report: ScoreReport = score(&target, [1, 2], &options.monitor(Monitor::default()))?;
    let pooled = [
        report.relative_l2(),
        report.rmse(),
        report.mae(),
        report.max_abs(),
        report.mean_relative_l2(),
    ];
    assert_eq!(
        (pooled, relative_l2(target, vec![1f32, 2.0])?),
        ([0.0; 5], 0.0)
    );
    let field: FieldScore = report.fields()[report.worst_field()];
    let figures = [
        field.relative_l2(),
        field.rmse(),
        field.mae(),
        field.max_abs(),
        field.vrmse(),
        report.mean_vrmse(),
    ];
    assert_eq!(figures, [Some(0.0); 6]);
    assert!(report.passed() && report.zero_targets().is_empty());
    Ok(())
}

#[test]
fn configuring() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("config.json");
    let config: Config = "lr: 1e-3".parse()?;
    let warning: &ConfigWarning = &config.warnings()[0];
    assert_eq!(
        (warning.kind(), warning.line()),
        (ConfigWarningKind::NumberAsText, 1)
    );
    assert_ne!(warning.kind(), ConfigWarningKind::DuplicateKey);

    let mut text = Vec::new();
    write_json(&mut text, &config)?;
    save_json(&path, &config)?;
    assert!(Config::open(&path)?.contains("lr"));
    assert_eq!(Config::from_reader(&text[..])?.get::<f64>("lr")?, 0.001);
    assert_eq!(config.deserialize::<serde_json::Value>()?["lr"], "1e-3");
    Ok(())
}

#[test]
fn seeding() -> Result<()> {
    let mut streams = RandomStreams::new(1)?;
    assert_eq!(streams.python(), &PythonRandom::new(1));
    assert_eq!(streams.numpy(), &RandomState::new(1));
    assert_eq!(streams.torch(), &TorchGenerator::new(1));
    assert!(
        [Device::Cpu, Device::Accelerator].contains(&select_device(accelerator_hint(), false)?)
    );
    Ok(())
}

#[cfg(feature = "plot")]
#[test]
fn plotting() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let plot = FieldPlot::new([1, 2, 3, 4], 0)?;
    assert_eq!(
        (plot.grid(), plot.min(), plot.max(), plot.non_finite()),
        ((2, 2), Some(1.0), Some(4.0), 0)
    );
    plot.write_png(std::io::sink())?;
    let array = ArrayPath::new(fixture("v1/transform.safetensors")).name("target_mean");
    FieldPlot::open(&array, 0)?.save(folder.path().join("mean.png"))
}

#[test]
fn stacks_grids_and_normalisers() -> Result<()> {
    fn shareable<T: Send + Sync + Clone + std::fmt::Debug>() {}
    shareable::<(
        FieldShape,
        Normalisation,
        Normaliser,
        FieldBatches<'_>,
        FieldBatch,
    )>();

    let folder = tempfile::tempdir()?;
    let (first, second) = (folder.path().join("first"), folder.path().join("second"));
    let files = SplitOptions::new()
        .parse_keys("u[:, :2],u[:, 2:]")?
        .convert(true);
    let files = files.shape([3, 4, 8]).input_points(64).channel_axis(1);
    let files = files.steps_as_fields(false).nan_outside_mask(false);
    let options = PrepareOptions::new().split_options(files);
    let fitting = options
        .clone()
        .normalise_inputs(Normalisation::Point)
        .normalise_targets("well".parse()?);
    let spec = SplitSpec::new("waves.npz");
    prepare(fixture("stacks"), &spec, &first, &fitting)?;
    let report = prepare(
        fixture("stacks"),
        &spec,
        &second,
        &options.transform_from(&first)?,
    )?;
    report.check().require_readable()?;
    assert!(report.to_string().starts_with("prepared 6 fields"));

    let split = Split::open(&second)?;
    let shape: FieldShape = FieldShape::new([3, 4, 8])?.with_channel_axis(0)?;
    let listing = &report.check().splits()[0];
    assert_eq!(
        (listing.input_shape(), listing.target_shape()),
        (split.input_shape(), Some(&shape))
    );
    assert_eq!(
        (shape.lengths(), shape.channel_axis()),
        (&[3, 4, 8][..], Some(0))
    );
    assert_eq!(
        (shape.channels(), shape.grid(), split.input_points()),
        (3, vec![4, 8], 64)
    );
    assert_eq!(shape.coordinate_features(0)?.dim(), (32, 2));
    let reshaped = split.clone().with_shapes(FieldShape::new([64])?, shape)?;
    assert_eq!(reshaped.target_shape(), split.target_shape());
    assert!(check_splits(&[("train", &split)], &SplitOptions::new())?.passed());
    assert_eq!(
        TargetTransform::fit_split(&split)?,
        TargetTransform::open(&second)?
    );

    let normaliser = Normaliser::fit_targets(&split, Normalisation::Well)?;
    assert_eq!(
        Normaliser::open_inputs(&second)?,
        Normaliser::fit_inputs(&split, Normalisation::Point)?
    );
    normaliser.save(&first)?;
    assert_eq!(Normaliser::open_targets(&first)?, normaliser);
    assert_eq!(normaliser.offset().shape(), normaliser.scale().shape());

    let batches = FieldBatches::new(&split, 4)?
        .shuffle(1)
        .normalise(&normaliser)?;
    let batch: FieldBatch = batches.gather(&[5])?;
    assert_eq!(
        (batches.epoch(0).len(), batch.field_indices()),
        (2, &[5][..])
    );
    assert_eq!(
        (
            batch.inputs().len(),
            batch.targets().len(),
            batch.masks().len()
        ),
        (64, 96, 96)
    );
    let (_, mut targets, _) = batch.into_parts();
    normaliser.invert(&mut targets)?;
    normaliser.apply(&mut targets)?;

    use {FindingKind::*, Normalisation::*};
    let kinds = [Channel, Global, Point, MinMax, Well].map(|kind| kind.to_string());
    assert_eq!(kinds, ["channel", "global", "point", "min-max", "well"]);
    let warnings =
        [SameInput, TargetIsInput, Stacked, OtherGrid, MaskedNan].map(FindingKind::as_str);
    assert_eq!(
        warnings,
        [
            "same_input",
            "target_is_input",
            "stacked",
            "other_grid",
            "masked_nan"
        ]
    );
    Ok(())
}

#[test]
fn wide_seeds_and_whole_inputs() -> Result<()> {
    let schedule = BalancedSchedule::new(3, 9, 5, 7)?;
    assert_eq!(BalancedSchedule::new(3, 9, 5, 0)?.seed(7_u128), schedule);
    let mut queries = tune_queries_with(3, 9, 5, &mut Generator::new(7))?;
    assert_eq!(queries, tune_queries(3, 9, 5, 7)?);
    queries.shuffle(&mut Generator::new(0));
    let _: BatchBuffers<'_> = BatchBuffers::new().input_fields(&mut [0.0]);
    let denied = std::io::ErrorKind::PermissionDenied;
    assert_eq!(
        Error::from(std::io::Error::from(denied)).io_kind(),
        Some(denied)
    );
    Ok(())
}
