//! Joins one attribute of several graphs, by the rules of PyG's `collate`.

use core_tensor::support::reserve;
use core_tensor::{DType, Element, Error, Result, Tensor};

use crate::model::{StoredValue, Tree, is_index};

/// The graphs' shares of one attribute.
type Items<'a> = [&'a Tree<Tensor>];

/// Where an attribute lies, which decides what its name means.
#[derive(Clone, Copy)]
pub(super) enum Home<'a> {
    /// A graph without types, with each graph's node count twice, or an edge type, with the numbers
    /// of its possible sources and targets.
    Edges {
        is_typed: bool,
        extents: &'a [[usize; 2]],
    },
    /// A node type, or the attributes of a graph that belong to none of its types.
    Elsewhere,
}

pub(super) fn collate(name: &str, items: &Items<'_>, home: Home<'_>) -> Result<Tree<Tensor>> {
    match items[0] {
        Tree::Tensor(_) => {
            let tensors = all(items, "a tensor", |item| match item {
                Tree::Tensor(tensor) => Some(tensor.clone()),
                _ => None,
            })?;
            join_tensors(name, &tensors, home, true).map(Tree::Tensor)
        }
        Tree::Value(StoredValue::Bool(_) | StoredValue::Int(_) | StoredValue::Float(_)) => {
            join_tensors(name, &numbers(items)?, home, false).map(Tree::Tensor)
        }
        Tree::Dict(_) | Tree::Value(StoredValue::Dict(_)) => join_dicts(items, home),
        Tree::List(first) | Tree::Tuple(first)
            if matches!(first.first(), Some(Tree::Tensor(_))) =>
        {
            let lists = all(items, "a list of as many tensors", |item| match item {
                Tree::List(own) | Tree::Tuple(own) if own.len() == first.len() => Some(own),
                _ => None,
            })?;
            let join = |place: usize| {
                collate(
                    name,
                    &Vec::from_iter(lists.iter().map(|own| &own[place])),
                    home,
                )
            };
            (0..first.len())
                .map(join)
                .collect::<Result<_>>()
                .map(Tree::List)
        }
        Tree::Sparse(_) => Err(Error::unsupported(
            "a sparse tensor cannot be batched; ignore it to go on without it",
        )),
        _ => Ok(Tree::List(items.iter().map(|&item| item.clone()).collect())),
    }
}

/// What `take` finds in each item. It must find something, which `expected` describes.
fn all<'a, T>(
    items: &Items<'a>,
    expected: &str,
    take: impl Fn(&'a Tree<Tensor>) -> Option<T>,
) -> Result<Vec<T>> {
    let take = |(place, item): (usize, &&'a Tree<Tensor>)| {
        take(item).ok_or_else(|| mismatch(place, format!("it is not {expected}")))
    };
    items.iter().enumerate().map(take).collect()
}

fn join_dicts(items: &Items<'_>, home: Home<'_>) -> Result<Tree<Tensor>> {
    let dicts = all(items, "a dict", |item| match item {
        Tree::Dict(entries) => Some(entries.clone()),
        Tree::Value(StoredValue::Dict(entries)) => Some(
            entries
                .iter()
                .map(|(key, own)| (key.clone(), Tree::Value(own.clone())))
                .collect(),
        ),
        _ => None,
    })?;
    let join = |(key, _): &(StoredValue, _)| {
        let name = key.to_value().to_key();
        let own = dicts.iter().enumerate().map(|(place, dict)| {
            let entry = dict.iter().find(|(own, _)| own == key);
            entry
                .map(|(_, own)| own)
                .ok_or_else(|| mismatch(place, format!("it lacks the key `{name}`")))
        });
        Ok((
            key.clone(),
            collate(&name, &own.collect::<Result<Vec<_>>>()?, home)?,
        ))
    };
    dicts[0]
        .iter()
        .map(join)
        .collect::<Result<_>>()
        .map(Tree::Dict)
}

/// Python's numbers as scalars of the dtype that `torch.tensor` gives their list.
fn numbers(items: &Items<'_>) -> Result<Vec<Tensor>> {
    let has = |wanted: fn(&StoredValue) -> bool| {
        items
            .iter()
            .any(|item| matches!(item, Tree::Value(own) if wanted(own)))
    };
    let has_float = has(|own| matches!(own, StoredValue::Float(_)));
    let has_int = has(|own| matches!(own, StoredValue::Int(_)));
    all(items, "a number that fits a tensor", |item| {
        let integer = match *item {
            Tree::Value(StoredValue::Float(bits)) => {
                return Some(Tensor::scalar(f64::from_bits(bits) as f32));
            }
            Tree::Value(StoredValue::Bool(flag)) if !has_float && !has_int => {
                return Some(Tensor::scalar(flag));
            }
            Tree::Value(StoredValue::Bool(flag)) => i64::from(flag),
            Tree::Value(StoredValue::Int(number)) => number.try_into().ok()?,
            _ => return None,
        };
        Some(if has_float {
            Tensor::scalar(integer as f32)
        } else {
            Tensor::scalar(integer)
        })
    })
}

