//! How MATLAB 7.3 keeps its variables in HDF5.

use std::collections::HashMap;
use std::sync::Arc;

use hdf5_pure::{AttrValue, Dataset, Datatype, Group};

use super::library::{damaged, translate};
use super::{dataset, datatype};
use crate::model::Layout;
use crate::read::mat::{empty_array, refuse};
use crate::read::npy::Descr;
use crate::read::{Source, StoredTensor};
use crate::{DType, Result, Shape};

type Attributes = HashMap<String, AttrValue>;

/// Whether a group holds the insides of cells and objects, and is no variable.
pub(super) fn is_internal(path: &str) -> bool {
    matches!(path, "#refs#" | "#subsystem#")
}

pub(super) fn is_text(dataset: &Dataset) -> bool {
    let attributes = dataset.attrs();
    attributes.is_ok_and(|attributes| class(&attributes) == Some("char"))
}

/// Only the members of a struct are arrays in their own right.
pub(super) fn require_struct(group: &Group) -> Result<()> {
    let attributes = group.attrs().map_err(translate)?;
    match class(&attributes) {
        _ if attributes.contains_key("MATLAB_sparse") => Err(refuse("sparse matrix")),
        Some("struct") | None => Ok(()),
        Some(other) => Err(refuse(format_args!("object of class {other}"))),
    }
}

/// MATLAB's arrays are column-major, so a dataset has their axes in reverse.
pub(super) fn open(array: &Dataset, source: &Arc<Source>) -> Result<StoredTensor> {
    let attributes = array.attrs().map_err(translate)?;
    let class = class(&attributes).map(dtype_of).transpose()?;
    if matches!(array.datatype(), Ok(Datatype::Reference { .. })) {
        return Err(refuse("struct array"));
    }
    let descr = datatype::descr(array)?;
    if attributes.get("MATLAB_empty").and_then(AttrValue::as_u64) == Some(1) {
        let lengths = dataset::open(array, descr, source)?;
        return empty_array(class.unwrap_or(DType::F64), shape_in(&lengths)?, source);
    }
    let dtype = match (class, descr.dtype) {
        (Some(DType::Bool), DType::U8) => DType::Bool,
        (_, stored) => stored,
    };
    let stored = dataset::open(array, Descr { dtype, ..descr }, source)?;
    let shape = Shape::new(Vec::from_iter(stored.shape().iter().rev().copied()))?;
    Ok(stored.with_layout(Layout::packed(shape, true)))
}

fn class(attributes: &Attributes) -> Option<&str> {
    attributes.get("MATLAB_class")?.as_str()
}

fn dtype_of(class: &str) -> Result<DType> {
    match class {
        "double" => Ok(DType::F64),
        "single" => Ok(DType::F32),
        "logical" => Ok(DType::Bool),
        "cell" => Err(refuse("cell array")),
        "struct" => Err(refuse("struct array")),
        _ => (class.parse().ok())
            .filter(|dtype: &DType| dtype.is_integer())
            .ok_or_else(|| refuse(format_args!("object of class {class}"))),
    }
}

/// The dataset of an empty array holds the lengths of its axes.
fn shape_in(lengths: &StoredTensor) -> Result<Shape> {
    const MAX_BYTES: u64 = 4096;

    let wrong = || damaged("dataset of an empty MATLAB array");
    if lengths.dtype() != DType::U64 || lengths.byte_len() > MAX_BYTES {
        return Err(wrong());
    }
    // One at a time, since a parallel read must not start while this thread holds the library.
    let len = |axis| {
        lengths
            .narrow(0, axis..axis + 1)?
            .read()?
            .values()
            .map(|one| one[0])
    };
    let axes = 0..lengths.shape().first().copied().unwrap_or(0);
    if lengths.shape().len() != 1 {
        return Err(wrong());
    }
    let shape = dataset::shape(&axes.map(len).collect::<Result<Vec<u64>>>()?)?;
    if shape.element_count() > 0 {
        return Err(wrong());
    }
    Ok(shape)
}
