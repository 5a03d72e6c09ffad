//! `graph-invariants duplicates`.

use std::path::PathBuf;

use assay_examples::{
    Common, Table, Verdict, left, progress_bar, right, unless_stdout_closed, warn, words,
};
use core_tensor::Result;
use graph_invariants::{Dataset, DuplicatesOptions, DuplicatesReport, duplicates};

use crate::names;

const MAX_ROWS: usize = 10;
const EXAMPLE: &str = "\
Example:
  graph-invariants duplicates train.pt test.pt --report repeats.json
  graph-invariants convert test.pt test --exclude repeats.json";

/// Find identical graphs, conflicting labels, and leaks between splits
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub(crate) struct Args {
    /// The datasets. Of identical graphs, all but the earliest count as repeats
    #[arg(required = true, value_name = "DATASET")]
    datasets: Vec<PathBuf>,
    /// The attributes that are labels
    #[arg(long, value_name = "A,B", value_delimiter = ',', default_values = DuplicatesOptions::DEFAULT_LABELS)]
    labels: Vec<String>,
    /// Tensors to leave out, such as an identifier
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Also write the report to this file, as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let datasets: Vec<_> = self
            .datasets
            .iter()
            .map(Dataset::open)
            .collect::<Result<_, _>>()?;
        if let Some(path) = &self.report {
            datasets
                .iter()
                .try_for_each(|dataset| dataset.check_output(path))?;
        }
        let options = DuplicatesOptions::new()
            .labels(names(&self.labels))
            .ignore(names(&self.ignore))
            .monitor(progress_bar("reading"));
        let report = duplicates(&datasets, &options)?;

        let saved = self.report.map_or(Ok(()), |path| report.save(path));
        common.show(&report, || text(&report))?;
        warn(report.warnings());
        unless_stdout_closed(saved)?;
        report.require_readable()?;
        Ok(report.passed().into())
    }
}

fn text(report: &DuplicatesReport) -> String {
    let [compared, labels] = [report.compared(), report.labels()].map(|names| match names.len() {
        0 => "none".to_owned(),
        len => words::listed(names, len),
    });
    let mut lines = vec![
        report.to_string(),
        format!("compared: {compared}; labels: {labels}"),
    ];
    lines.extend(
        report
            .leaks()
            .iter()
            .take(MAX_ROWS)
            .map(|leak| format!("leak: {leak}")),
    );
    lines.extend(words::and_more(
        report.leaks().len().saturating_sub(MAX_ROWS),
    ));

    let mut table = Table::new([right("size"), left("labels"), left("graphs")]);
    for group in report.groups().iter().take(MAX_ROWS) {
        let labels = if group.labels_conflict() {
            "conflict"
        } else {
            ""
        };
        table.row([
            words::count(group.size()),
            labels.to_owned(),
            words::listed(group.graphs(), group.size()),
        ]);
    }
    lines.extend((!table.is_empty()).then(|| table.to_string()));
    lines.extend(words::and_more(
        report.num_groups().saturating_sub(MAX_ROWS),
    ));
    lines.join("\n")
}
