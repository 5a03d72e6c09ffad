//! Which dispatches to keep.

use regex::Regex;

use super::bound::TimeBound;
use crate::Result;

/// The filters by name, warm-up and time that [`Profile::select`](crate::Profile::select) applies.
///
/// ```
/// use rocpd_compare::{Profile, Selection, TimeBound};
///
/// // Of the three matrix products, only one lies wholly in the second half of the run.
/// let selection = Selection::new().include("^gemm")?.start(TimeBound::Fraction(0.5));
/// let profile = Profile::open("tests/fixtures/results.db")?.select(&selection)?;
/// assert_eq!(profile.dispatches().count(), 1);
/// assert_eq!(profile.warnings(), ["the selection leaves out 14 of 15 dispatches"]);
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Selection {
    include: Vec<Regex>,
    exclude: Vec<Regex>,
    pub(super) skip_first: u64,
    pub(super) start: Option<TimeBound>,
    pub(super) end: Option<TimeBound>,
    pub(super) kernel_rename: bool,
}

impl Selection {
    /// Creates a selection that keeps everything.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps only the kernels whose name contains a match of this regular expression. Call it again
    /// to keep further kernels. By default all are kept.
    ///
    /// # Errors
    /// Fails with [`InvalidArgument`](crate::ErrorKind::InvalidArgument) if `pattern` is not a
    /// valid regular expression.
    pub fn include(mut self, pattern: &str) -> Result<Self> {
        self.include.push(regex(pattern)?);
        Ok(self)
    }

    /// Leaves out the kernels whose name contains a match of this regular expression, even if they
    /// are [included](Self::include). By default none is left out.
    ///
    /// # Errors
    /// Fails with [`InvalidArgument`](crate::ErrorKind::InvalidArgument) if `pattern` is not a
    /// valid regular expression.
    pub fn exclude(mut self, pattern: &str) -> Result<Self> {
        self.exclude.push(regex(pattern)?);
        Ok(self)
    }

    /// Leaves out this many of each kernel's first calls in each process, as warm-up. The default
    /// is 0.
    #[must_use]
    pub fn skip_first(mut self, calls: u64) -> Self {
        self.skip_first = calls;
        self
    }

    /// Leaves out the dispatches and copies that start before this time. By default there is no
    /// start time.
    #[must_use]
    pub fn start(mut self, bound: TimeBound) -> Self {
        self.start = Some(bound);
        self
    }

    /// Leaves out the dispatches and copies that end after this time. By default there is no end
    /// time.
    #[must_use]
    pub fn end(mut self, bound: TimeBound) -> Self {
        self.end = Some(bound);
        self
    }

    /// Sets whether to name each dispatch after its ROCTx range, where it has one, as `rocprofv3
    /// --kernel-rename` does in its CSV. The other filters then see the new names. The default is
    /// `false`.
    #[must_use]
    pub fn kernel_rename(mut self, kernel_rename: bool) -> Self {
        self.kernel_rename = kernel_rename;
        self
    }

    pub(super) fn keeps_name(&self, name: &str) -> bool {
        let matches = |patterns: &[Regex]| patterns.iter().any(|pattern| pattern.is_match(name));
        (self.include.is_empty() || matches(&self.include)) && !matches(&self.exclude)
    }

    pub(super) fn has_window(&self) -> bool {
        self.start.is_some() || self.end.is_some()
    }

    pub(super) fn keeps_everything(&self) -> bool {
        self.include.is_empty()
            && self.exclude.is_empty()
            && self.skip_first == 0
            && !self.has_window()
    }
}

fn regex(pattern: &str) -> core_tensor::Result<Regex> {
    Regex::new(pattern).map_err(|error| {
        // The lines before the last only point at the place.
        let error = error.to_string();
        let cause = error
            .lines()
            .last()
            .unwrap_or_default()
            .trim_start_matches("error: ");
        core_tensor::Error::invalid_argument(format_args!(
            "`{pattern}` is no regular expression: {cause}"
        ))
    })
}
