//! `rocpd-compare check`.

use std::path::PathBuf;

use assay_examples::{Table, Verdict, human, print, print_json};
use core_tensor::{Error, Result};
use rocpd_compare::{CheckOptions, CheckReport, Field, FindingKind, Profile, check};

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
}

pub(crate) fn run(args: &Args, json: bool) -> Result<Verdict> {
    let reading = crate::read_options();
    let (left, right) = match (args.paths.as_slice(), args.against.as_slice()) {
        ([folder], []) => Profile::open_json_and_databases(folder, &reading)?,
        ([left, right], []) => Profile::open_pair([left], [right], &reading)?,
        (_, []) => {
            return Err(Error::invalid_argument(
                "put --against between the two sides",
            ));
        }
        (left, right) => Profile::open_pair(left, right, &reading)?,
    };
    let ignored = args.ignore.iter().copied();
    let options = ignored.fold(CheckOptions::new(), CheckOptions::ignore);
    let report = check(&left, &right, &options)?;
    if json {
        print_json(&report)?;
    } else {
        let mut paragraphs = vec![sides(&report, [&left, &right]).to_string()];
        paragraphs.extend(
            FindingKind::ALL
                .iter()
                .filter_map(|&k| findings(&report, k)),
        );
        paragraphs.push(conclusion(&report));
        print(paragraphs.join("\n\n"))?;
    }
    Ok(report.passed().into())
}

fn sides(report: &CheckReport, [left, right]: [&Profile; 2]) -> Table {
    let mut table = Table::new(["side", "format", "processes>", "dispatches>", "copies>"]);
    for (side, profile, counts) in [
        ("left", left, report.left()),
        ("right", right, report.right()),
    ] {
        let format = profile
            .processes()
            .first()
            .and_then(|process| process.format());
        let format = format.map_or_else(|| "-".to_owned(), |format| format.to_string());
        let counts = [counts.processes(), counts.dispatches(), counts.copies()].map(human::count);
        table.row([side.to_owned(), format].into_iter().chain(counts));
    }
    table
}

fn findings(report: &CheckReport, kind: FindingKind) -> Option<String> {
    let count = report.count(kind);
    let listed = report.findings().iter().filter(|f| f.kind() == kind);
    let mut lines: Vec<_> = listed.map(|finding| format!("  {finding}")).collect();
    let unlisted = count - lines.len() as u64;
    if unlisted > 0 {
        lines.push(format!("  and {} more", human::count(unlisted)));
    }
    (count > 0).then(|| format!("{kind}: {}\n{}", human::count(count), lines.join("\n")))
}

fn conclusion(report: &CheckReport) -> String {
    let matched = human::count(report.matched());
    let faults = human::count(FindingKind::ALL.iter().map(|&k| report.count(k)).sum());
    match (report.left().dispatches(), report.right().dispatches()) {
        (0, 0) => "FAILED: neither side has a kernel dispatch".to_owned(),
        (0, _) => "FAILED: the left side has no kernel dispatch".to_owned(),
        (_, 0) => "FAILED: the right side has no kernel dispatch".to_owned(),
        _ if report.passed() => format!("PASSED: dispatches matched: {matched}, faults: 0"),
        _ if report.looks_like_different_runs() => format!(
            "FAILED: dispatches matched: {matched}, faults: {faults}\n\
             No dispatch has the same times on both sides, so these look like different runs. \
             To compare two runs, use `rocpd-compare diff`."
        ),
        _ => format!("FAILED: dispatches matched: {matched}, faults: {faults}"),
    }
}
