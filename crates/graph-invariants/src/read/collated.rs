//! The `(data, slices)` of an `InMemoryDataset`: all graphs joined into one, and where to cut.

use std::ops::Range;
use std::sync::Arc;

use core_tensor::support::try_map;
use core_tensor::torch::{Checkpoint, Value, ValueKind};
use core_tensor::{Error, Result};

use super::collection::{Collection, in_attribute, is_set, value_at};
use super::cut::{Cut, Cutter, boundary_tensor};
use super::draft::{read_entry, read_graph, stated_count};
use super::plain::PlainReader;
use super::pyg::{PygGraph, is_graph};
use super::pyg_store::{PygStore, store_of};
use super::source::Reading;
use crate::model::{Key, MAX_VALUE_DEPTH, Outline, check_total_bytes};
use crate::{Attribute, Graph};

/// Graphs that are read together fit in the processor's cache.
const RUN_BYTES: u64 = 512 << 10;
const RUN_GRAPHS: usize = 512;

#[derive(Debug)]
pub(super) struct Collated {
    outline: Outline,
    layout: Joined,
}

#[derive(Debug)]
enum Joined {
    /// PyG leaves a single graph as it stands. This is its id.
    One(usize),
    Many {
        len: usize,
        /// One for each key of the outline.
        cuts: Vec<Cut>,
        /// The id of the list of stated node counts.
        counts: Option<usize>,
    },
}

impl Collated {
    /// Recognises the layout; anything else may still be a sequence of graphs.
    pub(super) fn detect(root: Value<'_>, split: Option<String>) -> Result<Option<Self>> {
        let (Some(data), Some(slices)) = (root.item(0), root.item(1)) else {
            return Ok(None);
        };
        let is_tuple = root.kind() == ValueKind::Tuple;
        let is_collated = match data.kind() {
            _ if !is_set(&slices) => is_tuple && is_graph(data),
            // A list that begins with two dicts is a list of graphs, whatever the second one holds.
            ValueKind::Dict => is_tuple && is_slices(slices),
            _ => is_graph(data) && is_slices(slices),
        };
        // A dict that was collated from a class need not look like a graph, but then it says so.
        let class = (2..4)
            .filter_map(|place| root.item(place))
            .find(|last| last.kind() == ValueKind::Object && last.arguments().is_none());
        let class = class.and_then(Value::class_name);
        if !(is_collated || (is_tuple && class.is_some() && data.kind() == ValueKind::Dict)) {
            return Ok(None);
        }
        Self::new(data, slices, class, split).map(Some)
    }

    pub(super) fn new(
        data: Value<'_>,
        slices: Value<'_>,
        class: Option<&str>,
        split: Option<String>,
    ) -> Result<Self> {
        let graph = PygGraph::new(data)?.or_class(class);
        let (outline, found) = graph.attributes(split.as_deref())?;
        if !is_set(&slices) {
            let layout = Joined::One(data.id());
            return Ok(Self { outline, layout });
        }
        let len = count_graphs(slices, 0)
            .or_else(|| {
                graph
                    .stores
                    .iter()
                    .find_map(PygStore::collated_num_nodes)?
                    .len()
            })
            .ok_or_else(|| Error::malformed("the collated graphs have no slices"))?;

        let mut cutter = Cutter {
            len,
            cuts: 0,
            is_subclass: outline.class.is_some(),
        };
        let (mut keys, mut cuts) = (Vec::new(), Vec::new());
        for (key, found) in outline.keys.iter().zip(found) {
            let store = &graph.stores[found.store];
            let own_slices = slices_of(store, slices).and_then(|slices| slices.get(found.own_name));
            let cut = match store.collated_num_nodes() {
                Some(counts) if found.own_name == "num_nodes" => Cut::Item(counts.id()),
                // What was set on the joined graph afterwards is no part of any graph.
                _ if own_slices.is_none() && found.own_name.starts_with('_') => continue,
                _ => {
                    let axis = |rank| outline.join_axis(&key.name, rank);
                    cutter
                        .cut(found.value, own_slices, &axis, 0)
                        .map_err(in_attribute(&key.name))?
                }
            };
            keys.push(key.clone());
            cuts.push(cut);
        }
        let counts = graph.stores[0].collated_num_nodes().map(Value::id);
        Ok(Self {
            outline: Outline { keys, ..outline },
            layout: Joined::Many { len, cuts, counts },
        })
    }

    pub(super) fn len(&self) -> usize {
        match self.layout {
            Joined::One(_) => 1,
            Joined::Many { len, .. } => len,
        }
    }

    /// The end of the run that begins at `start`, which is at most `end`.
    pub(super) fn run_end(&self, start: usize, end: usize) -> usize {
        let mut count = RUN_GRAPHS.min(end.min(self.len()) - start);
        // An item of a list may be of any size.
        if self.cuts().iter().any(|cut| !matches!(cut, Cut::Rows(_))) {
            count = count.min(RUN_GRAPHS / 16);
        }
        while count > 1 && self.bytes(&(start..start + count)) > RUN_BYTES {
            count = count * 3 / 4;
        }
        start + count
    }

    pub(super) fn verify(&self) -> Result<()> {
        let verify = |(key, cut): (&Key, &Cut)| match cut {
            Cut::Rows(rows) => rows.tensor.verify().map_err(in_attribute(&key.name)),
            _ => Ok(()),
        };
        try_map(
            Vec::from_iter(self.outline.keys.iter().zip(self.cuts())),
            verify,
        )
        .map(drop)
    }

