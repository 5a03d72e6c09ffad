//! Finds the array that a name such as `u`, `u[:, 0]`, `*/data` or `p+velocity` stands for.

use std::sync::Arc;

use core_tensor::support::{Limit, natural_key, words};
use core_tensor::{DType, Error, ErrorKind, Result, Shape, TensorFile};

use super::checksums::Checksums;
use super::recorded::recorded_shape;
use super::slices::{in_parentheses, split_list, split_slices};
use super::stored_array::{Source, StoredArray};
use crate::model::{Role, names};

const NAMES_SHOWN: usize = 50;
/// Names nest, and the limit keeps the stack short.
const NAME_BYTES: Limit = Limit::new(1024, "bytes in a name with slices");

/// A name that the file has means that array, whatever characters it holds. An empty name means
/// the file's only array.
///
/// The error's kind is `NotFound` for a missing array, `FailedCheck` for arrays whose shapes do not
/// go together, and `InvalidArgument` for impossible slices.
pub(super) fn lookup(file: &Arc<TensorFile>, name: &str) -> Result<StoredArray> {
    find(file, name).map_err(|error| with_contents(error, file, str::to_owned))
}

/// Like [`lookup`], for a split: whoever asks for a wrong name needs the shapes next, for slices.
pub(super) fn lookup_key(file: &Arc<TensorFile>, key: &str) -> Result<StoredArray> {
    let with_shape = |name: &str| match file.get(name) {
        Ok(array) => format!("{name} {}", array.shape()),
        Err(_) => name.to_owned(),
    };
    find(file, key).map_err(|error| with_contents(error, file, with_shape))
}

fn find(file: &Arc<TensorFile>, name: &str) -> Result<StoredArray> {
    if file.contains(name) {
        return tensor(file, name);
    }
    NAME_BYTES.check(name.len())?;
    if let parts @ [_, _, ..] = &split_list(name, '+')[..] {
        return joined(file, parts);
    }
    if let (base, slices) = split_slices(name)
        && !slices.is_empty()
    {
        let slice = |array: StoredArray, indices| array.slice(indices);
        let array = find(file, base)?;
        return slices
            .into_iter()
            .try_fold(array, slice)
            .map_err(|error| error.context(name));
    }
    if let Some(base) = name.strip_suffix(".T") {
        return Ok(find(file, base)?.transposed());
    }
    if let Some(inner) = in_parentheses(name) {
        return find(file, inner);
    }
    match (name, file.names().next()) {
        ("", Some(only)) if file.names().len() == 1 => tensor(file, only),
        ("", _) => Err(Error::invalid_argument(format_args!(
            "an array must be named; {}",
            contents(file, str::to_owned)
        ))),
        _ => members(file, name),
    }
}

/// Whether `name` is `pattern`, in which one `*` stands for any text.
pub(super) fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, end)) = pattern.split_once('*') else {
        return false;
    };
    name.strip_prefix(start)
        .is_some_and(|rest| rest.ends_with(end))
}

/// One tensor, with the shape and checksum that a prepared split has for it.
fn tensor(file: &TensorFile, name: &str) -> Result<StoredArray> {
    let stored = file.get(name)?;
    let (dtype, shape) = (stored.dtype(), stored.shape().clone());
    let checksum = Checksums::of(file)?.get(name);
    let array = StoredArray::of_tensor(stored, checksum);

    let field = match name {
        names::INPUTS => recorded_shape(file, Role::Input)?,
        names::TARGETS | names::MASKS | names::MEAN => recorded_shape(file, Role::Target)?,
        _ => None,
    };
    match (field, shape.split_last()) {
        (Some(field), Some((&values, lead))) if values == field.values() => {
            let source = Source::Flat(array, field.lengths().to_vec());
            let array = StoredArray::new(source, dtype, &[lead, field.lengths()].concat());
            Ok(array.with_channel_axis(field.channel_axis().map(|axis| lead.len() + axis)))
        }
        _ => Ok(array),
    }
}

/// The arrays that match `pattern`, in the order of the numbers in their names.
fn members(file: &Arc<TensorFile>, pattern: &str) -> Result<StoredArray> {
    let unrooted = pattern.trim_start_matches('/');
    let mut names: Vec<&str> = file
        .names()
        .filter(|name| matches(unrooted, name))
        .collect();
    names.sort_by_cached_key(|name| natural_key(name.as_bytes()));
    let Some(first_name) = names.first() else {
        return Err(Error::not_found(format_args!(
            "there is no array {pattern}"
        )));
    };
    let first = file.get(first_name)?;
    let (dtype, shape) = (first.dtype(), first.shape());
    for name in &names[1..] {
        let other = file.get(name)?;
        if (other.dtype(), other.shape()) != (dtype, shape) {
            return Err(Error::failed_check(format_args!(
                "{name} is {} of shape {}, but {first_name} is {dtype} of shape {shape}",
                other.dtype(),
                other.shape()
            )));
        }
    }
    let shape = Shape::new([&[names.len()], &shape[..]].concat())?;
    let names = names.into_iter().map(str::to_owned).collect();
    Ok(StoredArray::new(
        Source::Members(Arc::clone(file), names),
        dtype,
        &shape,
    ))
}

/// The array with the fewest axes gives the grid. The others' further axes are their components.
fn joined(file: &Arc<TensorFile>, names: &[&str]) -> Result<StoredArray> {
    let part = |name: &&str| find(file, name.trim());
    let parts = names.iter().map(part).collect::<Result<Vec<_>>>()?;
    let shapes = parts.iter().map(StoredArray::shape);
    let grid = shapes.min_by_key(|shape| shape.len()).unwrap_or_default();

    let (mut channels, mut dtype) = (0_usize, parts[0].dtype());
    for (part, name) in parts.iter().zip(names) {
        let Some(components) = part
            .shape()
            .strip_prefix(grid)
            .filter(|rest| !rest.contains(&0))
        else {
            return Err(Error::failed_check(format_args!(
                "{name} has the shape {:?}, and cannot be joined with an array of shape {grid:?}",
                part.shape()
            )));
        };
        channels = channels.saturating_add(components.iter().product());
        if part.dtype() != dtype {
            dtype = DType::F64;
        }
    }
    let shape = Shape::new([grid, &[channels]].concat())?;
    Ok(StoredArray::new(Source::Joined(parts), dtype, &shape))
}

fn with_contents(error: Error, file: &TensorFile, describe: impl Fn(&str) -> String) -> Error {
    if error.kind() != ErrorKind::NotFound {
        return error;
    }
    Error::not_found(format_args!(
        "{}; {}",
        error.message(),
        contents(file, describe)
    ))
}

/// A file's arrays, for a message.
fn contents(file: &TensorFile, describe: impl Fn(&str) -> String) -> String {
    let names = file.names();
    let shown = names
        .clone()
        .take(NAMES_SHOWN)
        .map(describe)
        .collect::<Vec<_>>()
        .join(", ");
    match words::and_more(names.len().saturating_sub(NAMES_SHOWN)) {
        Some(more) => format!("the file holds {shown} {more}"),
        None if shown.is_empty() => "the file holds none".to_owned(),
        None => format!("the file holds {shown}"),
    }
}
