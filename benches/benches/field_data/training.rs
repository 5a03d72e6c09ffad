//! What a run computes in memory. The asserted queries are NumPy's.

use criterion::{Criterion, Throughput};
use field_data::ndarray::Array2;
use field_data::{
    BalancedSchedule, BatchBuffers, BatchSource, FieldBatches, Normalisation, Normaliser,
    Prediction, Queries, ScoreOptions, Split, Target, TargetTransform, coordinate_features,
    tune_queries,
};

use crate::{FIELDS, GRID, POINTS, STD, measure, target};

const QUERIES: usize = 8192;
const PER_QUERY: Throughput = Throughput::Elements(QUERIES as u64);
const PER_POINT: Throughput = Throughput::Elements((FIELDS * POINTS) as u64);

pub(crate) fn benchmarks(criterion: &mut Criterion) {
    let targets = Array2::from_shape_fn((FIELDS, POINTS), |(field, point)| target(field, point));
    measure(criterion, "fit", PER_POINT, || {
        assert_eq!(TargetTransform::fit(&targets).unwrap().std(), STD);
    });

    let (truth, prediction) = (Target::new(&targets), Prediction::new(&targets + 0.5));
    measure(criterion, "score", PER_POINT, || {
        assert_eq!(
            truth
                .score(&prediction, &ScoreOptions::new())
                .unwrap()
                .mae(),
            0.5
        );
    });
    measure(
        criterion,
        "features",
        Throughput::Elements(POINTS as u64),
        || {
            assert_eq!(coordinate_features(GRID, 8).unwrap()[[0, 33]], 1.0);
        },
    );

    let schedule = BalancedSchedule::new(FIELDS, POINTS, QUERIES, 42).unwrap();
    let mut queries = Queries::default();
    measure(criterion, "balanced queries", PER_QUERY, || {
        schedule.epoch_into(0, &mut queries).unwrap();
        assert_eq!(queries.coordinate_indices()[QUERIES - 1], 3963);
    });
    measure(criterion, "tune queries", PER_QUERY, || {
        let queries = tune_queries(FIELDS, POINTS, QUERIES, 0).unwrap();
        assert_eq!(queries.coordinate_indices()[QUERIES - 1], 4077);
    });
    gather(criterion, targets, &schedule.epoch(0).unwrap());
}

fn gather(criterion: &mut Criterion, targets: Array2<f32>, queries: &Queries) {
    let transform = TargetTransform::fit(&targets).unwrap();
    let (names, ones) = (vec![String::new(); FIELDS], Array2::ones(targets.dim()));
    let split = Split::from_arrays(names, ones.clone(), targets, ones).unwrap();
    let features = coordinate_features(GRID, 8).unwrap();
    let source = BatchSource::new(&split, &features, &transform).unwrap();

    let fit = || Normaliser::fit_targets(&split, Normalisation::Point).unwrap();
    measure(criterion, "fit normaliser", PER_POINT, || {
        assert_eq!(fit().offset()[[64]], 1.0);
    });
    let normaliser = fit();
    let batches = FieldBatches::new(&split, 32).unwrap().shuffle(1);
    let batches = batches.normalise(&normaliser).unwrap();
    measure(criterion, "field batches", PER_POINT, || {
        let last = batches.epoch(0).last().unwrap();
        assert!((last.targets()[[31, 7]].abs() - 1.0).abs() < 0.01);
    });

    let mut coordinates = vec![0.0; QUERIES * source.columns()];
    let (mut targets, mut masks) = (vec![0.0; QUERIES], vec![0.0; QUERIES]);
    measure(criterion, "gather", PER_QUERY, || {
        let buffers = BatchBuffers::new()
            .coordinates(&mut coordinates)
            .targets(&mut targets)
            .masks(&mut masks);
        source
            .gather(
                queries.field_indices(),
                queries.coordinate_indices(),
                buffers,
            )
            .unwrap();
        assert_eq!(targets[QUERIES - 1].abs(), 1.0);
    });
}
