//! The Rust types that a tensor can lend out.

use half::{bf16, f16};

use crate::DType;

/// A Rust type that has a [`DType`]: `bool`, the integers of 8 to 64 bits, `f16`, `bf16`, `f32` and
/// `f64`. The trait cannot be implemented outside this crate.
pub trait Element: Copy + Default + Send + Sync + 'static + sealed::AsBytes {
    /// The dtype of a tensor of this type.
    const DTYPE: DType;
}

mod sealed {
    /// Keeps bytemuck out of the public bounds.
    #[doc(hidden)]
    pub trait AsBytes: Sized + std::panic::RefUnwindSafe {
        fn slice_as_bytes(values: &[Self]) -> &[u8];
        fn bytes_as_slice(bytes: &[u8]) -> Option<&[Self]>;
        /// `None` for a type of which some bit patterns are invalid.
        fn slice_as_bytes_mut(values: &mut [Self]) -> Option<&mut [u8]>;
    }
}

macro_rules! element {
    ($type:ty, $dtype:ident) => {
        element!($type, $dtype, |values| Some(bytemuck::cast_slice_mut(
            values
        )));
    };
    ($type:ty, $dtype:ident, |$values:pat_param| $bytes_mut:expr) => {
        impl Element for $type {
            const DTYPE: DType = DType::$dtype;
        }

        impl sealed::AsBytes for $type {
            #[inline]
            fn slice_as_bytes(values: &[Self]) -> &[u8] {
                bytemuck::cast_slice(values)
            }

            #[inline]
            fn bytes_as_slice(bytes: &[u8]) -> Option<&[Self]> {
                if bytes.is_empty() {
                    // An empty slice need not be aligned.
                    return Some(&[]);
                }
                bytemuck::checked::try_cast_slice(bytes).ok()
            }

            #[inline]
            fn slice_as_bytes_mut($values: &mut [Self]) -> Option<&mut [u8]> {
                $bytes_mut
            }
        }
    };
}

element!(bool, Bool, |_| None);
element!(u8, U8);
element!(u16, U16);
element!(u32, U32);
element!(u64, U64);
element!(i8, I8);
element!(i16, I16);
element!(i32, I32);
element!(i64, I64);
element!(f16, F16);
element!(bf16, BF16);
element!(f32, F32);
element!(f64, F64);
