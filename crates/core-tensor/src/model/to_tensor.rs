//! What can be compared as a tensor.

use crate::{Element, Tensor};

/// Values that [`assert_close!`](crate::assert_close) accepts: numbers, slices, arrays, vectors,
/// ndarray arrays and tensors. Implement it for your own array type.
pub trait ToTensor {
    /// The values as a tensor, copied unless they are one already.
    fn to_tensor(&self) -> Tensor;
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
}

impl<T: ToTensor + ?Sized> ToTensor for &mut T {
    fn to_tensor(&self) -> Tensor {
        T::to_tensor(self)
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
