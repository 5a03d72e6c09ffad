//! A schema: fields, and named checks.

use std::fmt;
use std::sync::Arc;

use core_tensor::Error;

use super::presets::{Builtin, REQUIRABLE};
use super::subject::Subject;
use super::{Field, Outcome, field_checks};
use crate::{Graph, Result};

type Condition = Arc<dyn Fn(&Subject<'_>) -> Option<Outcome> + Send + Sync>;

/// What a sound graph looks like. Start from [`docking`](Self::docking), [`pyg`](Self::pyg) or
/// [nothing](Self::new), and add fields and checks.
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

/// Holds when all its conditions do. A condition that gives `None` could not be tested.
#[derive(Clone)]
struct Check {
    name: String,
    conditions: Vec<Condition>,
}

impl Schema {
    /// A schema that says nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a field and the checks that follow from it.
    #[must_use]
    pub fn field(mut self, field: Field) -> Self {
        let own = field.clone();
        self.add(&field.shape_check_name(), move |subject| {
            field_checks::shape(subject, &own)
        });
        if let Some(name) = field.dtype_check_name() {
            let own = field.clone();
            self.add(&name, move |subject| field_checks::dtype(subject, &own));
        }
        if field.is_finite && !self.fields.iter().any(|other| other.is_finite) {
            self.add("finite_values", field_checks::finite_values);
        }
        let place = self
            .fields
            .partition_point(|other| other.name <= field.name);
        self.fields.insert(place, field);
        self
    }

    /// Adds one of these checks by its name, unless the schema has it already. With d the length of
    /// an edge, from `pos`:
    ///
    /// | name | holds when |
    /// | --- | --- |
    /// | `edge_bounds` | both ends of each edge are nodes of the graph |
    /// | `no_self_edges` | no edge ends where it starts |
    /// | `legacy_edge_order` | edges are sorted by source, then target, and none repeats |
    /// | `edges_are_bidirectional` | each edge occurs as often as its reverse |
    /// | `edges_within_cutoff` | d ≤ cutoff + atol |
    /// | `edges_complete` | each ordered pair of nodes with d ≤ cutoff − atol is an edge |
    ///
    /// # Errors
    /// The name is none of these.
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

    /// Adds a check of your own. If the name is taken, both conditions must hold.
    ///
    /// It runs on every graph, broken ones too, and on several threads at once.
    #[must_use]
    pub fn check(
        mut self,
        name: &str,
        check: impl Fn(&Graph) -> Outcome + Send + Sync + 'static,
    ) -> Self {
        self.add(name, move |subject| Some(check(subject.graph)));
        self
    }

    /// The names of the checks, in the order in which they were added.
    pub fn check_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.checks.iter().map(|check| check.name.as_str())
    }

    /// The outcome of each check, in the order of [`check_names`](Self::check_names).
    pub(crate) fn run(
        &self,
        graph: &Graph,
        cutoff: f64,
        atol: f64,
    ) -> core_tensor::Result<Vec<Outcome>> {
        graph.expect_decoded(|name| self.fields.iter().any(|field| field.name == name))?;
        let subject = Subject::new(graph, &self.fields, cutoff, atol);
        let test = |condition: &Condition| condition(&subject).unwrap_or(Outcome::Unknown);
        let outcome = |check: &Check| {
            let outcomes = check.conditions.iter().map(test);
            outcomes.fold(Outcome::Holds, Outcome::and)
        };
        Ok(self.checks.iter().map(outcome).collect())
    }

    pub(super) fn with_builtins(mut self, builtins: &[Builtin]) -> Self {
        for &(name, condition) in builtins {
            if !self.check_names().any(|known| known == name) {
                self.add(name, condition);
            }
        }
        self
    }

    fn add(
        &mut self,
        name: &str,
        condition: impl Fn(&Subject<'_>) -> Option<Outcome> + Send + Sync + 'static,
    ) {
        let condition = Arc::new(condition);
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
