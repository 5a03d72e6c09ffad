//! Kernel names for tables.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rocpd_compare::shorten_names;

#[test]
fn a_name_that_fits_is_kept() {
    assert_eq!(
        shorten_names(["void at::fill(int)"], 18),
        ["void at::fill(int)"]
    );
}

#[test]
fn a_late_difference_is_shown() {
    let names = ["half", "float"]
        .map(|t| format!("void ns::gemm<{}{t}>{}", "1, ".repeat(900), "()".repeat(50)));
    let short = shorten_names(names.iter().map(String::as_str), 20);
    assert_eq!(short, ["gemm<1, 1…half>()()…", "gemm<1, 1…float>()(…"]);
}

#[test]
fn names_that_differ_only_in_a_namespace_are_numbered() {
    let names = [
        "second_namespace::fill()",
        "first_namespace::fill()",
        "second_namespace::fill()",
    ];
    assert_eq!(
        shorten_names(names, 16),
        ["fill() #2", "fill()", "fill() #2"]
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn different_names_stay_different_and_fit(
        names in prop::collection::btree_set("(a::|b::|<éééééééé|…| #2|x){0,9}", 0..30),
        width in 16..24_usize,
    ) {
        let short = shorten_names(names.iter().map(String::as_str), width);
        prop_assert_eq!(short.iter().collect::<BTreeSet<_>>().len(), names.len());
        prop_assert!(short.iter().all(|name| name.chars().count() <= width));
    }
}
