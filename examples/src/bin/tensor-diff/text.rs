//! The report for people: the first failure in detail, a line for each tensor, and the verdict.

use std::fmt::{self, Display};

use assay_examples::{Table, left, right, words};
use core_tensor::{Comparison, DiffReport, Hint, Outcome, escape_controls};

pub(crate) struct Report<'a>(pub(crate) &'a DiffReport);

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let report = self.0;
        if let Some(first) = report.first_failure() {
            self.write_detail(f, first)?;
            // A name on one side only says nothing of where the values part.
            let differs = |(_, outcome): &(&str, &Outcome)| {
                outcome.comparison().is_some() && !outcome.passed()
            };
            let first_to_differ = report.tensors_in_order().find(differs);
            if let Some(second) = first_to_differ.filter(|(name, _)| *name != first.0) {
                self.write_detail(f, second)?;
            }
        }
        writeln!(f, "{}\n", self.table())?;

        for (heading, values) in [
            (
                "not compared, in the actual file",
                report.left_out_of_actual(),
            ),
            (
                "not compared, in the expected file",
                report.left_out_of_expected(),
            ),
        ] {
            f.write_str(&left_out_line(heading, values))?;
        }
        let is_unpaired =
            |outcome: &Outcome| matches!(outcome, Outcome::OnlyInActual | Outcome::OnlyInExpected);
        if report.tensors().all(|(_, outcome)| is_unpaired(outcome)) {
            writeln!(
                f,
                "no name is in both files; see --strip-actual, --strip-expected and --rename-actual"
            )?;
        }
        write!(f, "{report}")
    }
}

impl Report<'_> {
    fn write_detail(
        &self,
        f: &mut fmt::Formatter<'_>,
        (name, outcome): (&str, &Outcome),
    ) -> fmt::Result {
        let explanation = outcome.to_string().replace('\n', "\n    ");
        writeln!(f, "FAIL {}: {explanation}", escape_controls(name))?;
        if let Some(hint) = self.0.hint(name) {
            writeln!(f, "    hint: {hint}{}", flag_for(hint))?;
        }
        writeln!(f)
    }

    fn table(&self) -> Table {
        let mut table = Table::new([
            left(""),
            left("tensor"),
            left("dtype"),
            left("shape"),
            right("relative L2"),
            right("max abs diff"),
            left("note"),
        ]);
        for (name, outcome) in self.0.tensors_in_order() {
            let verdict = if outcome.passed() { "ok" } else { "FAIL" };
            let (figures, mut notes) = match outcome.comparison() {
                Some(comparison) => (figures(comparison), notes(comparison)),
                None => (Default::default(), vec![outcome.to_string()]),
            };
            notes.extend(self.0.hint(name).map(Hint::to_string));
            let start = [verdict.to_owned(), name.to_owned()];
            table.row(start.into_iter().chain(figures).chain([notes.join("; ")]));
        }
        table
    }
}

/// A line that names the first few values, or nothing if there are none.
pub(crate) fn left_out_line(heading: &str, values: &[(String, String)]) -> String {
    if values.is_empty() {
        return String::new();
    }
    let items = values.iter().map(|(name, what)| format!("{name} ({what})"));
    format!("{heading}: {}\n", words::listed(items, values.len()))
}

fn flag_for(hint: &Hint) -> &'static str {
    match hint {
        Hint::Transposed => "; see --transpose-actual",
        Hint::UnitAxes => "; see --squeeze",
        Hint::Rounded => "; see --ulps 0.5 --ignore-dtype",
        Hint::MatchesActual(_) | Hint::MatchesExpected(_) => "; see --rename-actual",
        _ => "",
    }
}

fn figures(comparison: &Comparison) -> [String; 4] {
    let count = comparison.expected_shape().element_count() as u64;
    let is_all_nan = count > 0 && comparison.nan_on_both_sides() == count;
    let figure = |value: Option<f64>| match value {
        _ if is_all_nan => "NaN".to_owned(),
        _ if comparison.is_exact() => "0".to_owned(),
        Some(value) => format!("{value:.2e}"),
        None => "-".to_owned(),
    };
    // The worst element also covers integers, and differences that are not finite.
    let worst = comparison.worst().and_then(|worst| worst.absolute_error());
    let greatest = match worst {
        Some(worst) if !worst.is_finite() => Some(worst),
        _ => comparison.max_abs().or(worst),
    };
    [
        comparison.actual_dtype().to_string(),
        comparison.actual_shape().to_string(),
        figure(comparison.relative_l2()),
        figure(greatest),
    ]
}

fn notes(comparison: &Comparison) -> Vec<String> {
    let mut notes = Vec::new();
    if !comparison.shape_match() {
        notes.push(format!("expected {}", comparison.expected_shape()));
    }
    if !comparison.dtype_match() {
        notes.push(format!("expected {}", comparison.expected_dtype()));
    }
    let all = words::count(comparison.expected_shape().element_count());
    for (count, what) in [
        (comparison.mismatches().unwrap_or(0), "differ"),
        (comparison.nan_on_both_sides(), "are NaN on both sides"),
    ] {
        if count > 0 {
            notes.push(format!("{} of {all} {what}", words::count(count)));
        }
    }
    notes
}
