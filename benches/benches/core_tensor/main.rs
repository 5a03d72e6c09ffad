//! Benchmarks of `core-tensor`.

mod archives;
mod compare;
mod random;

fn main() {
    let mut criterion = criterion::Criterion::default()
        .sample_size(10)
        .warm_up_time(std::time::Duration::from_secs(1))
        .measurement_time(std::time::Duration::from_secs(2))
        .configure_from_args();
    compare::benchmarks(&mut criterion);
    archives::benchmarks(&mut criterion);
    random::benchmarks(&mut criterion);
    criterion.final_summary();
}
