//! One pass over target and prediction, in blocks of whole fields.

use std::ops::Range;

use core_tensor::support::try_map;
use core_tensor::{Error, Result};

use super::h1::H1;
use super::layout::{Layout, axis_of};
use super::mask::{Mask, Selection};
use super::moments::Moments;
use super::operand::Operand;
use super::options::ScoreOptions;
use super::outcome::{Divergence, Outcome};
use super::pdebench::{PdeBench, Terms, Totals};
use super::report::{Measured, ScoreReport};
use crate::Unit;

/// A block has at least this many elements, so that it is worth a read and a task.
const MIN_BLOCK: usize = 1 << 16;
/// The most elements of an operand that are in work at a time, if whole fields allow it.
const MAX_IN_WORK: usize = 1 << 23;

pub(super) struct Scorer<'a> {
    target: Operand,
    prediction: Operand,
    layout: Layout,
    step_axis: Option<usize>,
    channel_axis: Option<usize>,
    mask: Option<Mask>,
    h1: Option<H1>,
    pdebench: Option<PdeBench>,
    options: &'a ScoreOptions,
}

/// All that one field gives.
struct Measurement {
    outcome: Outcome,
    terms: Option<Terms>,
    weights_ignored: bool,
}

impl<'a> Scorer<'a> {
    pub(super) fn new(
        target: &Operand,
        prediction: &Operand,
        options: &'a ScoreOptions,
    ) -> Result<Self> {
        options.validate()?;
        let shape = target.shape();
        target.require_real("target")?;
        prediction.require_fit("prediction", shape)?;
        if shape.contains(&0) {
            return Err(no_points());
        }
        let resolve = |axis: Option<isize>| axis.map(|axis| axis_of(shape, axis)).transpose();
        let step_axis = resolve(options.step_axis)?;
        let layout_with = |channel_axis: Option<usize>| {
            let counting: Vec<_> = step_axis.into_iter().chain(channel_axis).collect();
            Layout::new(shape, options.grid_axes.as_deref(), &counting)
        };
        let recorded = target.stored().and_then(|array| array.channel_axis());
        let channel_axis =
            resolve(options.channel_axis)?.or(recorded.filter(|_| layout_with(recorded).is_ok()));
        let layout = layout_with(channel_axis)?;

        let lengths = || options.lengths(&layout.grid());
        let h1 = || H1::new(layout.grid(), lengths()?, !options.non_periodic);
        let pdebench =
            || lengths().map(|lengths| PdeBench::new(&layout, &lengths, step_axis, channel_axis));
        Ok(Self {
            h1: options.h1.then(h1).transpose()?,
            pdebench: options.pdebench.then(pdebench).transpose()?,
            mask: Mask::new(options, &layout)?,
            target: target.for_blocks()?,
            prediction: prediction.for_blocks()?,
            layout,
            step_axis,
            channel_axis,
            options,
        })
    }

    pub(super) fn run(self) -> Result<ScoreReport> {
        let (count, points) = (self.layout.count(), self.layout.points());
        let tracker = self.options.monitor.start(Unit::Items, Some(count as u64));
        let measure = |elements: &Range<usize>| {
            tracker.advance((elements.len() / points) as u64)?;
            self.measure_block(elements.clone())
        };

        let (mut outcomes, mut totals) = (Vec::new(), Totals::default());
        let mut weights_ignored = false;
        let blocks = self.blocks();
        for round in blocks.chunks((MAX_IN_WORK / blocks[0].len()).max(1)) {
            for field in try_map(round, measure)?.into_iter().flatten() {
                if let Some(pdebench) = &self.pdebench
                    && let Some((moments, terms)) = field.outcome.moments().zip(field.terms)
                {
                    pdebench.add(&mut totals, outcomes.len(), moments, &terms);
                }
                weights_ignored |= field.weights_ignored;
                outcomes.push(field.outcome);
            }
        }
        let measured = Measured {
            layout: self.layout,
            step_axis: self.step_axis,
            channel_axis: self.channel_axis,
            outcomes,
            pdebench: self.pdebench.and_then(|pdebench| pdebench.finish(&totals)),
            weights_ignored,
        };
        ScoreReport::new(measured, self.options.limits()).ok_or_else(no_points)
    }

