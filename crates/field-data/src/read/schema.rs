//! The dtypes and shapes that a split's arrays must have.

use core_tensor::{DType, Error, Result};

use super::rows::Flaw;
use super::stored_array::StoredArray;
use crate::model::{Geometry, Role, shapes_fit, squeezed};
use crate::{FieldShape, FindingKind, SplitOptions};

/// The Python script's fields are 64 × 64.
const DEFAULT_POINTS: usize = 4096;

#[derive(Clone, Debug)]
pub(super) struct Schema {
    pub(super) geometry: Geometry,
    convert: bool,
    requires_vectors: bool,
    /// Whether input and target have grids of one size, but of two shapes.
    has_crossed_grids: bool,
}

/// The shape of one field in some array of the split.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Example {
    pub(super) lengths: Vec<usize>,
    channel_axis: Option<usize>,
}

impl Example {
    /// The first `lead` axes of `array` count fields. `None` if it has no values for a field.
    pub(super) fn of(array: &StoredArray, lead: usize) -> Option<Self> {
        let lengths = array.shape().get(lead..)?;
        let channel_axis = array.channel_axis().and_then(|axis| axis.checked_sub(lead));
        let lengths = lengths.to_vec();
        (!lengths.contains(&0)).then_some(Self {
            lengths,
            channel_axis,
        })
    }

    pub(super) fn values(&self) -> usize {
        self.lengths.iter().product()
    }

    pub(super) fn is_flat(&self) -> bool {
        squeezed(&self.lengths).len() < 2
    }

    fn plain(lengths: Vec<usize>) -> Self {
        Self {
            lengths,
            channel_axis: None,
        }
    }
}

impl Schema {
    /// The number of values in the inputs and the targets of a folder.
    pub(super) fn folder_sizes(options: &SplitOptions) -> Result<[usize; 2]> {
        let points = stated_points(options)?.unwrap_or(DEFAULT_POINTS);
        Ok([options.input_points.unwrap_or(points), points])
    }

    /// `examples` are of an input and a target.
    pub(super) fn of_folder(
        options: &SplitOptions,
        examples: [Option<Example>; 2],
    ) -> Result<Self> {
        let mut schema = Self::new(options, Self::folder_sizes(options)?, examples)?;
        schema.requires_vectors = !options.convert;
        Ok(schema)
    }

    /// Sizes that the options do not state are those of the `examples`.
    pub(super) fn of_stack(options: &SplitOptions, examples: [Option<Example>; 2]) -> Result<Self> {
        let [input_size, target_size] = examples
            .each_ref()
            .map(|found| found.as_ref().map(Example::values));
        let points = stated_points(options)?.or(target_size).unwrap_or(1);
        let input_points = options.input_points.or(options.points).or(input_size);
        let mut schema = Self::new(options, [input_points.unwrap_or(points), points], examples)?;
        schema.geometry.has_grid = true;
        Ok(schema)
    }

    fn new(
        options: &SplitOptions,
        sizes: [usize; 2],
        examples: [Option<Example>; 2],
    ) -> Result<Self> {
        let is_known = examples[1]
            .as_ref()
            .is_some_and(|target| target.values() == sizes[1]);
        let [mut input, mut target] = [0, 1].map(|role| {
            let example = examples[role]
                .clone()
                .filter(|example| example.values() == sizes[role]);
            example.unwrap_or_else(|| Example::plain(vec![sizes[role]]))
        });
        if let Some(lengths) = &options.shape {
            target = Example::plain(lengths.clone());
        }
        // Arrays of one size are paired point by point, so the one that has a grid gives it to both.
        if sizes[0] == sizes[1] && options.input_points.is_none() {
            if target.is_flat() && !input.is_flat() && options.shape.is_none() {
                target = input.clone();
            } else if input.is_flat() != target.is_flat()
                || !shapes_fit(&input.lengths, &target.lengths)
            {
                input = target.clone();
            }
        }
        let has_axes = !(input.is_flat() && target.is_flat());
        let [input, target] = with_channels([&input, &target], options.channel_axis)?;
        if let Some(axis) = options.channel_axis
            && (is_known || options.shape.is_some())
            && input.channel_axis().or(target.channel_axis()).is_none()
        {
            return Err(Error::invalid_argument(format_args!(
                "fields of shape {target} have no axis {axis}, where 1 is their first"
            )));
        }
        let geometry = Geometry {
            has_grid: has_axes || options.shape.is_some() || options.channel_axis.is_some(),
            is_masked: options.nan_outside_mask,
            input,
            target,
        };
        Ok(Self {
            has_crossed_grids: options.input_points != Some(sizes[1])
                && geometry.input.grid_points() == geometry.target.grid_points()
                && !geometry.shares_grid(),
            geometry,
            convert: options.convert,
            requires_vectors: false,
        })
    }

