//! The arguments that several commands share.

use std::path::{Path, PathBuf};

use assay_examples::{note, warn};
use core_tensor::support::{InFile, refuse_to_overwrite};
use core_tensor::{Error, Result};
use dualrate_data::{
    ContextOptions, Epoch, EpochOptions, Loader, LoaderOptions, ProblemKind, ResumePoint,
    Statistics, Tail, Tokenizer,
};

use crate::dataset_args::DatasetArgs;

#[derive(Debug, clap::Args)]
pub(crate) struct LoaderArgs {
    #[command(flatten)]
    dataset: DatasetArgs,

    /// The model's tokenizer.json, or its folder
    #[arg(long, value_name = "FILE")]
    tokenizer: PathBuf,

    /// Statistics file, as `fit` writes it
    #[arg(long, value_name = "FILE")]
    stats: PathBuf,

    /// Token id that pads contexts; for a model without one, such as GPT-2, its end of text
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pad_id: u32,

    /// Fewest frames before a sample's current one
    #[arg(long, value_name = "N", default_value_t = ContextOptions::DEFAULT_MIN_CTX_FRAMES)]
    min_ctx_frames: usize,

    /// A context is up to N - 1 frames old
    #[arg(long, value_name = "N", default_value_t = LoaderOptions::DEFAULT_TICK_K)]
    tick_k: usize,

    /// Most tokens in a context
    #[arg(long, value_name = "N", default_value_t = ContextOptions::DEFAULT_MAX_CTX_TOKENS)]
    max_ctx_tokens: usize,

    /// Decides the order and every draw
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Each epoch has its own order and draws
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) epoch: u64,

    /// Draw from seed + index in every epoch, as the Python script's test mode does
    #[arg(long)]
    deterministic: bool,

    /// Use only M scenes, chosen by the seed
    #[arg(long, value_name = "M")]
    max_scenes: Option<usize>,

    /// Accept and count contexts in which not even one frame fits
    #[arg(long)]
    allow_empty_context: bool,

    /// Tokenize whole frames instead of assembling ids from cached pieces
    #[arg(long)]
    general_tokenizer: bool,

    /// Add the tensor position_ids
    #[arg(long)]
    position_ids: bool,

    /// Round the length of the rows of ids up to a multiple of N
    #[arg(long, value_name = "N", default_value_t = 1)]
    pad_to_multiple_of: usize,

    /// Pad the rows of ids on the right, and not on the left
    #[arg(long)]
    pad_right: bool,

    /// Draw K samples from each scene in an epoch
    #[arg(long, value_name = "K", default_value_t = 1)]
    samples_per_scene: usize,

    /// Add the states and targets of all the frames that a context serves
    #[arg(long)]
    tick_targets: bool,

    /// Add batch_count, and each sample's scenario_type, to a batch's metadata
    #[arg(long)]
    annotate: bool,
}

#[derive(Debug, clap::Args)]
#[group(id = "plan")]
pub(crate) struct PlanArgs {
    /// Samples in one rank's batch
    #[arg(long, value_name = "B")]
    batch_size: Option<usize>,

    /// This process's rank
    #[arg(long, value_name = "R", default_value_t = 0)]
    rank: usize,

    /// Number of ranks
    #[arg(long, value_name = "W", default_value_t = 1)]
    world_size: usize,

    /// Take the scenes in the order of their names
    #[arg(long)]
    no_shuffle: bool,

    /// When the scenes do not divide among the ranks: pad, drop or uneven
    #[arg(long, default_value_t)]
    tail: Tail,

    /// Leave out a short last batch
    #[arg(long)]
    drop_last: bool,
}

/// The arguments of the commands that go through an epoch.
#[derive(Debug, clap::Args)]
pub(crate) struct EpochArgs {
    #[command(flatten)]
    loader: LoaderArgs,

    #[command(flatten)]
    plan: PlanArgs,