    /// The ranges of elements to read at a time: whole rows of the first axis or, where a row is
    /// too large, of a later axis. None is longer than the first.
    fn blocks(&self) -> Vec<Range<usize>> {
        let (shape, slab) = (self.layout.shape(), self.layout.slab());
        let len = shape.iter().product();
        let rows = (1..shape.len()).map(|axis| shape[axis..].iter().product());
        let row = rows
            .clone()
            .filter(|&row| row <= MAX_IN_WORK)
            .fold(slab, usize::max);
        // A block that reached from one larger row into the next would have both read whole.
        let outer = rows.filter(|&outer| outer > row).fold(len, usize::min);

        let preferred = |operand: &Operand| {
            let array = operand.stored()?;
            Some(array.block_rows() * array.shape().get(1..)?.iter().product::<usize>())
        };
        let wanted = [&self.target, &self.prediction]
            .into_iter()
            .filter_map(preferred);
        let wanted = wanted.fold(MIN_BLOCK, usize::max).min(MAX_IN_WORK);
        let block = (wanted / row).max(1) * row;
        let within = |first: usize| {
            let end = first + outer;
            (first..end)
                .step_by(block)
                .map(move |start| start..end.min(start + block))
        };
        (0..len).step_by(outer).flat_map(within).collect()
    }

    fn measure_block(&self, elements: Range<usize>) -> Result<Vec<Measurement>> {
        let (layout, points) = (&self.layout, self.layout.points());
        let read = |operand: &Operand| operand.fields(layout, elements.clone());
        let (targets, predictions) = rayon::join(|| read(&self.target), || read(&self.prediction));
        let (targets, predictions) = (targets?, predictions?);
        let select = self
            .mask
            .as_ref()
            .map(|mask| mask.block(layout, elements.clone()))
            .transpose()?;

        let (first, count) = (elements.start / points, elements.len() / points);
        let measure = |index: usize| {
            let selection = select.as_ref().map(|select| select(first + index));
            let (target, prediction) = (targets.values(index)?, predictions.values(index)?);
            self.measure(first + index, target, prediction, selection.transpose()?)
        };
        // A large block may be the only one in work, so its fields are shared out too.
        let per_task = MIN_BLOCK.div_ceil(points);
        let tasks = try_map(0..count.div_ceil(per_task), |task| {
            let indices = task * per_task..count.min((task + 1) * per_task);
            indices.map(measure).collect::<Result<Vec<_>>>()
        })?;
        Ok(tasks.into_iter().flatten().collect())
    }

    fn measure(
        &self,
        field: usize,
        target: Vec<f64>,
        prediction: Vec<f64>,
        selection: Option<Selection>,
    ) -> Result<Measurement> {
        let mut measurement = Measurement {
            outcome: Outcome::Uncounted,
            terms: None,
            weights_ignored: selection
                .as_ref()
                .is_some_and(|selection| selection.weights_ignored),
        };
        let counted = selection.as_ref().map(|selection| &selection.counted[..]);
        let target = counted_values(target, counted).map_err(|(point, value)| {
            Error::failed_check(format_args!(
                "the target is not finite at point {point} of field {field}: {value}"
            ))
        })?;
        let prediction = match counted_values(prediction, counted) {
            Ok(prediction) => prediction,
            Err((point, value)) => {
                measurement.outcome = Outcome::Diverged(Divergence::new(field, point, value));
                return Ok(measurement);
            }
        };
        let mut h1 = None;
        if self.h1.is_some() || self.pdebench.is_some() {
            let errors: Vec<_> = prediction.iter().zip(&target).map(|(p, t)| p - t).collect();
            h1 = self.h1.as_ref().map(|h1| h1.relative(&target, &errors));
            measurement.terms = self
                .pdebench
                .as_ref()
                .map(|pdebench| pdebench.terms(&errors));
        }
        let weights = selection.and_then(|selection| selection.weights);
        if let Some(moments) = Moments::of(&target, prediction, weights) {
            measurement.outcome = Outcome::Scored { moments, h1 };
        }
        Ok(measurement)
    }
}

/// The values that count, or the first of them that is not finite, with its point.
fn counted_values(
    mut values: Vec<f64>,
    counted: Option<&[bool]>,
) -> Result<Vec<f64>, (usize, f64)> {
    let counts = |point: usize| counted.is_none_or(|counted| counted[point]);
    let mut numbered = values.iter().copied().enumerate();
    if let Some(bad) = numbered.find(|&(point, value)| !value.is_finite() && counts(point)) {
        return Err(bad);
    }
    if let Some(counted) = counted {
        let mut counted = counted.iter();
        values.retain(|_| counted.next() == Some(&true));
    }
    Ok(values)
}

fn no_points() -> Error {
    Error::failed_check("no point counts: the arrays are empty, or the mask leaves none")
}
