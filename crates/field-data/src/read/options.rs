//! Which split to read, and what its files must hold.

use std::str::FromStr;

use core_tensor::support::require_positive;
use core_tensor::{Error, Result};

use super::slices::split_list;
use crate::Monitor;
use crate::model::Role;

const DEFAULT_KEYS: [&str; 3] = ["init_value", "last_value", "sparse_mask"];

/// Where a split is, below some root folder, and optionally how many fields it must hold.
///
/// A split is a folder with one `.npz` file for each field, or a *stack*: arrays whose first axis
/// counts the fields.
///
/// | name | split |
/// | --- | --- |
/// | `train` | a folder |
/// | `train.h5` | a stack of the arrays that [`SplitOptions::keys`] names |
/// | `train.h5[:1000, ::4]` | the same, with NumPy's slices applied to each array |
/// | `train/*.h5` | the stacks of all files that match, one after another |
/// | `x.npy,y.npy` | input and target, and perhaps a mask, each an [`ArrayPath`](crate::ArrayPath) |
/// | `darcy.mat:k_test,u_test` | the same, from one file |
/// | `(x.npy,y.npy)[:1000]` | the same, with slices applied to each array |
///
/// ```
/// use field_data::SplitSpec;
///
/// assert_eq!("train=800".parse::<SplitSpec>()?, SplitSpec::new("train").count(800));
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SplitSpec {
    pub(crate) name: String,
    pub(crate) count: Option<usize>,
}

impl SplitSpec {
    /// The split of this name, which may hold any number of fields from 1 up.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            count: None,
        }
    }

    /// Requires exactly this many fields.
    #[must_use]
    pub fn count(mut self, count: usize) -> Self {
        self.count = Some(count);
        self
    }
}

/// Reads `NAME` or `NAME=COUNT`. A file's name may hold `=`, as in `nu=0.1.h5`.
impl FromStr for SplitSpec {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let is_in_a_name = |rest: &str| rest.contains('.') && rest.contains(char::is_alphabetic);
        let Some((name, count)) = text
            .rsplit_once('=')
            .filter(|(_, rest)| !is_in_a_name(rest))
        else {
            return Ok(Self::new(text));
        };
        let count = count.parse().map_err(|_| {
            Error::invalid_argument(format_args!(
                "the count {count:?} is not a number of fields"
            ))
        })?;
        Ok(Self::new(name).count(count))
    }
}

/// What the files of a split must hold.
///
/// By default: `init_value`, `last_value` and `sparse_mask`, of finite float32 values, those of the
/// mask being 0 or 1. In a folder's files each is a vector of 4096 values. A stack gives its own
/// shapes.
///
/// ```
/// use field_data::SplitOptions;
///
/// // The first step of each trajectory against its last, in float64 and without a mask.
/// let options = SplitOptions::new().keys("u[:, 0]", "u[:, -1]", None).convert(true);
/// ```
#[derive(Clone, Debug, Default)]
pub struct SplitOptions {
    pub(super) points: Option<usize>,
    pub(super) input_points: Option<usize>,
    pub(super) shape: Option<Vec<usize>>,
    pub(super) channel_axis: Option<isize>,
    pub(super) steps_as_fields: bool,
    keys: Option<[Option<String>; 3]>,
    pub(crate) any_mask: bool,
    pub(crate) nan_outside_mask: bool,
    pub(super) convert: bool,
    pub(crate) monitor: Monitor,
}

impl SplitOptions {
    /// Options for the files of the Python script, as described above.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of values in a target, those of all channels included. An input must have as
    /// many, unless [`input_points`](Self::input_points) says otherwise.
    #[must_use]
    pub fn points(mut self, points: usize) -> Self {
        self.points = Some(points);
        self
    }

    /// The number of values in an input, which then need not fit its target's shape.
    #[must_use]
    pub fn input_points(mut self, points: usize) -> Self {
        self.input_points = Some(points);
        self
    }

    /// The shape of one target, for files that store it flat. It also sets the number of points.
    #[must_use]
    pub fn shape(mut self, lengths: impl Into<Vec<usize>>) -> Self {
        self.shape = Some(lengths.into());
        self
    }

    /// The axis that counts channels; all other axes of a field are its grid.
    ///
    /// Axes are counted as NumPy counts those of the stacked fields: 1 is a field's first, and -1
    /// its last. An input that has the shape of the target's grid has one channel, and so has a
    /// target with the shape of the input's grid.
    #[must_use]
    pub fn channel_axis(mut self, axis: isize) -> Self {
        self.channel_axis = Some(axis);
        self
    }

    /// Whether the second axis of a stack counts fields too. With the keys `u[:, :-1]` and
    /// `u[:, 1:]`, each step of each trajectory is then paired with the next.
    #[must_use]
    pub fn steps_as_fields(mut self, steps_as_fields: bool) -> Self {
        self.steps_as_fields = steps_as_fields;
        self
    }

    /// The names of the arrays, in any form that [`ArrayPath`](crate::ArrayPath) lists. Without one
    /// for the mask, every mask is all ones. In a stack, one mask may serve all fields.
    #[must_use]
    pub fn keys(mut self, input: &str, target: &str, mask: Option<&str>) -> Self {
        self.keys = Some([Some(input), Some(target), mask].map(|key| key.map(str::to_owned)));
        self
    }

    /// Sets the [`keys`](Self::keys) from a list `INPUT,TARGET` or `INPUT,TARGET,MASK`. Commas
    /// between brackets belong to a name.
    ///
    /// # Errors
    /// The list has fewer than two names, or more than three.
    pub fn parse_keys(self, list: &str) -> crate::Result<Self> {
        match split_list(list, ',')[..] {
            [input, target] => Ok(self.keys(input, target, None)),
            [input, target, mask] => Ok(self.keys(input, target, Some(mask))),
            _ => Err(Error::invalid_argument("expected INPUT,TARGET or INPUT,TARGET,MASK").into()),
        }
    }

    /// Whether a mask may hold any finite values, such as weights.
    #[must_use]
    pub fn any_mask(mut self, any_mask: bool) -> Self {
        self.any_mask = any_mask;
        self
    }

    /// Whether inputs and targets may be NaN where the mask is 0, as outside an L-shaped domain.
    ///
    /// Such values become 0, and statistics leave out all points where the mask is 0. If there is
    /// no mask array, the mask is 0 wherever the target is NaN.
    #[must_use]
    pub fn nan_outside_mask(mut self, nan_outside_mask: bool) -> Self {
        self.nan_outside_mask = nan_outside_mask;
        self
    }

    /// Whether to take any bool, integer or float array, rounded to float32, and in a folder any
    /// shape with the right number of values. All files must then agree on the grid.
    #[must_use]
    pub fn convert(mut self, convert: bool) -> Self {
        self.convert = convert;
        self
    }

    /// Receives progress, in fields, and can cancel.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }

    pub(super) fn key(&self, role: Role) -> Option<&str> {
        match &self.keys {
            Some(keys) => keys[role as usize].as_deref(),
            None => Some(DEFAULT_KEYS[role as usize]),
        }
    }

    pub(super) fn has_own_keys(&self) -> bool {
        self.keys.is_some()
    }

    pub(crate) fn validate(&self) -> Result<()> {
        require_positive("the number of points", self.points.unwrap_or(1))?;
        require_positive("the number of input points", self.input_points.unwrap_or(1))?;
        if self.channel_axis == Some(0) {
            let message = "axis 0 counts the fields; the first axis of a field is 1";
            return Err(Error::invalid_argument(message));
        }
        Ok(())
    }
}
