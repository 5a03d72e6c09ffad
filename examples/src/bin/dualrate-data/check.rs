//! `dualrate-data check`

use std::path::PathBuf;

use assay_examples::{Common, Table, Verdict, left, progress_bar, words};
use core_tensor::Result;
use dualrate_data::{CheckOptions, CheckReport, ContextOptions, Problem, check};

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
    #[arg(long, value_name = "N", default_value_t = ContextOptions::DEFAULT_MIN_CTX_FRAMES)]
    min_ctx_frames: usize,

    /// Check the token budget too, with this tokenizer.json
    #[arg(long, value_name = "FILE")]
    tokenizer: Option<PathBuf>,

    /// Most tokens in a context
    #[arg(long, value_name = "N", default_value_t = ContextOptions::DEFAULT_MAX_CTX_TOKENS)]
    max_ctx_tokens: usize,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let dataset = self.dataset.open(None)?;
        let mut options = CheckOptions::new()
            .min_ctx_frames(self.min_ctx_frames)
            .max_ctx_tokens(self.max_ctx_tokens)
            .monitor(progress_bar("checking"));
        if let Some(path) = &self.tokenizer {
            options = options.tokenizer(open_tokenizer(path)?);
        }
        let report = check(&dataset, &options)?;

        common.show(&report, || describe(&report, self.tokenizer.is_some()))?;
        report.require_all_read()?;
        Ok(report.passed().into())
    }
}

fn describe(report: &CheckReport, has_budgets: bool) -> String {
    let mut text = String::new();
    if !report.passed() {
        text += &format!("{}\n\n", problem_table(report.problems()));
    }
    text += &report.to_string();
    if !has_budgets {
        text += "\nToken budgets were not checked; give --tokenizer for that.";
    }
    text
}

fn problem_table(problems: &[Problem]) -> String {
    let mut table = Table::new(["file", "kind", "detail"].map(left));
    for problem in problems.iter().take(SHOWN) {
        let kind = problem.kind().to_string();
        table.row([problem.file(), &kind, problem.message()]);
    }
    match words::and_more(problems.len().saturating_sub(SHOWN)) {
        Some(more) => format!("{table}\n... {more}; --json lists them all"),
        None => table.to_string(),
    }
}
