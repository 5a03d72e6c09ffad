//! Which split to read, and what its files must hold.

use std::str::FromStr;

use core_tensor::support::require_positive;
use core_tensor::{Error, Result};

use crate::Monitor;
use crate::model::Role;

/// A split's folder name, and optionally how many files it must hold.
///
/// ```
/// use field_data::SplitSpec;
///
/// assert_eq!("train=800".parse::<SplitSpec>()?, SplitSpec::new("train").count(800));
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SplitSpec {
    pub(crate) name: String,
    pub(crate) count: Option<usize>,
}

impl SplitSpec {
    /// The split in the folder `name`, which may hold any number of files from 1 up.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            count: None,
        }
    }

    /// Requires exactly this many files.
    #[must_use]
    pub fn count(mut self, count: usize) -> Self {
        self.count = Some(count);
        self
    }
}

/// Reads `NAME` or `NAME=COUNT`.
impl FromStr for SplitSpec {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let Some((name, count)) = text.rsplit_once('=') else {
            return Ok(Self::new(text));
        };
        let count = count.parse().map_err(|_| {
            Error::invalid_argument(format_args!("the count {count:?} is not a number of files"))
        })?;
        Ok(Self::new(name).count(count))
    }
}

/// What the files of a split must hold.
///
/// By default: `init_value`, `last_value` and `sparse_mask`, each 4096 finite float32 values along
/// one axis, those of the mask being 0 or 1.
#[derive(Clone, Debug)]
pub struct SplitOptions {
    pub(crate) points: usize,
    input_key: String,
    target_key: String,
    mask_key: Option<String>,
    pub(crate) any_mask: bool,
    pub(crate) convert: bool,
    pub(crate) monitor: Monitor,
}

impl SplitOptions {
    /// Options for the files of the Python script, as described above.
    pub fn new() -> Self {
        Self {
            points: 4096,
            input_key: "init_value".to_owned(),
            target_key: "last_value".to_owned(),
            mask_key: Some("sparse_mask".to_owned()),
            any_mask: false,
            convert: false,
            monitor: Monitor::default(),
        }
    }

    /// The number of points in a field.
    #[must_use]
    pub fn points(mut self, points: usize) -> Self {
        self.points = points;
        self
    }

    /// The names of the arrays. Without one for the mask, every mask is all ones.
    #[must_use]
    pub fn keys(mut self, input: &str, target: &str, mask: Option<&str>) -> Self {
        self.input_key = input.to_owned();
        self.target_key = target.to_owned();
        self.mask_key = mask.map(str::to_owned);
        self
    }

    /// Whether a mask may hold any finite values, such as weights.
    #[must_use]
    pub fn any_mask(mut self, any_mask: bool) -> Self {
        self.any_mask = any_mask;
        self
    }

    /// Whether to take any bool, integer or float array with the right number of elements. It is
    /// flattened in row-major order and rounded to float32 before its values are checked.
    #[must_use]
    pub fn convert(mut self, convert: bool) -> Self {
        self.convert = convert;
        self
    }

    /// Receives progress, in files, and can cancel.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }

    pub(crate) fn key(&self, role: Role) -> Option<&str> {
        match role {
            Role::Input => Some(&self.input_key),
            Role::Target => Some(&self.target_key),
            Role::Mask => self.mask_key.as_deref(),
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        require_positive("the number of points", self.points)
    }
}

impl Default for SplitOptions {
    fn default() -> Self {
        Self::new()
    }
}
