//! A comparison as a comment on a pull request, in GitHub's flavour of Markdown.
//!
//! Text from a profile stands only in code, where it can neither format nor mention anyone.

use core_tensor::escape_controls;
use core_tensor::support::words;

use super::short_names::shorten_names;
use crate::{DiffReport, DiffRow, GateReport, GroupBy, Reason, Verdict};

/// These keep a comment far below GitHub's limit of 65,536 characters.
const MAX_ROWS: usize = 30;
const MAX_REASONS: usize = 10;
const NAME_WIDTH: usize = 72;

impl DiffReport {
    /// Returns the report as Markdown, for a comment on a pull request.
    ///
    /// It lists the first 30 kernels whose time or number of calls changed.
    ///
    /// ```
    /// use rocpd_compare::{DiffOptions, Dispatch, Process, Profile, diff};
    ///
    /// let run = |ns: u64| {
    ///     let calls = (1..=5).map(|id| Dispatch::new(id, "gemm", id * 90_000, id * 90_000 + ns));
    ///     Profile::from_processes([Process::new(calls)])
    /// };
    /// let comment = diff(&run(50_000)?, &run(60_000)?, &DiffOptions::new())?.to_markdown();
    /// assert!(comment.contains("| **slower** | `gemm` | 5 | mean | 50 µs | 60 µs | +20.0% |"));
    /// # Ok::<(), rocpd_compare::Error>(())
    /// ```
    pub fn to_markdown(&self) -> String {
        let heading = format!("### Kernel diff: {}", words::verdict(self.passed()));
        let mut blocks = vec![heading, format!("{}.", total(self))];
        if !self.has_common_kernel() {
            blocks.push("The runs have no kernel in common.".to_owned());
        }
        if self.exceeds_total_threshold() {
            blocks.push("The total grew by more than its threshold.".to_owned());
        }
        blocks.extend(table(self.kernels(), self.group_by(), |row| {
            row.verdict() == Verdict::Slower
        }));
        blocks.extend(ending(self));
        blocks.join("\n\n")
    }
}

impl GateReport {
    /// Returns the report as Markdown, for a comment on a pull request.
    ///
    /// It lists the first 10 reasons, and the first 30 kernels whose time or number of calls
    /// changed.
    ///
    /// ```
    /// use rocpd_compare::{Dispatch, GateOptions, Process, Profile, gate};
    ///
    /// let run = |ns| Profile::from_processes([Process::new([Dispatch::new(1, "gemm", 1, ns)])]);
    /// let comment = gate(&run(4001)?, &run(9001)?, &GateOptions::new())?.to_markdown();
    /// assert!(comment.contains("- the total kernel time grew by 125.0%"));
    /// # Ok::<(), rocpd_compare::Error>(())
    /// ```
    pub fn to_markdown(&self) -> String {
        let comparison = self.comparison();
        let mut blocks = vec![format!(
            "### Kernel gate: {}",
            words::verdict(self.passed())
        )];
        blocks.extend(reasons(self.reasons()));
        blocks.push(format!(
            "{}, with a limit of +{}. Runs: {} of the base, {} new.",
            total(comparison),
            words::percent(self.total_limit()),
            self.base_runs(),
            self.new_runs(),
        ));
        blocks.extend(table(
            comparison.kernels(),
            comparison.group_by(),
            DiffRow::fails_gate,
        ));
        if !self.collectives().is_empty() {
            blocks.push(
                "Collectives include waiting for other ranks, and are not judged:".to_owned(),
            );
            let rows: Vec<_> = self.collectives().iter().collect();
            blocks.push(rows_as_table(&rows, comparison.group_by(), |row| {
                row.verdict().to_string()
            }));
        }
        blocks.extend(ending(comparison));
        blocks.join("\n\n")
    }
}

fn total(report: &DiffReport) -> String {
    let [base, new] =
        [report.base_total_ns(), report.new_total_ns()].map(|ns| words::nanoseconds(ns as f64));
    format!(
        "Total kernel time: {base} → {new} ({:+.1}%)",
        100.0 * report.total_growth()
    )
}

