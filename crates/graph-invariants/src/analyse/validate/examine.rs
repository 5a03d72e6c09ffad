//! Everything that is asked of one graph.

use core_tensor::Result;

use super::ValidateOptions;
use super::parity::Twins;
use crate::analyse::report::Tally;
use crate::read::Reading;
use crate::{Dataset, Graph, Invariants, Outcome, Parity, Sample};

/// Makes the schema's checks of a graph in memory. Of the options, the schema, the cutoff and
/// `atol` apply.
///
/// ```
/// use graph_invariants::{Graph, Schema, Tensor, ValidateOptions, check_graph};
///
/// let graph = Graph::new()
///     .with_num_nodes(3)
///     .with("edge_index", Tensor::from_vec([2, 2], vec![0_i64, 1, 1, 3])?);
/// let invariants = check_graph(&graph, &ValidateOptions::new().schema(Schema::pyg()))?;
/// assert_eq!(invariants.failure("edge_bounds").unwrap().edge(), Some(1));
/// # Ok::<(), graph_invariants::Error>(())
/// ```
///
/// # Errors
/// An option is impossible, or a field of the schema is a tensor that was not decoded.
pub fn check_graph(graph: &Graph, options: &ValidateOptions) -> crate::Result<Invariants> {
    let cutoff = options.checked_cutoff(None)?;
    let outcomes = options.schema.run(graph, cutoff, options.atol)?;
    Ok(Invariants::new(options.schema.check_names().zip(outcomes)))
}

/// Compares every attribute of two graphs in memory. Of the options, the tolerances, `exact` and
/// the ignored names apply.
///
/// # Errors
/// A tolerance is impossible, or a tensor that is not ignored was not decoded.
pub fn compare_graphs(
    actual: &Graph,
    expected: &Graph,
    options: &ValidateOptions,
) -> crate::Result<Parity> {
    options.tolerance().validate()?;
    for graph in [actual, expected] {
        graph.expect_decoded(|name| options.includes(name))?;
    }
    let twins = Twins {
        actual,
        expected,
        options,
    };
    Ok(twins.parity()?)
}

pub(super) struct Examiner<'a> {
    pub(super) dataset: &'a Dataset,
    pub(super) options: &'a ValidateOptions,
    pub(super) cutoff: f64,
}

impl Examiner<'_> {
    /// Checks and compares one graph, and counts it in `tally`.
    pub(super) fn examine(&self, index: usize, tally: &mut Tally) -> Result<()> {
        let options = self.options;
        let locate = |error| self.dataset.locate(error, index);
        let graph = self.read(self.dataset, index, None)?;
        let outcomes = options
            .schema
            .run(&graph, self.cutoff, options.atol)
            .map_err(locate)?;

        let legacy = options
            .legacy
            .as_ref()
            .filter(|legacy| index < legacy.len());
        let legacy = legacy
            .map(|legacy| self.read(legacy, index, Some(&graph)))
            .transpose()?;
        let twins = legacy.as_ref().map(|expected| Twins {
            actual: &graph,
            expected,
            options,
        });
        let is_inexact = twins.as_ref().is_some_and(|twins| !twins.are_identical());
        tally.count(&graph, is_inexact);

        let is_exhaustive = options.selection.is_exhaustive();
        if is_exhaustive && !is_inexact && outcomes.iter().all(|outcome| *outcome == Outcome::Holds)
        {
            return Ok(());
        }
        let parity = twins
            .map(|twins| twins.parity())
            .transpose()
            .map_err(locate)?;
        let invariants = Invariants::new(options.schema.check_names().zip(outcomes));
        let metadata = graph.attributes().filter_map(|(name, attribute)| {
            let value = attribute.as_value().filter(|_| options.includes(name))?;
            Some((name, value))
        });
        tally.add(
            Sample::new(index, metadata, invariants, parity),
            is_exhaustive,
        );
        Ok(())
    }

    fn read(&self, dataset: &Dataset, index: usize, hint: Option<&Graph>) -> Result<Graph> {
        let options = self.options;
        let is_thorough = options.selection.is_exhaustive();
        let graph = dataset.read(index, Reading { is_thorough, hint })?;
        let is_compared = |name: &str| options.legacy.is_some() && options.includes(name);
        graph
            .expect_decoded(is_compared)
            .map_err(|error| dataset.locate(error, index))?;
        Ok(graph)
    }
}
