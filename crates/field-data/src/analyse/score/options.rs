//! Which points count, and what passes.

use core_tensor::{Error, Result};

use crate::{Monitor, Tensor, ToTensor};

/// The options of [`score`](crate::score). By default every point counts and any error passes.
#[derive(Clone, Debug, Default)]
pub struct ScoreOptions {
    pub(super) mask: Option<Tensor>,
    pub(super) invert_mask: bool,
    pub(super) max_relative_l2: Option<f64>,
    pub(super) monitor: Monitor,
}

impl ScoreOptions {
    /// Options under which every point counts and any error passes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts only the points where `mask` is not zero. It must fit the whole target, or else one
    /// field, in which case it serves for all.
    #[must_use]
    pub fn mask(mut self, mask: impl ToTensor) -> Self {
        self.mask = Some(mask.to_tensor());
        self
    }

    /// Whether to count the points where the mask is zero instead.
    #[must_use]
    pub fn invert_mask(mut self, invert_mask: bool) -> Self {
        self.invert_mask = invert_mask;
        self
    }

    /// The largest pooled relative L2 error that passes.
    #[must_use]
    pub fn max_relative_l2(mut self, limit: f64) -> Self {
        self.max_relative_l2 = Some(limit);
        self
    }

    /// Receives progress, in fields, and can cancel.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }

    pub(super) fn validate(&self) -> Result<()> {
        if self.invert_mask && self.mask.is_none() {
            return Err(Error::invalid_argument("there is no mask to invert"));
        }
        match self.max_relative_l2 {
            Some(limit) if limit.is_nan() || limit < 0.0 => Err(Error::invalid_argument(
                format_args!("the largest relative L2 must be 0 or more, not {limit}"),
            )),
            _ => Ok(()),
        }
    }
}
