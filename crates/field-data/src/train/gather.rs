//! From queries to the numbers that a model takes.

use core_tensor::ndarray::ArrayRef2;
use core_tensor::{Error, Result};

use crate::model::{Numbering, shapes_fit};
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
    /// Which values of an input and of a target belong to a query's point. The inputs have none if
    /// they are on another grid.
    input_numbering: Option<Numbering>,
    numbering: Numbering,
    transform: &'a TargetTransform,
}

/// The buffers of yours that [`BatchSource::gather`] fills. There are none by default, and only the
/// values that have a buffer are gathered.
///
/// ```
/// use field_data::{BatchBuffers, BatchSource, Split, TargetTransform, coordinate_features};
///
/// // The split has fields on a 3 × 3 grid.
/// let split = Split::open("tests/fixtures/v1/prepared.safetensors")?;
/// let (features, transform) = (coordinate_features(3, 0)?, TargetTransform::fit_split(&split)?);
/// let source = BatchSource::new(&split, &features, &transform)?;
///
/// // A DeepONet's inputs for one query: point 4 of field 2.
/// let (mut branch, mut trunk) = ([0.0; 9], [0.0; 2]);
/// let buffers = BatchBuffers::new().input_fields(&mut branch).coordinates(&mut trunk);
/// source.gather(&[2], &[4], buffers)?;
/// assert_eq!(split.inputs().row(2).to_vec(), branch);
/// assert_eq!(trunk, [0.5, 0.5]);
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct BatchBuffers<'a> {
    coordinates: Option<&'a mut [f32]>,
    inputs: Option<&'a mut [f32]>,
    input_fields: Option<&'a mut [f32]>,
    targets: Option<&'a mut [f32]>,
    masks: Option<&'a mut [f32]>,
}

impl<'a> BatchBuffers<'a> {
    /// Creates a set with no buffers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the buffer that receives one row of coordinate features for each query.
    #[must_use]
    pub fn coordinates(mut self, buffer: &'a mut [f32]) -> Self {
        self.coordinates = Some(buffer);
        self
    }

    /// Sets the buffer that receives the input at each query's point.
    #[must_use]
    pub fn inputs(mut self, buffer: &'a mut [f32]) -> Self {
        self.inputs = Some(buffer);
        self
    }

    /// Sets the buffer that receives the whole input of each query's field, as a DeepONet's branch
    /// takes it.
    #[must_use]
    pub fn input_fields(mut self, buffer: &'a mut [f32]) -> Self {
        self.input_fields = Some(buffer);
        self
    }

    /// Sets the buffer that receives the normalised target of each query.
    #[must_use]
    pub fn targets(mut self, buffer: &'a mut [f32]) -> Self {
        self.targets = Some(buffer);
        self
    }

    /// Sets the buffer that receives the mask value of each query.
    #[must_use]
    pub fn masks(mut self, buffer: &'a mut [f32]) -> Self {
        self.masks = Some(buffer);
        self
    }