    /// The first of the `wanted` graphs, and those that follow it in its run.
    pub(super) fn read(
        &self,
        file: &Checkpoint,
        wanted: Range<usize>,
        reading: Reading<'_>,
    ) -> Result<Vec<Graph>> {
        let (cuts, counts) = match &self.layout {
            Joined::Many { cuts, counts, .. } => (cuts, counts.map(|id| value_at(file, id))),
            Joined::One(id) => {
                let graph =
                    PygGraph::new(value_at(file, *id))?.or_class(self.outline.class.as_deref());
                return Ok(vec![read_graph(
                    &graph,
                    self.outline.split.as_deref(),
                    reading,
                )?]);
            }
        };
        let run = wanted.start..self.run_end(wanted.start, wanted.end);
        check_total_bytes([self.bytes(&run)].into_iter())?;
        let mut columns = Vec::with_capacity(cuts.len());
        for (key, cut) in self.outline.keys.iter().zip(cuts) {
            let Cut::Rows(rows) = cut else {
                columns.push(None);
                continue;
            };
            let verified = if reading.is_thorough {
                rows.tensor.verify()
            } else {
                Ok(())
            };
            let tensors = verified.and_then(|()| rows.read(run.clone()));
            columns.push(Some(tensors.map_err(in_attribute(&key.name))?));
        }

        // Each run has its own, or all threads would contend for one count of references.
        let outline = Arc::new(self.outline.clone());
        let mut separate = |index: usize| -> Result<Graph> {
            let mut attributes = Vec::with_capacity(cuts.len());
            for column in &mut columns {
                let tensor = column.as_mut().and_then(Iterator::next).transpose()?;
                attributes
                    .push(tensor.map_or(Attribute::Value(crate::Value::None), Attribute::Tensor));
            }
            let count = counts.map(|counts| counts.expect_item(index)).transpose()?;
            let count = count.filter(is_set).map(stated_count).transpose()?;
            let mut graph = Graph::from_parts(Arc::clone(&outline), attributes, count);
            self.fill_in(&mut graph, file, index, reading)?;
            Ok(graph)
        };
        let mut graphs = Vec::with_capacity(run.len());
        for index in run {
            match separate(index) {
                Ok(graph) => graphs.push(graph),
                Err(error) if graphs.is_empty() => return Err(error),
                // The next run begins with this graph, and so names it in the error.
                Err(_) => break,
            }
        }
        Ok(graphs)
    }

    /// Sets the attributes that are not plainly rows of a tensor.
    fn fill_in(
        &self,
        graph: &mut Graph,
        file: &Checkpoint,
        index: usize,
        reading: Reading<'_>,
    ) -> Result<()> {
        let mut plain = PlainReader::new();
        let mut bytes = 0_u64;
        let cuts = self.outline.keys.iter().zip(self.cuts());
        for (key, cut) in cuts.filter(|(_, cut)| !matches!(cut, Cut::Rows(_))) {
            let mut read = || -> Result<_> {
                let Some(entry) = cut.share(file, index, &mut plain)? else {
                    return Ok(None);
                };
                bytes = bytes.saturating_add(entry.bytes());
                check_total_bytes([bytes].into_iter())?;
                read_entry(entry, reading, None).map(Some)
            };
            match read().map_err(in_attribute(&key.name))? {
                Some((attribute, is_numpy)) => graph.insert_key(
                    Key {
                        is_numpy,
                        ..key.clone()
                    },
                    attribute,
                ),
                None => _ = graph.remove(&key.name),
            }
        }
        Ok(())
    }

    fn cuts(&self) -> &[Cut] {
        match &self.layout {
            Joined::One(_) => &[],
            Joined::Many { cuts, .. } => cuts,
        }
    }

    fn bytes(&self, graphs: &Range<usize>) -> u64 {
        let sizes = self.cuts().iter().map(|cut| cut.bytes(graphs));
        sizes.fold(0, u64::saturating_add)
    }
}

/// The slices of a type lie under its key.
fn slices_of<'a>(store: &PygStore<'_>, slices: Value<'a>) -> Option<Value<'a>> {
    let Some(wanted) = &store.store else {
        return Some(slices);
    };
    let mut entries = slices.entries()?;
    let own = entries.find(|(key, _)| store_of(*key).is_ok_and(|store| store == *wanted));
    own.map(|(_, slices)| slices)
}

/// Whether a value is a dict of boundaries, as opposed to a second graph or a table of names.
fn is_slices(value: Value<'_>) -> bool {
    let is_boundaries = |(_, slices): (Value<'_>, Value<'_>)| match slices.kind() {
        ValueKind::Dict | ValueKind::List => true,
        _ => boundary_tensor(slices).is_some(),
    };
    value.kind() == ValueKind::Dict
        && value.entries().into_iter().flatten().all(is_boundaries)
        && (value.len() == Some(0) || count_graphs(value, 0).is_some())
}

/// The number of graphs according to the first boundaries, which may lie within a dict or a list.
fn count_graphs(slices: Value<'_>, depth: usize) -> Option<usize> {
    let entries = || slices.entries().into_iter().flatten().map(|(_, own)| own);
    let all = || entries().chain(slices.item(0));
    match all().find_map(boundary_tensor) {
        Some(boundaries) => Some(boundaries.shape()[0] - 1),
        None if depth < MAX_VALUE_DEPTH => {
            count_graphs(all().find(|own| own.len() > Some(0))?, depth + 1)
        }
        None => None,
    }
}
