//! Benchmarks of `core-tensor`.

mod random;

fn main() {
    let mut criterion = criterion::Criterion::default().configure_from_args();
    random::benchmarks(&mut criterion);
    criterion.final_summary();
}
