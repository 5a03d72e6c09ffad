//! The report for people: failures first, then a table of what passed, then the verdict.

use std::fmt::{self, Display};

use assay_examples::{Table, left, right};
use core_tensor::{Comparison, DiffReport, Outcome, escape_controls};

pub(crate) struct Report<'a>(pub(crate) &'a DiffReport);

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let report = self.0;
        for (name, outcome) in report.failures() {
            let explanation = outcome.to_string().replace('\n', "\n    ");
            writeln!(f, "FAIL {}: {explanation}", escape_controls(name))?;
        }
        if !report.passed() {
            writeln!(f)?;
        }

        let table = table_of_passed(report);
        if !table.is_empty() {
            writeln!(f, "{table}\n")?;
        }

        let all = report.tensors().len();
        if report.passed() {
            return write!(f, "PASSED: {all} of {all} tensors agree");
        }
        write!(
            f,
            "FAILED: {} of {all} tensors differ",
            report.failures().count()
        )?;
        let is_unpaired = |(_, outcome): (&str, &Outcome)| outcome.comparison().is_none();
        if report.tensors().all(is_unpaired) {
            write!(
                f,
                "\nno name is in both files; --strip-actual and --strip-expected take off a prefix"
            )?;
        }
        Ok(())
    }
}

fn table_of_passed(report: &DiffReport) -> Table {
    let mut table = Table::new([
        left("passed"),
        left("dtype"),
        left("shape"),
        right("max abs diff"),
        right("mean abs diff"),
    ]);
    for (name, outcome) in report.tensors() {
        if let Some(comparison) = outcome
            .comparison()
            .filter(|comparison| comparison.passed())
        {
            table.row([
                name.to_owned(),
                comparison.actual_dtype().to_string(),
                comparison.actual_shape().to_string(),
                difference(comparison, comparison.max_abs()),
                difference(comparison, comparison.mean_abs()),
            ]);
        }
    }
    table
}

fn difference(comparison: &Comparison, figure: Option<f64>) -> String {
    match figure {
        _ if comparison.is_exact() => "0".to_owned(),
        Some(figure) => format!("{figure:.2e}"),
        None => "-".to_owned(),
    }
}
