//! The text of a check's report.

use assay_examples::{Table, left, right, words};
use field_data::{CheckReport, Finding, FindingKind};

/// The flag that may help with each kind of finding.
const HINTS: [(FindingKind, &str); 4] = [
    (
        FindingKind::MissingArray,
        "--keys gives the arrays other names",
    ),
    (
        FindingKind::DType,
        "--convert rounds other real dtypes to float32",
    ),
    (
        FindingKind::Shape,
        "--points sets the size of a field, and --convert flattens it",
    ),
    (
        FindingKind::MaskValues,
        "--any-mask allows values other than 0 and 1",
    ),
];

pub(crate) fn text(report: &CheckReport) -> String {
    let tables = [
        listing("finding", report.findings()),
        listing("warning", report.warnings()),
        totals(report),
    ];
    let mut lines: Vec<String> = tables
        .iter()
        .filter(|table| !table.is_empty())
        .map(|table| format!("{table}\n"))
        .collect();
    lines.push(words::verdict(report.passed()).to_owned());
    for (kind, hint) in HINTS {
        if report.findings().iter().any(|found| found.kind() == kind) {
            lines.push(format!("hint: {hint}"));
        }
    }
    lines.join("\n")
}

fn listing(heading: &str, findings: &[Finding]) -> Table {
    let mut table = Table::new([left(heading), left("where and what")]);
    for finding in findings {
        table.row([finding.kind().to_string(), finding.to_string()]);
    }
    table
}

fn totals(report: &CheckReport) -> Table {
    let mut table = Table::new([
        left("split"),
        right("fields"),
        right("findings"),
        right("warnings"),
    ]);
    for split in report.splits() {
        let count = |findings: &[Finding]| {
            let own = findings
                .iter()
                .filter(|found| found.split() == split.name());
            words::count(own.count())
        };
        table.row([
            split.name().to_owned(),
            words::count(split.names().len()),
            count(report.findings()),
            count(report.warnings()),
        ]);
    }
    table
}