    /// Skip the first K batches, without reading their scenes
    #[arg(long, value_name = "K", default_value_t = 0)]
    start_batch: usize,

    /// Go on from a batch's resume_point, saved as JSON; refused if the file names, settings,
    /// tokenizer or statistics have changed
    #[arg(long, value_name = "FILE", conflicts_with_all = ["start_batch", "epoch"])]
    resume: Option<PathBuf>,
}

impl EpochArgs {
    pub(crate) fn open(&self) -> Result<(Loader, Epoch)> {
        let loader = self.loader.open(None)?;
        let options = self.plan.options(self.loader.epoch);
        let epoch = match &self.resume {
            Some(path) => loader
                .resume(&ResumePoint::open(path)?, &options)
                .in_file(path)?,
            None => loader.epoch(&options.start_batch(self.start_batch))?,
        };
        if epoch.batch_count() == 0 {
            warn(["this rank has no batches, as there are fewer samples than ranks"]);
        }
        Ok((loader, epoch))
    }
}

impl LoaderArgs {
    /// Opens the loader, for a command that may write the file `out`.
    pub(crate) fn open(&self, out: Option<&Path>) -> Result<Loader> {
        if let Some(out) = out {
            let in_folder = self.tokenizer.join("tokenizer.json");
            refuse_to_overwrite(out, [&self.tokenizer, &in_folder, &self.stats])?;
        }
        let mut dataset = self.dataset.open(out)?;
        if let Some(max_scenes) = self.max_scenes {
            dataset = dataset.subset(max_scenes, self.seed)?;
        }
        let statistics = Statistics::open(&self.stats)?;
        let tokenizer = if self.general_tokenizer {
            Tokenizer::open(&self.tokenizer)?.without_fast_path()
        } else {
            open_tokenizer(&self.tokenizer)?
        };
        let options = LoaderOptions::new()
            .min_ctx_frames(self.min_ctx_frames)
            .tick_k(self.tick_k)
            .max_ctx_tokens(self.max_ctx_tokens)
            .seed(self.seed)
            .deterministic(self.deterministic)
            .allow_empty_context(self.allow_empty_context)
            .position_ids(self.position_ids)
            .pad_to_multiple_of(self.pad_to_multiple_of)
            .pad_right(self.pad_right)
            .samples_per_scene(self.samples_per_scene)
            .tick_targets(self.tick_targets)
            .annotate(self.annotate);
        let loader = Loader::new(dataset, tokenizer, statistics, self.pad_id, &options)?;
        warn(loader.warnings());
        Ok(loader)
    }
}

impl PlanArgs {
    pub(crate) fn options(&self, epoch: u64) -> EpochOptions {
        EpochOptions::new()
            .epoch(epoch)
            .batch_size(self.batch_size.unwrap_or_default())
            .rank(self.rank)
            .world_size(self.world_size)
            .shuffle(!self.no_shuffle)
            .tail(self.tail)
            .drop_last(self.drop_last)
    }
}

/// Opens a tokenizer, and tells the user if it will be slow.
pub(crate) fn open_tokenizer(path: &Path) -> Result<Tokenizer> {
    let tokenizer = Tokenizer::open(path)?;
    if let Some(reason) = tokenizer.slow_reason() {
        note(format_args!(
            "note: this tokenizer must read whole frames, which is much slower: {reason}"
        ));
    }
    Ok(tokenizer)
}

/// Names the flags that get past a frame over budget.
pub(crate) fn with_advice(error: dualrate_data::Error) -> Error {
    if error.problem() != Some(ProblemKind::FrameOverBudget) {
        return error.into();
    }
    Error::failed_check(format_args!(
        "{error}; raise --max-ctx-tokens, --exclude the scene, or pass --allow-empty-context"
    ))
}

pub(crate) fn warn_of_empty_contexts(empty: u64, samples: u64) {
    if empty > 0 {
        warn([format!(
            "{empty} of {samples} contexts have no frames, as not even one fits the budget"
        )]);
    }
}
