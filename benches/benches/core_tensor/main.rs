//! Benchmarks of `core-tensor`.

mod archives;
mod compare;
mod random;
#[path = "../settings.rs"]
mod settings;

fn main() {
    let mut criterion = settings::short_runs().configure_from_args();
    compare::benchmarks(&mut criterion);
    archives::benchmarks(&mut criterion);
    random::benchmarks(&mut criterion);
    criterion.final_summary();
}
