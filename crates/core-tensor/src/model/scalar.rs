//! One element of any dtype.

use std::fmt::{self, Display};

use serde::{Deserialize, Deserializer, Serialize};

use super::widen;
use crate::{DType, JsonFloat};

/// One element of any dtype, widened without loss. It serialises as the bare value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Scalar {
    /// A boolean.
    Bool(bool),
    /// An integer that fits `i64`, whatever its dtype.
    Int(i64),
    /// An integer above `i64::MAX`.
    UInt(u64),
    /// A float.
    #[serde(
        serialize_with = "JsonFloat::serialize_f64",
        deserialize_with = "float"
    )]
    Float(f64),
    /// The real and the imaginary part.
    Complex(
        #[serde(
            serialize_with = "JsonFloat::serialize_f64",
            deserialize_with = "float"
        )]
        f64,
        #[serde(
            serialize_with = "JsonFloat::serialize_f64",
            deserialize_with = "float"
        )]
        f64,
    ),
    /// Text without its padding. What is not valid Unicode is replaced by U+FFFD.
    Text(String),
}

fn float<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    JsonFloat::deserialize(deserializer).map(|float| float.0)
}

impl Scalar {
    pub(crate) fn from_bytes(dtype: DType, bytes: &[u8]) -> Self {
        match dtype {
            DType::Bool => Self::Bool(bytes[0] != 0),
            DType::Bytes(_) | DType::Unicode(_) => {
                Self::Text(widen::text(dtype, bytes).unwrap_or_else(|lossy| lossy))
            }
            DType::C64 | DType::C128 => {
                let (real, imaginary) = widen::complex(dtype, bytes);
                Self::Complex(real, imaginary)
            }
            _ if dtype.is_float() => Self::Float(widen::complex(dtype, bytes).0),
            _ => {
                let value = widen::integer(dtype, bytes);
                i64::try_from(value).map_or(Self::UInt(value as u64), Self::Int)
            }
        }
    }
}

impl Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::UInt(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Complex(real, imaginary) => write!(f, "{real:?}{imaginary:+?}i"),
            Self::Text(text) => write!(f, "{text:?}"),
        }
    }
}
