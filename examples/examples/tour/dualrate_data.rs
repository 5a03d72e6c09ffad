//! Caches simulated scenes, serves an epoch with a restart in the middle, scores a rollout, and
//! finds unfit scenes.

use std::path::Path;

use core_tensor::Result;
use dualrate_data::{
    CacheOptions, CheckOptions, Dataset, EpochOptions, FitOptions, Loader, LoaderOptions,
    ScoreOptions, Tokenizer, build_cache, check, fit, score,
};

const PAD_ID: u32 = 0;
const MAX_TOKENS: usize = 1024;

pub(crate) fn run(data: &Path, scratch: &Path) -> Result<()> {
    let built = build_cache([data.join("scenes")], scratch, &CacheOptions::new())?;
    let (scenes, frames) = (built.scenes(), built.frames());
    println!("  cached {scenes} scenes with {frames} frames; the language model reads them as");
    let dataset = Dataset::open(scratch)?;
    for line in dataset.scene(0)?.frame_text(0)?.lines() {
        println!("    {line}");
    }

    let tokenizer = Tokenizer::open(data.join("tokenizer.json"))?;
    let statistics = fit(&dataset, &FitOptions::new())?;
    let options = LoaderOptions::new().max_ctx_tokens(MAX_TOKENS).seed(7);
    let loader = Loader::new(dataset, tokenizer.clone(), statistics, PAD_ID, &options)?;
    serve_with_a_restart(&loader)?;
    score_a_rollout(&loader)?;

    // One of these scenes has blown up, and another has too many objects for the token budget.
    let options = CheckOptions::new()
        .tokenizer(tokenizer)
        .max_ctx_tokens(MAX_TOKENS);
    let report = check(&Dataset::open(data.join("faulty"))?, &options)?;
    for problem in report.problems() {
        println!("  found {problem}");
    }
    Ok(())
}

fn serve_with_a_restart(loader: &Loader) -> Result<()> {
    let plan = EpochOptions::new().batch_size(2);
    let mut epoch = loader.epoch(&plan)?;
    if let Some(batch) = epoch.next().transpose()? {
        let (ids, states) = (batch.input_ids().shape(), batch.cur_state().shape());
        println!("  first batch: input_ids {ids}, cur_state {states}");
    }

    // This small value goes into a checkpoint.
    let point = epoch.resume_point();
    drop(epoch);

    for batch in loader.resume(&point, &plan)? {
        let batch = batch?;
        let files: Vec<_> = batch.samples().iter().map(|sample| sample.file()).collect();
        println!("  after a restart: {}", files.join(", "));
    }
    Ok(())
}

/// The model here always predicts the mean step.
fn score_a_rollout(loader: &Loader) -> Result<()> {
    const PROMPT_FRAMES: usize = 4;

    let truth = loader.dataset().scene(0)?;
    let mut rollout = truth.prefix(PROMPT_FRAMES)?;
    let prediction = vec![[0.0; 6]; truth.object_count()];
    while rollout.frame_count() < truth.frame_count() {
        rollout.push_prediction(loader.statistics(), &prediction)?;
    }
    let options = ScoreOptions::new().start_frame(PROMPT_FRAMES);
    println!("  {}", score(&rollout, &truth, &options)?);
    Ok(())
}
