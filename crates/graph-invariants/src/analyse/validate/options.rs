//! The settings of a validation.

use std::collections::BTreeSet;

use core_tensor::io::Monitor;
use core_tensor::{Result, Tolerance};

use crate::analyse::check::Context;
use crate::model::{DEFAULT_CUTOFF, check_cutoff};
use crate::{Dataset, Graph, Schema, Selection};

/// The settings of [`validate`](crate::validate): what to check, in which graphs, and how strictly.
///
/// ```
/// use graph_invariants::{Dataset, Schema, Selection, ValidateOptions, validate};
///
/// // Proves that two files hold the same graphs, bit for bit.
/// let options = ValidateOptions::new()
///     .schema(Schema::pyg())
///     .selection(Selection::all())
///     .legacy(Dataset::open("tests/fixtures/list.pt")?)
///     .exact(true);
/// let report = validate(&Dataset::open("tests/fixtures/collated.pt")?, &options)?;
/// assert_eq!((report.passed(), report.num_inexact()), (true, Some(0)));
/// # Ok::<(), graph_invariants::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ValidateOptions {
    pub(super) schema: Schema,
    pub(super) selection: Selection,
    pub(super) legacy: Option<Dataset>,
    pub(super) cutoff: Option<f64>,
    pub(super) atol: f64,
    pub(super) rtol: f64,
    pub(super) exact: bool,
    pub(super) ignored: BTreeSet<String>,
    pub(super) monitor: Monitor,
}

impl ValidateOptions {
    /// The default of both [`atol`](Self::atol) and [`rtol`](Self::rtol).
    #[doc(hidden)]
    pub const DEFAULT_TOLERANCE: f64 = 1e-6;

    /// Creates options that check a sample of 8 graphs against the docking schema, with both
    /// tolerances at 1e-6.
    pub fn new() -> Self {
        Self {
            schema: Schema::docking(),
            selection: Selection::default(),
            legacy: None,
            cutoff: None,
            atol: Self::DEFAULT_TOLERANCE,
            rtol: Self::DEFAULT_TOLERANCE,
            exact: false,
            ignored: BTreeSet::new(),
            monitor: Monitor::default(),
        }
    }

    /// Sets the checks that each graph must pass. The default is [`Schema::docking`].
    #[must_use]
    pub fn schema(mut self, schema: Schema) -> Self {
        self.schema = schema;
        self
    }

    /// Sets which graphs are checked. The default is a sample of 8, so use [`Selection::all`] for a
    /// verdict on the whole dataset.
    #[must_use]
    pub fn selection(mut self, selection: Selection) -> Self {
        self.selection = selection;
        self
    }

    /// Compares each graph with the graph of the same index in `legacy`, which holds the expected
    /// values. This comparison is called parity. By default there is none.
    #[must_use]
    pub fn legacy(mut self, legacy: Dataset) -> Self {
        self.legacy = Some(legacy);
        self
    }

    /// Sets the greatest length of an edge. The default is the cutoff that a compact dataset
    /// records, or else 6.
    #[must_use]
    pub fn cutoff(mut self, cutoff: f64) -> Self {
        self.cutoff = Some(cutoff);
        self
    }

    /// Sets the absolute tolerance of the schema's checks and of parity. The default is 1e-6.
    #[must_use]
    pub fn atol(mut self, atol: f64) -> Self {
        self.atol = atol;
        self
    }

    /// Sets the relative tolerance of parity. The default is 1e-6.
    #[must_use]
    pub fn rtol(mut self, rtol: f64) -> Self {
        self.rtol = rtol;
        self
    }

    /// Sets whether parity demands identical bits, so that even −0 differs from 0. The schema's
    /// checks keep their tolerance. The default is `false`.
    #[must_use]
    pub fn exact(mut self, exact: bool) -> Self {
        self.exact = exact;
        self
    }

    /// Adds attributes to leave out of parity, of the samples' metadata, and of the checks
    /// `batchable`, `index_bounds`, `masks` and `all_finite`. By default none is left out.
    #[must_use]
    pub fn ignore(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.ignored.extend(names.into_iter().map(Into::into));
        self
    }

    /// Sets a callback that receives the number of graphs checked, and can cancel. By default there
    /// is none.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }

    /// Checks the settings, and gives the cutoff for a dataset that may record one.
    pub(super) fn checked_cutoff(&self, recorded: Option<f64>) -> Result<f64> {
        self.tolerance().validate()?;
        check_cutoff(self.cutoff.or(recorded).unwrap_or(DEFAULT_CUTOFF))
    }

    pub(super) fn context<'a>(
        &'a self,
        cutoff: f64,
        first: Option<&'a (usize, Graph)>,
    ) -> Context<'a> {
        Context {
            cutoff,
            atol: self.atol,
            ignored: &self.ignored,
            first,
        }
    }

    pub(super) fn tolerance(&self) -> Tolerance {
        Tolerance::new().atol(self.atol).rtol(self.rtol)
    }

    pub(super) fn includes(&self, attribute: &str) -> bool {
        !self.ignored.contains(attribute)
    }
}

impl Default for ValidateOptions {
    fn default() -> Self {
        Self::new()
    }
}
