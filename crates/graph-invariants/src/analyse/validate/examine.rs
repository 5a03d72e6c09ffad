//! Everything that is asked of one graph.

use std::ops::Range;

use core_tensor::Result;

use super::ValidateOptions;
use super::parity::Twins;
use crate::analyse::check::Context;
use crate::analyse::report::Tally;
use crate::read::Cursor;
use crate::{Dataset, Graph, Invariants, Outcome, Parity, Sample};

/// Checks one graph in memory against the schema of the options.
///
/// It also uses their cutoff, `atol` and ignored names, and no other setting. The check `batchable`
/// always holds, since there is no other graph to compare with.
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
/// The cutoff or a tolerance is invalid, or a field of the schema is a tensor that could not be
/// decoded.
pub fn check_graph(graph: &Graph, options: &ValidateOptions) -> crate::Result<Invariants> {
    let cutoff = options.checked_cutoff(None)?;
    let outcomes = options.schema.run(graph, options.context(cutoff, None))?;
    Ok(Invariants::new(options.schema.check_names().zip(outcomes)))
}

/// Compares every attribute of two graphs in memory.
///
/// It uses the tolerances, `exact` and the ignored names of the options, and no other setting. In
/// the records, `actual` is called the compact graph and `expected` the legacy graph.
///
/// ```
/// use graph_invariants::{Graph, Tensor, ValidateOptions, compare_graphs};
///
/// let actual = Graph::new().with("x", Tensor::from(vec![1.0_f32, 2.0]));
/// let expected = Graph::new().with("x", Tensor::from(vec![1.0_f32, 2.001]));
///
/// let parity = compare_graphs(&actual, &expected, &ValidateOptions::new())?;
/// assert_eq!(parity.get("x").unwrap().comparison().unwrap().mismatches(), Some(1));
/// assert!(compare_graphs(&actual, &expected, &ValidateOptions::new().atol(0.01))?.passed());
/// # Ok::<(), graph_invariants::Error>(())
/// ```
///
/// # Errors
/// A tolerance is invalid, or a tensor that is not ignored could not be decoded.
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
    pub(super) context: Context<'a>,
}

impl Examiner<'_> {
    /// Checks and compares consecutive graphs.
    pub(super) fn examine(&self, task: Range<usize>) -> Result<Tally> {
        let is_exhaustive = self.options.selection.is_exhaustive();
        let legacy = self.options.legacy.as_ref();
        let mut cursor = self.dataset.cursor(task.end, is_exhaustive);
        let mut legacy = legacy.map(|legacy| (legacy, legacy.cursor(task.end, is_exhaustive)));
        let mut tally = Tally::default();
        for index in task {
            let Some(graph) = self.read(self.dataset, &mut cursor, index, None, &mut tally)? else {
                continue;
            };
            match legacy.as_mut().filter(|(legacy, _)| index < legacy.len()) {
                None => self.judge(index, &graph, None, &mut tally)?,
                Some((legacy, cursor)) => {
                    if let Some(expected) =
                        self.read(legacy, cursor, index, Some(&graph), &mut tally)?
                    {
                        self.judge(index, &graph, Some(&expected), &mut tally)?;
                    }
                }
            }
        }
        Ok(tally)
    }

    fn judge(
        &self,
        index: usize,
        graph: &Graph,
        expected: Option<&Graph>,
        tally: &mut Tally,
    ) -> Result<()> {
        let options = self.options;
        let locate = |error| self.dataset.locate(error, index);
        let outcomes = options.schema.run(graph, self.context).map_err(locate)?;
        let twins = expected.map(|expected| Twins {
            actual: graph,
            expected,
            options,
        });
        let is_inexact = twins.as_ref().is_some_and(|twins| !twins.are_identical());
        tally.count(graph, is_inexact);
        tally.num_other_class += usize::from(twins.as_ref().is_some_and(Twins::differ_in_class));

        let is_exhaustive = options.selection.is_exhaustive();
        if is_exhaustive
            && !is_inexact
            && outcomes
                .iter()
                .all(|outcome| matches!(outcome, Outcome::Holds))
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
            Sample::new(index, graph, metadata, invariants, parity),
            is_exhaustive,
        );
        Ok(())
    }

    /// `None` for a damaged file that holds only this graph, which is then entered in `tally`.
    fn read(
        &self,
        dataset: &Dataset,
        cursor: &mut Cursor<'_>,
        index: usize,
        hint: Option<&Graph>,
        tally: &mut Tally,
    ) -> Result<Option<Graph>> {
        let options = self.options;
        let graph = match cursor.read(index, hint) {
            Ok(graph) => graph,
            Err(error) => {
                let file = dataset.own_file(index).ok_or_else(|| error.clone())?;
                let unchecked = Invariants::new(
                    options
                        .schema
                        .check_names()
                        .map(|name| (name, Outcome::Unknown)),
                );
                let sample = Sample::unreadable(index, file, &error, unchecked);
                tally.add(sample, options.selection.is_exhaustive());
                return Ok(None);
            }
        };
        let is_compared = |name: &str| options.legacy.is_some() && options.includes(name);
        graph
            .expect_decoded(is_compared)
            .map_err(|error| dataset.locate(error, index))?;
        Ok(Some(graph))
    }
}
