//! What a field is, which points count, which figures are wanted, and what passes.

use core_tensor::{Error, Result};

use super::gate::Gated;
use crate::{ArrayPath, Monitor, Tensor, ToTensor};

/// The options of [`Target::score`](crate::Target::score). By default the first axis counts the
/// fields, every point counts and any finite error passes.
///
/// Axes are the target's and count as in NumPy: from 0, or from the end if negative.
///
/// ```
/// use field_data::{Prediction, ScoreOptions, Target, ndarray::Array5};
///
/// // Sample, step, x, y and channel, as The Well has them.
/// let truth = Array5::<f32>::ones((2, 3, 8, 8, 2));
/// let options = ScoreOptions::new()
///     .grid_axes([2, 3])
///     .step_axis(1)
///     .channel_axis(-1)
///     .max_mean_relative_l2(0.1);
/// let report = Target::new(&truth).score(&Prediction::new(&truth * 1.5), &options)?;
/// assert_eq!((report.fields().len(), report.steps().len()), (12, 3));
/// assert!(!report.passed());
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ScoreOptions {
    pub(super) grid_axes: Option<Vec<isize>>,
    pub(super) step_axis: Option<isize>,
    pub(super) channel_axis: Option<isize>,
    pub(super) mask: Option<MaskSource>,
    pub(super) invert_mask: bool,
    pub(super) weighted: bool,
    pub(super) pdebench: bool,
    pub(super) h1: bool,
    pub(super) non_periodic: bool,
    domain_size: Option<Vec<f64>>,
    max_relative_l2: Option<f64>,
    max_mean_relative_l2: Option<f64>,
    max_worst_relative_l2: Option<f64>,
    pub(super) monitor: Monitor,
}

#[derive(Clone, Debug)]
pub(super) enum MaskSource {
    Memory(Tensor),
    File(ArrayPath),
}

impl ScoreOptions {
    /// Creates options under which every point counts and any finite error passes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the axes that form one field. All other axes count the fields, in row-major order.
    /// Published figures reduce over space alone, so name the axes of space to compare with them.
    ///
    /// By default a field is every axis but the first and those of steps and channels.
    #[must_use]
    pub fn grid_axes(mut self, axes: impl IntoIterator<Item = isize>) -> Self {
        self.grid_axes = Some(axes.into_iter().collect());
        self
    }

    /// Sets the axis of time steps, so that the report has the means of
    /// [each step](crate::ScoreReport::steps). By default there is none.
    #[must_use]
    pub fn step_axis(mut self, axis: isize) -> Self {
        self.step_axis = Some(axis);
        self
    }

    /// Sets the axis of channels, so that the report has the means of
    /// [each channel](crate::ScoreReport::channels). The default is the axis that a prepared split
    /// records, unless it is a grid axis or the step axis.
    #[must_use]
    pub fn channel_axis(mut self, axis: isize) -> Self {
        self.channel_axis = Some(axis);
        self
    }

    /// Scores only the points where `mask` is not zero. By default every point counts.
    ///
    /// The mask must fit the whole target, one field or one sample, or hold one field for each
    /// sample. It may also have the target's axes, with length 1 on those along which it repeats.
    ///
    /// ```
    /// use field_data::{Prediction, ScoreOptions, Target};
    ///
    /// let options = ScoreOptions::new().mask([true, true, false]);
    /// let prediction = Prediction::new([1.0, 2.5, 100.0]);
    /// assert_eq!(Target::new([1.0, 2.0, 3.0]).score(&prediction, &options)?.max_abs(), 0.5);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    #[must_use]
    pub fn mask(mut self, mask: impl ToTensor) -> Self {
        self.mask = Some(MaskSource::Memory(mask.to_tensor()));
        self
    }

    /// Takes the [`mask`](Self::mask) from a file. A mask as large as the target is read in blocks.
    /// By default there is no mask.
    #[must_use]
    pub fn mask_file(mut self, mask: ArrayPath) -> Self {
        self.mask = Some(MaskSource::File(mask));
        self
    }

    /// Sets whether to score the points where the mask is zero instead. The default is `false`.
    #[must_use]
    pub fn invert_mask(mut self, invert_mask: bool) -> Self {
        self.invert_mask = invert_mask;
        self
    }

    /// Sets whether the mask's values weigh the points, as the areas of cells would. They must be
    /// finite and not negative, and only their ratios matter. The default is `false`.
    #[must_use]
    pub fn weighted(mut self, weighted: bool) -> Self {
        self.weighted = weighted;
        self
    }

