//! What the saved states of all generators have in common.

pub(super) const VERSION: u32 = 1;

/// Refuses a state from a later release or from another kind of generator.
pub(super) fn check_header(version: u32, algorithm: &str, expected: &str) -> Result<(), String> {
    if version != VERSION {
        return Err(format!(
            "generator state of version {version}; this release reads version {VERSION}"
        ));
    }
    if algorithm != expected {
        return Err(format!(
            "generator state of {algorithm:?}, expected {expected:?}"
        ));
    }
    Ok(())
}
