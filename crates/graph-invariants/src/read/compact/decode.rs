//! From a record to its graph. A record with a sound checksum is still not trusted.

use std::ops::Range;

use core_tensor::{Error, Result, Tensor};

use crate::model::compact::edge_lengths::scaled_lengths;
use crate::model::compact::packing::unpack;
use crate::model::compact::record::{Record, Stored, TensorHeader};
use crate::model::compact::splice::{Layout, RUN_BYTES, Run, gaps, row_count};
use crate::model::tensor_bytes;
use crate::{Attribute, Graph, Value};

/// `base` is the graph that the record's header names, if it names one.
pub(crate) fn decode(record: &Record<'_>, base: Option<&Graph>) -> Result<Graph> {
    let mut graph = Graph::new();
    let mut payload = record.payload;
    let mut postponed = Vec::new();
    for (name, stored) in &record.header.attributes {
        if graph.get(name).is_some() {
            return Err(Error::malformed(format_args!("`{name}` is stored twice")));
        }
        let attribute: Attribute = match stored {
            Stored::Value(value) => value.to_value().into(),
            Stored::SameAs(twin) => twin_of(&graph, twin)?.into(),
            Stored::Tensor(header) => {
                let bytes = payload
                    .split_off(..header.bytes)
                    .ok_or_else(|| Error::malformed("the record is shorter than its tensors"))?;
                let packed = Packed {
                    name,
                    header,
                    bytes,
                    base,
                };
                if header.cutoff.is_some() {
                    // It needs `pos` and `edge_index`, which may come later. Keep its place.
                    postponed.push(packed);
                    Value::None.into()
                } else {
                    packed.decode(&graph)?.into()
                }
            }
        };
        graph.insert(name, attribute);
    }
    for packed in postponed {
        graph.insert(packed.name, packed.decode(&graph)?);
    }
    Ok(match record.header.num_nodes {
        Some(count) => graph.with_num_nodes(count),
        None => graph,
    })
}

fn twin_of(graph: &Graph, name: &str) -> Result<Tensor> {
    let twin = graph.tensor(name).cloned();
    twin.ok_or_else(|| {
        Error::malformed(format_args!("there is no earlier tensor `{name}` to copy"))
    })
}

/// One tensor as it is stored.
struct Packed<'a> {
    name: &'a str,
    header: &'a TensorHeader,
    bytes: &'a [u8],
    base: Option<&'a Graph>,
}

impl Packed<'_> {
    fn decode(&self, graph: &Graph) -> Result<Tensor> {
        let tensor = match self.header.runs {
            _ if self.header.dtype.is_text() => Err(Error::malformed("the dtype is not numeric")),
            0 => self.whole(graph),
            _ => self.spliced(graph),
        };
        tensor.map_err(|error| error.context(format_args!("attribute `{}`", self.name)))
    }

    fn whole(&self, graph: &Graph) -> Result<Tensor> {
        let TensorHeader { dtype, shape, .. } = self.header;
        let all_rows = gaps(&[], shape.first().copied().unwrap_or(0));
        let size = tensor_bytes(*dtype, shape) as usize;
        Tensor::from_bytes(
            *dtype,
            shape,
            self.unpack(self.bytes, size, &all_rows, graph)?,
        )
    }

    fn spliced(&self, graph: &Graph) -> Result<Tensor> {
        let TensorHeader { dtype, shape, .. } = self.header;
        let (layout, base, base_layout) = self
            .layouts()
            .ok_or_else(|| Error::malformed("the base has no tensor to copy these rows from"))?;
        let (runs, packed) = self
            .bytes
            .split_at_checked(self.header.runs.saturating_mul(RUN_BYTES))
            .ok_or_else(|| Error::malformed("the tensor is shorter than its runs"))?;
        let runs = Run::parse_all(runs, layout.rows, base_layout.rows)?;

        let own_rows = gaps(&runs, layout.rows);
        let size = row_count(&own_rows) * layout.bytes_per_row();
        let own = self.unpack(packed, size, &own_rows, graph)?;
        if own.is_empty() && base.shape()[..] == shape[..] {
            return Ok(base.clone());
        }
        let joined = layout.join(&runs, &own, (&base_layout, &base.bytes()));
        Tensor::from_bytes(*dtype, shape, joined)
    }

    /// This tensor's layout, the base's tensor, and its layout, if the two fit.
    fn layouts(&self) -> Option<(Layout, &Tensor, Layout)> {
        let header = self.header;
        let base = self.base?.tensor(self.name)?;
        let layout = Layout::new(header.dtype, &header.shape, header.axis)?;
        let base_layout = Layout::new(base.dtype(), base.shape(), header.axis)?;
        let fits = base.dtype() == header.dtype && layout.fits(&base_layout);
        fits.then_some((layout, base, base_layout))
    }

    /// The `size` bytes of the tensor's own `rows`.
    fn unpack(
        &self,
        packed: &[u8],
        size: usize,
        rows: &[Range<usize>],
        graph: &Graph,
    ) -> Result<Vec<u8>> {
        let header = self.header;
        let lengths = match (header.cutoff, header.shape.first()) {
            (Some(cutoff), Some(&edges)) if header.axis == 0 => {
                scaled_lengths(graph, edges, rows, cutoff).unwrap_or_default()
            }
            _ => Vec::new(),
        };
        unpack(
            header.packing,
            header.dtype,
            size / header.dtype.size(),
            packed,
            &lengths,
        )
    }
}
