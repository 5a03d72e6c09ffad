//! A schema: fields, and named checks.

use std::fmt;
use std::sync::Arc;

use core_tensor::Error;

use super::condition::{Condition, Scope};
use super::presets::{BATCHABLE, Builtin, REQUIRABLE};
use super::subject::{Context, Subject};
use super::{Field, Outcome, field_checks, typed};
use crate::{Graph, Result};

/// The checks that a graph must pass.
///
/// Start from [`docking`](Self::docking), [`pyg`](Self::pyg), [`training`](Self::training), a
/// [file](Self::open) or an [empty schema](Self::new), and add fields and checks.
///
/// ```
/// use graph_invariants::{Failure, Outcome, Schema};
///
/// let schema = Schema::pyg()
///     .require("edges_are_bidirectional")?
///     .check("has_smiles", |graph| match graph.value("smiles") {
///         Some(_) => Outcome::Holds,
///         None => Outcome::Fails(Failure::new("nothing", "a SMILES string")),
///     });
/// assert!(schema.check_names().any(|name| name == "has_smiles"));
/// # Ok::<(), graph_invariants::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Schema {
    /// In the order of their names.
    fields: Vec<Field>,
    checks: Vec<Check>,
}

/// Holds when all its conditions do.
#[derive(Clone)]
struct Check {
    name: String,
    conditions: Vec<Condition>,
}

impl Schema {
    /// Creates a schema with no fields and no checks.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a field, with a check for each of its requirements.
    ///
    /// ```
    /// use graph_invariants::{Field, Graph, Schema, Tensor, ValidateOptions, check_graph};
    ///
    /// let schema = Schema::new().field(Field::new("y").range(0.0..=6.0));
    /// let graph = Graph::new().with("y", Tensor::from(vec![7_i64]));
    /// let invariants = check_graph(&graph, &ValidateOptions::new().schema(schema))?;
    /// assert!(invariants.failure("y_in_range").is_some());
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    #[must_use]
    pub fn field(mut self, field: Field) -> Self {
        self.add(
            &field.shape_check_name(),
            Condition::Field(field.clone(), field_checks::shape),
        );
        if let Some(name) = field.dtype_check_name() {
            self.add(&name, Condition::Field(field.clone(), field_checks::dtype));
        }
        if field.is_finite && !self.fields.iter().any(|other| other.is_finite) {
            self.add(
                "finite_values",
                Condition::Builtin(Scope::Stores, field_checks::finite_values),
            );
        }
        if field.range.is_some() {
            let name = format!("{}_in_range", field.name);
            self.add(&name, Condition::Field(field.clone(), field_checks::range));
        }
        let place = self
            .fields
            .partition_point(|other| other.name <= field.name);
        self.fields.insert(place, field);
        self
    }

    /// Adds one of the built-in checks by its name. In this table, d is the distance between the
    /// `pos` of two nodes.
    ///
    /// | name | holds when |
    /// | --- | --- |
    /// | `edge_bounds` | both ends of each edge are nodes of the graph |
    /// | `no_self_edges` | no edge ends where it starts |
    /// | `legacy_edge_order` | edges are sorted by source, then target, and none repeats |
    /// | `edges_are_bidirectional` | each edge occurs as often as its reverse |
    /// | `edges_within_cutoff` | d ≤ cutoff + atol |
    /// | `edges_complete` | each ordered pair of nodes with d ≤ cutoff − atol is an edge |
    /// | `batchable` | the attributes are those of the first graph, and each tensor has its dtype, its rank, and its lengths off the axis that PyG joins |
    /// | `has_nodes` | there is a node, and their number is not guessed from the largest index |
    /// | `index_bounds` | `face`, and each integer tensor `[2, K]` with `index` in its name, names only nodes |
    /// | `masks` | those of `train_mask`, `val_mask` and `test_mask` that exist have a row for each node, or all for each edge, and share none |
    /// | `edge_attr_symmetric` | each edge has a reverse with the same `edge_attr` and `edge_weight` |
    /// | `no_isolated_nodes` | each node has an edge to or from another |
    /// | `no_duplicate_edges` | no pair of a source and a target repeats |
    /// | `all_finite` | no tensor but `y` has a NaN or an infinity |
    ///
    /// The edges are `edge_index`, or else those of `adj`, `adj_t` or a `TemporalData`. A check of
    /// edges that finds none of these to read is [`Unknown`](Outcome::Unknown).
    ///
    /// ```
    /// use graph_invariants::{Graph, Schema, Tensor, ValidateOptions, check_graph};
    ///
    /// let edge_index = Tensor::from_vec([2, 2], vec![0_i64, 1, 1, 1])?;
    /// let graph = Graph::new().with("edge_index", edge_index);
    /// let options = ValidateOptions::new().schema(Schema::new().require("no_self_edges")?);
    /// let invariants = check_graph(&graph, &options)?;
    /// assert_eq!(invariants.failure("no_self_edges").unwrap().edge(), Some(1));
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    ///
    /// # Errors
    /// The table has no check of that name.
    pub fn require(self, name: &str) -> Result<Self> {
        match REQUIRABLE.iter().find(|(known, _)| *known == name) {
            Some(builtin) => Ok(self.with_builtins(&[*builtin])),
            None => Err(Error::invalid_argument(format_args!(
                "there is no check `{name}` to require; choose among {}",
                REQUIRABLE.map(|(known, _)| known).join(", ")
            ))
            .into()),
        }
    }

