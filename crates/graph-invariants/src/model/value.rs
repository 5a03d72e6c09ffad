//! Attributes that are not tensors.

use std::fmt::{self, Display};

use core_tensor::JsonFloat;
use serde_json::{Value as Json, json};

/// A plain Python value, such as an identifier or a docking score.
///
/// ```
/// use graph_invariants::Value;
///
/// assert_eq!(Value::from(-7.5).as_f64(), Some(-7.5));
/// assert_eq!(Value::from(vec!["CA", "CB"]).to_string(), r#"["CA","CB"]"#);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// `None`.
    None,
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Int(i128),
    /// A `float`.
    Float(f64),
    /// A `str`.
    Text(String),
    /// A `list`.
    List(Vec<Value>),
    /// A `tuple`.
    Tuple(Vec<Value>),
    /// A `dict`, in its own order.
    Dict(Vec<(Value, Value)>),
}

impl Value {
    /// Returns the text, if this is a `str`.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Returns the number, if this is an integer or a float.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// Converts the value to JSON, as reports show it. Dict keys, integers beyond 64 bits and
    /// floats that are not finite become strings.
    pub fn to_json(&self) -> Json {
        match self {
            Self::None => Json::Null,
            Self::Bool(flag) => json!(flag),
            Self::Int(number) => serde_json::Number::from_i128(*number)
                .map_or_else(|| json!(number.to_string()), Json::Number),
            Self::Float(number) => json!(JsonFloat(*number)),
            Self::Text(text) => json!(text),
            Self::List(items) | Self::Tuple(items) => items.iter().map(Self::to_json).collect(),
            Self::Dict(entries) => entries
                .iter()
                .map(|(key, value)| (key.to_key(), value.to_json()))
                .collect(),
        }
    }

    pub(crate) fn to_key(&self) -> String {
        self.as_str()
            .map_or_else(|| self.to_string(), str::to_owned)
    }

    /// The bytes of all text within, and `overhead` for each value.
    pub(crate) fn size(&self, overhead: usize) -> usize {
        let size = |inner: &Self| inner.size(overhead);
        overhead
            + match self {
                Self::Text(text) => text.len(),
                Self::List(items) | Self::Tuple(items) => items.iter().map(size).sum(),
                Self::Dict(entries) => entries.iter().map(|(key, own)| size(key) + size(own)).sum(),
                _ => 0,
            }
    }

    /// Whether lists, tuples and dicts nest no deeper than `depth`.
    pub(crate) fn fits_depth(&self, depth: usize) -> bool {
        let fits = |inner: &Self| inner.fits_depth(depth - 1);
        match self {
            Self::List(items) | Self::Tuple(items) => depth > 0 && items.iter().all(fits),
            Self::Dict(entries) => {
                depth > 0 && entries.iter().all(|(key, value)| fits(key) && fits(value))
            }
            _ => true,
        }
    }
}

/// Prints [`Value::to_json`].
impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_json().fmt(f)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Int(number.into())
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
