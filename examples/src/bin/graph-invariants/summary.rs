//! A validation's result in a few lines, for people.

use assay_examples::{Table, Verdict, left, note, right, warn, words};
use core_tensor::Result;
use graph_invariants::{Finding, ValidateReport};

const MAX_ROWS: usize = 30;

/// Prints the summary on standard error, and gives the verdict.
pub(crate) fn conclude(report: &ValidateReport) -> Result<Verdict> {
    note(report);
    note_parity(report);

    warn(report.warnings());

    let lacks_docking = lacks_docking_fields(report);
    let findings = report.findings().iter();
    let findings: Vec<_> = findings
        .filter(|finding| finding.is_parity() || !lacks_docking)
        .collect();
    let shown = &findings[..findings.len().min(MAX_ROWS)];
    if !shown.is_empty() {
        note(table(shown));
    }
    if let Some(more) = words::and_more(findings.len() - shown.len()) {
        note(format_args!("{more} under \"findings\" in the report"));
    }
    if lacks_docking {
        note(
            "these graphs are no docking poses, which the default schema is for: try --schema pyg or --schema training",
        );
    }
    report.require_readable()?;
    Ok(report.passed().into())
}

/// Whether no graph has any of the fields that only poses have.
fn lacks_docking_fields(report: &ValidateReport) -> bool {
    let readable = report.num_checked() - report.num_unreadable().min(report.num_checked());
    let always_fails = |check: &&str| report.failure_counts().get(*check) == Some(&readable);
    readable > 0
        && ["is_protein_Nx1", "y_true_Nx1", "y_pred_Nx3", "y_grt_Nx3"]
            .iter()
            .all(always_fails)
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
    } else if len > 0 && report.num_checked() > report.num_unreadable() {
        note("every compared graph is identical to its legacy graph, bit for bit");
    }
    if report.num_other_class() > 0 {
        warn([format!(
            "graphs that differ in their class, or in which attributes are NumPy arrays, so that PyG may batch them differently: {}",
            words::count(report.num_other_class())
        )]);
    }
}

fn table(findings: &[&Finding]) -> Table {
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
            match finding.first_source() {
                Some(source) => format!("{} ({source})", finding.first_graph()),
                None => finding.first_graph().to_string(),
            },
            finding.detail().to_owned(),
        ]);
    }
    table
}
