//! Floats in strict JSON.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, Unexpected, Visitor};
use serde::{Serialize, Serializer};

/// A float that serialises as `"nan"`, `"inf"` or `"-inf"` when it is not finite, where
/// `serde_json` alone would write `null`.
///
/// ```
/// use core_tensor::JsonFloat;
///
/// let text = serde_json::to_string(&[JsonFloat(0.5), JsonFloat(f64::INFINITY)])?;
/// assert_eq!(text, r#"[0.5,"inf"]"#);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
#[expect(clippy::exhaustive_structs, reason = "a plain wrapper")]
pub struct JsonFloat(pub f64);

impl JsonFloat {
    /// Serialises a plain `f64` as a `JsonFloat`, for serde's attribute `serialize_with`.
    ///
    /// ```
    /// #[derive(serde::Serialize)]
    /// struct Step {
    ///     #[serde(serialize_with = "core_tensor::JsonFloat::serialize_f64")]
    ///     loss: f64,
    /// }
    ///
    /// assert_eq!(serde_json::to_string(&Step { loss: f64::NAN })?, r#"{"loss":"nan"}"#);
    /// # Ok::<(), serde_json::Error>(())
    /// ```
    ///
    /// # Errors
    /// The serializer fails.
    pub fn serialize_f64<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
        Self(*value).serialize(serializer)
    }
}

impl Serialize for JsonFloat {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            f64::INFINITY => serializer.serialize_str("inf"),
            f64::NEG_INFINITY => serializer.serialize_str("-inf"),
            value if value.is_nan() => serializer.serialize_str("nan"),
            value => serializer.serialize_f64(value),
        }
    }
}

impl<'de> Deserialize<'de> for JsonFloat {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FloatVisitor).map(Self)
    }
}

struct FloatVisitor;

impl Visitor<'_> for FloatVisitor {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a number, "nan", "inf" or "-inf""#)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<f64, E> {
        Ok(value)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<f64, E> {
        Ok(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<f64, E> {
        Ok(value as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<f64, E> {
        match text {
            "nan" => Ok(f64::NAN),
            "inf" => Ok(f64::INFINITY),
            "-inf" => Ok(f64::NEG_INFINITY),
            _ => Err(E::invalid_value(Unexpected::Str(text), &self)),
        }
    }
}
