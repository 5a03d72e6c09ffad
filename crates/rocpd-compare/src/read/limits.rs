//! The limits that several readers share.

/// The longest CSV row, and the longest JSON key, number or string that is kept.
pub(super) const MAX_TEXT_BYTES: usize = 16 << 20;
