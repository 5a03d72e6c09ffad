//! The settings of a comparison of files.

use super::pattern::{self, matches, matches_any};
use crate::io::Monitor;
use crate::{Error, Result, Tolerance};

/// The options of [`diff`](crate::diff()): which tensors are paired, and how they are judged.
///
/// Prefixes are stripped first, and then names are renamed. Every other pattern applies to the
/// names that result, which are those of the report. In a pattern `*` stands for any text, and the
/// rest must match the whole name. A pattern that matches no name is an error, unless it excludes.
///
/// ```
/// use core_tensor::{DiffOptions, TensorFile, Tolerance, diff_tensors};
///
/// // The port has another name for the layer, and keeps its weight transposed.
/// let weight = core_tensor::Tensor::from_vec([3, 2], vec![0.0_f32, 3.0, 1.0, 4.0, 2.0, 5.001])?;
/// let options = DiffOptions::new()
///     .strip_expected_prefix("model.")
///     .rename_actual("layers.*.kernel", "*.weight")
///     .transpose_actual("*.weight")
///     .select("0.weight")
///     .tolerance(Tolerance::torch().atol(1e-2));
///
/// let original = TensorFile::open("tests/fixtures/files/checkpoint.pt")?;
/// let report = diff_tensors([("layers.0.kernel", weight)], &original, &options)?;
/// assert!(report.passed(), "{report:#}");
/// # Ok::<(), core_tensor::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct DiffOptions {
    tolerance: Tolerance,
    tolerances: Vec<(String, Tolerance)>,
    pub(super) actual: Mapping,
    pub(super) expected: Mapping,
    selected: Vec<String>,
    pub(super) excluded: Vec<String>,
    pub(super) common_only: bool,
    pub(super) squeezes: bool,
    pub(super) plain_numbers: bool,
    pub(super) keeps_going: bool,
    pub(super) relative_errors: bool,
    pub(super) monitor: Monitor,
}

/// What is done to one side before it is compared.
#[derive(Clone, Debug, Default)]
pub(super) struct Mapping {
    prefix: String,
    pub(super) renames: Vec<(String, String)>,
    pub(super) transposed: Vec<String>,
}

impl DiffOptions {
    /// Creates options that compare every tensor under its own name, with [`Tolerance::new`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets when two tensors count as the same. The default is [`Tolerance::new`].
    #[must_use]
    pub fn tolerance(mut self, tolerance: Tolerance) -> Self {
        self.tolerance = tolerance;
        self
    }

    /// Sets the tolerance for the names that match `pattern`. If several patterns match a name, the
    /// last one applies. By default all names share one [`tolerance`](Self::tolerance).
    #[must_use]
    pub fn tolerance_for(mut self, pattern: impl Into<String>, tolerance: Tolerance) -> Self {
        self.tolerances.push((pattern.into(), tolerance));
        self
    }

    /// Takes a prefix such as `module.` off the actual names that have it. By default nothing is
    /// stripped.
    #[must_use]
    pub fn strip_actual_prefix(mut self, prefix: impl Into<String>) -> Self {
        self.actual.prefix = prefix.into();
        self
    }

    /// Takes a prefix off the expected names that have it. By default nothing is stripped.
    #[must_use]
    pub fn strip_expected_prefix(mut self, prefix: impl Into<String>) -> Self {
        self.expected.prefix = prefix.into();
        self
    }

    /// Renames the actual tensors that match `from`. The text that each `*` of `from` matches fills
    /// the next `*` of `to`. Only the first rule that matches a name applies, and by default there
    /// are no rules.
    ///
    /// The tensor of a `.npy` file is named `array`, so renaming that pairs it with any other.
    #[must_use]
    pub fn rename_actual(mut self, from: impl Into<String>, to: impl Into<String>) -> Self {
        self.actual.renames.push((from.into(), to.into()));
        self
    }

    /// Renames the expected tensors that match `from`, with the patterns of
    /// [`rename_actual`](Self::rename_actual). By default there are no rules.
    #[must_use]
    pub fn rename_expected(mut self, from: impl Into<String>, to: impl Into<String>) -> Self {
        self.expected.renames.push((from.into(), to.into()));
        self
    }

    /// Swaps the last two axes of the actual tensors that match `pattern`. A tensor with fewer axes
    /// stays as it is. By default none is transposed.
    #[must_use]
    pub fn transpose_actual(mut self, pattern: impl Into<String>) -> Self {
        self.actual.transposed.push(pattern.into());
        self
    }

