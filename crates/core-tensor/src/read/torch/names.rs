//! Finds every tensor in a checkpoint, and names it for the way that leads there.

use std::collections::BTreeMap;

use super::pickle::NodeId;
use super::{Checkpoint, Value, ValueKind};
use crate::io::PythonFloat;
use crate::{Error, Result};

const MAX_DEPTH: usize = 200;
/// Shared references let a few nodes stand for any number of ways, so the walk has an allowance.
/// A visit costs `VISIT_COST`, and a name its length.
const FREE_WORK: usize = 32 << 20;
const WORK_PER_NODE: usize = 256;
const VISIT_COST: usize = 8;
/// The attributes of a `torch.nn.Module` that its `state_dict()` leaves out of names.
const MODULE_LEVELS: [&str; 3] = ["_parameters", "_buffers", "_modules"];

pub(super) fn named_tensors(checkpoint: &Checkpoint) -> Result<BTreeMap<String, NodeId>> {
    let nodes = checkpoint.pickle().ids().len();
    let mut walk = Walk {
        path: Vec::new(),
        ancestors: vec![false; nodes],
        depth: 0,
        work_left: FREE_WORK.saturating_add(nodes.saturating_mul(WORK_PER_NODE)),
        found: BTreeMap::new(),
    };
    walk.visit(checkpoint.root())?;
    Ok(walk.found)
}

struct Walk<'a> {
    path: Vec<Step<'a>>,
    /// By node, whether the walk is inside it, so that a cycle ends.
    ancestors: Vec<bool>,
    depth: usize,
    work_left: usize,
    found: BTreeMap<String, NodeId>,
}

/// A position in a list, or that of a key in a dict.
#[derive(Clone, Copy)]
struct Step<'a> {
    position: usize,
    key: Option<Value<'a>>,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, value: Value<'a>) -> Result<()> {
        self.charge(VISIT_COST)?;
        let kind = value.kind();
        if kind == ValueKind::Tensor {
            return self.record(value);
        }
        if self.ancestors[value.id()] {
            return Ok(());
        }
        if self.depth == MAX_DEPTH {
            return Err(Error::limit_exceeded(format_args!(
                "values are nested more than {MAX_DEPTH} deep"
            )));
        }
        self.ancestors[value.id()] = true;
        self.depth += 1;
        self.visit_items(value)?;
        self.visit_entries(value, &[])?;
        if kind == ValueKind::Object {
            self.visit_object(value)?;
        }
        self.depth -= 1;
        self.ancestors[value.id()] = false;
        Ok(())
    }

    fn visit_items(&mut self, value: Value<'a>) -> Result<()> {
        for (position, item) in value.items().into_iter().flatten().enumerate() {
            self.visit_at(
                Step {
                    position,
                    key: None,
                },
                item,
            )?;
        }
        Ok(())
    }

    fn visit_entries(&mut self, value: Value<'a>, unnamed_keys: &[&str]) -> Result<()> {
        for (position, (key, item)) in value.entries().into_iter().flatten().enumerate() {
            if key.as_str().is_some_and(|key| unnamed_keys.contains(&key)) {
                self.visit(item)?;
            } else {
                self.visit_at(
                    Step {
                        position,
                        key: Some(key),
                    },
                    item,
                )?;
            }
        }
        Ok(())
    }

    fn visit_object(&mut self, object: Value<'a>) -> Result<()> {
        for passed in object.arguments().into_iter().chain(object.keywords()) {
            self.visit(passed)?;
        }
        let Some(state) = object.state() else {
            return Ok(());
        };
        match attribute_dicts(state) {
            Some(dicts) => dicts
                .into_iter()
                .try_for_each(|dict| self.visit_entries(dict, &MODULE_LEVELS)),
            None => self.visit(state),
        }
    }

    fn visit_at(&mut self, step: Step<'a>, value: Value<'a>) -> Result<()> {
        self.path.push(step);
        self.visit(value)?;
        self.path.pop();
        Ok(())
    }

    fn record(&mut self, tensor: Value<'a>) -> Result<()> {
        let mut parts = Vec::with_capacity(self.path.len());
        for depth in 0..self.path.len() {
            let Step { position, key } = self.path[depth];
            let part = key
                .and_then(spell_key)
                .unwrap_or_else(|| position.to_string());
            self.charge(part.len() + VISIT_COST)?;
            parts.push(part);
        }
        let name = if parts.is_empty() {
            "array".to_owned()
        } else {
            parts.join(".")
        };
        // The same tensor may come twice by one name: some dict classes also keep attributes.
        match self.found.insert(name.clone(), tensor.node_id()) {
            Some(other) if other != tensor.node_id() => Err(Error::unsupported(format_args!(
                "two tensors have the name `{name}`"
            ))),
            _ => Ok(()),
        }
    }

    fn charge(&mut self, work: usize) -> Result<()> {
        self.work_left = self.work_left.checked_sub(work).ok_or_else(|| {
            Error::limit_exceeded(
                "shared references expand to more values than the limit for a pickle of this size",
            )
        })?;
        Ok(())
    }
}

/// The state as a dict of attributes, or as the two that a class with `__slots__` has.
fn attribute_dicts(state: Value<'_>) -> Option<Vec<Value<'_>>> {
    if state.kind() == ValueKind::Dict {
        return Some(vec![state]);
    }
    let parts: Vec<_> = state.items().filter(|items| items.len() == 2)?.collect();
    let has_slots = matches!(parts[0].kind(), ValueKind::Dict | ValueKind::None)
        && parts[1].kind() == ValueKind::Dict;
    has_slots.then_some(parts)
}

/// A key as Python's `str` spells it. `None` for one that has no short spelling, such as a tensor.
fn spell_key(key: Value<'_>) -> Option<String> {
    const MAX_TUPLE_KEY_LEN: usize = 16;

    if key.kind() != ValueKind::Tuple {
        return spell_plain_key(key);
    }
    let quoted = |item: Value<'_>| match item.as_str() {
        Some(text) => Some(format!("'{text}'")),
        None => spell_plain_key(item),
    };
    let items = key
        .items()
        .filter(|items| items.len() <= MAX_TUPLE_KEY_LEN)?;
    let items: Vec<_> = items.map(quoted).collect::<Option<_>>()?;
    let comma = if items.len() == 1 { "," } else { "" };
    Some(format!("({}{comma})", items.join(", ")))
}

fn spell_plain_key(key: Value<'_>) -> Option<String> {
    Some(match key.kind() {
        ValueKind::None => "None".to_owned(),
        ValueKind::Bool => if key.as_bool()? { "True" } else { "False" }.to_owned(),
        ValueKind::Int => key.as_i128()?.to_string(),
        ValueKind::Float => PythonFloat(key.as_f64()?).to_string(),
        _ => String::from_utf8_lossy(key.as_bytes()?).into_owned(),
    })
}
