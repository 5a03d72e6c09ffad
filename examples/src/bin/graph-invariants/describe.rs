//! `graph-invariants describe`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use assay_examples::{Common, Table, Verdict, left, progress_bar, right, warn, words};
use core_tensor::{Result, escape_controls};
use graph_invariants::{
    AttributeSummary, Dataset, DescribeOptions, DescribeReport, Dim, Scalar, describe,
};

const MAX_LABELS: usize = 20;
const EXAMPLE: &str = "\
Example:
  graph-invariants describe data.pt --write-schema schema.json
  graph-invariants validate --dataset new.pt --schema schema.json --all";

/// List a dataset's attributes, sizes and labels
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub(crate) struct Args {
    /// The dataset to read
    dataset: PathBuf,
    /// Write what is true of the tensors as a file for `validate --schema`
    #[arg(long, visible_alias = "out", value_name = "FILE")]
    write_schema: Option<PathBuf>,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let dataset = Dataset::open(&self.dataset)?;
        if let Some(path) = &self.write_schema {
            dataset.check_output(path)?;
        }
        let report = describe(
            &dataset,
            &DescribeOptions::new().monitor(progress_bar("reading")),
        )?;
        if let Some(path) = &self.write_schema {
            report.save_schema(path)?;
        }
        common.show(&report, || text(&report))?;
        warn(report.warnings());
        report.require_readable()?;
        Ok(Verdict::Passed)
    }
}

fn text(report: &DescribeReport) -> String {
    let mut head = vec![report.to_string()];
    head.extend(counts("splits", report.splits()));
    head.extend(counts("classes", report.classes()));
    let tables = [attributes(report), sizes(report)];
    let tables = tables
        .iter()
        .filter(|table| !table.is_empty())
        .map(Table::to_string);
    let labels = report.attributes().iter().filter_map(labels);
    Vec::from_iter([head.join("\n")].into_iter().chain(tables).chain(labels)).join("\n\n")
}

fn counts(what: &str, counts: &BTreeMap<String, usize>) -> Option<String> {
    let items = counts
        .iter()
        .map(|(name, &count)| format!("{name} ({})", words::count(count)));
    (!counts.is_empty()).then(|| format!("{what}: {}", words::listed(items, counts.len())))
}

fn attributes(report: &DescribeReport) -> Table {
    let mut table = Table::new([
        left("attribute"),
        right("graphs"),
        left("kind"),
        left("shape"),
        right("min"),
        right("max"),
        right("not finite"),
    ]);
    for attribute in report.attributes() {
        let shape = attribute
            .shape()
            .map(|dims| Vec::from_iter(dims.iter().map(Dim::to_string)).join(", "));
        let [min, max] = attribute
            .range()
            .map(|range| range.map(bound))
            .unwrap_or_default();
        let non_finite = Some(attribute.non_finite()).filter(|&count| count > 0);
        table.row([
            attribute.name().to_owned(),
            words::count(attribute.graphs()),
            attribute.kinds().join(" or "),
            match shape {
                Some(shape) => format!("[{shape}]"),
                None if attribute.dtype().is_some() => "ranks differ".to_owned(),
                None => String::new(),
            },
            min,
            max,
            non_finite.map(words::count).unwrap_or_default(),
        ]);
    }
    table
}

/// Floats get five significant digits.
fn bound(bound: &Scalar) -> String {
    match *bound {
        Scalar::Float(number) => {
            let rounded = format!("{number:.4e}").parse().unwrap_or(number);
            Scalar::Float(rounded).to_string()
        }
        _ => bound.to_string(),
    }
}

fn sizes(report: &DescribeReport) -> Table {
    let figures = ["mean", "std", "min", "25%", "median", "75%", "max"].map(right);
    let mut table = Table::new([left("")].into_iter().chain(figures));
    for size in report.sizes() {
        let moments = [size.mean(), size.std()].map(|figure| format!("{figure:.2}"));
        let quantiles = size.quantiles().map(|figure| figure.to_string());
        table.row(
            [size.name().to_owned()]
                .into_iter()
                .chain(moments)
                .chain(quantiles),
        );
    }
    table
}

fn labels(attribute: &AttributeSummary) -> Option<String> {
    let counts = attribute.label_counts()?;
    let total: u64 = counts.values().sum();
    let mut table = Table::new([
        right(escape_controls(attribute.name())),
        right("count"),
        right("share"),
    ]);
    for (label, &count) in counts.iter().take(MAX_LABELS) {
        table.row([
            label.to_string(),
            words::count(count),
            words::percent(count as f64 / total as f64),
        ]);
    }
    Some(
        match words::and_more(counts.len().saturating_sub(MAX_LABELS)) {
            Some(more) => format!("{table}\n{more} with --json"),
            None => table.to_string(),
        },
    )
}
