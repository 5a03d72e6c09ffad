//! What all fields of a split have in common.

use core_tensor::Result;

use super::shape::shapes_fit;
use super::{FieldShape, Role};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Geometry {
    pub(crate) input: FieldShape,
    pub(crate) target: FieldShape,
    /// False for flat fields, of which only the number of values is known.
    pub(crate) has_grid: bool,
    /// Whether the points where the mask is 0 lie outside the domain, and hold no values.
    pub(crate) is_masked: bool,
}

impl Geometry {
    pub(crate) fn flat(input_points: usize, points: usize) -> Result<Self> {
        Ok(Self {
            input: FieldShape::new([input_points])?,
            target: FieldShape::new([points])?,
            has_grid: false,
            is_masked: false,
        })
    }

    pub(crate) fn shape(&self, role: Role) -> &FieldShape {
        match role {
            Role::Input => &self.input,
            Role::Target | Role::Mask => &self.target,
        }
    }

    pub(crate) fn known_shape(&self, role: Role) -> Option<&FieldShape> {
        self.has_grid.then(|| self.shape(role))
    }

    /// The number of values in a field's input, target and mask.
    pub(crate) fn sizes(&self) -> [usize; 3] {
        Role::ALL.map(|role| self.shape(role).values())
    }

    pub(crate) fn shares_grid(&self) -> bool {
        shapes_fit(&self.input.grid(), &self.target.grid())
    }

    /// Gives the mask's index for an index of an input or a target. `None` for inputs on another
    /// grid.
    pub(crate) fn mask_index(&self, role: Role) -> Option<impl Fn(usize) -> usize + use<>> {
        let is_alike = shapes_fit(self.shape(role).lengths(), self.target.lengths());
        let (own, mask) = (self.shape(role).numbering(), self.target.numbering());
        let index = move |value| {
            if is_alike {
                return value;
            }
            mask.values_of(own.point_of(value)).next().unwrap_or(0)
        };
        (is_alike || self.shares_grid()).then_some(index)
    }
}
