//! Which points of each field count, and for how much.

use std::ops::Range;

use core_tensor::{Error, Result};

use super::layout::{Fields, Layout};
use super::operand::Operand;
use super::options::{MaskSource, ScoreOptions};
use crate::model::shapes_fit;

/// The largest weight. No sum of them can overflow.
const MAX_WEIGHT: f64 = 1e200;

pub(super) struct Mask {
    values: Values,
    is_inverted: bool,
    is_weighted: bool,
}

enum Values {
    /// As many as the target has.
    Whole(Operand),
    /// Fewer, with length 1 on the axes along which they repeat.
    Repeated(Layout, Fields),
}

/// What the mask says of one field.
pub(super) struct Selection {
    pub(super) counted: Vec<bool>,
    /// One for each point that counts.
    pub(super) weights: Option<Vec<f64>>,
    /// Whether the values look like weights, but only select.
    pub(super) weights_ignored: bool,
}

impl Mask {
    pub(super) fn new(options: &ScoreOptions, target: &Layout) -> Result<Option<Self>> {
        let mask = match &options.mask {
            None => return Ok(None),
            Some(MaskSource::Memory(tensor)) => Operand::Memory(tensor.clone()),
            Some(MaskSource::File(array)) => Operand::open(array)?,
        };
        let values = match repeating_layout(mask.shape(), target)? {
            None => {
                mask.require_fit("mask", target.shape())?;
                Values::Whole(mask.for_blocks()?)
            }
            Some(layout) => {
                mask.require_real("mask")?;
                let fields = mask.fields(&layout, 0..layout.count() * layout.points())?;
                Values::Repeated(layout, fields)
            }
        };
        Ok(Some(Self {
            values,
            is_inverted: options.invert_mask,
            is_weighted: options.weighted,
        }))
    }

    /// Reads what a range of the target's elements needs. The result takes a field's number.
    pub(super) fn block<'a>(
        &'a self,
        target: &'a Layout,
        elements: Range<usize>,
    ) -> Result<Box<dyn Fn(usize) -> Result<Selection> + Sync + 'a>> {
        Ok(match &self.values {
            Values::Whole(mask) => {
                let first = elements.start / target.points();
                let fields = mask.fields(target, elements)?;
                Box::new(move |field| self.select(fields.values(field - first)?, field))
            }
            Values::Repeated(layout, fields) => Box::new(move |field| {
                self.select(fields.values(layout.field_at(&target.place(field)))?, field)
            }),
        })
    }

    fn select(&self, mut values: Vec<f64>, field: usize) -> Result<Selection> {
        let is_bad =
            |value: &f64| value.is_nan() || self.is_weighted && !(0.0..=MAX_WEIGHT).contains(value);
        if let Some(point) = values.iter().position(is_bad) {
            let value = values[point];
            let fault = if value.is_finite() {
                "no weight from 0 to 1e200"
            } else {
                "not finite"
            };
            return Err(Error::failed_check(format_args!(
                "the mask is {fault} at point {point} of field {field}: {value:?}"
            )));
        }
        let counts = |&value: &f64| (value != 0.0) != self.is_inverted;
        let counted = values.iter().map(counts).collect();
        values.retain(counts);
        Ok(Selection {
            counted,
            weights_ignored: !self.is_weighted && values.iter().any(|&value| value != values[0]),
            weights: self.is_weighted.then_some(values),
        })
    }
}

/// The layout of a mask of this shape, if it is one that serves several fields.
fn repeating_layout(mask: &[usize], target: &Layout) -> Result<Option<Layout>> {
    if shapes_fit(mask, target.shape()) {
        return Ok(None);
    }
    let in_grid = |axis| target.grid_axes().contains(&axis);
    let as_written = target.keeping(|axis| in_grid(axis) || mask.get(axis) != Some(&1));
    if as_written.shape() == mask {
        return Ok(Some(as_written));
    }
    let one_field = target.keeping(in_grid);
    let one_sample = target.keeping(|axis| in_grid(axis) || axis > 0);
    let each_sample = target.keeping(|axis| in_grid(axis) || axis == 0);
    let mut fitting = vec![one_field, one_sample, each_sample];
    fitting.retain(|layout| shapes_fit(mask, layout.shape()));
    fitting.dedup();
    if let [first, second, ..] = &fitting[..] {
        return Err(Error::invalid_argument(format_args!(
            "the mask's shape {mask:?} may mean {:?} or {:?}; give it one of these shapes",
            first.shape(),
            second.shape()
        )));
    }
    Ok(fitting.pop())
}
