//! From a graph to its record.

use std::borrow::Cow;

use core_tensor::{DType, Error, Result, Tensor};

use super::matching::{Match, Matcher};
use crate::model::compact::edge_lengths::scaled_lengths;
use crate::model::compact::packing::{Packing, pack};
use crate::model::compact::record::{Header, Record, Stored, TensorHeader};
use crate::model::compact::splice::gaps;
use crate::{Attribute, Graph};

/// The one attribute that may refer to edge lengths. It is decoded last, so none can be its copy.
const EDGE_ATTR: &str = "edge_attr";
/// Reading the base costs as much as reading a graph, so it must supply at least 1/8 of this one.
const LEAST_SHARE: usize = 8;

/// An earlier graph to copy rows from.
#[derive(Clone, Copy)]
pub(super) struct Base<'a> {
    pub(super) index: usize,
    pub(super) graph: &'a Graph,
}

pub(super) fn encode(
    index: usize,
    graph: &Graph,
    base: Option<Base<'_>>,
    cutoff: f64,
) -> Result<Vec<u8>> {
    let matches = base.and_then(|base| worthwhile_matches(graph, base.graph));
    let mut header = Header {
        index,
        base: base.filter(|_| matches.is_some()).map(|base| base.index),
        num_nodes: graph.explicit_num_nodes(),
        attributes: Vec::new(),
    };
    let mut encoder = Encoder {
        graph,
        cutoff,
        payload: Vec::new(),
    };
    let mut matches = matches.into_iter().flatten();
    for (name, attribute) in graph.attributes() {
        let stored = encoder.attribute(name, attribute, matches.next().flatten())?;
        header.attributes.push((name.to_owned(), stored));
    }
    let payload = &encoder.payload;
    Record { header, payload }.to_bytes()
}

/// What each attribute shares with the base, if that is enough altogether.
fn worthwhile_matches(graph: &Graph, base: &Graph) -> Option<Vec<Option<Match>>> {
    let matcher = Matcher::new(graph, base);
    let matches: Vec<_> = graph
        .attributes()
        .map(|(name, attribute)| matcher.find(name, attribute.as_tensor()?))
        .collect();
    let shared: usize = matches.iter().flatten().map(Match::shared_bytes).sum();
    (shared > graph.tensor_bytes() / LEAST_SHARE).then_some(matches)
}

struct Encoder<'a> {
    graph: &'a Graph,
    cutoff: f64,
    payload: Vec<u8>,
}

impl Encoder<'_> {
    fn attribute(
        &mut self,
        name: &str,
        attribute: &Attribute,
        found: Option<Match>,
    ) -> Result<Stored> {
        match attribute {
            Attribute::Value(value) => Ok(Stored::Value(value.into())),
            Attribute::Tensor(tensor) => Ok(match self.earlier_twin(name, tensor) {
                Some(twin) => Stored::SameAs(twin.to_owned()),
                None => Stored::Tensor(self.tensor(name, tensor, found)),
            }),
            other => Err(Error::unsupported(other.describe())),
        }
    }

    fn earlier_twin(&self, name: &str, tensor: &Tensor) -> Option<&str> {
        let mut earlier = self.graph.tensors().take_while(|(other, _)| *other != name);
        let twin = earlier.find(|(name, other)| *name != EDGE_ATTR && other.is_identical(tensor));
        twin.map(|(name, _)| name)
    }

    fn tensor(&mut self, name: &str, tensor: &Tensor, found: Option<Match>) -> TensorHeader {
        let start = self.payload.len();
        let (axis, runs) = found
            .as_ref()
            .map_or((0, &[][..]), |found| (found.axis, &found.runs));
        for run in runs {
            self.payload
                .extend_from_slice(run.to_bytes().as_flattened());
        }

        let rows = tensor.shape().get(axis).copied().unwrap_or(0);
        let own_rows = gaps(runs, rows);
        let own = match &found {
            Some(found) => Cow::Owned(found.layout.gather(&tensor.bytes(), &own_rows)),
            None => tensor.bytes(),
        };
        let lengths = (name == EDGE_ATTR && tensor.dtype() == DType::F32)
            .then(|| scaled_lengths(self.graph, rows, &own_rows, self.cutoff))
            .flatten();
        let guesses = lengths.as_deref().unwrap_or_default();
        let packing = pack(tensor.dtype(), &own, guesses, &mut self.payload);

        TensorHeader {
            dtype: tensor.dtype(),
            shape: tensor.shape().to_vec(),
            runs: runs.len(),
            axis,
            packing,
            cutoff: (packing == Packing::Coded && lengths.is_some()).then_some(self.cutoff),
            bytes: self.payload.len() - start,
        }
    }
}