    fn require_room(&self, queries: usize, source: &BatchSource<'_>) -> Result<()> {
        if self.inputs.is_some() && source.input_numbering.is_none() {
            let message = "the inputs are on another grid than the targets; gather `input_fields`";
            return Err(Error::invalid_argument(message));
        }
        let input_channels = source.input_numbering.map_or(0, |inputs| inputs.channels);
        let needs = [
            ("coordinates", &self.coordinates, source.columns),
            ("inputs", &self.inputs, input_channels),
            (
                "input fields",
                &self.input_fields,
                source.split.input_points(),
            ),
            ("targets", &self.targets, source.numbering.channels),
            ("masks", &self.masks, source.numbering.channels),
        ];
        for (name, buffer, each) in needs {
            let needed = queries.saturating_mul(each);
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
    /// Creates a source from a split, the features of its points and the transform of its targets.
    ///
    /// `features` is any row-major table with a row for each point, such as
    /// [`coordinate_features`](crate::coordinate_features) gives. If the targets have channels and
    /// the table has a row for each point of their grid, a query gathers all channels of its point.
    ///
    /// # Errors
    /// The split, the features and the transform disagree on the number of points, or the table has
    /// no columns or is not row-major.
    pub fn new(
        split: &'a Split,
        features: &'a ArrayRef2<f32>,
        transform: &'a TargetTransform,
    ) -> crate::Result<Self> {
        let geometry = &split.geometry;
        transform.require_fits(geometry)?;
        let (rows, columns) = features.dim();
        let is_by_grid_point = rows == geometry.target.grid_points();
        if !(is_by_grid_point || rows == split.points()) || columns == 0 {
            return Err(Error::invalid_argument(format_args!(
                "features of shape [{rows}, {columns}] do not fit fields of {} points",
                split.points()
            ))
            .into());
        }
        let features = features.as_slice().ok_or_else(|| {
            Error::invalid_argument("the features are not row-major; use `as_standard_layout`")
        })?;
        let is_alike = shapes_fit(geometry.input.lengths(), geometry.target.lengths());
        let (input_numbering, numbering) = if is_by_grid_point {
            let inputs = geometry.shares_grid().then(|| geometry.input.numbering());
            (inputs, geometry.target.numbering())
        } else {
            (is_alike.then_some(Numbering::FLAT), Numbering::FLAT)
        };
        Ok(Self {
            input_numbering,
            numbering,
            split,
            features,
            columns,
            transform,
        })
    }

    /// Returns the number of coordinate features of each query.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Fills the buffers for the given queries, without allocating.
    ///
    /// Each buffer must have exactly the batch's size, so that a short batch cannot leave stale
    /// values behind. For a short batch, pass a slice of your buffer.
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
        Queries::require_within(
            coordinate_indices,
            self.features.len() / self.columns,
            "point",
        )?;
        buffers.require_room(field_indices.len(), self)?;

        let [inputs, targets, masks] = self.split.values();
        let [input_size, size, _] = self.split.geometry.sizes();
        let queries = (field_indices, coordinate_indices);
        if let Some(buffer) = buffers.coordinates {
            copy_rows(self.features, self.columns, coordinate_indices, buffer);
        }
        if let Some(buffer) = buffers.input_fields {
            copy_rows(inputs, input_size, field_indices, buffer);
        }
        if let Some((buffer, numbering)) = buffers.inputs.zip(self.input_numbering) {
            fill(buffer, queries, numbering, |field, place| {
                inputs[field * input_size + place]
            });
        }
        if let Some(buffer) = buffers.masks {
            fill(buffer, queries, self.numbering, |field, place| {
                masks[field * size + place]
            });
        }
        if let Some(buffer) = buffers.targets {
            let mean = self.transform.mean();
            fill(buffer, queries, self.numbering, |field, place| {
                self.transform
                    .normalise(targets[field * size + place], mean[place])
            });
        }
        Ok(())
    }
}

fn copy_rows(table: &[f32], columns: usize, rows: &[i64], buffer: &mut [f32]) {
    for (out, &row) in buffer.chunks_exact_mut(columns).zip(rows) {
        out.copy_from_slice(&table[row as usize * columns..][..columns]);
    }
}

/// Fills `buffer` with `value(field, place)` for each channel of each query.
fn fill(
    buffer: &mut [f32],
    (fields, points): (&[i64], &[i64]),
    numbering: Numbering,
    value: impl Fn(usize, usize) -> f32,
) {
    let queries = fields.iter().zip(points);
    if numbering.channels == 1 {
        for (slot, (&field, &point)) in buffer.iter_mut().zip(queries) {
            *slot = value(field as usize, point as usize);
        }
        return;
    }
    for (slots, (&field, &point)) in buffer.chunks_exact_mut(numbering.channels).zip(queries) {
        for (slot, place) in slots.iter_mut().zip(numbering.values_of(point as usize)) {
            *slot = value(field as usize, place);
        }
    }
}
