//! From the tree to the caller's own types.

use std::fmt::Display;
use std::slice;

use core_tensor::{Error, Position};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::node::{Node, Value};
use super::numbers::python_float;

/// Makes a `T` of the node that stands at the dotted `path`.
pub(super) fn from_node<'a, T: Deserialize<'a>>(
    node: &'a Node,
    path: &str,
) -> core_tensor::Result<T> {
    T::deserialize(Source {
        node,
        is_key: false,
    })
    .map_err(|mismatch| {
        let steps = mismatch.steps.iter().rev().map(String::as_str);
        let steps: Vec<&str> = std::iter::once(path)
            .filter(|path| !path.is_empty())
            .chain(steps)
            .collect();
        let error = Error::malformed(mismatch.message)
            .with_position(Position::Line(mismatch.line.unwrap_or(node.line)));
        if steps.is_empty() {
            error
        } else {
            error.context(steps.join("."))
        }
    })
}

/// A value that does not fit its type. It learns its place on the way out.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Mismatch {
    message: String,
    line: Option<u64>,
    /// Keys and indices, innermost first.
    steps: Vec<String>,
}

impl Mismatch {
    fn within(mut self, step: impl Display, line: u64) -> Self {
        self.line.get_or_insert(line);
        self.steps.push(step.to_string());
        self
    }
}

impl de::Error for Mismatch {
    fn custom<T: Display>(message: T) -> Self {
        Self {
            message: message.to_string(),
            line: None,
            steps: Vec::new(),
        }
    }
}

type Result<T> = std::result::Result<T, Mismatch>;

struct Source<'a> {
    node: &'a Node,
    is_key: bool,
}

impl<'a> Deserializer<'a> for Source<'a> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        match &self.node.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Integer(value) => visitor.visit_i64(*value),
            Value::LongInteger(digits) => visit_long_integer(digits, visitor),
            Value::Float(value) => visitor.visit_f64(*value),
            Value::Text(text) => visitor.visit_borrowed_str(text),
            Value::List(items) => visit_list(items, visitor),
            Value::Mapping(entries) => visitor.visit_map(Entries::new(entries)),
        }
    }

    fn deserialize_f64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        let converted = match &self.node.value {
            Value::Text(text) | Value::LongInteger(text) => python_float(text),
            _ => None,
        };
        match converted {
            Some(value) => visitor.visit_f64(value),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_f64(visitor)
    }

    /// A key that is not text is given in its JSON spelling, when text is asked for.
    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        if self.is_key && !matches!(self.node.value, Value::Text(_)) {
            return visitor.visit_str(&self.node.value.spelling());
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        match self.node.value {
            Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    /// A variant is its name, or a mapping from its name to its content.
    fn deserialize_enum<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        match &self.node.value {
            Value::Text(name) => visitor.visit_enum((**name).into_deserializer()),
            Value::Mapping(entries) if entries.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(Entries::new(entries)))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 char bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct
    }
}

fn visit_long_integer<'a, V: Visitor<'a>>(digits: &str, visitor: V) -> Result<V::Value> {
    if let Ok(value) = digits.parse() {
        visitor.visit_u64(value)
    } else if let Ok(value) = digits.parse() {
        visitor.visit_u128(value)
    } else if let Ok(value) = digits.parse() {
        visitor.visit_i128(value)
    } else {
        Err(de::Error::custom("the integer does not fit in 128 bits"))
    }
}

fn visit_list<'a, V: Visitor<'a>>(items: &'a [Node], visitor: V) -> Result<V::Value> {
    let mut access = Items { items, taken: 0 };
    let value = visitor.visit_seq(&mut access)?;
    if access.taken < items.len() {
        let expected = format!("{} items", access.taken);
        return Err(de::Error::invalid_length(items.len(), &expected.as_str()));
    }
    Ok(value)
}

struct Items<'a> {
    items: &'a [Node],
    taken: usize,
}

impl<'a> de::SeqAccess<'a> for Items<'a> {
    type Error = Mismatch;

    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let index = self.taken;
        let Some(node) = self.items.get(index) else {
            return Ok(None);
        };
        self.taken += 1;
        let item = seed.deserialize(Source {
            node,
            is_key: false,
        });
        item.map(Some)
            .map_err(|mismatch| mismatch.within(index, node.line))
    }
}

struct Entries<'a> {
    rest: slice::Iter<'a, (Node, Node)>,
    current: Option<&'a (Node, Node)>,
}

impl<'a> Entries<'a> {
    fn new(entries: &'a [(Node, Node)]) -> Self {
        Self {
            rest: entries.iter(),
            current: None,
        }
    }
}

impl<'a> de::MapAccess<'a> for Entries<'a> {
    type Error = Mismatch;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.current = self.rest.next();
        let Some((node, _)) = self.current else {
            return Ok(None);
        };
        let key = seed.deserialize(Source { node, is_key: true });
        key.map(Some)
            .map_err(|mismatch| mismatch.within(node.value.spelling(), node.line))
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value> {
        let (key, node) = self
            .current
            .ok_or_else(|| de::Error::custom("a value was asked for before its key"))?;
        let value = seed.deserialize(Source {
            node,
            is_key: false,
        });
        value.map_err(|mismatch| mismatch.within(key.value.spelling(), key.line))
    }
}