    /// Sets whether to compute [PDEBench's figures](crate::PdeBenchScore). They need one to three
    /// named [grid axes](Self::grid_axes) and no mask. The default is `false`.
    #[must_use]
    pub fn pdebench(mut self, pdebench: bool) -> Self {
        self.pdebench = pdebench;
        self
    }

    /// Sets whether to compute [neuraloperator's H1 error](crate::MeanScore::relative_h1). It needs
    /// one to three named [grid axes](Self::grid_axes) and no mask. The default is `false`.
    #[must_use]
    pub fn h1(mut self, h1: bool) -> Self {
        self.h1 = h1;
        self
    }

    /// Sets whether the H1 error takes one-sided differences at the grid's edges. By default the
    /// differences wrap around.
    #[must_use]
    pub fn non_periodic(mut self, non_periodic: bool) -> Self {
        self.non_periodic = non_periodic;
        self
    }

    /// Sets the domain's length along each axis of the grid, in the array's order. The lengths
    /// scale the derivatives of the H1 error and PDEBench's Fourier errors. The default is 1 for
    /// each.
    #[must_use]
    pub fn domain_size(mut self, lengths: impl IntoIterator<Item = f64>) -> Self {
        self.domain_size = Some(lengths.into_iter().collect());
        self
    }

    /// Sets the largest pooled relative L2 error that passes. Fields with large values dominate
    /// that error, and can hide bad ones with small values. By default there is no limit.
    #[must_use]
    pub fn max_relative_l2(mut self, limit: f64) -> Self {
        self.max_relative_l2 = Some(limit);
        self
    }

    /// Sets the largest mean of the fields' relative L2 errors that passes. By default there is no
    /// limit.
    #[must_use]
    pub fn max_mean_relative_l2(mut self, limit: f64) -> Self {
        self.max_mean_relative_l2 = Some(limit);
        self
    }

    /// Sets the largest relative L2 error that any one field may have. By default there is no
    /// limit.
    #[must_use]
    pub fn max_worst_relative_l2(mut self, limit: f64) -> Self {
        self.max_worst_relative_l2 = Some(limit);
        self
    }

    /// Sets the callback that receives progress, in fields, and can cancel. By default there is
    /// none.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }

    pub(super) fn limits(&self) -> impl Iterator<Item = (Gated, f64)> {
        let limits = [
            (Gated::Pooled, self.max_relative_l2),
            (Gated::Mean, self.max_mean_relative_l2),
            (Gated::Worst, self.max_worst_relative_l2),
        ];
        limits
            .into_iter()
            .filter_map(|(figure, limit)| Some((figure, limit?)))
    }

    /// The domain's lengths for a grid of this shape, if H1 and PDEBench's figures exist on it.
    pub(super) fn lengths(&self, grid: &[usize]) -> Result<Vec<f64>> {
        if !(1..=3).contains(&grid.len()) {
            return Err(Error::invalid_argument(format_args!(
                "H1 and PDEBench's figures need a grid of one to three axes, not {grid:?}"
            )));
        }
        let lengths = self
            .domain_size
            .clone()
            .unwrap_or_else(|| vec![1.0; grid.len()]);
        let is_length = |length: &f64| length.is_finite() && *length > 0.0;
        if lengths.len() != grid.len() || !lengths.iter().all(is_length) {
            return Err(Error::invalid_argument(format_args!(
                "the domain needs a positive length for each axis of the grid {grid:?}, not {lengths:?}"
            )));
        }
        Ok(lengths)
    }

    pub(super) fn validate(&self) -> Result<()> {
        let (is_masked, needs_grid) = (self.mask.is_some(), self.h1 || self.pdebench);
        let conflicts = [
            (self.invert_mask && !is_masked, "there is no mask to invert"),
            (
                self.weighted && !is_masked,
                "there is no mask to give the weights",
            ),
            (
                self.weighted && self.invert_mask,
                "weights cannot be inverted",
            ),
            (
                needs_grid && is_masked,
                "H1 and PDEBench's figures need whole fields, so no mask",
            ),
            (
                needs_grid && self.grid_axes.is_none(),
                "H1 and PDEBench's figures need the grid's axes to be named",
            ),
        ];
        if let Some((_, conflict)) = conflicts.into_iter().find(|&(holds, _)| holds) {
            return Err(Error::invalid_argument(conflict));
        }
        match self
            .limits()
            .find(|(_, limit)| limit.is_nan() || *limit < 0.0)
        {
            Some((_, limit)) => Err(Error::invalid_argument(format_args!(
                "the largest relative L2 must be 0 or more, not {limit}"
            ))),
            None => Ok(()),
        }
    }
}
