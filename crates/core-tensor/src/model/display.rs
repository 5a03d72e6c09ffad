//! Tensors in words.

use std::fmt::{self, Display, Formatter};

use crate::{DType, Scalar, Tensor};

/// A tensor with more elements than this is shortened.
const MAX_SHOWN_WHOLE: usize = 1000;
/// How many items a shortened axis keeps at each end.
const EDGE: usize = 3;

/// The values in NumPy's layout, then the dtype and shape. Of more than 1,000 elements, only the
/// ends of each axis are shown. A precision, as in `{:.3}`, applies to floats.
///
/// ```
/// let tensor = core_tensor::Tensor::from_vec([2, 2], vec![0.1_f32, 2.0, 3.0, 4.0])?;
/// assert_eq!(tensor.to_string(), "[[0.1, 2.0],\n [3.0, 4.0]] float32 [2, 2]");
/// # Ok::<(), core_tensor::Error>(())
/// ```
impl Display for Tensor {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            f.write_str("[]")?;
        } else {
            self.write_part(f, &mut Vec::new())?;
        }
        write!(f, " {} {}", self.dtype(), self.shape())
    }
}

impl Tensor {
    fn write_part(&self, f: &mut Formatter<'_>, index: &mut Vec<usize>) -> fmt::Result {
        let Some(&len) = self.shape().get(index.len()) else {
            let element = self.get(index).ok_or(fmt::Error)?;
            return ShortScalar(&element, self.dtype()).fmt(f);
        };
        let separator = if index.len() + 1 == self.shape().len() {
            ", ".to_owned()
        } else {
            format!(",\n{}", " ".repeat(index.len() + 1))
        };
        let is_shortened = self.len() > MAX_SHOWN_WHOLE && len > 2 * EDGE;
        let hidden = if is_shortened {
            EDGE..len - EDGE
        } else {
            len..len
        };

        f.write_str("[")?;
        for position in (0..hidden.start).chain(hidden.end..len) {
            if position > 0 {
                f.write_str(&separator)?;
            }
            if position == hidden.end {
                write!(f, "...{separator}")?;
            }
            index.push(position);
            self.write_part(f, index)?;
            index.pop();
        }
        f.write_str("]")
    }
}

/// An element of a dtype, without the digits that widening it has added.
pub(crate) struct ShortScalar<'a>(pub(crate) &'a Scalar, pub(crate) DType);

impl Display for ShortScalar<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (self.0, f.precision()) {
            (Scalar::Float(value), Some(digits)) => write!(f, "{value:.digits$}"),
            (&Scalar::Float(value), None) if self.1 != DType::F64 => {
                write!(f, "{:?}", value as f32)
            }
            _ => self.0.fmt(f),
        }
    }
}
