//! `dualrate-data check`

use std::path::PathBuf;

use assay_examples::{Common, Table, Verdict, human, note, print, print_json, progress_bar};
use core_tensor::{Error, Result};
use dualrate_data::{CheckOptions, CheckReport, Problem, ProblemKind, check};

use crate::loader_args::{DatasetArgs, open_tokenizer};

/// Text lists this many problems; JSON lists them all.
const SHOWN: usize = 40;

/// Find every scene that would stop an epoch
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  dualrate-data check cache/train --tokenizer tokenizer.json --json > problems.json")]
pub(crate) struct Args {
    #[command(flatten)]
    dataset: DatasetArgs,

    /// A scene needs N + 2 frames
    #[arg(long, value_name = "N", default_value_t = 4)]
    min_ctx_frames: usize,

    /// Check the token budget too, with this tokenizer.json
    #[arg(long, value_name = "FILE")]
    tokenizer: Option<PathBuf>,

    /// Most tokens in a context
    #[arg(long, value_name = "N", default_value_t = 4096)]
    max_ctx_tokens: usize,
}

pub(crate) fn run(args: &Args, common: &Common) -> Result<Verdict> {
    let dataset = args.dataset.open()?;
    let mut options = CheckOptions::new()
        .min_ctx_frames(args.min_ctx_frames)
        .max_ctx_tokens(args.max_ctx_tokens)
        .monitor(progress_bar("checking"));
    if let Some(path) = &args.tokenizer {
        options = options.tokenizer(open_tokenizer(path)?);
    }
    let report = check(&dataset, &options)?;

    if common.json {
        print_json(&report)?;
    } else {
        print_text(&report, args.tokenizer.is_some())?;
    }
    require_all_read(&report)?;
    Ok(report.passed().into())
}

fn print_text(report: &CheckReport, has_budgets: bool) -> Result<()> {
    let scenes = human::count(report.scenes() as u64);
    if report.passed() {
        print(format_args!("PASSED: {scenes} scenes, no problems"))?;
    } else {
        print_problems(report.problems())?;
        let failed = human::count(report.failed_scenes().count() as u64);
        let counts = report.counts().map(|(kind, n)| format!("{n} {kind}"));
        let counts = counts.collect::<Vec<_>>().join(", ");
        print(format_args!(
            "\nFAILED: {failed} of {scenes} scenes ({counts})"
        ))?;
    }
    if !has_budgets {
        print("Token budgets were not checked; give --tokenizer for that.")?;
    }
    Ok(())
}

fn print_problems(problems: &[Problem]) -> Result<()> {
    let mut table = Table::new(["file", "kind", "detail"]);
    for problem in problems.iter().take(SHOWN) {
        let kind = problem.kind().to_string();
        table.row([problem.file(), &kind, problem.message()]);
    }
    print(table)?;
    if problems.len() > SHOWN {
        let more = human::count((problems.len() - SHOWN) as u64);
        print(format_args!("... and {more} more; --json lists them all"))?;
    }
    Ok(())
}

/// A damaged file was never checked, so the command as a whole could not run.
fn require_all_read(report: &CheckReport) -> Result<()> {
    let is_unreadable = |problem: &&Problem| problem.kind() == ProblemKind::Unreadable;
    let unreadable: Vec<_> = report.problems().iter().filter(is_unreadable).collect();
    for problem in unreadable.iter().take(SHOWN) {
        note(format_args!("error: {problem}"));
    }
    match unreadable.len() {
        0 => Ok(()),
        count => Err(Error::malformed(format_args!(
            "{count} of {} files could not be read",
            report.scenes()
        ))),
    }
}
