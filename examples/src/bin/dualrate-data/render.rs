//! `dualrate-data render`

use std::io::Write;
use std::path::{Path, PathBuf};

use assay_examples::{Common, Verdict, print_json, stdout, warn};
use core_tensor::Result;
use core_tensor::support::InFile;
use dualrate_data::{ContextOptions, Scene, Tokenizer};
use serde_json::{Value, json};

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

    /// The model's tokenizer.json, or its folder
    #[arg(long, value_name = "FILE", requires = "context")]
    tokenizer: Option<PathBuf>,

    /// Most tokens in the context
    #[arg(long, value_name = "N", default_value_t = ContextOptions::DEFAULT_MAX_CTX_TOKENS, requires = "context")]
    max_ctx_tokens: usize,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let scene = Scene::open(&self.scene)?;
        match self.context.zip(self.tokenizer.as_deref()) {
            Some((end, tokenizer)) => print_context(&self, common, &scene, end, tokenizer)?,
            None => print_frames(&self, common, &scene)?,
        }
        Ok(Verdict::Passed)
    }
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
        text += &scene.frame_text(index).in_file(&args.scene)?;
    }
    show(
        common,
        &text,
        &json!({ "text": text, "frames": frames.len() }),
    )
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
        .allow_empty_context(true)
        .allow_non_finite(true);
    let context = Tokenizer::open(tokenizer)?.context(scene, end, &options);
    let context = context.in_file(&args.scene)?;
    let (text, ids, frames) = (context.text(scene)?, context.input_ids(), context.frames());
    if frames.is_empty() {
        warn(["the context has no frames, as not even one fits the token budget"]);
    }
    let document = json!({ "text": text, "frames": frames.len(), "input_ids": ids });
    show(common, &text, &document)
}

/// Prints the text exactly, with no newline added.
fn show(common: &Common, text: &str, document: &Value) -> Result<()> {
    if common.json {
        return print_json(document);
    }
    let mut out = stdout();
    out.write_all(text.as_bytes())?;
    Ok(out.flush()?)
}
