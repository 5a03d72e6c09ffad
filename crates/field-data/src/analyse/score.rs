//! How far predictions are from their targets.

mod fields;
mod moments;
mod options;
mod report;

use core_tensor::support::try_map;
use core_tensor::{Error, Result};

pub use options::ScoreOptions;
pub use report::{FieldScore, ScoreReport};

pub(crate) use fields::Fields;

use crate::model::shapes_fit;
use crate::{Tensor, ToTensor, Unit};
use moments::Moments;

/// Scores predictions field by field and pooled, in float64 and on all cores.
///
/// Both may be slices, ndarray arrays or [`Tensor`]s (which are not copied), of any real dtype.
/// The target's first axis counts the fields, and a vector is one field. Leaving out axes of length
/// 1, the shapes must be equal, or one must be the other with its last axes merged: `[N, 64, 64]`
/// fits `[N, 4096]`.
///
/// ```
/// use field_data::{ScoreOptions, ndarray::array, score};
///
/// let target = array![[3.0, 4.0], [30.0, 40.0]];
/// let prediction = array![[3.0, 3.0], [30.0, 40.0]];
/// let report = score(&target, &prediction, &ScoreOptions::new())?;
/// assert!((report.mean_relative_l2() - 0.1).abs() < 1e-9);
/// assert!(report.relative_l2() < 0.02); // pooled, the large field hides the error
/// assert_eq!(report.worst_field(), 0);
/// # Ok::<(), field_data::Error>(())
/// ```
///
/// # Errors
/// `FailedCheck` if the shapes do not fit, no point counts, a value that counts is not finite, or
/// the mask holds a NaN. `InvalidArgument` for a complex or text dtype, or impossible options.
pub fn score(
    target: impl ToTensor,
    prediction: impl ToTensor,
    options: &ScoreOptions,
) -> crate::Result<ScoreReport> {
    Ok(score_tensors(
        &target.to_tensor(),
        &prediction.to_tensor(),
        options,
    )?)
}

/// ‖target − prediction‖ / (‖target‖ + 1e-12) over all elements: the Python script's figure, and
/// the pooled [`ScoreReport::relative_l2`].
///
/// # Errors
/// `FailedCheck` if the shapes do not fit, the arrays are empty or a value is not finite.
/// `InvalidArgument` for a complex or text dtype.
pub fn relative_l2(target: impl ToTensor, prediction: impl ToTensor) -> crate::Result<f64> {
    Ok(score(target, prediction, &ScoreOptions::new())?.relative_l2())
}

fn score_tensors(
    target: &Tensor,
    prediction: &Tensor,
    options: &ScoreOptions,
) -> Result<ScoreReport> {
    options.validate()?;
    let operands = Operands::new(target, prediction, options)?;
    let count = operands.targets.count();
    let tracker = options.monitor.start(Unit::Items, Some(count as u64));
    let measure = |field| {
        tracker.advance(1)?;
        operands.measure(field)
    };
    let moments = try_map(0..count, measure)?;
    ScoreReport::new(&moments, options.max_relative_l2).ok_or_else(no_points)
}

/// The arrays of a score, cut into the same fields.
struct Operands {
    targets: Fields,
    predictions: Fields,
    /// One for each field, or one for all.
    masks: Option<Fields>,
    invert_mask: bool,
}

impl Operands {
    fn new(target: &Tensor, prediction: &Tensor, options: &ScoreOptions) -> Result<Self> {
        let targets = Fields::along_first_axis(target).map_err(|error| error.context("target"))?;
        let fit = |name: &str, tensor: &Tensor, may_be_one_field: bool| {
            let count = if shapes_fit(tensor.shape(), target.shape()) {
                targets.count()
            } else if may_be_one_field && shapes_fit(tensor.shape(), targets.shape()) {
                1
            } else {
                return Err(Error::failed_check(format_args!(
                    "the {name}'s shape {} does not fit the target's shape {}",
                    tensor.shape(),
                    target.shape()
                )));
            };
            Fields::new(tensor, count, targets.shape()).map_err(|error| error.context(name))
        };
        let predictions = fit("prediction", prediction, false)?;
        let masks = options
            .mask
            .as_ref()
            .map(|mask| fit("mask", mask, true))
            .transpose()?;
        if target.is_empty() {
            return Err(no_points());
        }
        Ok(Self {
            targets,
            predictions,
            masks,
            invert_mask: options.invert_mask,
        })
    }

    fn measure(&self, field: usize) -> Result<Option<Moments>> {
        let counted = self.counted_points(field)?;
        let values = |name: &str, fields: &Fields| {
            counted_values(fields.values(field)?, counted.as_deref()).map_err(|(point, value)| {
                Error::failed_check(format_args!(
                    "the {name} is not finite at point {point} of field {field}: {value}"
                ))
            })
        };
        let target = values("target", &self.targets)?;
        Ok(Moments::of(
            &target,
            values("prediction", &self.predictions)?,
        ))
    }

    fn counted_points(&self, field: usize) -> Result<Option<Vec<bool>>> {
        let Some(masks) = &self.masks else {
            return Ok(None);
        };
        let mask = masks.values(field % masks.count())?;
        if let Some(point) = mask.iter().position(|value| value.is_nan()) {
            return Err(Error::failed_check(format_args!(
                "the mask is not finite at point {point} of field {field}: NaN"
            )));
        }
        Ok(Some(
            mask.iter()
                .map(|&value| (value != 0.0) != self.invert_mask)
                .collect(),
        ))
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
