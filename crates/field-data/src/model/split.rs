//! The fields of one split.

use core_tensor::ndarray::{Array2, ArrayView2};
use core_tensor::support::require_positive;
use core_tensor::{Error, Result};

use super::{first_non_finite, names};
use crate::Finding;

/// The fields of one split: three row-major arrays of finite values, with a row for each field and
/// a column for each point. There is at least one of each.
#[derive(Clone, Debug, PartialEq)]
pub struct Split {
    names: Vec<String>,
    inputs: Array2<f32>,
    targets: Array2<f32>,
    masks: Array2<f32>,
    warnings: Vec<Finding>,
}

impl Split {
    /// A split of fields that you made or read yourself. The masks may hold any finite values.
    ///
    /// # Errors
    /// `InvalidArgument` if the arrays are empty, differ in shape or lack a row for each name;
    /// `FailedCheck` if a value is not finite.
    pub fn from_arrays(
        names: Vec<String>,
        inputs: Array2<f32>,
        targets: Array2<f32>,
        masks: Array2<f32>,
    ) -> crate::Result<Self> {
        let shape = [names.len(), inputs.ncols()];
        require_positive("the number of fields", shape[0])?;
        require_positive("the number of points", shape[1])?;
        let arrays = [inputs, targets, masks].map(row_major);
        for (array, role) in arrays.iter().zip(names::ARRAYS) {
            validate(array, shape).map_err(|error| error.context(role))?;
        }
        Ok(Self::new(names, arrays, Vec::new()))
    }

    pub(crate) fn new(
        names: Vec<String>,
        arrays: [Array2<f32>; 3],
        warnings: Vec<Finding>,
    ) -> Self {
        let [inputs, targets, masks] = arrays;
        Self {
            names,
            inputs,
            targets,
            masks,
            warnings,
        }
    }

    /// The number of fields.
    pub fn fields(&self) -> usize {
        self.names.len()
    }

    /// The number of points in each field.
    pub fn points(&self) -> usize {
        self.inputs.ncols()
    }

    /// The file name of each field.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The inputs, such as a PDE's initial states.
    pub fn inputs(&self) -> ArrayView2<'_, f32> {
        self.inputs.view()
    }

    /// The targets, not normalised.
    pub fn targets(&self) -> ArrayView2<'_, f32> {
        self.targets.view()
    }

    /// The masks: 1 where a point is observed.
    pub fn masks(&self) -> ArrayView2<'_, f32> {
        self.masks.view()
    }

    /// What [`load`](Self::load) found suspicious.
    pub fn warnings(&self) -> &[Finding] {
        &self.warnings
    }

    /// The names, inputs, targets and masks, without a copy.
    pub fn into_parts(self) -> (Vec<String>, Array2<f32>, Array2<f32>, Array2<f32>) {
        (self.names, self.inputs, self.targets, self.masks)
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
