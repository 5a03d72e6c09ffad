//! The lengths of a tensor's axes.

use std::fmt::{self, Debug, Display};
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::{DType, Error, Result};

/// NumPy's own limit.
const MAX_AXES: usize = 64;

/// The lengths of a tensor's axes, whose product is known not to overflow. It derefs to a slice.
///
/// ```
/// let shape = core_tensor::Shape::new([2, 3])?;
/// assert_eq!(shape.element_count(), 6);
/// assert_eq!(shape.unravel(4), Some(vec![1, 1]));
/// assert_eq!(shape.to_string(), "[2, 3]");
/// # Ok::<(), core_tensor::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Vec<usize>")]
pub struct Shape(Vec<usize>);

impl Shape {
    /// Creates a shape from the length of each axis. A shape with no axes is that of a single
    /// value.
    ///
    /// # Errors
    /// There are more than 64 axes, or the product of the non-zero lengths exceeds `isize::MAX`.
    pub fn new(lengths: impl AsRef<[usize]>) -> Result<Self> {
        lengths.as_ref().to_vec().try_into()
    }

    /// For the lengths of something that exists in memory, or of a part of a shape.
    pub(crate) fn of_existing(lengths: Vec<usize>) -> Self {
        Self(lengths)
    }

    /// Returns the number of elements, which is the product of the lengths.
    pub fn element_count(&self) -> usize {
        self.0.iter().product()
    }

    /// Returns the index of the element at position `flat` in row-major order, as
    /// `np.unravel_index` does, or `None` if the shape has too few elements.
    pub fn unravel(&self, flat: usize) -> Option<Vec<usize>> {
        if flat >= self.element_count() {
            return None;
        }
        let mut index = self.0.clone();
        let mut rest = flat;
        for slot in index.iter_mut().rev() {
            (*slot, rest) = (rest % *slot, rest / *slot);
        }
        Some(index)
    }

    /// The bytes that the elements take when packed.
    pub(crate) fn byte_len(&self, dtype: DType) -> Result<usize> {
        if dtype.size() == 0 {
            return Err(Error::unsupported_dtype("text of width 0 is not supported"));
        }
        let bytes = self.element_count().checked_mul(dtype.size());
        bytes.ok_or_else(|| too_large(&self.0))
    }
}

fn too_large(lengths: &[usize]) -> Error {
    Error::limit_exceeded(format_args!(
        "the shape {lengths:?} is too large to address"
    ))
}

impl TryFrom<Vec<usize>> for Shape {
    type Error = Error;

    fn try_from(lengths: Vec<usize>) -> Result<Self> {
        if lengths.len() > MAX_AXES {
            return Err(Error::limit_exceeded(format_args!(
                "a shape has {} axes, above the limit of {MAX_AXES}",
                lengths.len()
            )));
        }
        let product = lengths
            .iter()
            .try_fold(1_usize, |product, &len| product.checked_mul(len.max(1)));
        match product.map(isize::try_from) {
            Some(Ok(_)) => Ok(Self(lengths)),
            _ => Err(too_large(&lengths)),
        }
    }
}

impl Deref for Shape {
    type Target = [usize];

    fn deref(&self) -> &[usize] {
        &self.0
    }
}

impl AsRef<[usize]> for Shape {
    fn as_ref(&self) -> &[usize] {
        &self.0
    }
}

impl PartialEq<[usize]> for Shape {
    fn eq(&self, other: &[usize]) -> bool {
        self.0 == other
    }
}

impl<const N: usize> PartialEq<[usize; N]> for Shape {
    fn eq(&self, other: &[usize; N]) -> bool {
        self.0 == other
    }
}

impl<const N: usize> PartialEq<[usize; N]> for &Shape {
    fn eq(&self, other: &[usize; N]) -> bool {
        self.0 == other
    }
}

impl Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

impl Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
