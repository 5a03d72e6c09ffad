//! Benchmarks of `field-data`.

mod files;
#[path = "../settings.rs"]
mod settings;
mod training;

use criterion::{Criterion, Throughput};

const GRID: usize = 64;
const POINTS: usize = GRID * GRID;
const FIELDS: usize = 256;
/// The deviation of [`target`].
const STD: f64 = 2.0;

fn main() {
    let mut criterion = settings::short_runs().configure_from_args();
    files::benchmarks(&mut criterion);
    training::benchmarks(&mut criterion);
    criterion.final_summary();
}

/// Every point is `STD` above its mean in half of the fields, and below it in the others.
fn target(field: usize, point: usize) -> f32 {
    let side = if (field + point).is_multiple_of(2) {
        1.0
    } else {
        -1.0
    };
    point as f32 / 64.0 + side * STD as f32
}

fn measure(criterion: &mut Criterion, name: &str, throughput: Throughput, mut work: impl FnMut()) {
    let mut group = criterion.benchmark_group("field-data");
    group
        .throughput(throughput)
        .bench_function(name, |bencher| bencher.iter(&mut work));
    group.finish();
}
