//! What a configuration may hold, but rarely on purpose.

use std::fmt::{self, Display};

use core_tensor::escape_controls;
use serde::Serialize;

/// The kinds of [`ConfigWarning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ConfigWarningKind {
    /// A mapping has the same key twice. The last value counts.
    DuplicateKey,
    /// An unquoted value such as `1e-3` looks like a number, but is text to PyYAML.
    NumberAsText,
}

/// Something in a [`Config`](crate::Config) that is probably a mistake. It prints as
/// `line N: message`.
///
/// ```
/// use field_data::{Config, ConfigWarningKind};
///
/// let config: Config = "seed: 1\nseed: 2".parse()?;
/// let warning = &config.warnings()[0];
/// assert_eq!((warning.kind(), warning.line()), (ConfigWarningKind::DuplicateKey, 2));
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ConfigWarning {
    pub(super) kind: ConfigWarningKind,
    pub(super) line: u64,
    pub(super) message: String,
}

impl ConfigWarning {
    /// Returns what kind of mistake it may be.
    pub fn kind(&self) -> ConfigWarningKind {
        self.kind
    }

    /// Returns the line, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }
}

impl Display for ConfigWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, escape_controls(&self.message))
    }
}
