//! The shapes of fields.

/// Whether, without their axes of length 1, one shape is the other with its last axes merged.
pub(crate) fn shapes_fit(a: &[usize], b: &[usize]) -> bool {
    let squeeze =
        |shape: &[usize]| -> Vec<usize> { shape.iter().copied().filter(|&len| len != 1).collect() };
    let (a, b) = (squeeze(a), squeeze(b));
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    match short.split_last() {
        None => long.is_empty(),
        Some((&merged, kept)) => {
            long.starts_with(kept) && long[kept.len()..].iter().product::<usize>() == merged
        }
    }
}
