//! `dualrate-data render`

use std::io::Write;
use std::path::{Path, PathBuf};

use assay_examples::{Common, Verdict, note, print_json, stdout};
use core_tensor::{Error, Result};
use dualrate_data::{ContextOptions, Scene, Tokenizer};
use serde_json::json;

/// Print a scene's text as the language model reads it, bad values included
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  dualrate-data render cache/train/scene_7.npz --frame 0
  dualrate-data render scene_7.jsonl --context 40 --tokenizer tokenizer.json")]
pub(crate) struct Args {
    /// A cache file (.npz) or a scene file (.jsonl)
    scene: PathBuf,

    /// Print only the frame at this index, from 0
    #[arg(long, value_name = "I", conflicts_with = "context")]
    frame: Option<usize>,

    /// Print the context whose newest frame is at this index
    #[arg(long, value_name = "I", requires = "tokenizer")]
    context: Option<usize>,

    /// The model's tokenizer.json
    #[arg(long, value_name = "FILE", requires = "context")]
    tokenizer: Option<PathBuf>,

    /// Most tokens in the context
    #[arg(long, value_name = "N", default_value_t = 4096, requires = "context")]
    max_ctx_tokens: usize,
}

pub(crate) fn run(args: &Args, common: &Common) -> Result<Verdict> {
    let scene = Scene::open(&args.scene)?;
    match args.context.zip(args.tokenizer.as_deref()) {
        Some((end, tokenizer)) => print_context(args, common, &scene, end, tokenizer)?,
        None => print_frames(args, common, &scene)?,
    }
    Ok(Verdict::Passed)
}

fn print_frames(args: &Args, common: &Common, scene: &Scene) -> Result<()> {
    let (mut text, frames) = match args.frame {
        Some(index) => (String::new(), vec![index]),
        None => (
            scene.header_text().into(),
            (0..scene.frame_count()).collect(),
        ),
    };
    for &index in &frames {
        text += &scene.frame_text(index).map_err(|e| args.name_scene(e))?;
    }
    match common.json {
        true => print_json(&json!({ "text": text, "frames": frames.len() })),
        false => print_exactly(&text),
    }
}

fn print_context(
    args: &Args,
    common: &Common,
    scene: &Scene,
    end: usize,
    tokenizer: &Path,
) -> Result<()> {
    let options = ContextOptions::new()
        .max_ctx_tokens(args.max_ctx_tokens)
        .allow_empty_context(true);
    let context = Tokenizer::open(tokenizer)?.context(scene, end, &options);
    let context = context.map_err(|error| args.name_scene(error))?;
    let (text, ids, frames) = (context.text(scene)?, context.input_ids(), context.frames());
    if frames.is_empty() {
        note("warning: the context has no frames, as not even one fits the token budget");
    }
    match common.json {
        true => print_json(&json!({ "text": text, "frames": frames.len(), "input_ids": ids })),
        false => print_exactly(&text),
    }
}

fn print_exactly(text: &str) -> Result<()> {
    let mut out = stdout();
    out.write_all(text.as_bytes())?;
    Ok(out.flush()?)
}

impl Args {
    fn name_scene(&self, error: dualrate_data::Error) -> Error {
        Error::from(error).with_path(&self.scene)
    }
}
