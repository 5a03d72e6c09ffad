//! Normalisers against torch, and the batches that they are applied to.

use std::collections::BTreeMap;

use field_data::ErrorKind::{FailedCheck, InvalidArgument, NotFound};
use field_data::ndarray::{Array2, Array4, Axis, array, s};
use field_data::{
    BalancedSchedule, BatchBuffers, BatchSource, FieldBatches, Generator, Normalisation,
};
use field_data::{
    Normaliser, PrepareOptions, Split, SplitOptions, SplitSpec, TargetTransform, prepare,
    tune_queries_with,
};

use crate::support::*;
use crate::waves::*;

fn velocities() -> SplitOptions {
    keys("velocity[:, 0],velocity[:, 1]").channel_axis(-1)
}

#[test]
fn each_kind_equals_its_formula_in_torch_and_inverts() {
    let split = load("waves.npz", &velocities());
    for (kind, expected) in from_python::<BTreeMap<String, Vec<f32>>>("normalisers") {
        let normaliser = Normaliser::fit_inputs(&split, kind.parse().unwrap()).unwrap();
        let batches = FieldBatches::new(&split, 1)
            .unwrap()
            .normalise(&normaliser)
            .unwrap();
        let (mut inputs, targets, _) = batches.gather(&[0]).unwrap().into_parts();
        assert!(targets.iter().eq(split.targets().row(0)));
        for (found, expected) in inputs.iter().zip(&expected) {
            assert!(
                (found - expected).abs() < 1e-6,
                "{kind}: {found} for {expected}"
            );
        }
        normaliser.invert(&mut inputs).unwrap();
        let scale = normaliser
            .scale()
            .broadcast(inputs.shape())
            .unwrap()
            .to_owned();
        for ((found, value), scale) in inputs.iter().zip(split.inputs().row(0)).zip(scale) {
            assert!(
                (found - value).abs() < 1e-6 * scale,
                "{kind}: {found} for {value}"
            );
        }
    }
}

#[test]
fn constant_values_and_single_fields() {
    let split = load("waves.npz[:1, :1, :1]", &velocities());
    let scale = |kind| {
        Normaliser::fit_targets(&split, kind).map(|normaliser| normaliser.scale()[[0, 0, 0]])
    };
    assert_eq!(scale(Normalisation::MinMax).unwrap(), 1.0);
    assert_eq!(scale(Normalisation::Well).unwrap(), 1e-4);
    assert_fails(scale(Normalisation::Point), FailedCheck, "two fields");
    assert_fails(
        "zscore".parse::<Normalisation>(),
        InvalidArgument,
        "min-max",
    );
}

#[test]
fn only_a_normaliser_by_point_is_tied_to_its_grid() {
    let split = load("waves.npz", &velocities());
    let fit = |kind| Normaliser::fit_targets(&split, kind).unwrap();
    let mut finer = Array4::zeros((1, 8, 16, 2));
    fit(Normalisation::Channel).apply(&mut finer).unwrap();
    assert_fails(
        fit(Normalisation::Point).apply(&mut finer),
        InvalidArgument,
        "does not fit",
    );
    let mut channels_first = Array4::zeros((1, 2, 4, 8));
    assert_fails(
        fit(Normalisation::Channel).apply(&mut channels_first),
        InvalidArgument,
        "does not fit",
    );

    let mut rows = split.targets().to_owned();
    fit(Normalisation::Point).apply(&mut rows).unwrap();
    assert!(rows.sum_axis(Axis(0)).iter().all(|sum| sum.abs() < 1e-5));
}

#[test]
fn prepared_normalisers_serve_another_resolution() {
    let folder = tempfile::tempdir().unwrap();
    let [train, test, saved] = ["train", "test", "saved"].map(|name| folder.path().join(name));
    let run = |split, out, options: PrepareOptions| {
        prepare(
            fixture("stacks"),
            &SplitSpec::new(split),
            out,
            &options.split_options(velocities()),
        )
    };
    let coarse = "waves.npz[:4, ::2, ::2]";
    let fitting = PrepareOptions::new().normalise_targets(Normalisation::Well);
    run(
        coarse,
        &train,
        fitting.clone().normalise_inputs(Normalisation::MinMax),
    )
    .unwrap();
    let given = || PrepareOptions::new().transform_from(&train).unwrap();
    assert_eq!(
        run("waves.npz[4:]", &test, given()).unwrap().transform(),
        None
    );
    assert_fails(TargetTransform::open(&test), NotFound, "target_");

    let expected =
        Normaliser::fit_inputs(&load(coarse, &velocities()), Normalisation::MinMax).unwrap();
    assert_eq!(Normaliser::open_inputs(&test).unwrap(), expected);
    expected.save(&saved).unwrap();
    assert_eq!(Normaliser::open_inputs(&saved).unwrap(), expected);
    assert_fails(Normaliser::open_targets(&saved), NotFound, "target_offset");

    run(
        coarse,
        &train,
        fitting.normalise_inputs(Normalisation::Point),
    )
    .unwrap();
    assert_fails(
        run("waves.npz[4:]", &test, given()),
        InvalidArgument,
        "does not fit",
    );
}

