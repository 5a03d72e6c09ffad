//! `rocpd-compare check`.

use std::path::PathBuf;

use assay_examples::{Common, Table, Verdict, left, right, warn, words};
use core_tensor::{Error, Result};
use rocpd_compare::{CheckOptions, CheckReport, Field, FindingKind, Profile, check};

use crate::input::Filters;

/// Check that two outputs of one run agree, record by record
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rocpd-compare check 4100_results.json 4100_results.db
  rocpd-compare check profiles/                  # its JSON files against its databases
  rocpd-compare check *_kernel_trace.csv --against merged.db --ignore name")]
pub(crate) struct Args {
    /// LEFT RIGHT, or one FOLDER, or with --against all of the left side
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The files or folders of the right side
    #[arg(long, num_args = 1.., value_name = "RIGHT")]
    against: Vec<PathBuf>,

    /// Do not compare this field: kernel_id, name, agent, queue, stream, thread, correlation,
    /// scratch, lds, workgroup or grid
    #[arg(long, value_name = "FIELD", value_delimiter = ',')]
    ignore: Vec<Field>,

    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let reader = self.filters.reader(false)?;
        let [left, right] = match (self.paths.as_slice(), self.against.as_slice()) {
            ([folder], []) => {
                reader.select(Profile::open_json_and_databases(folder, &reader.options)?)?
            }
            ([_, _], []) => reader.pair(self.paths.split_at(1).into())?,
            (_, []) => {
                return Err(Error::invalid_argument(
                    "put --against between the two sides",
                ));
            }
            (left, right) => reader.pair([left, right])?,
        };
        let ignored = self.ignore.iter().copied();
        let options = ignored.fold(CheckOptions::new(), CheckOptions::ignore);
        let report = check(&left, &right, &options)?;
        for (side, profile) in [("left", &left), ("right", &right)] {
            warn(
                profile
                    .warnings()
                    .iter()
                    .map(|warning| format!("{side}: {warning}")),
            );
        }
        common.show(&report, || text(&report, [&left, &right]))?;
        Ok(report.passed().into())
    }
}

fn text(report: &CheckReport, profiles: [&Profile; 2]) -> String {
    let mut paragraphs = vec![sides(report, profiles).to_string()];
    let kinds = FindingKind::ALL.iter();
    paragraphs.extend(kinds.filter_map(|&kind| findings(report, kind)));
    paragraphs.push(report.to_string());
    if report.looks_like_different_runs() {
        paragraphs.push(
            "No dispatch has the same times on both sides, so these look like different runs. \
             To compare two runs, use `rocpd-compare diff`."
                .to_owned(),
        );
    }
    paragraphs.join("\n\n")
}

fn sides(report: &CheckReport, profiles: [&Profile; 2]) -> Table {
    let mut table = Table::new([
        left("side"),
        left("format"),
        right("processes"),
        right("dispatches"),
        right("copies"),
    ]);
    for (side, profile, counts) in [
        ("left", profiles[0], report.left()),
        ("right", profiles[1], report.right()),
    ] {
        let format = profile
            .processes()
            .first()
            .and_then(|process| process.format());
        let format = format.map_or_else(|| "-".to_owned(), |format| format.to_string());
        let counts = [counts.processes(), counts.dispatches(), counts.copies()].map(words::count);
        table.row([side.to_owned(), format].into_iter().chain(counts));
    }
    table
}

fn findings(report: &CheckReport, kind: FindingKind) -> Option<String> {
    let count = report.count(kind);
    let listed = report.findings().iter().filter(|f| f.kind() == kind);
    let mut lines: Vec<_> = listed.map(|finding| format!("  {finding}")).collect();
    let unlisted = count - lines.len() as u64;
    lines.extend(words::and_more(unlisted).map(|more| format!("  {more}")));
    (count > 0).then(|| format!("{kind}: {}\n{}", words::count(count), lines.join("\n")))
}
