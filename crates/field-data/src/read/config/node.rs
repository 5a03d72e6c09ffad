//! The tree of a configuration. An alias shares its anchor's nodes.

use std::borrow::Cow;
use std::sync::Arc;

use core_tensor::JsonFloat;
use core_tensor::io::PythonFloat;
use serde::ser::{Error as _, Serialize, Serializer};
use serde_json::value::RawValue;

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) value: Value,
    pub(super) line: u64,
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    Null,
    Bool(bool),
    Integer(i64),
    /// Python's integers have no bound. Those beyond `i64` are kept in decimal.
    LongInteger(Arc<str>),
    Float(f64),
    Text(Arc<str>),
    List(Arc<[Node]>),
    /// The keys are scalars.
    Mapping(Arc<[(Node, Node)]>),
}

impl Value {
    /// A scalar as a JSON key spells it, and a collection in words.
    pub(super) fn spelling(&self) -> Cow<'_, str> {
        match self {
            Self::Null => "null".into(),
            Self::Bool(value) => value.to_string().into(),
            Self::Integer(value) => value.to_string().into(),
            Self::Float(value) => PythonFloat(*value).to_string().into(),
            Self::LongInteger(text) | Self::Text(text) => (**text).into(),
            Self::List(_) | Self::Mapping(_) => self.describe().into(),
        }
    }

    pub(super) fn describe(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "a bool",
            Self::Integer(_) | Self::LongInteger(_) | Self::Float(_) => "a number",
            Self::Text(_) => "text",
            Self::List(_) => "a list",
            Self::Mapping(_) => "a mapping",
        }
    }
}

impl Node {
    /// Follows a dotted path. A last key may hold dots itself.
    pub(super) fn find(&self, path: &str) -> Option<&Self> {
        self.child(path).or_else(|| {
            let (first, rest) = path.split_once('.')?;
            self.child(first)?.find(rest)
        })
    }

    fn child(&self, name: &str) -> Option<&Self> {
        match &self.value {
            Value::List(items) => items.get(name.parse::<usize>().ok()?),
            Value::Mapping(entries) => {
                let entry = entries
                    .iter()
                    .rfind(|(key, _)| key.value.spelling() == name);
                entry.map(|(_, value)| value)
            }
            _ => None,
        }
    }
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Null => serializer.serialize_unit(),
            Value::Bool(value) => serializer.serialize_bool(*value),
            Value::Integer(value) => serializer.serialize_i64(*value),
            Value::LongInteger(digits) => match digits.parse() {
                Ok(value) => serializer.serialize_u64(value),
                Err(_) => RawValue::from_string(digits.to_string())
                    .map_err(S::Error::custom)?
                    .serialize(serializer),
            },
            Value::Float(value) => JsonFloat(*value).serialize(serializer),
            Value::Text(text) => serializer.serialize_str(text),
            Value::List(items) => serializer.collect_seq(items.iter()),
            Value::Mapping(entries) => serializer.collect_map(
                entries
                    .iter()
                    .map(|(key, value)| (key.value.spelling(), value)),
            ),
        }
    }
}
