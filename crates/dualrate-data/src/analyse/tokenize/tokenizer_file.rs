//! Builds a tokenizer from `tokenizer.json`, leaving out what must not touch the ids.
//!
//! Truncation, padding, the post-processor and the decoder are ignored.

use core_tensor::support::parse_json;
use core_tensor::{Error, Result};
use crc32fast::Hasher;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use serde_json::value::RawValue;
use tokenizers::AddedToken;

use super::bpe::Bpe;
use super::bpe_file::BpeFile;
use super::engine::{Engine, Model, guarded};
use super::steps::{fatal_flaw, steps};

#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
struct TokenizerFile<'a, M> {
    #[serde(borrow)]
    truncation: Option<&'a RawValue>,
    #[serde(borrow)]
    padding: Option<&'a RawValue>,
    #[serde(default)]
    added_tokens: Vec<AddedToken>,
    normalizer: Option<Value>,
    pre_tokenizer: Option<Value>,
    model: Option<M>,
}

/// What tells a BPE from the other models. Older files have no type.
#[derive(Deserialize)]
#[serde(expecting = "a model")]
struct ModelKind {
    r#type: Option<String>,
    merges: Option<IgnoredAny>,
}

/// CRC-32s of the file, by which a resume point knows its tokenizer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Checksums {
    /// With truncation and padding as `null`. transformers stores those of its latest call.
    pub(crate) of_settled_text: u32,
    /// The points of release 0.1 hold this one.
    pub(crate) of_whole_text: u32,
}

pub(super) fn parse(text: &str) -> Result<(Engine, Checksums)> {
    // Most models are BPE, and trying that first reads their text only once.
    let is_bpe = |model: &BpeFile| matches!(model.r#type.as_deref(), None | Some("BPE"));
    let build_bpe = |model| Ok(Model::Bpe(Box::new(Bpe::new(model)?)));
    if let Ok(file) = serde_json::from_str::<TokenizerFile<'_, BpeFile>>(text)
        && file.model.as_ref().is_some_and(is_bpe)
    {
        return file.build(text, build_bpe);
    }
    // Our reader names the flaw of a damaged BPE, on which the library may panic.
    let model = parse_with::<ModelKind>(text)?.model;
    if model.is_some_and(|model| model.is_bpe()) {
        return parse_with(text)?.build(text, build_bpe);
    }
    parse_with::<&RawValue>(text)?.build(text, |model| {
        let model = parse_part(model.get()).map_err(|error| error.context("model"))?;
        Ok(Model::Other(Box::new(model)))
    })
}

fn parse_with<'a, M: Deserialize<'a>>(text: &'a str) -> Result<TokenizerFile<'a, M>> {
    parse_json(text.as_bytes(), "tokenizer.json")
}

impl ModelKind {
    fn is_bpe(&self) -> bool {
        match &self.r#type {
            Some(name) => name == "BPE",
            None => self.merges.is_some(),
        }
    }
}

impl<M> TokenizerFile<'_, M> {
    fn build(
        self,
        text: &str,
        build_model: impl FnOnce(M) -> Result<Model>,
    ) -> Result<(Engine, Checksums)> {
        let model = self.model.ok_or_else(|| {
            Error::malformed("this file has no `model`; give the tokenizer.json, or its folder")
        })?;
        let engine = Engine::new(
            self.added_tokens,
            parse_steps(self.normalizer, "normalizers").map_err(|e| e.context("normalizer"))?,
            parse_steps(self.pre_tokenizer, "pretokenizers")
                .map_err(|e| e.context("pre_tokenizer"))?,
            build_model(model)?,
        )?;
        let checksums = Checksums {
            of_settled_text: checksum_with_nulls(text, [self.truncation, self.padding]),
            of_whole_text: crc32fast::hash(text.as_bytes()),
        };
        Ok((engine, checksums))
    }
}

/// The CRC-32 of `text` with `null` in place of some values, which must be slices of it.
fn checksum_with_nulls(text: &str, values: [Option<&RawValue>; 2]) -> u32 {
    let mut values: Vec<&str> = values.into_iter().flatten().map(RawValue::get).collect();
    values.sort_unstable_by_key(|value| value.as_ptr());
    let (mut hasher, mut done) = (Hasher::new(), 0);
    for value in values {
        let start = value.as_ptr().addr() - text.as_ptr().addr();
        hasher.update(&text.as_bytes()[done..start]);
        hasher.update(b"null");
        done = start + value.len();
    }
    hasher.update(&text.as_bytes()[done..]);
    hasher.finalize()
}

fn parse_steps<T: DeserializeOwned>(part: Option<Value>, sequence_key: &str) -> Result<Option<T>> {
    let steps = steps(part.as_ref(), sequence_key);
    if let Some(flaw) = steps.iter().find_map(fatal_flaw) {
        return Err(Error::malformed(flaw));
    }
    part.map(|part| parse_part(&part.to_string())).transpose()
}

fn parse_part<T: DeserializeOwned>(json: &str) -> Result<T> {
    guarded(|| Ok(serde_json::from_str(json)?))
}
