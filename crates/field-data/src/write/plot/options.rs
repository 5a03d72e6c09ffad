//! Which field to draw.

use core_tensor::{Error, Result};

use crate::analyse::score::{Layout, Operand};
use crate::read::StoredArray;

/// The options that choose which field a [`FieldPlot`](crate::FieldPlot) shows.
///
/// By default the first axis counts the fields, as does the channel axis of a prepared split, and
/// the first field is drawn.
///
/// ```
/// use field_data::{FieldPlot, PlotOptions, Target, ndarray::Array5};
///
/// // Sample, step, x, y and channel: channel 1 of sample 0, at step 4.
/// let fields = Target::new(Array5::<f32>::zeros((2, 5, 8, 16, 3)));
/// let options = PlotOptions::new().grid_axes([2, 3]).multi_index([0, 4, 1]);
/// assert_eq!(FieldPlot::of(&fields, &options)?.grid(), (8, 16));
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct PlotOptions {
    grid_axes: Option<Vec<isize>>,
    choice: Choice,
}

#[derive(Clone, Debug, Default)]
enum Choice {
    #[default]
    First,
    Index(usize),
    Place(Vec<usize>),
}

impl PlotOptions {
    /// Creates options that choose the first field.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the axes to draw, counted as in NumPy: one for a line, or two for a picture. Two axes
    /// of a three-dimensional grid give a slice of it.
    ///
    /// All other axes count the fields, as in
    /// [`ScoreOptions::grid_axes`](crate::ScoreOptions::grid_axes). The default is every axis but
    /// the first and a prepared split's channel axis.
    #[must_use]
    pub fn grid_axes(mut self, axes: impl IntoIterator<Item = isize>) -> Self {
        self.grid_axes = Some(axes.into_iter().collect());
        self
    }

    /// Chooses the field by its index, as a [`ScoreReport`](crate::ScoreReport) counts them. The
    /// default is 0.
    #[must_use]
    pub fn index(mut self, index: usize) -> Self {
        self.choice = Choice::Index(index);
        self
    }

    /// Chooses the field by its index along each axis that is not drawn, such as its sample, step
    /// and channel. The default is 0 along each.
    #[must_use]
    pub fn multi_index(mut self, indices: impl IntoIterator<Item = usize>) -> Self {
        self.choice = Choice::Place(indices.into_iter().collect());
        self
    }

    /// The fields of `array`.
    pub(super) fn layout(&self, array: &Operand) -> Result<Layout> {
        let recorded = array.stored().and_then(|array| array.channel_axis());
        let channel_axis = recorded.filter(|_| self.grid_axes.is_none());
        Layout::new(
            array.shape(),
            self.grid_axes.as_deref(),
            channel_axis.as_slice(),
        )
    }

    /// Whether nothing says what the fields of `array` are, so that one axis may be a flat square.
    pub(super) fn may_fold(&self, array: &Operand) -> bool {
        let is_known =
            |array: &StoredArray| array.has_recorded_shape() || array.channel_axis().is_some();
        self.grid_axes.is_none() && !array.stored().is_some_and(is_known)
    }

    /// The number of the chosen field.
    pub(super) fn field(&self, layout: &Layout) -> Result<usize> {
        let (shape, count) = (layout.shape(), layout.count());
        let index = match &self.choice {
            Choice::First => 0,
            Choice::Index(index) => *index,
            Choice::Place(place) => {
                let lengths: Vec<_> = layout.counting_axes().map(|axis| shape[axis]).collect();
                let is_inside = place.iter().zip(&lengths).all(|(at, len)| at < len);
                if place.len() != lengths.len() || !is_inside {
                    return Err(Error::invalid_argument(format_args!(
                        "there is no field at {place:?}: the axes that are not drawn have the lengths {lengths:?}"
                    )));
                }
                layout.field_at(place)
            }
        };
        if index >= count {
            return Err(Error::invalid_argument(format_args!(
                "the index {index} is out of range: the number of fields in the shape {shape:?} is {count}"
            )));
        }
        Ok(index)
    }
}
