//! The normalisation of targets.

use core_tensor::ndarray::{Array1, ArrayRef, ArrayView1, Axis, Dimension, Zip};
use core_tensor::support::require_positive;
use core_tensor::{Error, Result};

use crate::Queries;

/// Normalises targets as `(target - mean[point]) / std`, and back.
///
/// Fit it on the training split and use that one for tune and test data. It is applied in float32,
/// as NumPy does with a float32 array and a Python float.
///
/// ```
/// use field_data::{TargetTransform, ndarray::array};
///
/// let mut targets = array![[1.0f32, 10.0], [5.0, 14.0]];
/// let transform = TargetTransform::fit(&targets)?;
/// assert_eq!(transform.mean(), array![3.0, 12.0]);
/// assert_eq!(transform.std(), 2.0);
///
/// transform.apply(&mut targets)?;
/// assert_eq!(targets, array![[-1.0, -1.0], [1.0, 1.0]]);
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct TargetTransform {
    mean: Array1<f32>,
    std: f64,
}

impl TargetTransform {
    /// A transform with known statistics.
    ///
    /// # Errors
    /// `InvalidArgument` if the mean is empty; `FailedCheck` if it is not finite, or the deviation
    /// is not positive and finite.
    pub fn new(mean: Array1<f32>, std: f64) -> crate::Result<Self> {
        require_positive("the number of points", mean.len())?;
        if !(std.is_finite() && std > 0.0) {
            return Err(Error::failed_check(format_args!(
                "the targets' standard deviation is {std}, but must be positive and finite"
            ))
            .into());
        }
        if let Some(point) = mean.iter().position(|value| !value.is_finite()) {
            return Err(Error::failed_check(format_args!(
                "the targets' mean at point {point} is not finite in float32"
            ))
            .into());
        }
        Ok(Self { mean, std })
    }

    /// The mean of each point over the fields.
    pub fn mean(&self) -> ArrayView1<'_, f32> {
        self.mean.view()
    }

    /// The one standard deviation of all targets around that mean.
    pub fn std(&self) -> f64 {
        self.std
    }

    /// Normalises one or more whole fields in place. The last axis counts the points.
    ///
    /// # Errors
    /// The last axis has another length than the mean.
    pub fn apply<D: Dimension>(&self, fields: &mut ArrayRef<f32, D>) -> crate::Result<()> {
        Ok(self.map_fields(fields, Self::normalise)?)
    }

    /// Turns one or more whole normalised fields back into targets, in place.
    ///
    /// # Errors
    /// The last axis has another length than the mean.
    pub fn invert<D: Dimension>(&self, fields: &mut ArrayRef<f32, D>) -> crate::Result<()> {
        Ok(self.map_fields(fields, Self::restore)?)
    }

    /// Turns a batch's normalised values back into targets, in place.
    ///
    /// # Errors
    /// The two lists differ in length, or an index is out of range. Nothing is changed then.
    pub fn invert_at(&self, coordinate_indices: &[i64], values: &mut [f32]) -> crate::Result<()> {
        if coordinate_indices.len() != values.len() {
            return Err(Error::invalid_argument(format_args!(
                "there are {} coordinate indices but {} values",
                coordinate_indices.len(),
                values.len()
            ))
            .into());
        }
        Queries::require_within(coordinate_indices, self.mean.len(), "point")?;
        for (value, &point) in values.iter_mut().zip(coordinate_indices) {
            *value = self.restore(*value, self.mean[point as usize]);
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn normalise(&self, target: f32, mean: f32) -> f32 {
        (target - mean) / self.std as f32
    }

    #[inline]
    fn restore(&self, value: f32, mean: f32) -> f32 {
        value * self.std as f32 + mean
    }

    pub(crate) fn require_points(&self, points: usize) -> Result<()> {
        if points == self.mean.len() {
            return Ok(());
        }
        Err(Error::invalid_argument(format_args!(
            "the transform is for {} points, not {points}",
            self.mean.len()
        )))
    }

    fn map_fields<D: Dimension>(
        &self,
        fields: &mut ArrayRef<f32, D>,
        map: impl Fn(&Self, f32, f32) -> f32,
    ) -> Result<()> {
        self.require_points(fields.shape().last().copied().unwrap_or(1))?;
        for field in fields.lanes_mut(Axis(fields.ndim().saturating_sub(1))) {
            Zip::from(field)
                .and(&self.mean)
                .for_each(|value, &mean| *value = map(self, *value, mean));
        }
        Ok(())
    }
}
