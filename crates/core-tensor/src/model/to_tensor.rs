//! What can be compared as a tensor.

use super::buffer::Buffer;
use crate::{Element, Shape, Tensor, TensorView};

/// Values that [`assert_close!`](crate::assert_close) accepts: numbers, slices, arrays, vectors,
/// vectors of rows, ndarray arrays and tensors. `usize` counts as int64, PyTorch's dtype of indices.
///
/// Implement it for an array type of your own. Rust does not let you implement it for another
/// crate's: lend that tensor's shape and elements to a [`TensorView`].
///
/// ```
/// use core_tensor::{Tensor, ToTensor, assert_close};
///
/// struct Point(f32, f32);
///
/// impl ToTensor for Point {
///     fn to_tensor(&self) -> Tensor {
///         Tensor::from(vec![self.0, self.1])
///     }
/// }
///
/// assert_close!(Point(0.1 + 0.2, 1.0), [0.3_f32, 1.0]);
/// ```
pub trait ToTensor {
    /// Returns the values as a tensor. They are copied unless they are a tensor already.
    ///
    /// # Panics
    /// Vectors of rows panic if the rows differ in length.
    fn to_tensor(&self) -> Tensor;

    /// Borrows the values without a copy, if they lie in row-major order. Comparisons try this
    /// before [`to_tensor`](Self::to_tensor). The default implementation returns `None`.
    fn as_tensor_view(&self) -> Option<TensorView<'_>> {
        None
    }
}

impl ToTensor for TensorView<'_> {
    fn to_tensor(&self) -> Tensor {
        self.copied()
    }

    fn as_tensor_view(&self) -> Option<TensorView<'_>> {
        Some(self.clone())
    }
}

impl ToTensor for Tensor {
    fn to_tensor(&self) -> Tensor {
        self.clone()
    }
}

impl<T: Element> ToTensor for [T] {
    fn to_tensor(&self) -> Tensor {
        self.to_vec().into()
    }

    fn as_tensor_view(&self) -> Option<TensorView<'_>> {
        TensorView::new([self.len()], self).ok()
    }
}

impl<T: Element, const N: usize> ToTensor for [T; N] {
    fn to_tensor(&self) -> Tensor {
        self[..].to_tensor()
    }
}

impl<T: Element> ToTensor for Vec<T> {
    fn to_tensor(&self) -> Tensor {
        self[..].to_tensor()
    }

    fn as_tensor_view(&self) -> Option<TensorView<'_>> {
        self[..].as_tensor_view()
    }
}

impl<T: Element> ToTensor for std::borrow::Cow<'_, [T]> {
    fn to_tensor(&self) -> Tensor {
        self[..].to_tensor()
    }
}

impl<T: ToTensor + ?Sized> ToTensor for &T {
    fn to_tensor(&self) -> Tensor {
        T::to_tensor(self)
    }

    fn as_tensor_view(&self) -> Option<TensorView<'_>> {
        T::as_tensor_view(self)
    }
}

impl<T: ToTensor + ?Sized> ToTensor for &mut T {
    fn to_tensor(&self) -> Tensor {
        T::to_tensor(self)
    }
}

impl<T: Element> ToTensor for Vec<Vec<T>> {
    fn to_tensor(&self) -> Tensor {
        nested(vec![self.len(), common_len(self.iter())], self.concat())
    }
}

impl<T: Element> ToTensor for Vec<Vec<Vec<T>>> {
    fn to_tensor(&self) -> Tensor {
        let rows = self.iter().flatten();
        let lengths = vec![
            self.len(),
            common_len(self.iter()),
            common_len(rows.clone()),
        ];
        nested(lengths, rows.flatten().copied().collect())
    }
}

fn common_len<'a, T: 'a>(mut rows: impl Iterator<Item = &'a Vec<T>>) -> usize {
    let len = rows.next().map_or(0, Vec::len);
    assert!(
        rows.all(|row| row.len() == len),
        "the rows differ in length"
    );
    len
}

fn nested<T: Element>(lengths: Vec<usize>, values: Vec<T>) -> Tensor {
    Tensor::packed(
        T::DTYPE,
        Shape::of_existing(lengths),
        Buffer::from_vec(values),
    )
}

impl ToTensor for usize {
    fn to_tensor(&self) -> Tensor {
        Tensor::scalar(*self as i64)
    }
}

impl ToTensor for [usize] {
    fn to_tensor(&self) -> Tensor {
        let indices: Vec<i64> = self.iter().map(|&index| index as i64).collect();
        indices.into()
    }
}

impl<const N: usize> ToTensor for [usize; N] {
    fn to_tensor(&self) -> Tensor {
        self[..].to_tensor()
    }
}

impl ToTensor for Vec<usize> {
    fn to_tensor(&self) -> Tensor {
        self[..].to_tensor()
    }
}

macro_rules! scalars_to_tensor {
    ($($type:ty),*) => {$(
        impl ToTensor for $type {
            fn to_tensor(&self) -> Tensor {
                Tensor::scalar(*self)
            }
        }
    )*};
}

scalars_to_tensor!(
    bool,
    u8,
    u16,
    u32,
    u64,
    i8,
    i16,
    i32,
    i64,
    half::f16,
    half::bf16,
    f32,
    f64
);
