//! The shapes of fields.

use std::fmt::{self, Display};

use core_tensor::support::require_positive;
use core_tensor::{Error, Shape};
use serde::Serialize;

/// The axes of one field: those of its grid, and perhaps one of channels.
///
/// It prints as `3 channels x 64 x 64`.
///
/// ```
/// let shape = field_data::FieldShape::new([3, 8, 32])?.with_channel_axis(0)?;
/// assert_eq!((shape.channels(), shape.grid()), (3, vec![8, 32]));
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FieldShape {
    lengths: Vec<usize>,
    channel_axis: Option<usize>,
}

impl FieldShape {
    /// Creates the shape of a field with one channel, whose axes all belong to the grid. An empty
    /// list gives a single point.
    ///
    /// # Errors
    /// A length is 0, there are more than 64 axes, or the product of the lengths overflows.
    pub fn new(lengths: impl AsRef<[usize]>) -> crate::Result<Self> {
        let shape = Shape::new(lengths)?;
        require_positive("the number of points", shape.element_count())?;
        Ok(Self {
            lengths: if shape.is_empty() {
                vec![1]
            } else {
                shape.to_vec()
            },
            channel_axis: None,
        })
    }

    /// Marks one axis of the field, counted from 0, as the axis of its channels. By default there
    /// is none.
    ///
    /// # Errors
    /// There is no such axis.
    pub fn with_channel_axis(mut self, axis: usize) -> crate::Result<Self> {
        if axis >= self.lengths.len() {
            let message = format!("a field of shape {self} has no axis {axis}");
            return Err(Error::invalid_argument(message).into());
        }
        self.channel_axis = Some(axis);
        Ok(self)
    }

    /// Returns the lengths of all axes, in the order of the file.
    pub fn lengths(&self) -> &[usize] {
        &self.lengths
    }

    /// Returns the axis of the channels, if there is one.
    pub fn channel_axis(&self) -> Option<usize> {
        self.channel_axis
    }

    /// Returns the number of channels, which is 1 if they have no axis.
    pub fn channels(&self) -> usize {
        self.channel_axis.map_or(1, |axis| self.lengths[axis])
    }

    /// Returns the lengths of the grid's axes. Those of length 1 are left out.
    pub fn grid(&self) -> Vec<usize> {
        let mut lengths = self.lengths.clone();
        if let Some(axis) = self.channel_axis {
            lengths.remove(axis);
        }
        squeezed(&lengths)
    }

    /// The number of values in a field: its grid's points times its channels.
    pub(crate) fn values(&self) -> usize {
        self.lengths.iter().product()
    }

    pub(crate) fn grid_points(&self) -> usize {
        self.values() / self.channels()
    }

    /// Says which value of a flattened field belongs to which point and channel.
    pub(crate) fn numbering(&self) -> Numbering {
        let after = self.channel_axis.map_or(0, |axis| axis + 1);
        Numbering {
            channels: self.channels(),
            run: self.lengths[after..].iter().product(),
        }
    }
}

impl Display for FieldShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (axis, len) in self.lengths.iter().enumerate() {
            let separator = if axis == 0 { "" } else { " x " };
            write!(f, "{separator}{len}")?;
            if self.channel_axis == Some(axis) {
                f.write_str(if *len == 1 { " channel" } else { " channels" })?;
            }
        }
        Ok(())
    }
}

/// The order of a flattened field: runs of points, each run once for every channel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Numbering {
    pub(crate) channels: usize,
    run: usize,
}

impl Numbering {
    /// Counts each value as a point of its own.
    pub(crate) const FLAT: Self = Self {
        channels: 1,
        run: 1,
    };

    pub(crate) fn channel_of(self, value: usize) -> usize {
        value / self.run % self.channels
    }

    pub(crate) fn point_of(self, value: usize) -> usize {
        value / (self.run * self.channels) * self.run + value % self.run
    }

    /// The values of a point, one for each channel.
    #[inline]
    pub(crate) fn values_of(self, point: usize) -> impl Iterator<Item = usize> + Clone {
        let first = match self.channels {
            1 => point,
            channels => point / self.run * self.run * channels + point % self.run,
        };
        (0..self.channels).map(move |channel| first + channel * self.run)
    }
}

/// `lengths` without those that are 1.
pub(crate) fn squeezed(lengths: &[usize]) -> Vec<usize> {
    lengths.iter().copied().filter(|&len| len != 1).collect()
}

/// Whether, without their axes of length 1, one shape is the other with its last axes merged.
pub(crate) fn shapes_fit(a: &[usize], b: &[usize]) -> bool {
    let (a, b) = (squeezed(a), squeezed(b));
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    match short.split_last() {
        None => long.is_empty(),
        Some((&merged, kept)) => {
            long.starts_with(kept) && long[kept.len()..].iter().product::<usize>() == merged
        }
    }
}
