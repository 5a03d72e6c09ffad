//! What goes into a prepared file.

use std::path::{Path, PathBuf};

use core_tensor::ndarray::Array2;
use core_tensor::support::InFile;
use core_tensor::{Error, Result};

use crate::{SplitOptions, TargetTransform, coordinate_features};

/// The options of [`prepare`](crate::prepare). By default it fits the transform to the split's own
/// targets and writes no coordinate features.
#[derive(Clone, Debug, Default)]
pub struct PrepareOptions {
    pub(super) split: SplitOptions,
    fourier_order: Option<usize>,
    pub(super) transform: Option<TargetTransform>,
    pub(super) transform_file: Option<PathBuf>,
}

impl PrepareOptions {
    /// Options that fit the transform and write no coordinate features.
    pub fn new() -> Self {
        Self::default()
    }

    /// What the split's files must hold, and who hears of the progress.
    #[must_use]
    pub fn split_options(mut self, options: SplitOptions) -> Self {
        self.split = options;
        self
    }

    /// Adds the [`coordinate_features`] of this order. The number of points must be a square.
    #[must_use]
    pub fn fourier_order(mut self, order: usize) -> Self {
        self.fourier_order = Some(order);
        self
    }

    /// Stores this transform instead of fitting one, as tune and test splits should.
    #[must_use]
    pub fn transform(mut self, transform: TargetTransform) -> Self {
        self.transform = Some(transform);
        self.transform_file = None;
        self
    }

    /// Stores the transform of an earlier output instead of fitting one. That file cannot then be
    /// the output.
    ///
    /// # Errors
    /// The file is unreadable, or holds no valid transform.
    pub fn transform_from(mut self, path: impl AsRef<Path>) -> crate::Result<Self> {
        self.transform = Some(TargetTransform::open(&path)?);
        self.transform_file = Some(path.as_ref().to_owned());
        Ok(self)
    }

    pub(super) fn validate(&self) -> Result<()> {
        self.split.validate()?;
        let Some(transform) = &self.transform else {
            return Ok(());
        };
        let fits = transform.require_points(self.split.points);
        match &self.transform_file {
            Some(path) => fits.in_file(path),
            None => fits,
        }
    }

    pub(super) fn features(&self) -> Result<Option<Array2<f32>>> {
        let Some(order) = self.fourier_order else {
            return Ok(None);
        };
        let points = self.split.points;
        let grid = points.isqrt();
        if grid * grid != points {
            return Err(Error::invalid_argument(format_args!(
                "coordinate features need a square grid, but {points} points are not a square"
            )));
        }
        Ok(Some(coordinate_features(grid, order)?))
    }
}
