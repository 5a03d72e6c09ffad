//! Names whose order surprises people: `s10` before `s2`.

/// The first name that would come before its predecessor if numbers sorted by value.
pub(super) fn first_out_of_order(names: &[String]) -> Option<usize> {
    let runs = names.iter().flat_map(|name| runs(name));
    let width = runs
        .filter(|run| run[0].is_ascii_digit())
        .map(<[u8]>::len)
        .max()?;
    let keys: Vec<_> = names.iter().map(|name| pad_numbers(name, width)).collect();
    let before = keys.windows(2).position(|pair| pair[0] > pair[1])?;
    Some(before + 1)
}

/// Runs of digits, and the runs between them.
fn runs(name: &str) -> impl Iterator<Item = &[u8]> {
    name.as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
}

fn pad_numbers(name: &str, width: usize) -> Vec<u8> {
    let mut padded = Vec::with_capacity(name.len() + width);
    for run in runs(name) {
        if run[0].is_ascii_digit() {
            padded.resize(padded.len() + width - run.len(), b'0');
        }
        padded.extend(run);
    }
    padded
}
