//! The random streams. The asserted values are NumPy's and Python's.

use std::hint::black_box;

use core_tensor::random::{Generator, PythonRandom};
use criterion::{Criterion, Throughput};

const DRAWS: usize = 100_000;

pub(crate) fn benchmarks(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("random");
    group.throughput(Throughput::Elements(DRAWS as u64));
    let mut bench = |name: &str, draw: fn(u32) -> i64, expected: i64| {
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert_eq!(draw(black_box(42)), expected));
        });
    };
    bench("integers", sum_of_integers, 49_935_705);
    bench("permutation", first_of_permutation, 45_262);
    bench("sorted choice", sum_of_least_choices, 395_239);
    bench("randrange", sum_of_randrange, 49_978_026);
    group.finish();
}

fn sum_of_integers(seed: u32) -> i64 {
    let mut rng = Generator::new(seed.into());
    (0..DRAWS).map(|_| rng.integers(0..1000).unwrap()).sum()
}

fn first_of_permutation(seed: u32) -> i64 {
    Generator::new(seed.into()).permutation(DRAWS)[0] as i64
}

fn sum_of_least_choices(seed: u32) -> i64 {
    let mut rng = Generator::new(seed.into());
    let mut chosen = [0; 32];
    let least = |_| {
        rng.sorted_choice_into(4096, &mut chosen).unwrap();
        chosen[0]
    };
    (0..DRAWS / 32).map(least).sum()
}

fn sum_of_randrange(seed: u32) -> i64 {
    let mut rng = PythonRandom::new(seed.into());
    (0..DRAWS)
        .map(|_| rng.randrange(1000).unwrap() as i64)
        .sum()
}
