//! The normalisation of targets.

use core_tensor::ndarray::{Array1, ArrayRef, ArrayView1, Dimension, Zip};
use core_tensor::support::require_positive;
use core_tensor::{Error, Result};

use super::{FieldShape, Geometry, Numbering, Queries, shapes_fit, squeezed};

/// Normalises targets as `(target - mean[point]) / std`, and back.
///
/// Fit it on the training split and use that one for tune and test data. It is applied in float32,
/// as NumPy does with a float32 array and a Python float. Two transforms are equal if their means and
/// deviations are. For channels or other resolutions, see [`Normaliser`](crate::Normaliser).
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
#[derive(Clone, Debug)]
pub struct TargetTransform {
    mean: Array1<f32>,
    std: f64,
    /// That of the targets which it was fitted to, if they were not flat.
    pub(crate) shape: Option<FieldShape>,
}

impl TargetTransform {
    /// Creates a transform from a known mean for each point and one standard deviation.
    ///
    /// ```
    /// use field_data::{TargetTransform, ndarray::array};
    ///
    /// let transform = TargetTransform::new(array![3.0, 12.0], 2.0)?;
    /// let mut field = array![5.0, 12.0];
    /// transform.apply(&mut field)?;
    /// assert_eq!(field, array![1.0, 0.0]);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// `InvalidArgument` if the mean is empty; `FailedCheck` if it is not finite, or the deviation
    /// is not positive and finite in float32.
    pub fn new(mean: Array1<f32>, std: f64) -> crate::Result<Self> {
        require_positive("the number of points", mean.len())?;
        let applied = std as f32;
        if !(applied.is_finite() && applied > 0.0) {
            return Err(Error::failed_check(format_args!(
                "the targets' standard deviation is {std:?}, but must be positive and finite in float32"
            ))
            .into());
        }
        if let Some(point) = mean.iter().position(|value| !value.is_finite()) {
            return Err(Error::failed_check(format_args!(
                "the targets' mean at point {point} is not finite in float32"
            ))
            .into());
        }
        Ok(Self {
            mean,
            std,
            shape: None,
        })
    }

    /// Returns the mean of each point over the fields.
    pub fn mean(&self) -> ArrayView1<'_, f32> {
        self.mean.view()
    }

    /// Returns the one standard deviation of all targets around that mean.
    pub fn std(&self) -> f64 {
        self.std
    }

    /// Normalises one or more whole fields in place. The last axis or axes are those of a field.
    ///
    /// # Errors
    /// The last axes do not hold one value for each point of the mean, or they are not the grid
    /// that the transform was fitted on.
    pub fn apply<D: Dimension>(&self, fields: &mut ArrayRef<f32, D>) -> crate::Result<()> {
        Ok(self.map_fields(fields, Self::normalise)?)
    }

    /// Turns one or more whole normalised fields back into targets, in place.
    ///
    /// ```
    /// use field_data::{TargetTransform, ndarray::array};
    ///
    /// let transform = TargetTransform::new(array![3.0, 12.0], 2.0)?;
    /// let mut outputs = array![[1.0, 0.0], [0.0, -1.0]];
    /// transform.invert(&mut outputs)?;
    /// assert_eq!(outputs, array![[5.0, 12.0], [3.0, 10.0]]);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The last axes do not hold one value for each point of the mean, or they are not the grid
    /// that the transform was fitted on.
    pub fn invert<D: Dimension>(&self, fields: &mut ArrayRef<f32, D>) -> crate::Result<()> {
        Ok(self.map_fields(fields, Self::restore)?)
    }

    /// Turns a model's outputs for a batch of queries back into targets, in place.
    ///
    /// `values` holds one value for each of the `coordinate_indices`. If the transform was fitted
    /// to a split with channels, it may instead hold all the channels of each point.
    ///
    /// ```
    /// use field_data::{TargetTransform, ndarray::array};
    ///
    /// let transform = TargetTransform::new(array![3.0, 12.0], 2.0)?;
    /// let mut outputs = [0.5, 0.5, -1.0];
    /// transform.invert_at(&[1, 0, 1], &mut outputs)?;
    /// assert_eq!(outputs, [13.0, 4.0, 10.0]);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The two lists differ in length, or an index is out of range. Nothing is changed then.
    pub fn invert_at(&self, coordinate_indices: &[i64], values: &mut [f32]) -> crate::Result<()> {
        let (queries, len) = (coordinate_indices.len(), values.len());
        let with_channels = self.shape.as_ref().map(FieldShape::numbering);
        let mut numberings = [Numbering::FLAT].into_iter().chain(with_channels);
        let Some(numbering) = numberings.find(|numbering| queries * numbering.channels == len)
        else {
            let message = format!("there are {queries} coordinate indices but {len} values");
            return Err(Error::invalid_argument(message).into());
        };
        Queries::require_within(
            coordinate_indices,
            self.mean.len() / numbering.channels,
            "point",
        )?;
        let places = coordinate_indices
            .iter()
            .flat_map(|&point| numbering.values_of(point as usize));
        for (value, place) in values.iter_mut().zip(places) {
            *value = self.restore(*value, self.mean[place]);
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

    /// Refuses a split whose targets have another size or another grid.
    pub(crate) fn require_fits(&self, geometry: &Geometry) -> Result<()> {
        let is_same =
            |own: &FieldShape| squeezed(own.lengths()) == squeezed(geometry.target.lengths());
        match &self.shape {
            Some(own) if geometry.has_grid && !is_same(own) => {
                Err(other_grid(own, geometry.target.lengths()))
            }
            _ => self.require_points(geometry.target.values()),
        }
    }

    fn require_points(&self, points: usize) -> Result<()> {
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
        let shape = fields.shape();
        let mut endings = (0..shape.len().max(1)).rev().map(|axis| &shape[axis..]);
        let field = endings.find(|field| field.iter().product::<usize>() == self.mean.len());
        let Some(field) = field else {
            return self.require_points(shape.last().copied().unwrap_or(1));
        };
        if let Some(own) = self
            .shape
            .as_ref()
            .filter(|own| !shapes_fit(own.lengths(), field))
        {
            return Err(other_grid(own, field));
        }
        let mean = self
            .mean
            .to_shape(field.to_vec())
            .map_err(Error::invalid_argument)?;
        Zip::from(fields.view_mut())
            .and_broadcast(&mean)
            .for_each(|value, &mean| *value = map(self, *value, mean));
        Ok(())
    }
}

impl PartialEq for TargetTransform {
    fn eq(&self, other: &Self) -> bool {
        self.mean == other.mean && self.std == other.std
    }
}

fn other_grid(own: &FieldShape, other: &[usize]) -> Error {
    Error::invalid_argument(format_args!(
        "the transform has a mean for each point of the shape {:?}, and cannot serve the grid of {other:?}",
        own.lengths()
    ))
}
