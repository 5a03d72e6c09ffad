//! The text of a check's report.

use assay_examples::{Table, left, right, words};
use field_data::{CheckReport, FieldShape, Finding, FindingKind};

const STACK_HINT: &str =
    "a file of many fields is a stack: name the file as the split, not its folder";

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
        "--points and --input-points set the size of one field, and --convert takes it in any shape",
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
    lines.extend(hints(report).map(|hint| format!("hint: {hint}")));
    lines.join("\n")
}

fn hints(report: &CheckReport) -> impl Iterator<Item = &'static str> {
    let all = || report.findings().iter().chain(report.warnings());
    let was_found = move |kind| all().any(|found| found.kind() == kind);
    // More points would make a whole stack one field, and hide its leaks.
    let is_stack = was_found(FindingKind::Stacked);
    let helps = move |kind| was_found(kind) && !(is_stack && kind == FindingKind::Shape);
    let flags = HINTS.into_iter().filter(move |&(kind, _)| helps(kind));
    flags
        .map(|(_, hint)| hint)
        .chain(is_stack.then_some(STACK_HINT))
}

fn listing(heading: &str, findings: &[Finding]) -> Table {
    let mut table = Table::new([left(heading), left("where and what")]);
    for finding in findings {
        table.row([finding.kind().to_string(), finding.to_string()]);
    }
    table
}

fn totals(report: &CheckReport) -> Table {
    let mut columns = vec![
        left("split"),
        right("fields"),
        right("findings"),
        right("warnings"),
    ];
    if report
        .splits()
        .iter()
        .any(|split| split.target_shape().is_some())
    {
        columns.extend([left("input"), left("target")]);
    }
    let mut table = Table::new(columns);
    let shape = |shape: Option<&FieldShape>| shape.map_or("-".to_owned(), FieldShape::to_string);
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
            shape(split.input_shape()),
            shape(split.target_shape()),
        ]);
    }
    table
}
