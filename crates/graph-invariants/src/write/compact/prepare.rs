//! What a format cannot hold is refused, or at least named.

use std::collections::BTreeSet;

use core_tensor::support::words;
use core_tensor::{Error, Result};

use super::ConvertOptions;
use super::plan::fits_record;
use crate::model::{MAX_VALUE_DEPTH, check_graph_size};
use crate::{Attribute, Graph};

/// Drops the ignored attributes, and refuses a graph that would not come back as it is.
pub(crate) fn prepare(mut graph: Graph, options: &ConvertOptions) -> Result<Graph> {
    if options.ignored.iter().any(|name| graph.get(name).is_some()) {
        graph = graph.without(&options.ignored);
    }
    check_graph_size(
        graph
            .attributes()
            .map(|(_, attribute)| attribute.tensor_bytes() as u64),
    )?;
    if options.format == 1 && graph.is_typed() {
        return Err(Error::unsupported(
            "a HeteroData cannot be stored in format 1",
        ));
    }
    for (name, attribute) in graph.attributes() {
        let cause = match attribute {
            Attribute::Opaque(what) | Attribute::Undecoded(what) => what.clone(),
            Attribute::Value(value) if !value.fits_depth(MAX_VALUE_DEPTH) => {
                format!("it passes the limit of {MAX_VALUE_DEPTH} levels")
            }
            _ if options.format == 1 && !fits_record(attribute) => {
                format!("it is {}, which needs format 2", attribute.describe())
            }
            _ => continue,
        };
        return Err(Error::unsupported(format_args!(
            "attribute `{name}` cannot be stored ({cause}); ignore it to go on without it"
        )));
    }
    Ok(graph)
}

/// What format 1 leaves out of the graphs that it stores.
#[derive(Debug, Default)]
pub(super) struct Losses(BTreeSet<String>);

impl Losses {
    const MOST: usize = 100;

    pub(super) fn add(&mut self, graph: &Graph) {
        let arrays = graph.entries().filter(|(key, _)| key.is_numpy);
        let arrays = arrays.map(|(key, _)| format!("that `{}` is a NumPy array", key.name));
        let class = graph.class().map(|class| format!("the class {class}"));
        let source = graph.source().map(|_| "the graphs' names".to_owned());
        let split = graph.split().map(|_| "the splits".to_owned());
        if self.0.len() < Self::MOST {
            self.0
                .extend(arrays.chain(class).chain(source).chain(split));
        }
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let lost = words::listed(&self.0, self.0.len());
        Vec::from_iter((!self.0.is_empty()).then(|| format!("format 1 does not record {lost}")))
    }
}