    /// Adds a check of your own. If the schema has a check of that name already, both must hold.
    ///
    /// The function is called for every graph, broken ones too, and on several threads at once.
    ///
    /// ```
    /// use graph_invariants::{Failure, Graph, Outcome, Schema, ValidateOptions, check_graph};
    ///
    /// let schema = Schema::new().check("small", |graph| match graph.num_nodes() {
    ///     ..=100 => Outcome::Holds,
    ///     nodes => Outcome::Fails(Failure::new(nodes, "at most 100 nodes")),
    /// });
    /// let options = ValidateOptions::new().schema(schema);
    /// assert!(!check_graph(&Graph::new().with_num_nodes(101), &options)?.passed());
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    #[must_use]
    pub fn check(
        mut self,
        name: &str,
        check: impl Fn(&Graph) -> Outcome + Send + Sync + 'static,
    ) -> Self {
        self.add(name, Condition::Custom(Arc::new(check)));
        self
    }

    /// Returns the names of the checks, in the order in which they were added.
    pub fn check_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.checks.iter().map(|check| check.name.as_str())
    }

    /// Whether a check compares each graph with the dataset's first.
    pub(crate) fn needs_first_graph(&self) -> bool {
        self.check_names().any(|name| name == BATCHABLE.0)
    }

    /// The outcome of each check, in the order of [`check_names`](Self::check_names).
    pub(crate) fn run(
        &self,
        graph: &Graph,
        context: Context<'_>,
    ) -> core_tensor::Result<Vec<Outcome>> {
        graph.expect_decoded(|name| {
            let names = [name, graph.outline().locate(name).1];
            self.fields
                .iter()
                .any(|field| names.contains(&field.name.as_str()))
        })?;
        if graph.is_typed() {
            let conditions = self.checks.iter().flat_map(|check| &check.conditions);
            let mut outcomes =
                typed::test_all(graph, &self.fields, context, conditions).into_iter();
            let outcome = |check: &Check| {
                outcomes
                    .by_ref()
                    .take(check.conditions.len())
                    .fold(Outcome::Holds, Outcome::and)
            };
            return Ok(self.checks.iter().map(outcome).collect());
        }
        let subject = Subject::new(graph, &self.fields, context);
        let outcome = |check: &Check| {
            let outcomes = check
                .conditions
                .iter()
                .map(|condition| condition.test(&subject));
            outcomes.fold(Outcome::Holds, Outcome::and)
        };
        Ok(self.checks.iter().map(outcome).collect())
    }

    pub(super) fn with_builtins(mut self, builtins: &[Builtin]) -> Self {
        for &(name, conditions) in builtins {
            for &(scope, test) in conditions {
                self.add(name, Condition::Builtin(scope, test));
            }
        }
        self
    }

    fn add(&mut self, name: &str, condition: Condition) {
        match self.checks.iter_mut().find(|check| check.name == name) {
            Some(check) => check.conditions.push(condition),
            None => self.checks.push(Check {
                name: name.to_owned(),
                conditions: vec![condition],
            }),
        }
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Schema")
            .field("fields", &self.fields)
            .field("checks", &self.check_names().collect::<Vec<_>>())
            .finish()
    }
}
