//! One field as a picture.

mod canvas;
mod font;

use std::io::Write;
use std::path::Path;

use core_tensor::io::AtomicFile;
use core_tensor::support::in_file;
use core_tensor::{Error, Result};

use crate::analyse::Fields;
use crate::{ArrayPath, Tensor, ToTensor};
use canvas::{Canvas, Colour};

const MAX_SIDE: usize = 8192;
/// Small fields are magnified by a whole factor to about this many pixels.
const PREFERRED_SIDE: usize = 512;
const MARGIN: usize = 32;
const BAR_WIDTH: usize = 24;
const MIN_BAR_HEIGHT: usize = 256;
const GAP: usize = 8;
const TICKS: usize = 5;
/// Magenta, which viridis does not hold.
const NOT_FINITE: Colour = [255, 0, 255];

/// A picture of one field beside a colour bar with its range. Needs the feature `plot`.
///
/// The field's first axis is x and runs to the right; the second is y and runs upwards, as in
/// [`coordinate_features`](crate::coordinate_features). The colours are viridis, in which equal
/// steps look equal. Points that are not finite are magenta.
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
    grid: (usize, usize),
    range: Option<(f64, f64)>,
}

impl FieldPlot {
    /// Takes field `index` of an array whose first axis counts the fields; a vector is one field.
    /// Leaving out axes of length 1, a field must have two axes, or one of a square length.
    ///
    /// # Errors
    /// There is no such field, its shape cannot be drawn or has a side above 8192, or the dtype
    /// is not real.
    pub fn new(fields: impl ToTensor, index: usize) -> crate::Result<Self> {
        Ok(Self::from_tensor(&fields.to_tensor(), index)?)
    }

    /// Like [`new`](Self::new) for an array in a file, of which only that field is kept in memory.
    ///
    /// # Errors
    /// The array cannot be read, has no such field, or cannot be drawn.
    pub fn open(array: &ArrayPath, index: usize) -> crate::Result<Self> {
        let open = || {
            let stored = array.open()?;
            grid_of(stored.shape(), index)?;
            stored.verify()?;
            let field = match stored.shape().len() {
                0 | 1 => stored.read()?,
                _ => stored.narrow(0, index..index + 1)?.read()?,
            };
            Self::from_tensor(&field, 0)
        };
        Ok(in_file(array.file(), open)?)
    }

    fn from_tensor(tensor: &Tensor, index: usize) -> Result<Self> {
        let grid = grid_of(tensor.shape(), index)?;
        let values = Fields::along_first_axis(tensor)?.values(index)?;
        let finite = || values.iter().copied().filter(|value| value.is_finite());
        let range = finite().reduce(f64::min).zip(finite().reduce(f64::max));
        Ok(Self {
            values,
            grid,
            range,
        })
    }

    /// The number of points along x and along y.
    pub fn grid(&self) -> (usize, usize) {
        self.grid
    }

    /// The least finite value, if there is one.
    pub fn min(&self) -> Option<f64> {
        self.range.map(|(min, _)| min)
    }

    /// The largest finite value, if there is one.
    pub fn max(&self) -> Option<f64> {
        self.range.map(|(_, max)| max)
    }

