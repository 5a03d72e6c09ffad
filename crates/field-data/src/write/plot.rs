//! A field as a picture, alone or beside its prediction.

mod canvas;
mod font;
mod options;
mod panel;
mod scale;

use std::io::Write;
use std::path::Path;

use colorous::{INFERNO, VIRIDIS};
use core_tensor::io::AtomicFile;
use core_tensor::support::in_file;
use core_tensor::{Error, Result};

pub use options::PlotOptions;

use crate::analyse::score::Operand;
use crate::{ArrayPath, Prediction, Target, ToTensor};
use canvas::{Canvas, Colour};
use scale::Scale;

const MAX_SIDE: usize = 8192;
const BLUE: Colour = [49, 104, 142];
const RED: Colour = [188, 55, 55];

/// A picture of one field, or of truth, prediction and error side by side. Needs the feature `plot`.
///
/// The field's first axis is x and runs to the right; the second is y and runs upwards, as in
/// [`coordinate_features`](crate::coordinate_features). The colours are viridis, in which equal
/// steps look equal. A field of one axis is a line. Points that are not finite are magenta.
///
/// ```
/// use field_data::{FieldPlot, ndarray::Array3};
///
/// let fields = Array3::from_shape_fn((2, 8, 8), |(field, x, y)| (field + x * y) as f32);
/// let plot = FieldPlot::new(&fields, 1)?;
/// assert_eq!((plot.min(), plot.max()), (Some(1.0), Some(50.0)));
///
/// let mut png = Vec::new();
/// plot.write_png(&mut png)?;
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct FieldPlot {
    values: Vec<f64>,
    prediction: Option<Vec<f64>>,
    form: Form,
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Line,
    Picture(usize, usize),
    /// A single axis, taken for a square of this side.
    Folded(usize),
}

impl FieldPlot {
    /// Plots field `index` of an array whose first axis counts the fields. A vector is one field.
    ///
    /// Leaving out axes of length 1, a field must have one or two axes. A single axis whose length
    /// is a square number is [folded](Self::is_folded) into a square.
    ///
    /// # Errors
    /// There is no such field, its shape cannot be drawn or has a side above 8192, or the dtype
    /// is not real.
    pub fn new(fields: impl ToTensor, index: usize) -> crate::Result<Self> {
        Self::of(&Target::new(fields), &PlotOptions::new().index(index))
    }

    /// Plots field `index` of an array in a file, by the rules of [`new`](Self::new). Only that
    /// field is kept in memory.
    ///
    /// ```
    /// use field_data::{ArrayPath, FieldPlot};
    ///
    /// let targets = ArrayPath::new("tests/fixtures/v2/prepared.safetensors").name("targets");
    /// assert_eq!(FieldPlot::open(&targets, 1)?.grid(), (4, 8));
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The array cannot be read, has no such field, or cannot be drawn.
    pub fn open(array: &ArrayPath, index: usize) -> crate::Result<Self> {
        let (fields, options) = (Target::open(array)?, PlotOptions::new().index(index));
        Ok(in_file(array.file(), || {
            Self::read(&fields.0, None, &options)
        })?)
    }

    /// Plots the field that the [`PlotOptions`] choose, such as one channel at one step.
    ///
    /// # Errors
    /// The array has no such axes or field, cannot be read, or cannot be drawn.
    pub fn of(fields: &Target, options: &PlotOptions) -> crate::Result<Self> {
        Ok(Self::read(&fields.0, None, options)?)
    }

    /// Plots the field that the options choose beside its prediction and the error.
    ///
    /// In a picture, the prediction has the truth's colour scale, with values beyond it clipped to
    /// its ends, and the error is absolute. In a line plot, the prediction is drawn over a grey
    /// copy of the truth, and the error is the prediction minus the truth.
    ///
    /// ```
    /// use field_data::{FieldPlot, PlotOptions, Prediction, Target};
    ///
    /// let (truth, prediction) = (Target::new([1.0, 2.0, 3.0]), Prediction::new([1.0, 2.5, 3.0]));
    /// let plot = FieldPlot::compare(&truth, &prediction, &PlotOptions::new())?;
    /// assert_eq!((plot.is_line(), plot.max_abs()), (true, Some(0.5)));
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// `FailedCheck` if the two shapes do not fit. It is also an error if an array has no such axes
    /// or field, cannot be read, or cannot be drawn.
    pub fn compare(
        target: &Target,
        prediction: &Prediction,
        options: &PlotOptions,
    ) -> crate::Result<Self> {
        Ok(Self::read(&target.0, Some(&prediction.0), options)?)
    }

    fn read(target: &Operand, prediction: Option<&Operand>, options: &PlotOptions) -> Result<Self> {
        target.require_real("target")?;
        if let Some(prediction) = prediction {
            prediction.require_fit("prediction", target.shape())?;
        }
        let layout = options.layout(target)?;
        let field = options.field(&layout)?;
        let form = Form::of(&layout.grid(), options.may_fold(target))?;
        let read = |array: &Operand| array.field(&layout, field);
        Ok(Self {
            values: read(target)?,
            prediction: prediction.map(read).transpose()?,
            form,
        })
    }

