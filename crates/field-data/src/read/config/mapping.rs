//! A mapping's entries as a Python dictionary ends up holding them.

use std::collections::HashSet;
use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use core_tensor::{Error, Result};

use super::node::{Node, Value};
use super::{ConfigWarning, ConfigWarningKind};

#[derive(Default)]
pub(super) struct MappingBuilder {
    /// Later entries win, and all lose to `own`.
    merged: Option<Vec<(Node, Node)>>,
    own: Vec<(Node, Node)>,
    own_keys: HashSet<Identity>,
}

impl MappingBuilder {
    /// Adds an entry, with a warning if the mapping has written that key before.
    pub(super) fn insert(&mut self, key: Node, value: Node) -> Option<ConfigWarning> {
        let is_new = self.own_keys.insert(Identity::of(&key.value));
        let warning = (!is_new).then(|| duplicate(&key));
        self.own.push((key, value));
        warning
    }

    /// Takes the value of a `<<` key: a mapping, or a list of them in which the earlier win. Like
    /// any key, a second `<<` replaces the first.
    pub(super) fn merge(&mut self, key: &Node, source: &Node) -> Result<Option<ConfigWarning>> {
        let sources = match &source.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(source),
        };
        let mut merged = Vec::new();
        for source in sources.iter().rev() {
            let Value::Mapping(entries) = &source.value else {
                return Err(Error::malformed(format_args!(
                    "<< merges a mapping or a list of mappings, not {}",
                    source.value.describe()
                )));
            };
            merged.extend_from_slice(entries);
        }
        Ok(self.merged.replace(merged).map(|_| duplicate(key)))
    }

    /// Each key stays at its first place, with its last value.
    pub(super) fn finish(self) -> Value {
        let mut places = HashMap::new();
        let mut entries: Vec<(Node, Node)> = Vec::new();
        for (key, value) in self.merged.into_iter().flatten().chain(self.own) {
            match places.entry(Identity::of(&key.value)) {
                Entry::Vacant(place) => {
                    place.insert(entries.len());
                    entries.push((key, value));
                }
                Entry::Occupied(place) => entries[*place.get()].1 = value,
            }
        }
        Value::Mapping(entries.into())
    }
}

fn duplicate(key: &Node) -> ConfigWarning {
    ConfigWarning {
        kind: ConfigWarningKind::DuplicateKey,
        line: key.line,
        message: format!(
            "duplicate key {}: this value replaces the earlier one",
            key.value.spelling()
        ),
    }
}

/// What makes two keys the same to Python, where `1`, `1.0` and `true` are one key.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Text(Arc<str>),
    Other(String),
}

impl Identity {
    fn of(key: &Value) -> Self {
        match key {
            Value::Text(text) => Self::Text(text.clone()),
            Value::Bool(value) => Self::Other(u8::from(*value).to_string()),
            // Adding zero turns a negative zero into a positive one.
            Value::Float(value) if value.fract() == 0.0 => {
                Self::Other(format!("{:.0}", value + 0.0))
            }
            _ => Self::Other(key.spelling().into_owned()),
        }
    }
}
