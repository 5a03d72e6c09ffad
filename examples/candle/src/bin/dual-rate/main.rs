//! Trains a small language model with a physics head on dualrate-data's batches.
//!
//! A second run is stopped in mid-epoch and resumed from its checkpoint, and must end with the same
//! weights. The model then continues a scene that it has not seen, and the result is scored.

mod model;
mod run;

use std::path::Path;

use anyhow::{Result, ensure};
use assay_candle::check_loss_fell;
use candle_core::Device;
use core_tensor::{DiffOptions, TensorFile, Tolerance, diff};
use dualrate_data::{
    CacheOptions, Dataset, FitOptions, Loader, LoaderOptions, Moment, Scene, ScoreOptions,
    Tokenizer, build_cache, fit, score,
};

use crate::model::{MAX_TOKENS, Model, summarise};
use crate::run::{Run, STEPS};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../data/dualrate-data");
const HELD_OUT: &str = "scene_5.npz";
const PAD_ID: u32 = 0;
const SEED: u64 = 7;
/// The language model runs once in this many frames.
const TICK: usize = 5;
const STOP_AT: u32 = 25;
/// A rollout starts from this many true frames.
const PROMPT_FRAMES: usize = 4;

fn main() -> Result<()> {
    let device = Device::Cpu;
    let out = tempfile::tempdir()?;
    let cache = out.path().join("cache");
    build_cache(
        [Path::new(DATA).join("scenes")],
        &cache,
        &CacheOptions::new(),
    )?;
    let dataset = Dataset::open(&cache)?.without([HELD_OUT])?;
    let statistics = fit(&dataset, &FitOptions::new())?;
    let tokenizer = Tokenizer::open(DATA)?;
    let vocabulary = tokenizer.vocabulary_size();
    let options = LoaderOptions::new()
        .seed(SEED)
        .samples_per_scene(8)
        .max_ctx_tokens(MAX_TOKENS)
        .pad_right(true)
        .tick_k(TICK)
        .tick_targets(true);
    let loader = Loader::new(dataset, tokenizer, statistics, PAD_ID, &options)?;

    println!("An unbroken run");
    let mut unbroken = Run::new(vocabulary, SEED, &device)?;
    unbroken.train(&loader, STEPS)?;

    println!("A run that stops after step {STOP_AT}");
    let checkpoint = out.path().join("checkpoint.safetensors");
    let mut stopped = Run::new(vocabulary, SEED, &device)?;
    stopped.train(&loader, STOP_AT)?;
    stopped.save(&checkpoint)?;
    drop(stopped);

    println!("The same run, resumed from its checkpoint");
    let mut resumed = Run::open(&checkpoint, vocabulary, &device)?;
    resumed.train(&loader, STEPS)?;
    println!("Every weight had a gradient at every step.");
    check_same_state(&resumed, &unbroken, out.path())?;

    let untrained = Run::new(vocabulary, SEED, &device)?.model;
    check_losses_fell(&untrained, &resumed.model, &loader)?;

    let truth = Scene::open(cache.join(HELD_OUT))?;
    let scoring = ScoreOptions::new().start_frame(PROMPT_FRAMES);
    let before = score(&roll_out(&untrained, &truth, &loader)?, &truth, &scoring)?;
    let after = score(
        &roll_out(&resumed.model, &truth, &loader)?,
        &truth,
        &scoring,
    )?;
    println!("\nThe rollout of {HELD_OUT}, which was held out\n{after}");
    let [before, after] = [before, after].map(|report| report.mean().position_mse() as f32);
    check_loss_fell("Position MSE of the rollout", before, after, 0.5)
}

/// Fails unless two runs have exactly the same weights and optimiser moments.
fn check_same_state(resumed: &Run, unbroken: &Run, folder: &Path) -> Result<()> {
    let saved = |run: &Run, name: &str| -> Result<TensorFile> {
        let path = folder.join(name);
        run.save(&path)?;
        Ok(TensorFile::open(path)?)
    };
    let report = diff(
        &saved(resumed, "resumed.safetensors")?,
        &saved(unbroken, "unbroken.safetensors")?,
        &DiffOptions::new().tolerance(Tolerance::exact()),
    )?;
    ensure!(report.passed(), "the resumed run went astray:\n{report}");
    println!("The resumed run against the unbroken one: {report}\n");
    Ok(())
}

/// Compares the models on the same samples, since a batch with a bounce has a far larger loss.
fn check_losses_fell(untrained: &Model, trained: &Model, loader: &Loader) -> Result<()> {
    let one_of_each_scene = [0, 8, 16, 24, 32];
    let batch = loader.batch(0, &one_of_each_scene)?;
    let (before, after) = (untrained.losses(&batch)?, trained.losses(&batch)?);
    check_loss_fell(
        "Text loss",
        before.text.to_scalar()?,
        after.text.to_scalar()?,
        0.5,
    )?;
    check_loss_fell(
        "Physics loss",
        before.physics.to_scalar()?,
        after.physics.to_scalar()?,
        0.8,
    )
}

/// Continues the first frames of `truth` to its length, with the model's own predictions.
fn roll_out(model: &Model, truth: &Scene, loader: &Loader) -> Result<Scene> {
    let (collator, statistics) = (loader.collator(), loader.statistics());
    let mut rollout = truth.prefix(PROMPT_FRAMES)?;
    while rollout.frame_count() < truth.frame_count() {
        // The language model reads the scene once, and the head takes several steps from that.
        let context = collator.batch(&[Moment::new(&rollout)])?;
        let summary = summarise(&context, &model.read(&context)?)?;
        for _ in 0..TICK.min(truth.frame_count() - rollout.frame_count()) {
            let batch = collator.batch(&[Moment::new(&rollout)])?;
            let states = model.tensor(&batch, "cur_state")?.unsqueeze(1)?;
            let steps = model.predict(&batch, &summary, &states)?;
            let steps: Vec<f32> = steps.flatten_all()?.to_vec1()?;
            rollout.push_prediction(statistics, steps.as_chunks().0)?;
        }
    }
    Ok(rollout)
}