    /// Swaps the last two axes of the expected tensors that match `pattern`. By default none is
    /// transposed.
    #[must_use]
    pub fn transpose_expected(mut self, pattern: impl Into<String>) -> Self {
        self.expected.transposed.push(pattern.into());
        self
    }

    /// Sets whether shapes may differ in axes of length 1, such as a batch of one. Such tensors are
    /// compared and reported without those axes. The default is `false`.
    #[must_use]
    pub fn squeeze(mut self, squeeze: bool) -> Self {
        self.squeezes = squeeze;
        self
    }

    /// Compares only the names that match `pattern`. Call it again to select more. By default every
    /// name is selected.
    #[must_use]
    pub fn select(mut self, pattern: impl Into<String>) -> Self {
        self.selected.push(pattern.into());
        self
    }

    /// Leaves out the names that match `pattern`, even if they are selected. By default none is
    /// excluded.
    #[must_use]
    pub fn exclude(mut self, pattern: impl Into<String>) -> Self {
        self.excluded.push(pattern.into());
        self
    }

    /// Sets whether only the names that both sides have are compared. The report lists the others
    /// as left out, and having no name in common is an error. The default is `false`, so a name on
    /// one side only fails.
    #[must_use]
    pub fn common_only(mut self, common_only: bool) -> Self {
        self.common_only = common_only;
        self
    }

    /// Sets whether the [plain numbers](crate::TensorFile::with_plain_numbers) of a PyTorch file,
    /// such as a loss or a list of token ids, are compared too. The default is `false`.
    #[must_use]
    pub fn plain_numbers(mut self, plain_numbers: bool) -> Self {
        self.plain_numbers = plain_numbers;
        self
    }

    /// Sets whether a tensor that cannot be read is reported as
    /// [`Unreadable`](crate::Outcome::Unreadable) among the others. By default it is an error.
    #[must_use]
    pub fn keep_going(mut self, keep_going: bool) -> Self {
        self.keeps_going = keep_going;
        self
    }

    /// Sets whether tensors that pass get a [relative L2 error](crate::Comparison::relative_l2)
    /// too, which shows how an error grows from layer to layer. It takes a little longer, so the
    /// default is `false`.
    #[must_use]
    pub fn relative_errors(mut self, relative_errors: bool) -> Self {
        self.relative_errors = relative_errors;
        self
    }

    /// Sets the callback that receives progress, in bytes of the expected tensors, and can cancel.
    /// By default there is none.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }

    pub(super) fn validate(&self) -> Result<()> {
        self.tolerance.validate()?;
        for (pattern, tolerance) in &self.tolerances {
            let in_pattern = |error: Error| error.context(format_args!("`{pattern}`"));
            tolerance.validate().map_err(in_pattern)?;
        }
        for (from, to) in self.actual.renames.iter().chain(&self.expected.renames) {
            if to.matches('*').count() > from.matches('*').count() {
                return Err(Error::invalid_argument(format_args!(
                    "`{from}` cannot be renamed to `{to}`, which has more `*`"
                )));
            }
        }
        Ok(())
    }

    pub(super) fn patterns_that_must_match(&self) -> impl Iterator<Item = &String> {
        let of_tolerances = self.tolerances.iter().map(|(pattern, _)| pattern);
        of_tolerances
            .chain(&self.selected)
            .chain(&self.actual.transposed)
            .chain(&self.expected.transposed)
    }

    pub(super) fn selects(&self, name: &str) -> bool {
        (self.selected.is_empty() || matches_any(&self.selected, name))
            && !matches_any(&self.excluded, name)
    }

    pub(super) fn tolerance_of(&self, name: &str) -> &Tolerance {
        let mut by_name = self.tolerances.iter();
        let last = by_name.rfind(|(pattern, _)| matches(pattern, name));
        last.map_or(&self.tolerance, |(_, tolerance)| tolerance)
    }
}

impl Mapping {
    pub(super) fn strip<'a>(&self, name: &'a str) -> &'a str {
        name.strip_prefix(&self.prefix).unwrap_or(name)
    }

    /// A name of the side, as the report has it.
    pub(super) fn apply(&self, name: &str) -> String {
        let name = self.strip(name);
        let mut rules = self.renames.iter();
        let renamed = rules.find_map(|(from, to)| pattern::rename(from, to, name));
        renamed.unwrap_or_else(|| name.to_owned())
    }
}