fn join_tensors(
    name: &str,
    tensors: &[Tensor],
    home: Home<'_>,
    were_tensors: bool,
) -> Result<Tensor> {
    let extents = match home {
        Home::Edges { is_typed, extents } if is_index(name) && !(is_typed && name == "face") => {
            Some(extents)
        }
        _ => None,
    };
    let rank = tensors[0].shape().len();
    let axis = if extents.is_some() {
        rank.saturating_sub(1)
    } else {
        0
    };
    let shape = joined_shape(tensors, axis)?;
    let steps = match extents {
        _ if were_tensors && name.contains("batch") => {
            tensors.iter().map(groups_in).collect::<Result<_>>()?
        }
        Some(extents) => extents.to_vec(),
        None => return concatenate(tensors, &shape, axis),
    };
    if steps.iter().any(|[sources, targets]| sources != targets) && !matches!(shape[..], [2, _]) {
        return Err(Error::unsupported(
            "the indices of an edge type must have two rows",
        ));
    }
    let mut offsets = [0_usize; 2];
    let shifted = tensors.iter().zip(steps).map(|(tensor, step)| {
        let shifted = shift(tensor, offsets);
        offsets = [0, 1].map(|row| offsets[row].wrapping_add(step[row]));
        shifted
    });
    concatenate(&shifted.collect::<Result<Vec<_>>>()?, &shape, axis)
}

/// A scalar counts as a tensor of one element.
fn joined_shape(tensors: &[Tensor], axis: usize) -> Result<Vec<usize>> {
    let first = &tensors[0];
    let mut shape = if first.shape().is_empty() {
        vec![0]
    } else {
        first.shape().to_vec()
    };
    shape[axis] = 0;
    for (place, tensor) in tensors.iter().enumerate() {
        let mut axes = tensor.shape().iter().zip(first.shape().iter()).enumerate();
        let fits = tensor.dtype() == first.dtype()
            && tensor.shape().len() == first.shape().len()
            && axes.all(|(at, (own, other))| at == axis || own == other);
        if !fits {
            let [found, expected] =
                [tensor, first].map(|own| format!("{} {}", own.dtype(), own.shape()));
            return Err(mismatch(
                place,
                format!("it is {found}, which cannot be joined with {expected}"),
            ));
        }
        shape[axis] = shape[axis].saturating_add(tensor.shape().get(axis).copied().unwrap_or(1));
    }
    Ok(shape)
}

fn concatenate(tensors: &[Tensor], shape: &[usize], axis: usize) -> Result<Tensor> {
    let parts: Vec<_> = tensors.iter().map(Tensor::bytes).collect();
    let mut joined = Vec::new();
    let len = parts.iter().map(|part| part.len()).sum();
    reserve(&mut joined, len, "a batch")?;
    let planes = if len == 0 {
        0
    } else {
        shape[..axis].iter().product()
    };
    for plane in 0..planes {
        for part in &parts {
            let plane_len = part.len() / planes;
            joined.extend_from_slice(&part[plane * plane_len..][..plane_len]);
        }
    }
    Tensor::from_bytes(tensors[0].dtype(), shape, joined)
}

/// The number of groups that a tensor such as `x_batch` assigns its items to.
fn groups_in(tensor: &Tensor) -> Result<[usize; 2]> {
    let largest = tensor.to_f64()?.iter().copied().reduce(f64::max);
    let largest = largest.ok_or_else(|| {
        Error::invalid_argument("an empty tensor has no largest entry to count on from")
    })?;
    Ok([(largest as i64).wrapping_add(1) as usize; 2])
}

/// Adds the first offset to the first half of the elements, and the second to the rest.
fn shift(tensor: &Tensor, offsets: [usize; 2]) -> Result<Tensor> {
    fn add<T: Element>(
        tensor: &Tensor,
        offsets: [usize; 2],
        add: impl Fn(T, i64) -> T,
    ) -> Result<Tensor> {
        let half = tensor.len() / 2;
        let values = tensor.values::<T>()?;
        let shifted = values
            .iter()
            .enumerate()
            .map(|(at, &value)| add(value, offsets[usize::from(at >= half)] as i64));
        Tensor::from_vec(tensor.shape(), shifted.collect())
    }
    match tensor.dtype() {
        DType::I64 => add(tensor, offsets, i64::wrapping_add),
        DType::I32 => add(tensor, offsets, |value: i32, offset| {
            value.wrapping_add(offset as i32)
        }),
        DType::F32 => add(tensor, offsets, |value: f32, offset| value + offset as f32),
        DType::F64 => add(tensor, offsets, |value: f64, offset| value + offset as f64),
        other => Err(Error::unsupported(format_args!(
            "indices of {other} cannot be renumbered"
        ))),
    }
}

pub(super) fn mismatch(place: usize, cause: String) -> Error {
    Error::failed_check(cause).context(format_args!("graph {place} of the batch"))
}
