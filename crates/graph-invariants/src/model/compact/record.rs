//! One graph's bytes: a length, a JSON header, and the tensors' data in the header's order.

use std::io;

use core_tensor::{DType, Error, Result};
use serde::{Deserialize, Serialize};

use super::packing::Packing;
use crate::model::{StoredValue, check_graph_size, tensor_bytes};

/// Records and blocks are padded to this, so that the index behind them is aligned.
pub(super) const ALIGNMENT: usize = 8;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Header {
    /// The graph's own index, which exposes shards that are listed in the wrong order.
    pub(crate) index: usize,
    /// The earlier graph that rows are copied from. It has no base itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) base: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) num_nodes: Option<usize>,
    pub(crate) attributes: Vec<(String, Stored)>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stored {
    Value(StoredValue),
    /// The name of an earlier tensor of this graph.
    SameAs(String),
    Tensor(TensorHeader),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct TensorHeader {
    pub(crate) dtype: DType,
    pub(crate) shape: Vec<usize>,
    /// How many runs of rows come from the base, and along which axis.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) runs: usize,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) axis: usize,
    pub(crate) packing: Packing,
    /// What edge lengths are divided by, if the packing refers to them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) cutoff: Option<f64>,
    /// The length of the runs and the packed rows together.
    pub(crate) bytes: usize,
}

#[derive(Debug)]
pub(crate) struct Record<'a> {
    pub(crate) header: Header,
    pub(crate) payload: &'a [u8],
}

impl<'a> Record<'a> {
    /// Parses the record of graph `index`.
    pub(crate) fn parse(bytes: &'a [u8], index: usize) -> Result<Self> {
        let (json, payload) = bytes
            .split_first_chunk()
            .and_then(|(length, rest)| rest.split_at_checked(u32::from_le_bytes(*length) as usize))
            .ok_or_else(|| Error::malformed("the record is shorter than its header"))?;
        let header: Header = serde_json::from_slice(json)
            .map_err(|error| Error::malformed(error).context("the record's header"))?;
        if header.index != index {
            return Err(Error::malformed(format_args!(
                "found the record of graph {}; the manifest lists the shards in the wrong order",
                header.index
            )));
        }
        if header.base.is_some_and(|base| base >= index) {
            return Err(Error::malformed("the record's base is no earlier graph"));
        }
        check_graph_size(header.attributes.iter().map(|(_, stored)| match stored {
            Stored::Tensor(tensor) => tensor_bytes(tensor.dtype, &tensor.shape),
            _ => 0,
        }))?;
        Ok(Self { header, payload })
    }

    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>> {
        let json = serde_json::to_vec(&self.header).map_err(io::Error::from)?;
        let length = u32::try_from(json.len())
            .map_err(|_| Error::limit_exceeded("the plain values pass the limit of 4 GiB"))?;
        let size = (size_of::<u32>() + json.len() + self.payload.len()).next_multiple_of(ALIGNMENT);

        let mut bytes = Vec::with_capacity(size);
        bytes.extend(length.to_le_bytes());
        bytes.extend(json);
        bytes.extend(self.payload);
        bytes.resize(size, 0);
        Ok(bytes)
    }
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}
