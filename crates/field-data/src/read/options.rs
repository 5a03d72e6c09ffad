//! Which split to read, and what its files must hold.

use std::str::FromStr;

use core_tensor::support::require_positive;
use core_tensor::{Error, Result};

use super::slices::split_list;
use crate::Monitor;
use crate::model::Role;

const DEFAULT_KEYS: [&str; 3] = ["init_value", "last_value", "sparse_mask"];

/// The location of a split below some root folder, and optionally the number of fields that it must
/// hold.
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
    /// Refers to the split of this name, in any of the forms that [`SplitSpec`] lists.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            count: None,
        }
    }

    /// Requires the split to hold exactly this many fields. By default any number passes, as long
    /// as the split is not empty.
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

/// The options for reading a split: which arrays its files must hold, and in what shape.
///
/// By default they must hold `init_value`, `last_value` and `sparse_mask`, all of finite float32
/// values, and the mask only 0 and 1. In a folder, each array must be a vector of 4096 values. The
/// arrays of a stack may have any shape.
///
/// ```
/// use field_data::{Split, SplitOptions, SplitSpec};
///
/// // `u` holds 6 trajectories of 5 steps on a 4 × 8 grid. Pair each step with the next.
/// let options = SplitOptions::new()
///     .keys("u[:, :-1]", "u[:, 1:]", None)
///     .steps_as_fields(true)
///     .convert(true);
/// let split = Split::load("tests/fixtures/stacks", &SplitSpec::new("waves.npz"), &options)?;
/// assert_eq!((split.fields(), split.points()), (24, 32));
/// # Ok::<(), field_data::Error>(())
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
    /// Creates options for the Python script's files: `init_value`, `last_value` and `sparse_mask`
    /// in float32.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the number of values in a target, counting all its channels. An input must have as
    /// many, unless [`input_points`](Self::input_points) is set. The default is 4096 in a folder,
    /// and any number in a stack.
    #[must_use]
    pub fn points(mut self, points: usize) -> Self {
        self.points = Some(points);
        self
    }

    /// Sets the number of values in an input, whose shape then need not fit its target's. The
    /// default is the number of [`points`](Self::points), or any number in a stack for which that
    /// is not set.
    #[must_use]
    pub fn input_points(mut self, points: usize) -> Self {
        self.input_points = Some(points);
        self
    }

    /// Sets the shape of one target, for files that store it flat. This also sets the number of
    /// points. By default a field has the shape that it has in its file.
    #[must_use]
    pub fn shape(mut self, lengths: impl Into<Vec<usize>>) -> Self {
        self.shape = Some(lengths.into());
        self
    }

    /// Sets the axis of the channels. All other axes of a field form its grid. By default there is
    /// no such axis.
    ///
    /// Axes are counted as NumPy counts those of the stacked fields: 1 is a field's first, and -1
    /// its last. An input that has the shape of the target's grid has one channel, and so has a
    /// target with the shape of the input's grid.
    #[must_use]
    pub fn channel_axis(mut self, axis: isize) -> Self {
        self.channel_axis = Some(axis);
        self
    }

    /// Sets whether the second axis of a stack counts fields too. With the keys `u[:, :-1]` and
    /// `u[:, 1:]`, each step of each trajectory is then paired with the next. The default is
    /// `false`.
    #[must_use]
    pub fn steps_as_fields(mut self, steps_as_fields: bool) -> Self {
        self.steps_as_fields = steps_as_fields;
        self
    }

    /// Sets the names of the arrays, in any form that [`ArrayPath`](crate::ArrayPath) lists. The
    /// defaults are `init_value`, `last_value` and `sparse_mask`.
    ///
    /// If `mask` is `None`, every mask is all ones. In a stack, one mask may serve all fields.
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
    #[doc(hidden)]
    pub fn parse_keys(self, list: &str) -> crate::Result<Self> {
        match split_list(list, ',')[..] {
            [input, target] => Ok(self.keys(input, target, None)),
            [input, target, mask] => Ok(self.keys(input, target, Some(mask))),
            _ => Err(Error::invalid_argument("expected INPUT,TARGET or INPUT,TARGET,MASK").into()),
        }
    }

    /// Sets whether a mask may hold any finite values, such as weights. By default it may hold only
    /// 0 and 1.
    #[must_use]
    pub fn any_mask(mut self, any_mask: bool) -> Self {
        self.any_mask = any_mask;
        self
    }

    /// Sets whether inputs and targets may be NaN where the mask is 0, as outside an L-shaped
    /// domain. The default is `false`.
    ///
    /// Such values become 0, and statistics leave out all points where the mask is 0. If there is
    /// no mask array, the mask is 0 wherever the target is NaN.
    #[must_use]
    pub fn nan_outside_mask(mut self, nan_outside_mask: bool) -> Self {
        self.nan_outside_mask = nan_outside_mask;
        self
    }

    /// Sets whether to accept any bool, integer or float array, and round it to float32. The
    /// default is `false`.
    ///
    /// In a folder, this also accepts any shape with the right number of values. All files must
    /// then agree on the grid.
    #[must_use]
    pub fn convert(mut self, convert: bool) -> Self {
        self.convert = convert;
        self
    }

    /// Sets the callback that receives progress, in fields, and can cancel. By default there is
    /// none.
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