#[test]
fn one_field_is_prepared_with_a_normaliser_for_its_transform() {
    let folder = tempfile::tempdir().unwrap();
    let options = PrepareOptions::new()
        .split_options(velocities())
        .normalise_targets(Normalisation::Global);
    let (split, out) = (SplitSpec::new("waves.npz[:1]"), folder.path().join("out"));
    let report = prepare(fixture("stacks"), &split, out, &options).unwrap();
    assert!(report.passed() && report.transform().is_none());
}

#[test]
fn version_2_opens() {
    let path = fixture("v2/prepared.safetensors");
    let split = Split::open(&path).unwrap();
    assert_eq!(split, load("waves.npz[:2]", &keys("u[:, :2],u[:, -1]")));
    assert_eq!(split.input_shape().unwrap().channels(), 2);
    let saved = Normaliser::open_targets(fixture("v2/normaliser.safetensors")).unwrap();
    let mut fields = array![[[0.0, 1.0]]];
    saved.invert(&mut fields).unwrap();
    assert_eq!(fields, array![[[1.0, 6.0]]]);
    assert!(
        Normaliser::open_inputs(&path)
            .unwrap()
            .scale()
            .iter()
            .eq(&[3.0, 4.0])
    );
    assert!(
        Normaliser::open_targets(&path)
            .unwrap()
            .offset()
            .iter()
            .eq(&[5.0])
    );
}

#[test]
fn an_epoch_holds_each_field_once_in_numpys_order() {
    let split = load("waves.npz", &velocities());
    let batches = FieldBatches::new(&split, 4).unwrap();
    let shuffled: Vec<_> = batches.shuffle(u128::MAX).epoch(3).collect();
    let order: Vec<usize> = from_python("permutation");
    assert_eq!(
        [shuffled[0].field_indices(), shuffled[1].field_indices()],
        [&order[..4], &order[4..]]
    );
    let expected = velocity()
        .slice(s![.., 1, .., .., ..])
        .select(Axis(0), &order[4..]);
    assert_eq!(shuffled[1].targets().mapv(f64::from), expected.into_dyn());
    assert_eq!(batches.epoch(3).last().unwrap().field_indices(), [4, 5]);
    assert_fails(batches.gather(&[6]), InvalidArgument, "no field 6");
}

#[test]
fn a_query_gathers_all_channels_of_its_point() {
    let split = load("waves.npz", &keys("u[:, :3],u[:, 3:]").channel_axis(1));
    let features = split
        .target_shape()
        .unwrap()
        .coordinate_features(0)
        .unwrap();
    let transform = TargetTransform::fit_split(&split).unwrap();
    let source = BatchSource::new(&split, &features, &transform).unwrap();
    let (mut inputs, mut targets, mut whole) = ([0.0; 3], [0.0; 2], [0.0; 96]);
    let buffers = BatchBuffers::new()
        .inputs(&mut inputs)
        .targets(&mut targets);
    source
        .gather(&[2], &[11], buffers.input_fields(&mut whole))
        .unwrap();
    transform.invert_at(&[11], &mut targets).unwrap();

    let steps = u()
        .slice(s![2, .., 1, 3])
        .mapv(|value| value as f32)
        .to_vec();
    assert_eq!(inputs, steps[..3]);
    assert!(
        targets
            .iter()
            .zip(&steps[3..])
            .all(|(found, value)| (found - value).abs() < 1e-4)
    );
    assert!(whole.iter().eq(split.inputs().row(2)));
}

#[test]
fn inputs_on_another_grid_have_no_value_at_a_query() {
    let split = load("waves.npz", &keys("u[:, 0, 0],u[:, 1]"));
    let (features, transform) = (
        Array2::zeros((32, 1)),
        TargetTransform::fit_split(&split).unwrap(),
    );
    let source = BatchSource::new(&split, &features, &transform).unwrap();
    let gathered = source.gather(&[0], &[31], BatchBuffers::new().inputs(&mut [0.0]));
    assert_fails(gathered, InvalidArgument, "input_fields");
}

#[test]
fn seeds_may_have_128_bits() {
    let queries = tune_queries_with(1, 200, 4, &mut Generator::new((1 << 127) + 9)).unwrap();
    assert_eq!(
        queries.coordinate_indices(),
        from_python::<Vec<i64>>("tune")
    );

    // The one field that gets no query is the last of the permutation.
    let schedule = BalancedSchedule::new(6, 1, 5, 0).unwrap().seed(u128::MAX);
    let mut first = from_python::<Vec<i64>>("permutation")[..5].to_vec();
    first.sort_unstable();
    assert_eq!(schedule.epoch(3).unwrap().field_indices(), first);
}

#[test]
fn shuffled_queries_keep_their_points() {
    let mut queries = field_data::Queries::new((0..6).collect(), (10..16).collect()).unwrap();
    queries.shuffle(&mut Generator::new(1));
    let order = Generator::new(1).permutation(6);
    assert!(
        queries
            .field_indices()
            .iter()
            .map(|&field| field as usize)
            .eq(order)
    );
    assert!(
        queries
            .field_indices()
            .iter()
            .map(|field| field + 10)
            .eq(queries.coordinate_indices().iter().copied())
    );
}

#[test]
fn a_deviation_that_float32_cannot_hold_is_refused() {
    assert_fails(
        TargetTransform::fit(&array![[1e-50], [3e-50]]),
        FailedCheck,
        "float32",
    );
}
