//! A validation's result in a few lines, for people.

use std::fmt::{self, Display};

use assay_examples::{Table, human};
use graph_invariants::{Finding, ValidateReport};

const MAX_ROWS: usize = 30;

pub(crate) struct Summary<'a>(pub(crate) &'a ValidateReport);

impl Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let report = self.0;
        if report.num_graphs() == 0 {
            return f.write_str("FAILED: the dataset has no graphs");
        }
        write_counts(f, report)?;
        write_parity(f, report)?;

        let findings = report.findings();
        if !findings.is_empty() {
            write!(f, "\n{}", table(&findings[..findings.len().min(MAX_ROWS)]))?;
        }
        if findings.len() > MAX_ROWS {
            write!(
                f,
                "\nand {} more under \"findings\" in the report",
                findings.len() - MAX_ROWS
            )?;
        }
        Ok(())
    }
}

fn write_counts(f: &mut fmt::Formatter<'_>, report: &ValidateReport) -> fmt::Result {
    write!(f, "{}: ", human::verdict(report.passed()))?;
    if let Some(shard) = report.shard() {
        write!(f, "shard {shard}: ")?;
    }
    write!(
        f,
        "checked {} of {} graphs ({} nodes, {} edges), {} failed",
        count(report.num_checked()),
        count(report.num_graphs()),
        human::count(report.total_nodes()),
        human::count(report.total_edges()),
        count(report.num_failed()),
    )
}

fn write_parity(f: &mut fmt::Formatter<'_>, report: &ValidateReport) -> fmt::Result {
    let (Some(len), Some(inexact)) = (report.legacy_num_graphs(), report.num_inexact()) else {
        return Ok(());
    };
    if len != report.num_graphs() {
        write!(
            f,
            "\nthe lengths differ: the legacy dataset has {} graphs",
            count(len)
        )?;
    }
    match inexact {
        0 => f.write_str("\nevery compared graph is identical to its legacy graph, bit for bit"),
        _ => write!(
            f,
            "\ngraphs that are not identical bit for bit: {}",
            count(inexact)
        ),
    }
}

fn table(findings: &[Finding]) -> Table {
    let mut table = Table::new(["check", "graphs>", "first>", "what is wrong there"]);
    for finding in findings {
        let prefix = if finding.is_parity() {
            "parity of "
        } else {
            ""
        };
        table.row([
            format!("{prefix}{}", finding.name()),
            count(finding.graphs()),
            finding.first_graph().to_string(),
            finding.detail().to_owned(),
        ]);
    }
    table
}

fn count(number: usize) -> String {
    human::count(number as u64)
}