    /// Returns the number of points along x and along y. A line has 1 along y.
    pub fn grid(&self) -> (usize, usize) {
        match self.form {
            Form::Line => (self.values.len(), 1),
            Form::Picture(columns, rows) => (columns, rows),
            Form::Folded(side) => (side, side),
        }
    }

    /// Returns whether the field is drawn as a line.
    pub fn is_line(&self) -> bool {
        matches!(self.form, Form::Line)
    }

    /// Returns whether a field of one axis was taken for a flattened square, because its length is
    /// a square and nothing gave its shape. Naming the [axis](PlotOptions::grid_axes) draws a line
    /// instead.
    pub fn is_folded(&self) -> bool {
        matches!(self.form, Form::Folded(_))
    }

    /// Returns the field's least finite value, if there is one.
    pub fn min(&self) -> Option<f64> {
        Scale::of(&self.values).map(|scale| scale.min)
    }

    /// Returns the field's largest finite value, if there is one.
    pub fn max(&self) -> Option<f64> {
        Scale::of(&self.values).map(|scale| scale.max)
    }

    /// Returns the largest finite absolute error, if there is a prediction.
    pub fn max_abs(&self) -> Option<f64> {
        Scale::of(&self.errors()).map(|scale| scale.max.abs().max(scale.min.abs()))
    }

    /// Returns the number of points at which the field or its prediction is NaN or infinite.
    pub fn non_finite(&self) -> usize {
        let other = self.prediction.as_ref().unwrap_or(&self.values);
        let pairs = self.values.iter().zip(other);
        pairs
            .filter(|(a, b)| !a.is_finite() || !b.is_finite())
            .count()
    }

    /// Writes the picture as a PNG.
    ///
    /// # Errors
    /// Writing fails.
    pub fn write_png(&self, mut writer: impl Write) -> crate::Result<()> {
        Ok(self.draw().write_png(&mut writer)?)
    }

    /// Saves the picture as a PNG file.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("field.png");
    /// field_data::FieldPlot::new([0.0, 1.0, 4.0], 0)?.save(&path)?;
    /// assert!(std::fs::read(&path)?.starts_with(b"\x89PNG"));
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be written. An earlier one is then intact.
    pub fn save(&self, path: impl AsRef<Path>) -> crate::Result<()> {
        let mut file = AtomicFile::create(path)?;
        self.write_png(&mut file)?;
        Ok(file.commit()?)
    }

    /// The prediction minus the truth, or nothing.
    fn errors(&self) -> Vec<f64> {
        let pairs = self.prediction.iter().flatten().zip(&self.values);
        pairs
            .map(|(prediction, truth)| prediction - truth)
            .collect()
    }

    fn draw(&self) -> Canvas {
        let (truth, grid) = (&self.values[..], self.grid());
        let panels = match &self.prediction {
            None if self.is_line() => return panel::lines("", &[(truth, BLUE)]),
            None => return panel::picture("", truth, grid, Scale::of(truth), VIRIDIS),
            Some(prediction) if self.is_line() => [
                panel::lines("truth", &[(truth, BLUE)]),
                panel::lines("prediction", &[(truth, panel::FAINT), (prediction, BLUE)]),
                panel::lines("error", &[(&self.errors(), RED)]),
            ],
            Some(prediction) => {
                // On the scale of a constant truth, every prediction would look right.
                let scale = Scale::of(truth)
                    .filter(|scale| scale.min < scale.max)
                    .or_else(|| Scale::of(truth.iter().chain(prediction)));
                let errors: Vec<_> = self.errors().into_iter().map(f64::abs).collect();
                let error_scale = self.max_abs().map(|max| Scale { min: 0.0, max });
                [
                    panel::picture("truth", truth, grid, scale, VIRIDIS),
                    panel::picture("prediction", prediction, grid, scale, VIRIDIS),
                    panel::picture("|error|", &errors, grid, error_scale, INFERNO),
                ]
            }
        };
        Canvas::side_by_side(&panels)
    }
}

impl Form {
    /// `grid` has no axes of length 1.
    fn of(grid: &[usize], may_fold: bool) -> Result<Self> {
        let (form, side) = match *grid {
            _ if grid.contains(&0) => return Err(Error::invalid_argument("the field is empty")),
            [] => (Self::Picture(1, 1), 1),
            [len] if may_fold && len.isqrt().pow(2) == len => {
                (Self::Folded(len.isqrt()), len.isqrt())
            }
            [len] => (Self::Line, len.isqrt()),
            [columns, rows] => (Self::Picture(columns, rows), columns.max(rows)),
            _ => {
                return Err(Error::invalid_argument(format_args!(
                    "a field of shape {grid:?} cannot be drawn: name one or two axes as the grid's"
                )));
            }
        };
        if side > MAX_SIDE {
            return Err(Error::limit_exceeded(format_args!(
                "a field of shape {grid:?} passes the limit of {MAX_SIDE} by {MAX_SIDE} points"
            )));
        }
        Ok(form)
    }
}