fn reasons(reasons: &[Reason]) -> Option<String> {
    let listed = &reasons[..reasons.len().min(MAX_REASONS)];
    let names = shorten_names(
        listed
            .iter()
            .map(|reason| reason.kernel().unwrap_or_default()),
        NAME_WIDTH,
    );
    let line = |(reason, name): (&Reason, String)| match reason.kernel() {
        Some(_) => format!("- {}: {}", reason.message(), code(&name)),
        None => format!("- {}", reason.message()),
    };
    let mut lines: Vec<_> = listed.iter().zip(names).map(line).collect();
    lines.extend(words::and_more(reasons.len() - listed.len()).map(|more| format!("- {more}")));
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// The rows that fail come first, so that none of them is cut off for another.
fn table(rows: &[DiffRow], group_by: GroupBy, fails: fn(&DiffRow) -> bool) -> Option<String> {
    let mut notable: Vec<_> = rows.iter().filter(|row| row.is_notable()).collect();
    notable.sort_by_key(|row| !fails(row));
    let verdict = |row: &DiffRow| match row.verdict() {
        verdict if fails(row) => format!("**{verdict}**"),
        Verdict::Slower => "slower (minor)".to_owned(),
        verdict => verdict.to_string(),
    };
    (!notable.is_empty()).then(|| rows_as_table(&notable, group_by, verdict))
}

fn rows_as_table(
    rows: &[&DiffRow],
    group_by: GroupBy,
    verdict: impl Fn(&DiffRow) -> String,
) -> String {
    let mut lines = vec![
        "| verdict | kernel | calls | by | base | new | change | total | resources |".to_owned(),
        "| --- | --- | ---: | --- | ---: | ---: | ---: | ---: | --- |".to_owned(),
    ];
    let names = shorten_names(rows.iter().map(|row| row.group().name()), NAME_WIDTH);
    for (row, name) in rows.iter().zip(names).take(MAX_ROWS) {
        // Within a table, even code needs its bars escaped.
        let mut kernel = code(&name).replace('|', "\\|");
        if let (GroupBy::Launch, Some(grid), Some(workgroup)) =
            (group_by, row.group().grid(), row.group().workgroup())
        {
            let [grid, workgroup] = [grid, workgroup].map(|[x, y, z]| format!("{x}×{y}×{z}"));
            kernel += &format!(" {grid} in groups of {workgroup}");
        }
        let resources = row.resource_changes().iter().map(ToString::to_string);
        lines.push(format!(
            "| {} | {kernel} | {} | {} |",
            verdict(row),
            figures(row).join(" | "),
            Vec::from_iter(resources).join(", "),
        ));
    }
    lines.extend(
        words::and_more(rows.len().saturating_sub(MAX_ROWS)).map(|more| format!("\n{more}")),
    );
    lines.join("\n")
}

/// The cells from `calls` to `total`.
fn figures(row: &DiffRow) -> [String; 6] {
    let (calls, growth) = (row.calls_label(), row.growth_label());
    let Some((statistic, change)) = row.deciding_change() else {
        let [base, new] = [row.base_statistics(), row.new_statistics()]
            .map(|side| side.map_or_else(String::new, |side| words::nanoseconds(side.mean_ns())));
        return [calls, "mean".to_owned(), base, new, String::new(), growth];
    };
    let [base, new] = [change.base_ns(), change.new_ns()].map(words::nanoseconds);
    let percent = format!(
        "{:+.1}%",
        100.0 * change.difference_ns() / change.base_ns().max(1.0)
    );
    [calls, statistic.to_owned(), base, new, percent, growth]
}

fn ending(report: &DiffReport) -> Vec<String> {
    let counts = Verdict::ALL
        .iter()
        .map(|&verdict| format!("{} {verdict}", report.count(verdict)));
    let mut blocks = vec![format!("Kernels: {}.", Vec::from_iter(counts).join(", "))];
    if report.skipped() > 0 {
        blocks.push(format!(
            "Dispatches skipped as invalid or nameless: {}.",
            words::count(report.skipped())
        ));
    }
    blocks.extend(
        report
            .warnings()
            .iter()
            .map(|warning| format!("Warning: {}", code(warning))),
    );
    blocks
}

/// A code span, whose fence is longer than any run of backticks in the text.
fn code(text: &str) -> String {
    let text = escape_controls(text);
    let longest = text
        .split(|character| character != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    let padding = if longest > 0 { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}
