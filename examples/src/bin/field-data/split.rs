//! `check` and `prepare`.

use std::path::PathBuf;

use assay_examples::{Table, Verdict, human, print, print_json, progress_bar};
use clap::Args;
use core_tensor::{Error, Result};
use field_data::{
    CheckReport, Finding, FindingKind, PrepareOptions, SplitOptions, SplitSpec, TargetTransform,
};

use crate::{counted, refuse_to_replace};

/// Report every bad file of some splits, and fields that leak from one into another
#[derive(Args)]
#[command(after_help = "\
Examples:
  field-data check data train=800 tune=100 test=100
  field-data check darcy train test --points 1024 --keys x,y --convert")]
pub(crate) struct Check {
    /// The folder that holds a folder for each split
    root: PathBuf,
    /// The splits, training first, each with the number of files that it must hold
    #[arg(required = true, value_name = "SPLIT[=COUNT]")]
    splits: Vec<SplitSpec>,
    #[command(flatten)]
    files: FileFlags,
}

/// Check a split, and pack it with its target transform into one safetensors file
#[derive(Args)]
#[command(after_help = "\
Examples:
  field-data prepare data train=800 --fourier-order 8 --out train.safetensors
  field-data prepare data test --transform-from train.safetensors --out test.safetensors")]
pub(crate) struct Prepare {
    /// The folder that holds a folder for each split
    root: PathBuf,
    /// The split, with the number of files that it must hold
    #[arg(value_name = "SPLIT[=COUNT]")]
    split: SplitSpec,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Add coordinate features of this order; the points must form a square
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    fourier_order: Option<usize>,
    /// Copy mean and deviation from an earlier output instead of fitting them
    #[arg(long, value_name = "FILE")]
    transform_from: Option<PathBuf>,
    #[command(flatten)]
    files: FileFlags,
}

#[derive(Args)]
#[command(about = None, long_about = None)]
struct FileFlags {
    /// The number of points in a field
    #[arg(
        long,
        value_name = "P",
        default_value_t = 4096,
        allow_negative_numbers = true
    )]
    points: usize,
    /// The arrays' names; without MASK the mask is all ones [default: init_value,last_value,sparse_mask]
    #[arg(long, value_name = "INPUT,TARGET[,MASK]")]
    keys: Option<String>,
    /// Allow mask values other than 0 and 1
    #[arg(long)]
    any_mask: bool,
    /// Take any bool, integer or float array of P elements, rounded to float32
    #[arg(long)]
    convert: bool,
}

impl Check {
    pub(crate) fn run(self, json: bool) -> Result<Verdict> {
        let report = field_data::check(&self.root, &self.splits, &self.files.options()?)?;
        if json {
            print_json(&report)?
        } else {
            print_report(&report)?
        }
        verdict(&report)
    }
}

impl Prepare {
    pub(crate) fn run(self, json: bool) -> Result<Verdict> {
        let report = field_data::prepare(&self.root, &self.split, &self.out, &self.options()?)?;
        if json {
            print_json(&report)?;
        } else {
            print_report(report.check())?;
            if let Some(transform) = report.transform() {
                print(format_args!(
                    "wrote {} of {} to {}; target standard deviation {}",
                    counted(report.names().len(), "field"),
                    counted(self.files.points, "point"),
                    self.out.display(),
                    transform.std()
                ))?;
            }
        }
        verdict(report.check())
    }

    fn options(&self) -> Result<PrepareOptions> {
        let mut options = PrepareOptions::new().split_options(self.files.options()?);
        if let Some(order) = self.fourier_order {
            options = options.fourier_order(order);
        }
        if let Some(path) = &self.transform_from {
            refuse_to_replace(path, &self.out)?;
            let transform = TargetTransform::open(path)?;
            let (its, ours) = (transform.mean().len(), self.files.points);
            if its != ours {
                let message = format!("the transform is for {its} points, but --points is {ours}");
                return Err(Error::invalid_argument(message).with_path(path));
            }
            options = options.transform(transform);
        }
        Ok(options)
    }
}

impl FileFlags {
    fn options(&self) -> Result<SplitOptions> {
        let options = SplitOptions::new()
            .points(self.points)
            .any_mask(self.any_mask)
            .convert(self.convert)
            .monitor(progress_bar("reading"));
        let Some(keys) = &self.keys else {
            return Ok(options);
        };
        match keys.split(',').collect::<Vec<_>>()[..] {
            [input, target] => Ok(options.keys(input, target, None)),
            [input, target, mask] => Ok(options.keys(input, target, Some(mask))),
            _ => Err(Error::invalid_argument(
                "--keys takes INPUT,TARGET or INPUT,TARGET,MASK",
            )),
        }
    }
}

/// An unreadable file is worse than a failed check: its values are unknown.
fn verdict(report: &CheckReport) -> Result<Verdict> {
    let mut unreadable = report
        .findings()
        .iter()
        .filter(|finding| finding.kind() == FindingKind::Unreadable);
    match unreadable.next() {
        None => Ok(report.passed().into()),
        Some(first) => Err(Error::malformed(format_args!(
            "{} could not be read, starting with {first}",
            counted(1 + unreadable.count(), "file")
        ))),
    }
}

fn print_report(report: &CheckReport) -> Result<()> {
    for (heading, findings) in [
        ("finding", report.findings()),
        ("warning", report.warnings()),
    ] {
        let mut table = Table::new([heading, "where and what"]);
        for finding in findings {
            table.row([finding.kind().to_string(), finding.to_string()]);
        }
        if !table.is_empty() {
            print(format_args!("{table}\n"))?;
        }
    }

    let mut table = Table::new(["split", "files>", "findings>", "warnings>"]);
    for split in report.splits() {
        let in_split = |findings: &[Finding]| {
            findings
                .iter()
                .filter(|finding| finding.split() == split.name())
                .count()
        };
        let counts = [
            split.names().len(),
            in_split(report.findings()),
            in_split(report.warnings()),
        ];
        table.row(
            std::iter::once(split.name().to_owned()).chain(counts.map(|count| count.to_string())),
        );
    }
    print(format_args!(
        "{table}\n\n{}",
        human::verdict(report.passed())
    ))?;
    hints(report).try_for_each(|hint| print(format_args!("hint: {hint}")))
}

fn hints(report: &CheckReport) -> impl Iterator<Item = &'static str> {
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
    let was_found = |kind| {
        report
            .findings()
            .iter()
            .any(|finding| finding.kind() == kind)
    };
    HINTS
        .into_iter()
        .filter_map(move |(kind, hint)| was_found(kind).then_some(hint))
}
