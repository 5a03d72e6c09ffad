//! The fields of one split.

use core_tensor::ndarray::{Array2, ArrayView2};
use core_tensor::support::require_positive;
use core_tensor::{Error, Result};

use super::{FieldShape, Geometry, Role, first_non_finite, names};
use crate::Finding;

/// The fields of one split, in memory.
///
/// It holds three row-major arrays of finite values: inputs, targets and masks. Each has a row for
/// each field and a column for each of the field's values, and none is empty.
///
/// Two splits are equal if their names, arrays and warnings are, whatever shapes they know of.
///
/// ```
/// use field_data::{FieldShape, Split, ndarray::Array2};
///
/// // One initial state of 16 points, and a trajectory of 3 steps.
/// let (inputs, targets) = (Array2::zeros((1, 16)), Array2::zeros((1, 48)));
/// let split = Split::from_arrays(vec!["a".to_owned()], inputs, targets, Array2::ones((1, 48)))?
///     .with_shapes(FieldShape::new([16])?, FieldShape::new([3, 16])?)?;
/// assert_eq!((split.input_points(), split.points()), (16, 48));
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Split {
    names: Vec<String>,
    inputs: Array2<f32>,
    targets: Array2<f32>,
    masks: Array2<f32>,
    pub(crate) geometry: Geometry,
    warnings: Vec<Finding>,
}

impl Split {
    /// Creates a split from fields that you made or read yourself, with a name and a row for each.
    ///
    /// The inputs may have another number of columns than the targets, and the masks may hold any
    /// finite values. To look for leaks and warnings, pass the split to
    /// [`check_splits`](crate::check_splits).
    ///
    /// # Errors
    /// `InvalidArgument` if an array is empty or lacks a row for each name, or targets and masks
    /// differ in shape; `FailedCheck` if a value is not finite.
    pub fn from_arrays(
        names: Vec<String>,
        inputs: Array2<f32>,
        targets: Array2<f32>,
        masks: Array2<f32>,
    ) -> crate::Result<Self> {
        require_positive("the number of fields", names.len())?;
        let geometry = Geometry::flat(inputs.ncols(), targets.ncols())?;
        let arrays = [inputs, targets, masks].map(row_major);
        for ((array, size), role) in arrays.iter().zip(geometry.sizes()).zip(names::ARRAYS) {
            validate(array, [names.len(), size]).map_err(|error| error.context(role))?;
        }
        Ok(Self::new(names, arrays, geometry, Vec::new()))
    }

    /// Sets the shape of each input and of each target. By default a split made from arrays has
    /// flat fields.
    ///
    /// # Errors
    /// A shape has another number of values than a row of its array.
    pub fn with_shapes(mut self, input: FieldShape, target: FieldShape) -> crate::Result<Self> {
        for (shape, size) in [&input, &target].into_iter().zip(self.geometry.sizes()) {
            if shape.values() != size {
                let message = format!("the shape {shape} does not have {size} values");
                return Err(Error::invalid_argument(message).into());
            }
        }
        self.geometry = Geometry {
            input,
            target,
            has_grid: true,
            ..self.geometry
        };
        Ok(self)
    }

    pub(crate) fn new(
        names: Vec<String>,
        arrays: [Array2<f32>; 3],
        geometry: Geometry,
        warnings: Vec<Finding>,
    ) -> Self {
        let [inputs, targets, masks] = arrays;
        Self {
            names,
            inputs,
            targets,
            masks,
            geometry,
            warnings,
        }
    }

    /// Returns the number of fields.
    pub fn fields(&self) -> usize {
        self.names.len()
    }

    /// Returns the number of values in each target: its grid's points times its channels.
    pub fn points(&self) -> usize {
        self.targets.ncols()
    }

    /// Returns the number of values in each input.
    pub fn input_points(&self) -> usize {
        self.inputs.ncols()
    }

    /// Returns the shape of one input, unless the fields were flat.
    pub fn input_shape(&self) -> Option<&FieldShape> {
        self.geometry.known_shape(Role::Input)
    }

    /// Returns the shape of one target, and of its mask, unless the fields were flat.
    pub fn target_shape(&self) -> Option<&FieldShape> {
        self.geometry.known_shape(Role::Target)
    }

    /// Returns the name of each field: that of its file, or in a stack a name such as `row 17`.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Returns the inputs, such as a PDE's initial states.
    pub fn inputs(&self) -> ArrayView2<'_, f32> {
        self.inputs.view()
    }

    /// Returns the targets, not normalised.
    pub fn targets(&self) -> ArrayView2<'_, f32> {
        self.targets.view()
    }

    /// Returns the masks, which are 1 where a point is observed.
    pub fn masks(&self) -> ArrayView2<'_, f32> {
        self.masks.view()
    }

    /// Returns the warnings of [`load`](Self::load). A split that was made in another way has none.
    pub fn warnings(&self) -> &[Finding] {
        &self.warnings
    }

    /// Returns the names, inputs, targets and masks, without a copy.
    pub fn into_parts(self) -> (Vec<String>, Array2<f32>, Array2<f32>, Array2<f32>) {
        (self.names, self.inputs, self.targets, self.masks)
    }

    /// The values of the inputs, the targets and the masks.
    pub(crate) fn values(&self) -> [&[f32]; 3] {
        [&self.inputs, &self.targets, &self.masks]
            .map(|array| array.as_slice().expect("it is row-major"))
    }
}

impl PartialEq for Split {
    fn eq(&self, other: &Self) -> bool {
        self.names == other.names
            && self.values() == other.values()
            && self.warnings == other.warnings
    }
}

fn row_major(array: Array2<f32>) -> Array2<f32> {
    if array.is_standard_layout() {
        array
    } else {
        array.as_standard_layout().into_owned()
    }
}

fn validate(array: &Array2<f32>, shape: [usize; 2]) -> Result<()> {
    if array.shape() != shape {
        return Err(Error::invalid_argument(format_args!(
            "the shape is {:?}, expected {shape:?}",
            array.shape()
        )));
    }
    match array.as_slice().and_then(first_non_finite) {
        None => Ok(()),
        Some(index) => Err(Error::failed_check(format_args!(
            "point {} of field {} is not finite",
            index % shape[1],
            index / shape[1]
        ))),
    }
}
