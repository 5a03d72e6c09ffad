//! From queries to the numbers that a model takes.

use core_tensor::ndarray::{ArrayRef2, ArrayView2};
use core_tensor::{Error, Result};

use crate::{Queries, Split, TargetTransform};

/// A split with its coordinate features and transform, from which batches are gathered.
///
/// ```
/// use field_data::ndarray::{Array2, array};
/// use field_data::{BatchBuffers, BatchSource, Split, TargetTransform, coordinate_features};
///
/// let targets = array![[0.0, 0.0, 0.0, 0.0], [4.0, 4.0, 4.0, 4.0]];
/// let names = vec!["a".to_owned(), "b".to_owned()];
/// let split = Split::from_arrays(names, Array2::zeros((2, 4)), targets, Array2::ones((2, 4)))?;
/// let features = coordinate_features(2, 0)?;
/// let transform = TargetTransform::fit(&split.targets())?;
/// let source = BatchSource::new(&split, &features, &transform)?;
///
/// // Point 1 of field 0, and point 2 of field 1.
/// let (mut coordinates, mut targets) = ([0.0; 4], [0.0; 2]);
/// let buffers = BatchBuffers::new().coordinates(&mut coordinates).targets(&mut targets);
/// source.gather(&[0, 1], &[1, 2], buffers)?;
/// assert_eq!(coordinates, [0.0, 1.0, 1.0, 0.0]);
/// assert_eq!(targets, [-1.0, 1.0]);
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct BatchSource<'a> {
    split: &'a Split,
    features: &'a [f32],
    columns: usize,
    transform: &'a TargetTransform,
}

/// The caller's memory that [`BatchSource::gather`] fills. What has no buffer is not gathered.
#[derive(Debug, Default)]
pub struct BatchBuffers<'a> {
    coordinates: Option<&'a mut [f32]>,
    inputs: Option<&'a mut [f32]>,
    targets: Option<&'a mut [f32]>,
    masks: Option<&'a mut [f32]>,
}

impl<'a> BatchBuffers<'a> {
    /// No buffers yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Receives one row of coordinate features for each query.
    #[must_use]
    pub fn coordinates(mut self, buffer: &'a mut [f32]) -> Self {
        self.coordinates = Some(buffer);
        self
    }

    /// Receives the input at each query's point.
    #[must_use]
    pub fn inputs(mut self, buffer: &'a mut [f32]) -> Self {
        self.inputs = Some(buffer);
        self
    }

    /// Receives the normalised target of each query.
    #[must_use]
    pub fn targets(mut self, buffer: &'a mut [f32]) -> Self {
        self.targets = Some(buffer);
        self
    }

    /// Receives the mask value of each query.
    #[must_use]
    pub fn masks(mut self, buffer: &'a mut [f32]) -> Self {
        self.masks = Some(buffer);
        self
    }

    fn require_room(&self, queries: usize, columns: usize) -> Result<()> {
        let needs = [
            (
                "coordinates",
                &self.coordinates,
                queries.saturating_mul(columns),
            ),
            ("inputs", &self.inputs, queries),
            ("targets", &self.targets, queries),
            ("masks", &self.masks, queries),
        ];
        for (name, buffer, needed) in needs {
            if let Some(buffer) = buffer.as_ref().filter(|buffer| buffer.len() != needed) {
                return Err(Error::invalid_argument(format_args!(
                    "{queries} queries fill {needed} values, but the buffer for {name} has {}",
                    buffer.len()
                )));
            }
        }
        Ok(())
    }
}

impl<'a> BatchSource<'a> {
    /// `features` is any row-major table with a row for each point, such as
    /// [`coordinate_features`](crate::coordinate_features) gives.
    ///
    /// # Errors
    /// The three disagree on the number of points, or the table has no columns or is not row-major.
    pub fn new(
        split: &'a Split,
        features: &'a ArrayRef2<f32>,
        transform: &'a TargetTransform,
    ) -> crate::Result<Self> {
        transform.require_points(split.points())?;
        let (rows, columns) = features.dim();
        if rows != split.points() || columns == 0 {
            return Err(Error::invalid_argument(format_args!(
                "features of shape [{rows}, {columns}] do not fit fields of {} points",
                split.points()
            ))
            .into());
        }
        let features = features.as_slice().ok_or_else(|| {
            Error::invalid_argument("the features are not row-major; use `as_standard_layout`")
        })?;
        Ok(Self {
            split,
            features,
            columns,
            transform,
        })
    }

    /// The number of coordinate features of each query.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Fills the buffers for the given queries, without allocating.
    ///
    /// Each buffer must have exactly the batch's size, so that a short batch cannot leave stale
    /// values behind: pass a slice of it.
    ///
    /// # Errors
    /// An index is out of range, or a length is wrong. Nothing is written then.
    pub fn gather(
        &self,
        field_indices: &[i64],
        coordinate_indices: &[i64],
        buffers: BatchBuffers<'_>,
    ) -> crate::Result<()> {
        Queries::require_same_length(field_indices, coordinate_indices)?;
        Queries::require_within(field_indices, self.split.fields(), "field")?;
        Queries::require_within(coordinate_indices, self.split.points(), "point")?;
        buffers.require_room(field_indices.len(), self.columns)?;

        let points = coordinate_indices.iter().map(|&point| point as usize);
        let places = field_indices
            .iter()
            .map(|&field| field as usize)
            .zip(points.clone());
        let pick = |buffer: &mut [f32], array: ArrayView2<'_, f32>| {
            for (slot, place) in buffer.iter_mut().zip(places.clone()) {
                *slot = array[place];
            }
        };
        if let Some(buffer) = buffers.coordinates {
            for (row, point) in buffer.chunks_exact_mut(self.columns).zip(points.clone()) {
                row.copy_from_slice(&self.features[point * self.columns..][..self.columns]);
            }
        }
        if let Some(buffer) = buffers.inputs {
            pick(buffer, self.split.inputs());
        }
        if let Some(buffer) = buffers.masks {
            pick(buffer, self.split.masks());
        }
        if let Some(buffer) = buffers.targets {
            pick(buffer, self.split.targets());
            let mean = self.transform.mean();
            for (target, point) in buffer.iter_mut().zip(points) {
                *target = self.transform.normalise(*target, mean[point]);
            }
        }
        Ok(())
    }
}
