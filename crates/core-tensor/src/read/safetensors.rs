//! The header of a safetensors file.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use safetensors::tensor::{Metadata, TensorInfo};

use super::{Contents, Decoding, Format, Source, Storage, StoredTensor};
use crate::model::{Layout, SAFETENSORS_DTYPES};
use crate::{Error, Result, Shape};

/// The format's own limit.
const MAX_HEADER_LEN: u64 = 100_000_000;
const HEADER_START: u64 = 8;

/// The key in a file's metadata under which a JSON array lists the tensors in the order of saving.
pub(crate) const ORDER_KEY: &str = "assay.order.v1";

pub(super) fn open(source: &Arc<Source>) -> Result<Contents> {
    let mut len = [0; HEADER_START as usize];
    source.read_at(0, &mut len)?;
    let header_len = u64::from_le_bytes(len);
    if header_len > MAX_HEADER_LEN {
        return Err(Error::limit_exceeded(format_args!(
            "the safetensors header claims {header_len} bytes, above the limit of {MAX_HEADER_LEN}"
        )));
    }
    let header: Metadata = serde_json::from_slice(&source.bytes(HEADER_START, header_len)?)
        .map_err(|error| Error::malformed(error).context("the safetensors header is invalid"))?;

    let data = source.range(HEADER_START + header_len, header.data_len() as u64)?;
    if data.end < source.len() {
        return Err(Error::malformed(format_args!(
            "{} bytes follow the last tensor",
            source.len() - data.end
        )));
    }
    let metadata = header.metadata().clone().unwrap_or_default();
    let mut infos = header.tensors();
    let order = saved_order(&metadata).filter(|order| lists_each_once(order, &infos));
    let is_ordered = order.is_some();
    let infos: Vec<_> = match order {
        Some(order) => Vec::from_iter(order.iter().filter_map(|name| infos.remove_entry(name))),
        None => infos.into_iter().collect(),
    };
    let (names, tensors): (Vec<_>, Vec<_>) = infos
        .into_iter()
        .map(|(name, info)| (name, tensor(source, data.start, info)))
        .unzip();
    Ok(Contents {
        is_ordered,
        metadata,
        ..Contents::new(Format::Safetensors, names, tensors)?.found_in(source)
    })
}

fn saved_order(metadata: &HashMap<String, String>) -> Option<Vec<String>> {
    serde_json::from_str(metadata.get(ORDER_KEY)?).ok()
}

/// Other programs copy the metadata along when they add or rename tensors.
fn lists_each_once(order: &[String], tensors: &HashMap<String, &TensorInfo>) -> bool {
    let listed: HashSet<_> = order.iter().collect();
    order.len() == tensors.len() && tensors.keys().all(|name| listed.contains(name))
}

/// Deserialising the header has checked the offsets against the dtype and the shape.
fn tensor(source: &Arc<Source>, data_start: u64, info: &TensorInfo) -> Result<StoredTensor> {
    let dtype = SAFETENSORS_DTYPES
        .iter()
        .find_map(|&(theirs, ours)| (theirs == info.dtype).then_some(ours))
        .ok_or_else(|| {
            Error::unsupported_dtype(format_args!(
                "the dtype {}, of {} bits, is not supported",
                info.dtype,
                info.dtype.bitsize()
            ))
        })?;
    let layout = Layout::row_major(Shape::new(&info.shape)?);
    let (start, end) = info.data_offsets;
    let stored = data_start + start as u64..data_start + end as u64;
    let storage = Storage::plain(Arc::clone(source), stored, None);
    Ok(StoredTensor::new(
        dtype,
        layout,
        Arc::new(storage),
        0,
        Decoding::default(),
    ))
}
