//! The normalisers that published neural operators use.

use std::fmt::{self, Display};
use std::str::FromStr;

use core_tensor::ndarray::{ArrayD, ArrayRef, ArrayViewD, Dimension, Zip};
use core_tensor::{Error, Result};

use super::{FieldShape, Role};

/// How a [`Normaliser`] is fitted. μ is a mean, and σ a standard deviation with the divisor n − 1.
///
/// It prints as, and is parsed from, the name that each variant gives.
///
/// ```
/// use field_data::Normalisation;
///
/// assert_eq!("min-max".parse::<Normalisation>()?, Normalisation::MinMax);
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Normalisation {
    /// `channel`: (x − μ) / (σ + 1e-7) for each channel, as neuraloperator's `channel-wise`.
    Channel,
    /// `global`: the same with one μ and σ for all channels.
    Global,
    /// `point`: the same for each point and channel, as neuraloperator's `pixel-wise`. It serves
    /// only the grid that it was fitted on.
    Point,
    /// `min-max`: each channel's range becomes −1 to 1. A constant channel becomes 0.
    MinMax,
    /// `well`: (x − μ) / max(σ, 1e-4) for each channel, with the divisor n, as The Well's z-score.
    Well,
}

impl Normalisation {
    const ALL: [Self; 5] = [
        Self::Channel,
        Self::Global,
        Self::Point,
        Self::MinMax,
        Self::Well,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Channel => "channel",
            Self::Global => "global",
            Self::Point => "point",
            Self::MinMax => "min-max",
            Self::Well => "well",
        }
    }

    /// The shape of the offset and the scale for such fields.
    pub(crate) fn shape_for(self, field: &FieldShape) -> Vec<usize> {
        match (self, field.channel_axis()) {
            (Self::Point, _) => field.lengths().to_vec(),
            (Self::Global, _) | (_, None) => Vec::new(),
            (_, Some(axis)) => {
                let mut shape = vec![1; field.lengths().len()];
                shape[axis] = field.channels();
                shape
            }
        }
    }
}

impl Display for Normalisation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Normalisation {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let known = Self::ALL
            .into_iter()
            .find(|kind| kind.name().eq_ignore_ascii_case(text));
        known.ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error::invalid_argument(format_args!("{text:?} is none of {names}")).into()
        })
    }
}

/// Normalises a split's inputs, or its targets, as `(x - offset) / scale` in float32, and back.
///
/// Fit it on the training split and use that one for all others. Unless it was fitted
/// [by point](Normalisation::Point), it serves any resolution.
///
/// ```
/// use field_data::ndarray::Array4;
/// use field_data::{Normalisation, Normaliser, Split, SplitOptions, SplitSpec};
///
/// // `u` has the shape (6, 5, 4, 8). Its first two steps are the channels of the input.
/// let options = SplitOptions::new().keys("u[:, :2]", "u[:, -1]", None).channel_axis(1);
/// let spec = SplitSpec::new("waves.npz");
/// let train = Split::load("tests/fixtures/stacks", &spec, &options.convert(true))?;
/// let normaliser = Normaliser::fit_inputs(&train, Normalisation::Channel)?;
/// assert_eq!(normaliser.offset().shape(), [2, 1, 1]);
///
/// let mut finer = Array4::zeros((10, 2, 16, 32));
/// normaliser.invert(&mut finer)?;
/// assert_eq!(finer[[9, 1, 15, 31]], normaliser.offset()[[1, 0, 0]]);
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Normaliser {
    pub(crate) role: Role,
    offset: ArrayD<f32>,
    scale: ArrayD<f32>,
}

impl Normaliser {
    pub(crate) fn new(role: Role, offset: ArrayD<f32>, scale: ArrayD<f32>) -> Result<Self> {
        if offset.shape() != scale.shape() || offset.is_empty() {
            let message = "a normaliser's offset and scale must have one shape, and not be empty";
            return Err(Error::invalid_argument(message));
        }
        let is_usable =
            |(offset, scale): (&f32, &f32)| offset.is_finite() && scale.is_finite() && *scale > 0.0;
        if !offset.iter().zip(&scale).all(is_usable) {
            let message =
                "a normaliser's offset must be finite in float32, and its scale also positive";
            return Err(Error::failed_check(message));
        }
        Ok(Self {
            role,
            offset,
            scale,
        })
    }

