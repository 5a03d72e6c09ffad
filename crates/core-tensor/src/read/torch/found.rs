//! What the walk through a checkpoint finds, and what each value counts as.

use std::collections::HashMap;

use super::numbers::Numbers;
use super::{Value, ValueKind};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Item {
    Tensor,
    /// A number, or a rectangular list of numbers.
    Numbers,
    /// A tensor that is an attribute of another tensor.
    Attribute,
    /// A tensor that its module computes from its parameters.
    Derived,
    Other,
}

pub(super) struct Found<'a> {
    pub(super) name: String,
    pub(super) item: Item,
    pub(super) value: Value<'a>,
}

impl Item {
    /// What the value is as a whole, unless it is a tensor, is empty, or has parts worth a name.
    /// Adds the values that it looks at to `work`.
    pub(super) fn of_plain(value: Value<'_>, work: &mut usize) -> Option<Self> {
        if Numbers::of(value, work).is_some() {
            return Some(Self::Numbers);
        }
        let mut is_flat_list = |list: Value<'_>| {
            let items = list.items().filter(|items| items.len() > 0);
            items.is_some_and(|items| items.inspect(|_| *work += 1).all(is_scalar))
        };
        let is_plain = match value.kind() {
            // A class, a function, or a call such as `torch.device("cpu")`.
            ValueKind::Object => has_no_parts(value) && value.arguments().is_none_or(is_flat_list),
            _ => is_scalar(value) || is_flat_list(value),
        };
        is_plain.then_some(Self::Other)
    }
}

fn is_scalar(value: Value<'_>) -> bool {
    use ValueKind::{Bool, Bytes, Float, Int, Text};

    matches!(value.kind(), Bool | Int | Float | Text | Bytes)
}

fn has_no_parts(object: Value<'_>) -> bool {
    !object.is_array()
        && object.state().or(object.keywords()).is_none()
        && object.entries().is_none()
        && object.items().is_none()
}

/// The same value may come twice by one name: some dict classes also keep attributes.
pub(super) fn without_repeats(mut found: Vec<Found<'_>>) -> Vec<Found<'_>> {
    let mut first = HashMap::new();
    let is_new = found
        .iter()
        .map(|one| match first.insert(&one.name[..], one.value) {
            Some(earlier) if one.item == Item::Numbers => {
                let both = Numbers::of(earlier, &mut 0).zip(Numbers::of(one.value, &mut 0));
                both.is_none_or(|(earlier, later)| !earlier.equals(&later))
            }
            Some(earlier) => earlier.id() != one.value.id(),
            None => true,
        });
    let mut is_new = Vec::from_iter(is_new).into_iter();
    found.retain(|_| is_new.next() == Some(true));
    found
}
