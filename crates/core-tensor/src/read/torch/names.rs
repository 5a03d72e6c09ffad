//! Finds every tensor and other value in a checkpoint, and names it for the way that leads there.

use std::collections::HashSet;

use super::found::{Found, Item, without_repeats};
use super::keys::spell_key;
use super::{Checkpoint, Value, ValueKind};
use crate::read::contents::ONLY_NAME;
use crate::{Error, Result};

const MAX_DEPTH: usize = 200;
/// Shared references let a few nodes stand for any number of ways, so the walk has an allowance.
/// A visit costs `VISIT_COST`, and a name its length.
const FREE_WORK: usize = 32 << 20;
const WORK_PER_NODE: usize = 256;
const VISIT_COST: usize = 8;
/// The attributes of a `torch.nn.Module` that its `state_dict()` leaves out of names.
const MODULE_LEVELS: [&str; 3] = ["_parameters", "_buffers", "_modules"];
/// `weight_norm`, `spectral_norm` and pruning compute `weight` from a parameter with such an ending.
const SOURCE_ENDINGS: [&str; 2] = ["_v", "_orig"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    Tensors,
    All,
}

/// What the checkpoint holds, in its order.
pub(super) fn walk(checkpoint: &Checkpoint, scope: Scope) -> Result<Vec<Found<'_>>> {
    let nodes = checkpoint.pickle().ids().len();
    let mut walk = Walk {
        scope,
        path: Vec::new(),
        ancestors: vec![false; nodes],
        depth: 0,
        work_left: FREE_WORK.saturating_add(nodes.saturating_mul(WORK_PER_NODE)),
        tensors_are: Item::Tensor,
        found: Vec::new(),
    };
    walk.visit(checkpoint.root())?;
    Ok(without_repeats(walk.found))
}

struct Walk<'a> {
    scope: Scope,
    path: Vec<Step<'a>>,
    /// By node, whether the walk is inside it, so that a cycle ends.
    ancestors: Vec<bool>,
    depth: usize,
    work_left: usize,
    /// What a tensor counts as where the walk is.
    tensors_are: Item,
    found: Vec<Found<'a>>,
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
        if self.ancestors[value.id()] {
            return Ok(());
        }
        if self.scope == Scope::All {
            let mut work = 0;
            let plain = Item::of_plain(value, &mut work);
            self.charge(work)?;
            if let Some(item) = plain {
                return self.record(item, value);
            }
        }
        if self.depth == MAX_DEPTH {
            return Err(Error::limit_exceeded(format_args!(
                "values are nested more than {MAX_DEPTH} deep"
            )));
        }
        self.ancestors[value.id()] = true;
        self.depth += 1;
        if value.is_array() {
            self.visit_tensor(value)?;
        } else if value.kind() == ValueKind::Object {
            self.visit_object(value)?;
        } else {
            self.visit_members(value)?;
        }
        self.depth -= 1;
        self.ancestors[value.id()] = false;
        Ok(())
    }

    fn visit_tensor(&mut self, tensor: Value<'a>) -> Result<()> {
        self.record(self.tensors_are, tensor)?;
        let Some(state) = tensor
            .tensor_attributes()
            .filter(|_| self.scope == Scope::All)
        else {
            return Ok(());
        };
        let outer = std::mem::replace(&mut self.tensors_are, Item::Attribute);
        for dict in attribute_dicts(state).unwrap_or_default() {
            // PyTorch's own bookkeeping, and the tensor that a wrapper was read as.
            self.visit_entries(dict, |key| {
                !matches!(key, "_data" | "_is_buffer" | "_is_param")
            })?;
        }
        self.tensors_are = outer;
        Ok(())
    }

    fn visit_members(&mut self, value: Value<'a>) -> Result<()> {
        for (position, item) in value.items().into_iter().flatten().enumerate() {
            self.visit_at(position, None, item)?;
        }
        self.visit_entries(value, |_| true)
    }

    fn visit_entries(&mut self, dict: Value<'a>, is_wanted: impl Fn(&str) -> bool) -> Result<()> {
        for (position, (key, item)) in dict.entries().into_iter().flatten().enumerate() {
            if key.as_str().is_none_or(&is_wanted) {
                self.visit_at(position, Some(key), item)?;
            } else {
                self.charge(VISIT_COST)?;
            }
        }
        Ok(())
    }

    fn visit_object(&mut self, object: Value<'a>) -> Result<()> {
        let start = self.found.len();
        self.visit_members(object)?;
        if let Some(state) = object.state() {
            match attribute_dicts(state) {
                Some(dicts) => dicts
                    .into_iter()
                    .try_for_each(|one| self.visit_attributes(one))?,
                None => self.visit(state)?,
            }
        }
        // A `ModelOutput` and a compiled module are also given their contents as arguments.
        let end = self.found.len();
        for passed in object.arguments().into_iter().chain(object.keywords()) {
            self.visit(passed)?;
        }
        self.drop_aliases(start, end);
        Ok(())
    }

    fn visit_attributes(&mut self, attributes: Value<'a>) -> Result<()> {
        let start = self.found.len();
        for level in MODULE_LEVELS.iter().filter_map(|key| attributes.get(key)) {
            self.visit(level)?;
        }
        // An LSTM lists its parameters again, as `_flat_weights`.
        let end = self.found.len();
        let parameters = attributes.get(MODULE_LEVELS[0]);
        let keys = parameters.and_then(Value::entries).into_iter().flatten();
        let derived: HashSet<_> = keys
            .filter_map(|(key, _)| key.as_str())
            .filter_map(|key| SOURCE_ENDINGS.iter().find_map(|end| key.strip_suffix(end)))
            .collect();
        self.visit_entries(attributes, |key| {
            !MODULE_LEVELS.contains(&key) && !derived.contains(key)
        })?;
        if !derived.is_empty() {
            let outer = std::mem::replace(&mut self.tensors_are, Item::Derived);
            self.visit_entries(attributes, |key| derived.contains(key))?;
            self.tensors_are = outer;
        }
        self.drop_aliases(start, end);
        Ok(())
    }

    /// Of what was found from `end` on, drops what had been found from `start` up to there.
    fn drop_aliases(&mut self, start: usize, end: usize) {
        if start == end || end == self.found.len() {
            return;
        }
        let earlier = self.found[start..end].iter();
        let known: HashSet<_> = earlier.map(|one| one.value.id()).collect();
        let later = self.found.split_off(end).into_iter();
        self.found
            .extend(later.filter(|one| !known.contains(&one.value.id())));
    }

    fn visit_at(&mut self, position: usize, key: Option<Value<'a>>, item: Value<'a>) -> Result<()> {
        self.path.push(Step { position, key });
        self.visit(item)?;
        self.path.pop();
        Ok(())
    }

    fn record(&mut self, item: Item, value: Value<'a>) -> Result<()> {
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
            ONLY_NAME.to_owned()
        } else {
            parts.join(".")
        };
        self.found.push(Found { name, item, value });
        Ok(())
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
