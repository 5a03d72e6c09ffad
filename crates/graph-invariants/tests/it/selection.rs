//! Expected values come from Python's `random.Random` and `range`.

use graph_invariants::{ErrorKind, Result, Selection};

use crate::support::assert_refused;

fn listed(text: &str, len: usize) -> Result<Vec<usize>> {
    text.parse::<Selection>()?.resolve(len)
}

#[test]
fn samples_are_pythons() {
    let sample = |count, seed, len| Selection::sample(count, seed).resolve(len).unwrap();
    assert_eq!(
        Selection::default().resolve(1000).unwrap(),
        [0, 41, 394, 430, 776, 864, 911, 999]
    );
    assert_eq!(sample(5, -(1 << 70), 300), [0, 119, 212, 250, 299]);
    assert_eq!(sample(1, 0, 1000), [0]);
    assert_eq!(sample(0, 0, 1000), [0]);
    assert_eq!(sample(9, 0, 3), [0, 1, 2]);
    assert!(sample(9, 0, 0).is_empty());
}

#[test]
fn ranges_count_like_range_and_not_like_slices() {
    assert_eq!(listed("-2:", 4).unwrap(), [2, 3, 0, 1]);
    assert_eq!(listed("3:-1:-2", 4).unwrap(), [3, 1]);
    assert_eq!(
        listed(" 2 ,,+1, 1_0,::7, -1 ,2", 20).unwrap(),
        [2, 1, 10, 0, 7, 14, 19]
    );
}

#[test]
fn bad_indices_are_refused() {
    for (text, word) in [
        ("4", "index 4"),
        ("-5", "index -5"),
        ("0:9000000000000000000", "index 4"),
        ("0:-1", "no graph"),
        (",", "no graph"),
        ("::0", "step"),
        ("1:2:3:4", "start:stop"),
        ("1.5", "integer"),
        ("_1", "integer"),
    ] {
        assert_refused(listed(text, 4), ErrorKind::InvalidArgument, &[word]);
    }
}
