//! Benchmarks of `core-tensor`.

mod archives;
mod compare;
mod random;

fn main() {
    let mut criterion = assay_benches::settings().configure_from_args();
    compare::benchmarks(&mut criterion);
    archives::benchmarks(&mut criterion);
    random::benchmarks(&mut criterion);
    criterion.final_summary();
}
