//! `dualrate-data check`

use std::path::PathBuf;

use assay_examples::{Common, Table, Verdict, left, progress_bar, right, warn, words};
use core_tensor::Result;
use dualrate_data::{CacheProfile, CheckOptions, CheckReport, ContextOptions, Problem, check};

use crate::dataset_args::DatasetArgs;
use crate::loader_args::open_tokenizer;

/// Text lists this many problems or types; JSON lists them all.
const SHOWN: usize = 50;

/// Profile a cache, and find every scene that would stop an epoch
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

    /// Check the token budget too, with this tokenizer.json or its folder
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

        common.show(&report, || describe(&self, &report))?;
        warn(report.warnings());
        report.require_readable()?;
        Ok(report.passed().into())
    }
}

fn describe(args: &Args, report: &CheckReport) -> String {
    let profile = report.profile();
    let paragraphs = [
        size_table(profile),
        short_contexts(args, profile),
        labels(profile),
        extreme_table(profile),
        (!report.passed()).then(|| problem_table(report.problems())),
        Some(report.to_string()),
    ];
    let paragraphs: Vec<_> = paragraphs.into_iter().flatten().collect();
    let mut text = paragraphs.join("\n\n");
    if args.tokenizer.is_none() {
        text += "\nToken budgets and contexts were not checked; give --tokenizer for that.";
    }
    text
}

fn size_table(profile: &CacheProfile) -> Option<String> {
    let mut table = Table::new([left(""), right("min"), right("median"), right("max")]);
    let rows = [
        ("frames per scene", profile.frames_per_scene()),
        ("objects per scene", profile.objects_per_scene()),
        ("frames per context", profile.frames_per_context()),
    ];
    for (label, counts) in rows {
        if let Some(counts) = counts {
            let figures = [counts.min(), counts.median(), counts.max()].map(words::count);
            table.row([label.to_owned()].into_iter().chain(figures));
        }
    }
    (!table.is_empty()).then(|| table.to_string())
}

fn short_contexts(args: &Args, profile: &CacheProfile) -> Option<String> {
    let (short, all) = (
        profile.short_contexts()?,
        profile.frames_per_context()?.count(),
    );
    Some(format!(
        "{} of {} ({}) hold fewer than {} within {}.",
        words::count(short),
        words::counted(all, "context"),
        words::percent(short as f64 / all as f64),
        words::counted(args.min_ctx_frames, "frame"),
        words::counted(args.max_ctx_tokens, "token")
    ))
}

/// The scenes of each type and of each difficulty.
fn labels(profile: &CacheProfile) -> Option<String> {
    let types = profile
        .scenario_types()
        .map(|(name, count)| (name.to_owned(), count));
    let stages = profile
        .difficulties()
        .map(|(stage, count)| (stage.to_string(), count));
    let tables = [
        count_table("type", types.collect()),
        count_table("difficulty", stages.collect()),
    ];
    let tables: Vec<_> = tables.into_iter().flatten().collect();
    (!tables.is_empty()).then(|| tables.join("\n\n"))
}

fn count_table(heading: &str, counts: Vec<(String, u64)>) -> Option<String> {
    let mut table = Table::new([left(heading), right("scenes")]);
    for (label, count) in counts.iter().take(SHOWN) {
        table.row([label, &words::count(*count)]);
    }
    (!table.is_empty()).then(|| shortened(&table, counts.len()))
}

fn extreme_table(profile: &CacheProfile) -> Option<String> {
    let mut table = Table::new([
        left("most extreme"),
        left("column"),
        right("value"),
        right("scaled"),
    ]);
    for extreme in profile.extremes() {
        let (value, z) = (
            format!("{:.4}", extreme.value()),
            format!("{:.1}", extreme.z()),
        );
        table.row([extreme.file(), extreme.column(), &value, &z]);
    }
    (!table.is_empty()).then(|| table.to_string())
}

fn problem_table(problems: &[Problem]) -> String {
    let mut table = Table::new(["file", "kind", "detail"].map(left));
    for problem in problems.iter().take(SHOWN) {
        let kind = problem.kind().to_string();
        table.row([problem.file(), &kind, problem.message()]);
    }
    shortened(&table, problems.len())
}

fn shortened(table: &Table, total: usize) -> String {
    match words::and_more(total.saturating_sub(SHOWN)) {
        Some(more) => format!("{table}\n... {more}; --json lists them all"),
        None => table.to_string(),
    }
}
