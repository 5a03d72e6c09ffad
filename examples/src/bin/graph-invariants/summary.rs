//! A validation's result in a few lines, for people.

use assay_examples::{Table, Verdict, left, note, right, words};
use core_tensor::Result;
use graph_invariants::{Finding, ValidateReport};

const MAX_ROWS: usize = 30;

/// Prints the summary on standard error, and gives the verdict.
pub(crate) fn conclude(report: &ValidateReport) -> Result<Verdict> {
    note(report);
    note_parity(report);

    let findings = report.findings();
    let shown = &findings[..findings.len().min(MAX_ROWS)];
    if !shown.is_empty() {
        note(table(shown));
    }
    if let Some(more) = words::and_more(findings.len() - shown.len()) {
        note(format_args!("{more} under \"findings\" in the report"));
    }
    Ok(report.passed().into())
}

fn note_parity(report: &ValidateReport) {
    let (Some(len), Some(inexact)) = (report.legacy_num_graphs(), report.num_inexact()) else {
        return;
    };
    if len != report.num_graphs() {
        let graphs = words::counted(len, "graph");
        note(format_args!(
            "the lengths differ: the legacy dataset has {graphs}"
        ));
    }
    if inexact > 0 {
        let count = words::count(inexact);
        note(format_args!(
            "graphs that are not identical bit for bit: {count}"
        ));
    } else if len > 0 && report.num_checked() > 0 {
        note("every compared graph is identical to its legacy graph, bit for bit");
    }
}

fn table(findings: &[Finding]) -> Table {
    let mut table = Table::new([
        left("check"),
        right("graphs"),
        right("first"),
        left("what is wrong there"),
    ]);
    for finding in findings {
        let prefix = if finding.is_parity() {
            "parity of "
        } else {
            ""
        };
        table.row([
            format!("{prefix}{}", finding.name()),
            words::count(finding.graphs()),
            finding.first_graph().to_string(),
            finding.detail().to_owned(),
        ]);
    }
    table
}
