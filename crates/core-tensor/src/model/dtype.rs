//! Element types.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The type of a tensor's elements. Byte order and memory order are not part of it.
///
/// Its text and serde form is PyTorch's name without `torch.`, or NumPy's code for text.
///
/// ```
/// use core_tensor::DType;
///
/// assert_eq!("bfloat16".parse::<DType>()?, DType::BF16);
/// assert_eq!(DType::Unicode(5).to_string(), "U5");
/// assert_eq!(DType::Unicode(5).size(), 20);
/// # Ok::<(), core_tensor::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
#[non_exhaustive]
pub enum DType {
    /// One byte, 0 or 1.
    Bool,
    /// `u8`.
    U8,
    /// `u16`.
    U16,
    /// `u32`.
    U32,
    /// `u64`.
    U64,
    /// `i8`.
    I8,
    /// `i16`.
    I16,
    /// `i32`.
    I32,
    /// `i64`.
    I64,
    /// `float8_e4m3fn`: four exponent bits, three fraction bits, no infinity.
    F8E4M3,
    /// `float8_e5m2`: the upper byte of an `f16`.
    F8E5M2,
    /// IEEE half precision.
    F16,
    /// `bfloat16`: the upper half of an `f32`.
    BF16,
    /// `f32`.
    F32,
    /// `f64`.
    F64,
    /// `complex64`: two `f32`.
    C64,
    /// `complex128`: two `f64`.
    C128,
    /// NumPy's `S`: this many bytes, padded with zeros.
    Bytes(usize),
    /// NumPy's `U`: this many UTF-32 code units, padded with zeros.
    Unicode(usize),
    /// `float8_e8m0fnu`: a power of two from 2^-127 to 2^127, or NaN. It has no sign and no zero.
    F8E8M0,
    /// `float8_e4m3fnuz`: four exponent bits, three fraction bits, no infinity, no negative zero.
    F8E4M3Fnuz,
    /// `float8_e5m2fnuz`: five exponent bits, two fraction bits, no infinity, no negative zero.
    F8E5M2Fnuz,
}

const NAMES: [(DType, &str); 20] = [
    (DType::Bool, "bool"),
    (DType::U8, "uint8"),
    (DType::U16, "uint16"),
    (DType::U32, "uint32"),
    (DType::U64, "uint64"),
    (DType::I8, "int8"),
    (DType::I16, "int16"),
    (DType::I32, "int32"),
    (DType::I64, "int64"),
    (DType::F8E4M3, "float8_e4m3fn"),
    (DType::F8E5M2, "float8_e5m2"),
    (DType::F8E8M0, "float8_e8m0fnu"),
    (DType::F8E4M3Fnuz, "float8_e4m3fnuz"),
    (DType::F8E5M2Fnuz, "float8_e5m2fnuz"),
    (DType::F16, "float16"),
    (DType::BF16, "bfloat16"),
    (DType::F32, "float32"),
    (DType::F64, "float64"),
    (DType::C64, "complex64"),
    (DType::C128, "complex128"),
];

impl DType {
    /// Returns the size of one element in bytes.
    pub const fn size(self) -> usize {
        match self {
            Self::Bool | Self::U8 | Self::I8 | Self::F8E4M3 | Self::F8E5M2 => 1,
            Self::F8E8M0 | Self::F8E4M3Fnuz | Self::F8E5M2Fnuz => 1,
            Self::U16 | Self::I16 | Self::F16 | Self::BF16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 | Self::C64 => 8,
            Self::C128 => 16,
            Self::Bytes(width) => width,
            Self::Unicode(width) => width.saturating_mul(4),
        }
    }

    /// Returns whether this is a real floating-point type.
    pub const fn is_float(self) -> bool {
        matches!(
            self,
            Self::F8E4M3 | Self::F8E5M2 | Self::F16 | Self::BF16 | Self::F32 | Self::F64
        ) || matches!(self, Self::F8E8M0 | Self::F8E4M3Fnuz | Self::F8E5M2Fnuz)
    }

    /// Returns whether this is a signed or unsigned integer type. `Bool` does not count as one.
    pub const fn is_integer(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64)
            || matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// Returns whether this is `Bool`, an integer type or a real floating-point type.
    pub const fn is_real(self) -> bool {
        matches!(self, Self::Bool) || self.is_integer() || self.is_float()
    }

    /// Returns whether this is `C64` or `C128`.
    pub const fn is_complex(self) -> bool {
        matches!(self, Self::C64 | Self::C128)
    }

    /// Returns whether this is `Bytes` or `Unicode`.
    pub const fn is_text(self) -> bool {
        matches!(self, Self::Bytes(_) | Self::Unicode(_))
    }

    /// Equality that disregards the width of text.
    pub(crate) fn matches(self, other: Self) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
    }

    /// The error for a caller who wanted another dtype.
    pub(crate) fn is_not(self, wanted: impl Display) -> Error {
        Error::invalid_argument(format_args!("the dtype is {self}, not {wanted}"))
    }
}

impl Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bytes(width) => write!(f, "S{width}"),
            Self::Unicode(width) => write!(f, "U{width}"),
            _ => {
                let named = NAMES.iter().find(|(dtype, _)| dtype == self);
                f.pad(named.ok_or(fmt::Error)?.1)
            }
        }
    }
}

impl FromStr for DType {
    type Err = Error;

    /// Takes a name with or without `torch.`.
    fn from_str(text: &str) -> Result<Self> {
        let bare = text.strip_prefix("torch.").unwrap_or(text);
        let width = |code| bare.strip_prefix(code)?.parse().ok();
        NAMES
            .iter()
            .find_map(|&(dtype, name)| (name == bare).then_some(dtype))
            .or_else(|| width('S').map(Self::Bytes))
            .or_else(|| width('U').map(Self::Unicode))
            .ok_or_else(|| {
                Error::unsupported_dtype(format_args!("the dtype {text} is not supported"))
            })
    }
}

impl TryFrom<String> for DType {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<DType> for String {
    fn from(dtype: DType) -> Self {
        dtype.to_string()
    }
}
