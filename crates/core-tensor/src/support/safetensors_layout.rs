//! The header of a safetensors file, and the place of each tensor after it.
//!
//! The safetensors crate needs every tensor in memory, and keeps metadata in a `HashMap`, whose
//! order would differ from run to run.

use std::collections::BTreeMap;
use std::io;

use safetensors::tensor::TensorInfo;
use serde::Serialize;

use super::Limit;
use crate::model::SAFETENSORS_DTYPES;
use crate::{DType, Error, Result};

const METADATA_KEY: &str = "__metadata__";
/// The safetensors library refuses a longer header.
const HEADER_BYTES: Limit = Limit::new(100_000_000, "bytes in a safetensors header");
/// 16 TiB, the largest file of ext4.
const DATA_BYTES: Limit = Limit::new(2_usize.saturating_pow(44), "bytes in an output file");

/// The tensors and metadata of a safetensors file. The same calls give the same bytes.
#[derive(Debug, Default, Serialize)]
pub struct SafetensorsLayout {
    #[serde(rename = "__metadata__", skip_serializing_if = "BTreeMap::is_empty")]
    metadata: BTreeMap<String, String>,
    #[serde(flatten)]
    tensors: BTreeMap<String, TensorInfo>,
    #[serde(skip)]
    data_len: usize,
    #[serde(skip)]
    sorts_keys: bool,
    #[serde(skip)]
    min_header_len: usize,
}

impl SafetensorsLayout {
    /// A layout with no tensors.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sorts the keys of each tensor's entry, as the formats of `field-data` and
    /// `graph-invariants` have them. Otherwise they are in the safetensors library's order.
    #[must_use]
    pub fn with_sorted_keys(mut self) -> Self {
        self.sorts_keys = true;
        self
    }

    /// Pads the header to `len` bytes, for a writer that left this room before the data.
    #[must_use]
    pub fn with_header_len(mut self, len: usize) -> Self {
        self.min_header_len = len;
        self
    }

    /// Sets a value of the file's own metadata.
    pub fn metadata(&mut self, key: impl Into<String>, value: impl Into<String>) {
        self.metadata.insert(key.into(), value.into());
    }

    /// Adds a tensor after the others, and returns its offset from the end of the header. Add those
    /// of wider dtypes first, so that all are aligned.
    ///
    /// # Errors
    /// The name is taken, safetensors lacks the dtype, or the file would pass 16 TiB.
    pub fn tensor(&mut self, name: &str, dtype: DType, shape: &[usize]) -> Result<u64> {
        if name == METADATA_KEY || self.tensors.contains_key(name) {
            return Err(Error::invalid_argument(format_args!(
                "the name `{name}` is taken"
            )));
        }
        let known = SAFETENSORS_DTYPES.iter().find(|(_, ours)| *ours == dtype);
        let Some(&(stored_dtype, _)) = known else {
            return Err(Error::unsupported_dtype(format_args!(
                "tensor `{name}`: safetensors cannot hold the dtype {dtype}"
            )));
        };
        let len = shape
            .iter()
            .copied()
            .fold(dtype.size(), usize::saturating_mul);
        let (start, end) = (self.data_len, self.data_len.saturating_add(len));
        DATA_BYTES.check(end)?;
        let info = TensorInfo {
            dtype: stored_dtype,
            shape: shape.to_vec(),
            data_offsets: (start, end),
        };
        self.tensors.insert(name.to_owned(), info);
        self.data_len = end;
        Ok(start as u64)
    }

    /// All the bytes that come before the data, the header's length included.
    ///
    /// # Errors
    /// The header passes safetensors' limit of 100 MB.
    pub fn header(&self) -> Result<Vec<u8>> {
        let mut text = self.json().map_err(io::Error::from)?;
        let room = self.min_header_len.saturating_sub(size_of::<u64>());
        text.resize(text.len().next_multiple_of(8).max(room), b' ');
        HEADER_BYTES.check(text.len())?;
        Ok([&(text.len() as u64).to_le_bytes(), &text[..]].concat())
    }

    fn json(&self) -> serde_json::Result<Vec<u8>> {
        if !self.sorts_keys {
            return serde_json::to_vec(self);
        }
        let mut header = serde_json::to_value(self)?;
        header.sort_all_objects();
        serde_json::to_vec(&header)
    }
}
