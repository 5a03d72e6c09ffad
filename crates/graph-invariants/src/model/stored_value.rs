//! Plain values as the compact form stores them, tagged so that types and bits survive JSON.

use serde::{Deserialize, Serialize};

use super::Value;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StoredValue {
    None(()),
    Bool(bool),
    Int(i128),
    /// The bits of the float, since JSON has no NaN.
    Float(u64),
    Text(String),
    List(Vec<StoredValue>),
    Tuple(Vec<StoredValue>),
    Dict(Vec<(StoredValue, StoredValue)>),
}

impl From<&Value> for StoredValue {
    fn from(value: &Value) -> Self {
        let pair = |(key, value): &(Value, Value)| (key.into(), value.into());
        match value {
            Value::None => Self::None(()),
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Int(number) => Self::Int(*number),
            Value::Float(number) => Self::Float(number.to_bits()),
            Value::Text(text) => Self::Text(text.clone()),
            Value::List(items) => Self::List(items.iter().map(Self::from).collect()),
            Value::Tuple(items) => Self::Tuple(items.iter().map(Self::from).collect()),
            Value::Dict(entries) => Self::Dict(entries.iter().map(pair).collect()),
        }
    }
}

impl StoredValue {
    pub(crate) fn to_value(&self) -> Value {
        let pair = |(key, value): &(Self, Self)| (key.to_value(), value.to_value());
        match self {
            Self::None(()) => Value::None,
            Self::Bool(flag) => Value::Bool(*flag),
            Self::Int(number) => Value::Int(*number),
            Self::Float(bits) => Value::Float(f64::from_bits(*bits)),
            Self::Text(text) => Value::Text(text.clone()),
            Self::List(items) => Value::List(items.iter().map(Self::to_value).collect()),
            Self::Tuple(items) => Value::Tuple(items.iter().map(Self::to_value).collect()),
            Self::Dict(entries) => Value::Dict(entries.iter().map(pair).collect()),
        }
    }
}