    /// Returns the values that are subtracted. The array has a field's axes, with length 1 on those
    /// along which one value is shared. If all values share one offset, it has no axes.
    pub fn offset(&self) -> ArrayViewD<'_, f32> {
        self.offset.view()
    }

    /// Returns the values that the difference is divided by, in the shape of the
    /// [`offset`](Self::offset).
    pub fn scale(&self) -> ArrayViewD<'_, f32> {
        self.scale.view()
    }

    /// Normalises fields in place. The first axis counts them, and the others are those of a field.
    ///
    /// ```
    /// use field_data::{Normaliser, ndarray::array};
    ///
    /// // The two channels have the offsets 1 and 2, and the scales 3 and 4.
    /// let normaliser = Normaliser::open_targets("tests/fixtures/v2/normaliser.safetensors")?;
    /// let mut fields = array![[[4.0, 2.0]]];
    /// normaliser.apply(&mut fields)?;
    /// assert_eq!(fields, array![[[1.0, 0.0]]]);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The fields have another number of axes or channels or, for a normaliser by point, another
    /// grid. Nothing is changed then.
    pub fn apply<D: Dimension>(&self, fields: &mut ArrayRef<f32, D>) -> crate::Result<()> {
        Ok(self.map(fields, normalise)?)
    }

    /// Turns normalised fields, such as a model's outputs, back into physical units, in place. The
    /// first axis counts the fields, and the others are those of a field.
    ///
    /// # Errors
    /// The fields have another number of axes or channels or, for a normaliser by point, another
    /// grid. Nothing is changed then.
    pub fn invert<D: Dimension>(&self, fields: &mut ArrayRef<f32, D>) -> crate::Result<()> {
        Ok(self.map(fields, |value, offset, scale| value * scale + offset)?)
    }

    /// Refuses fields that the offset and the scale do not broadcast to, axis by axis.
    pub(crate) fn require_fits(&self, field: &[usize]) -> Result<()> {
        let own = self.offset.shape();
        let broadcasts = own
            .iter()
            .zip(field)
            .all(|(&own, &len)| own == 1 || own == len);
        if own.is_empty() || (own.len() == field.len() && broadcasts) {
            return Ok(());
        }
        Err(Error::invalid_argument(format_args!(
            "a normaliser of shape {own:?} does not fit fields of shape {field:?}"
        )))
    }

    /// Normalises fields that are known to fit.
    pub(crate) fn apply_fitting(&self, fields: &mut ArrayD<f32>) {
        zip(fields, self.offset(), self.scale(), normalise);
    }

    fn map<D: Dimension>(
        &self,
        fields: &mut ArrayRef<f32, D>,
        map: impl Fn(f32, f32, f32) -> f32,
    ) -> Result<()> {
        let field = fields.shape().get(1..).unwrap_or_default();
        // Fields may be flat, as a split holds them, if each value has its own statistics.
        if field == [self.offset.len()] {
            let (offset, scale) = (self.offset.flatten(), self.scale.flatten());
            zip(
                fields,
                offset.view().into_dyn(),
                scale.view().into_dyn(),
                map,
            );
            return Ok(());
        }
        self.require_fits(field)?;
        zip(fields, self.offset(), self.scale(), map);
        Ok(())
    }
}

fn normalise(value: f32, offset: f32, scale: f32) -> f32 {
    (value - offset) / scale
}

fn zip<D: Dimension>(
    fields: &mut ArrayRef<f32, D>,
    offset: ArrayViewD<'_, f32>,
    scale: ArrayViewD<'_, f32>,
    map: impl Fn(f32, f32, f32) -> f32,
) {
    Zip::from(fields.view_mut())
        .and_broadcast(offset)
        .and_broadcast(scale)
        .for_each(|value, &offset, &scale| *value = map(*value, offset, scale));
}