    /// How many points are NaN or infinite.
    pub fn non_finite(&self) -> usize {
        self.values
            .iter()
            .filter(|value| !value.is_finite())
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
    /// # Errors
    /// The file cannot be written. An earlier one is then intact.
    pub fn save(&self, path: impl AsRef<Path>) -> crate::Result<()> {
        let mut file = AtomicFile::create(path)?;
        self.write_png(&mut file)?;
        Ok(file.commit()?)
    }

    fn draw(&self) -> Canvas {
        let (columns, rows) = self.grid;
        let zoom = (PREFERRED_SIDE / columns.max(rows)).max(1);
        let (width, height) = (columns * zoom, rows * zoom);
        let (bar_left, bar_height) = (2 * MARGIN + width, height.max(MIN_BAR_HEIGHT));
        let labels = self.labels();
        let widest = labels
            .iter()
            .map(|(_, text)| font::width(text))
            .max()
            .unwrap_or(0);
        let right = bar_left + BAR_WIDTH + GAP + widest + MARGIN;
        let mut canvas = Canvas::new(right, bar_height + 2 * MARGIN);

        for (point, &value) in self.values.iter().enumerate() {
            let (left, top) = (point / rows * zoom, (rows - 1 - point % rows) * zoom);
            canvas.fill(MARGIN + left, MARGIN + top, zoom, zoom, self.colour(value));
        }
        canvas.text(MARGIN + width / 2, MARGIN + height + GAP, "x");
        canvas.text(GAP, MARGIN + height / 2, "y");
        self.draw_bar(&mut canvas, bar_left, bar_height, &labels);
        canvas
    }

    fn draw_bar(&self, canvas: &mut Canvas, left: usize, height: usize, labels: &[(f64, String)]) {
        let last = (height - 1) as f64;
        for row in 0..height {
            let colour = self
                .range
                .map_or(NOT_FINITE, |_| viridis(1.0 - row as f64 / last));
            canvas.fill(left, MARGIN + row, BAR_WIDTH, 1, colour);
        }
        for (fraction, text) in labels {
            let row = MARGIN + ((1.0 - fraction) * last).round() as usize;
            canvas.fill(left + BAR_WIDTH, row, GAP / 2, 1, canvas::INK);
            canvas.text(left + BAR_WIDTH + GAP, row - font::HEIGHT / 2, text);
        }
    }

    /// The bar's labels, each with its place between 0 and 1.
    fn labels(&self) -> Vec<(f64, String)> {
        let Some((min, max)) = self.range else {
            return Vec::new();
        };
        if min == max {
            return vec![(0.5, number(min, 4))];
        }
        // A narrow range far from zero needs more digits to tell its labels apart.
        let narrowness = (min.abs().max(max.abs()) / (max - min)).log10();
        let digits = 4 + narrowness.clamp(0.0, 13.0) as usize;
        let label = |fraction: f64| {
            (
                fraction,
                number(min * (1.0 - fraction) + max * fraction, digits),
            )
        };
        (0..TICKS)
            .map(|tick| label(tick as f64 / (TICKS - 1) as f64))
            .collect()
    }

    fn colour(&self, value: f64) -> Colour {
        match self.range.filter(|_| value.is_finite()) {
            None => NOT_FINITE,
            Some((min, max)) if min == max => viridis(0.5),
            // Halved, the widest range does not overflow.
            Some((min, max)) => viridis((value / 2.0 - min / 2.0) / (max / 2.0 - min / 2.0)),
        }
    }
}

/// The grid of field `index` in an array of the shape `whole`.
fn grid_of(whole: &[usize], index: usize) -> Result<(usize, usize)> {
    let (count, shape) = Fields::split_shape(whole);
    if index >= count {
        return Err(Error::invalid_argument(format_args!(
            "the index {index} is out of range: the number of fields in the shape {whole:?} is {count}"
        )));
    }
    let axes: Vec<usize> = shape.iter().copied().filter(|&len| len != 1).collect();
    let (columns, rows) = match axes[..] {
        [] => (1, 1),
        [len] if len > 0 && len.isqrt().pow(2) == len => (len.isqrt(), len.isqrt()),
        [columns, rows] if columns > 0 && rows > 0 => (columns, rows),
        _ => {
            return Err(Error::invalid_argument(format_args!(
                "a field of shape {shape:?} cannot be drawn: it needs two axes, or a square length"
            )));
        }
    };
    if columns.max(rows) > MAX_SIDE {
        return Err(Error::limit_exceeded(format_args!(
            "a field of {columns} by {rows} points passes the limit of {MAX_SIDE} a side"
        )));
    }
    Ok((columns, rows))
}

fn viridis(fraction: f64) -> Colour {
    colorous::VIRIDIS.eval_continuous(fraction).into_array()
}

/// `value` with this many significant digits.
fn number(value: f64, digits: usize) -> String {
    let magnitude = value.abs().log10().floor();
    if value == 0.0 {
        "0".to_owned()
    } else if (-4.0..6.0).contains(&magnitude) {
        let decimals = (digits as f64 - 1.0 - magnitude).max(0.0) as usize;
        format!("{value:.decimals$}")
    } else {
        format!("{value:.0$e}", digits - 1)
    }
}