    /// Why an array with fields of these `lengths` does not belong in the split, if it does not.
    pub(super) fn mismatch(&self, role: Role, dtype: DType, lengths: &[usize]) -> Option<Flaw> {
        let message = match dtype {
            DType::F32 => None,
            _ if !self.convert => Some(format!("the dtype is {dtype}, expected float32")),
            _ if !dtype.is_real() => Some(format!("{dtype} cannot be converted to float32")),
            _ => None,
        };
        match message {
            Some(message) => Some(Flaw::new(FindingKind::DType, message)),
            None => Some(Flaw::new(
                FindingKind::Shape,
                self.wrong_shape(role, lengths)?,
            )),
        }
    }

    fn wrong_shape(&self, role: Role, lengths: &[usize]) -> Option<String> {
        let expected = self.geometry.shape(role);
        let (size, found) = (expected.values(), lengths.iter().product::<usize>());
        if role == Role::Mask && found < size && shapes_fit(lengths, &expected.grid()) {
            return None;
        }
        if self.requires_vectors && lengths != [size] {
            return Some(format!("the shape is {lengths:?}, expected [{size}]"));
        }
        if found != size {
            return Some(format!(
                "the shape {lengths:?} does not have {size} elements"
            ));
        }
        if !self.requires_vectors && !shapes_fit(lengths, expected.lengths()) {
            let expected = expected.lengths();
            return Some(format!(
                "the shape {lengths:?} does not fit the split's shape {expected:?}"
            ));
        }
        (role == Role::Input && self.has_crossed_grids).then(|| {
            let [own, targets] = [expected, &self.geometry.target].map(FieldShape::grid);
            format!("the grid {own:?} does not fit the target's grid {targets:?}")
        })
    }
}

fn stated_points(options: &SplitOptions) -> Result<Option<usize>> {
    let Some(lengths) = &options.shape else {
        return Ok(options.points);
    };
    let values = FieldShape::new(lengths)?.values();
    match options.points {
        Some(points) if points != values => Err(Error::invalid_argument(format_args!(
            "the shape {lengths:?} does not have {points} points"
        ))),
        _ => Ok(Some(values)),
    }
}

/// Gives input and target their channel axes: the `stated` one, or else those that they came with.
fn with_channels(examples: [&Example; 2], stated: Option<isize>) -> Result<[FieldShape; 2]> {
    let axis_of = |example: &Example| {
        let axes = example.lengths.len();
        match stated {
            Some(axis @ 1..) => Some(axis.unsigned_abs() - 1).filter(|&axis| axis < axes),
            Some(axis) => axes.checked_sub(axis.unsigned_abs()),
            None => example.channel_axis,
        }
    };
    let grid_of = |example: &Example, axis: Option<usize>| {
        let mut lengths = example.lengths.clone();
        lengths.remove(axis.filter(|&axis| axis < example.lengths.len())?);
        Some(lengths)
    };
    let shape = |own: &Example, other: &Example| -> Result<FieldShape> {
        let others_grid = grid_of(other, axis_of(other));
        let is_part_of =
            |grid: &Vec<usize>| grid.starts_with(&own.lengths) || grid.ends_with(&own.lengths);
        let axis = if others_grid.as_ref().is_some_and(is_part_of) {
            None
        } else if others_grid.is_some() && grid_of(own, axis_of(other)) == others_grid {
            axis_of(own).or(axis_of(other))
        } else {
            axis_of(own)
        };
        let shape = FieldShape::new(&own.lengths)?;
        Ok(match axis {
            Some(axis) => shape.with_channel_axis(axis)?,
            None => shape,
        })
    };
    let [input, target] = examples;
    Ok([shape(input, target)?, shape(target, input)?])
}
