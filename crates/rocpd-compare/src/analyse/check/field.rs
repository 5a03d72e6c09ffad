//! The fields that a check compares.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use crate::model::flattened;
use crate::{Dispatch, Error};

/// A field of a [`Dispatch`] that [`check`](crate::check) compares. It prints and parses as the
/// name of its accessor, such as `kernel_id`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Field {
    /// [`Dispatch::start`].
    Start,
    /// [`Dispatch::end`].
    End,
    /// [`Dispatch::kernel_id`].
    KernelId,
    /// [`Dispatch::name`].
    Name,
    /// [`Dispatch::agent`].
    Agent,
    /// [`Dispatch::queue`].
    Queue,
    /// [`Dispatch::stream`].
    Stream,
    /// [`Dispatch::thread`].
    Thread,
    /// [`Dispatch::correlation`].
    Correlation,
    /// [`Dispatch::scratch`].
    Scratch,
    /// [`Dispatch::lds`]. Never compared with a CSV file's.
    Lds,
    /// [`Dispatch::workgroup`].
    Workgroup,
    /// [`Dispatch::grid`].
    Grid,
}

/// The value of a [`Field`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum FieldValue {
    /// A time, an id or a number of bytes.
    Integer(u64),
    /// A kernel's name.
    Text(String),
    /// A size in x, y and z.
    Size([u64; 3]),
}

/// The first field in which the two records of one dispatch differ, with both values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Mismatch {
    field: Field,
    left: FieldValue,
    right: FieldValue,
}

/// How exactly a side stores integers from 2^63 on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Precision {
    Exact,
    /// As the nearest float, which is all that SQLite can do.
    Rounded,
}

impl Field {
    pub(super) const TIMES: [Self; 2] = [Self::Start, Self::End];
    pub(super) const OTHERS: [Self; 11] = [
        Self::KernelId,
        Self::Name,
        Self::Agent,
        Self::Queue,
        Self::Stream,
        Self::Thread,
        Self::Correlation,
        Self::Scratch,
        Self::Lds,
        Self::Workgroup,
        Self::Grid,
    ];

    /// How two dispatches differ in this field, if both have it.
    #[inline]
    pub(super) fn mismatch(
        self,
        left: &Dispatch,
        right: &Dispatch,
        precision: Precision,
    ) -> Option<Mismatch> {
        let integers = |left: Option<u64>, right: Option<u64>| {
            let (left, right) = (left?, right?);
            let differs = left != right && precision.stored(left) != precision.stored(right);
            differs.then(|| [left, right].map(FieldValue::Integer))
        };
        let are_products = left.launch.has_flat_sizes || right.launch.has_flat_sizes;
        let sizes = |left: Option<[u64; 3]>, right: Option<[u64; 3]>| {
            let (left, right) = (left?, right?);
            let agree = left == right || (are_products && flattened(left) == flattened(right));
            (!agree).then(|| [left, right].map(FieldValue::Size))
        };
        let names = |names: [&str; 2]| {
            let agree = names[0] == names[1] || is_renamed(left, right) || is_renamed(right, left);
            (!agree).then(|| names.map(|name| FieldValue::Text(name.to_owned())))
        };
        let [left, right] = match self {
            Self::Start => integers(left.start(), right.start()),
            Self::End => integers(left.end(), right.end()),
            Self::KernelId => integers(left.kernel_id(), right.kernel_id()),
            Self::Name => names([left.name()?, right.name()?]),
            Self::Agent => integers(left.agent(), right.agent()),
            Self::Queue => integers(left.queue(), right.queue()),
            Self::Stream => integers(left.stream(), right.stream()),
            Self::Thread => integers(left.thread(), right.thread()),
            Self::Correlation => integers(left.correlation(), right.correlation()),
            Self::Scratch => integers(left.scratch(), right.scratch()),
            Self::Lds => integers(left.lds(), right.lds()),
            Self::Workgroup => sizes(left.workgroup(), right.workgroup()),
            Self::Grid => sizes(left.grid(), right.grid()),
        }?;
        Some(Mismatch {
            field: self,
            left,
            right,
        })
    }
}

/// Whether `renamed` is called after the range of `other`. Databases written before late 2025 have
/// lost the semicolons and tabs of a range's name.
fn is_renamed(renamed: &Dispatch, other: &Dispatch) -> bool {
    fn kept(name: &str) -> impl Iterator<Item = char> {
        name.chars()
            .filter(|character| !matches!(character, ';' | '\t'))
    }
    let names = renamed.name().zip(other.launch.range.as_deref());
    names.is_some_and(|(name, range)| kept(name).eq(kept(range)))
}

impl Mismatch {
    /// Returns the field that differs.
    pub fn field(&self) -> Field {
        self.field
    }

    /// Returns its value on the left side.
    pub fn left(&self) -> &FieldValue {
        &self.left
    }

    /// Returns its value on the right side.
    pub fn right(&self) -> &FieldValue {
        &self.right
    }
}

impl Precision {
    fn stored(self, value: u64) -> u64 {
        if self == Self::Rounded && i64::try_from(value).is_err() {
            value as f64 as u64
        } else {
            value
        }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Field {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let mut fields = Self::TIMES.into_iter().chain(Self::OTHERS);
        let field = fields.find(|field| field.to_string().eq_ignore_ascii_case(name));
        field.ok_or_else(|| {
            let names = Self::OTHERS.map(|field| field.to_string()).join(", ");
            let message = format!("there is no field `{name}`; choose from {names}");
            core_tensor::Error::invalid_argument(message).into()
        })
    }
}

impl fmt::Display for FieldValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => write!(f, "{value}"),
            Self::Text(text) => f.write_str(&core_tensor::escape_controls(text)),
            Self::Size(size) => write!(f, "{size:?}"),
        }
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { field, left, right } = self;
        write!(f, "{field} is {left} on the left and {right} on the right")
    }
}
