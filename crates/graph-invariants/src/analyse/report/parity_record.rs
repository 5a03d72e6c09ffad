//! How one attribute compares with the legacy graph's.

use std::fmt::{self, Display};

use core_tensor::{Comparison, escape_controls};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::{Value as Json, json};

use super::excerpt::{Room, excerpt};
use crate::Value;

const BITS_DIFFER: &str = "bits_differ";
const FIRST_DIFFERENCE: &str = "first_difference";

/// How one attribute of two graphs compares. It prints as a short sentence.
///
/// [`Parity`](crate::Parity) and [`compare_graphs`](crate::compare_graphs) have examples.
#[derive(Clone, Debug, PartialEq)]
pub struct ParityRecord(Kind);

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Tensors {
        comparison: Box<Comparison>,
        /// Set if the tensors are within the tolerance, but had to be identical and are not.
        first_difference: Option<Vec<usize>>,
    },
    Other(Other),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Other {
    passed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    actual: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<Json>,
}

impl ParityRecord {
    /// Returns whether the attribute passes.
    pub fn passed(&self) -> bool {
        match &self.0 {
            Kind::Tensors {
                comparison,
                first_difference,
            } => comparison.passed() && first_difference.is_none(),
            Kind::Other(other) => other.passed,
        }
    }

    /// Returns why the attribute fails: `shape_mismatch`, `bits_differ`, `value_mismatch`,
    /// `missing_in_legacy_graph`, `missing_in_compact_graph`, `field_is_not_tensor`,
    /// `structure_mismatch` or `opaque_object`.
    ///
    /// It is `None` if the attribute passes. It is also `None` if two tensors differ in their dtype
    /// or beyond the tolerance, which [`comparison`](Self::comparison) describes.
    pub fn reason(&self) -> Option<&str> {
        match &self.0 {
            Kind::Tensors {
                first_difference: Some(_),
                ..
            } => Some(BITS_DIFFER),
            Kind::Tensors { comparison, .. } => {
                (!comparison.shape_match()).then_some("shape_mismatch")
            }
            Kind::Other(other) => other.reason.as_deref(),
        }
    }

    /// Returns the comparison within the tolerance, if the attribute is a tensor in both graphs.
    pub fn comparison(&self) -> Option<&Comparison> {
        match &self.0 {
            Kind::Tensors { comparison, .. } => Some(comparison),
            Kind::Other(_) => None,
        }
    }

    pub(crate) fn failed(reason: &str) -> Self {
        Self(Kind::Other(Other {
            reason: Some(reason.to_owned()),
            ..Other::default()
        }))
    }

    pub(crate) fn of_tensors(comparison: Comparison, first_difference: Option<Vec<usize>>) -> Self {
        Self(Kind::Tensors {
            comparison: Box::new(comparison),
            first_difference,
        })
    }

    pub(crate) fn of_values(passed: bool, actual: &Value, expected: &Value) -> Self {
        let shown = |value: &Value| {
            let json = (!passed).then(|| Room::new().fit(value).unwrap_or_else(Json::String));
            json.filter(|json| !json.is_null())
        };
        Self(Kind::Other(Other {
            passed,
            reason: (!passed).then(|| "value_mismatch".to_owned()),
            actual: shown(actual),
            expected: shown(expected),
        }))
    }

    fn from_json(mut json: Json) -> serde_json::Result<Self> {
        let Some(fields) = json
            .as_object_mut()
            .filter(|fields| fields.contains_key("actual_shape"))
        else {
            return Ok(Self(Kind::Other(serde_json::from_value(json)?)));
        };
        let first_difference = fields.remove(FIRST_DIFFERENCE);
        if first_difference.is_some() {
            fields.remove("reason");
            fields.insert("passed".to_owned(), true.into());
        }
        let first_difference = first_difference.map(serde_json::from_value).transpose()?;
        Ok(Self::of_tensors(
            serde_json::from_value(json)?,
            first_difference,
        ))
    }
}

/// A tensor's record is its comparison, overruled if the bits differ.
impl Serialize for ParityRecord {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Kind::Tensors {
                comparison,
                first_difference: Some(index),
            } => {
                let mut json = serde_json::to_value(comparison).map_err(ser::Error::custom)?;
                json["passed"] = json!(false);
                json["reason"] = json!(BITS_DIFFER);
                json[FIRST_DIFFERENCE] = json!(index);
                json.serialize(serializer)
            }
            Kind::Tensors { comparison, .. } => comparison.serialize(serializer),
            Kind::Other(other) => other.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for ParityRecord {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json(Json::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl Display for ParityRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match &self.0 {
            _ if self.passed() => "passed".to_owned(),
            Kind::Tensors {
                first_difference: Some(index),
                ..
            } => format!("the bits differ, first at {index:?}"),
            Kind::Tensors { comparison, .. } => describe(comparison),
            Kind::Other(Other {
                actual: None,
                expected: None,
                reason,
                ..
            }) => reason.as_deref().unwrap_or("failed").replace('_', " "),
            Kind::Other(other) => contrast(brief(&other.actual), brief(&other.expected)),
        };
        f.write_str(&escape_controls(&text))
    }
}

fn describe(comparison: &Comparison) -> String {
    match comparison.worst().zip(comparison.mismatches()) {
        Some((worst, count)) => {
            let values = contrast(worst.actual(), worst.expected());
            format!(
                "{count} beyond tolerance, worst at {:?}: {values}",
                worst.index()
            )
        }
        None if comparison.shape_match() => {
            contrast(comparison.actual_dtype(), comparison.expected_dtype())
        }
        None => contrast(comparison.actual_shape(), comparison.expected_shape()),
    }
}

fn contrast(actual: impl Display, expected: impl Display) -> String {
    format!("found {actual}, expected {expected}")
}

fn brief(value: &Option<Json>) -> String {
    excerpt(&value.as_ref().unwrap_or(&Json::Null).to_string(), 60)
}
