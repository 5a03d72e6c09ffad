//! Fast searches for values that are rarely there.

pub(crate) fn first_non_finite(values: &[f32]) -> Option<usize> {
    first_where(values, |value| !value.is_finite())
}

/// Looks first without stopping early, since only such a loop vectorises.
pub(crate) fn first_where(values: &[f32], is_bad: impl Fn(f32) -> bool) -> Option<usize> {
    let any = values
        .iter()
        .fold(0, |any, &value| any | u32::from(is_bad(value)));
    if any == 0 {
        return None;
    }
    values.iter().position(|&value| is_bad(value))
}
