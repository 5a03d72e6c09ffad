//! The query schedules, the seeded streams and the choice of device.

use field_data::ErrorKind::{FailedCheck, InvalidArgument};
use field_data::{BalancedSchedule, Device, Queries, RandomStreams, select_device, tune_queries};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::*;

fn digest_of(queries: &Queries) -> u64 {
    let indices = queries
        .field_indices()
        .iter()
        .chain(queries.coordinate_indices());
    digest(indices.map(|&index| index as u64))
}

#[test]
fn balanced_queries_equal_numpy() {
    let mut reused = Queries::default();
    for (request, digest) in expected::<Vec<(_, u64)>>("balanced") {
        let (fields, points, total, seed, epoch) = request;
        let schedule = BalancedSchedule::new(fields, points, total, seed).unwrap();
        schedule.epoch_into(epoch + 1, &mut reused).unwrap();
        schedule.epoch_into(epoch, &mut reused).unwrap();
        assert_eq!(digest_of(&reused), digest, "{request:?}");
        assert_eq!(schedule.epoch(epoch).unwrap(), reused);
    }
}

#[test]
fn tune_queries_equal_numpy() {
    for (request, digest) in expected::<Vec<(_, u64)>>("tune") {
        let (fields, points, total, seed) = request;
        assert_eq!(
            digest_of(&tune_queries(fields, points, total, seed).unwrap()),
            digest,
            "{request:?}"
        );
    }
}

#[test]
fn no_queries_are_valid() {
    assert!(
        BalancedSchedule::new(3, 4, 0, 0)
            .unwrap()
            .epoch(0)
            .unwrap()
            .is_empty()
    );
    assert!(tune_queries(3, 4, 0, 0).unwrap().is_empty());
}

#[test]
fn impossible_schedules_name_the_cause() {
    assert_fails(BalancedSchedule::new(0, 4, 4, 0), InvalidArgument, "fields");
    assert_fails(
        BalancedSchedule::new(3, 4, 13, 0),
        InvalidArgument,
        "need 5 points",
    );
    assert_fails(tune_queries(3, 0, 0, 0), InvalidArgument, "points");
    assert_fails(tune_queries(3, 4, 13, 0), InvalidArgument, "12 points");
    assert_fails(
        tune_queries(1 << 31, 1 << 32, 1, 0),
        InvalidArgument,
        "int64",
    );
    assert_fails(Queries::new(vec![0], vec![-1]), InvalidArgument, "negative");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn an_epoch_is_sorted_distinct_and_even(fields in 1..40usize, points in 1..200usize, share in 0.0..=1.0, seed: u64) {
        let total = (share * (fields * points) as f64) as usize;
        let queries = BalancedSchedule::new(fields, points, total, seed).unwrap().epoch(0).unwrap();
        let places: Vec<_> = queries.field_indices().iter().zip(queries.coordinate_indices()).collect();
        prop_assert_eq!(places.len(), total);
        prop_assert!(places.is_sorted_by(|a, b| a < b));
        prop_assert!(places.iter().all(|&(_, &point)| point < points as i64));
        for run in queries.field_indices().chunk_by(|a, b| a == b) {
            prop_assert!(run.len() == total / fields || run.len() == total.div_ceil(fields));
        }
    }
}

/// The values are those of CPython, NumPy and PyTorch.
#[test]
fn a_negative_seed_starts_each_stream_its_own_way() {
    let saved = serde_json::to_string(&RandomStreams::new(-5).unwrap()).unwrap();
    let mut streams: RandomStreams = serde_json::from_str(&saved).unwrap();
    assert_eq!(streams.python().randrange(1000).unwrap(), 637);
    assert_eq!(streams.numpy().permutation(5), [0, 2, 4, 3, 1]);
    assert_eq!(streams.torch().randperm(5), [0, 2, 1, 4, 3]);
}

#[test]
fn seeds_have_torchs_range() {
    assert!(RandomStreams::new(-1 << 63).is_ok() && RandomStreams::new((1 << 64) - 1).is_ok());
    assert_fails(RandomStreams::new((-1 << 63) - 1), InvalidArgument, "seed");
    assert_fails(RandomStreams::new(1 << 64), InvalidArgument, "seed");
}

#[test]
fn the_device_follows_what_is_available() {
    assert_eq!(select_device(true, true).unwrap().to_string(), "cuda:0");
    assert_eq!(select_device(true, false).unwrap(), Device::Accelerator);
    assert_eq!(select_device(false, false).unwrap().to_string(), "cpu");
    assert_fails(select_device(false, true), FailedCheck, "accelerator");
}
