//! Builds a tokenizer from `tokenizer.json`, leaving out what must not touch the ids.
//!
//! Truncation, padding, the post-processor and the decoder are ignored. A BPE model is read
//! straight into its builder: the library's own loader copies it through two document trees, and
//! panics on a merge that is longer than any token.

use std::fmt;

use core_tensor::support::parse_json;
use core_tensor::{Error, Result};
use serde::de::{self, DeserializeOwned, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;
use tokenizers::models::bpe::{BPE, Merges, Vocab};
use tokenizers::{AddedToken, ModelWrapper, NormalizerWrapper, PreTokenizerWrapper};

use super::hugging_face::guarded;
use super::rule::{Rule, crosses_a_cut};
use super::steps::{fatal_flaw, steps};

#[derive(Deserialize)]
#[serde(expecting = "the JSON object of a tokenizer.json")]
struct TokenizerFile<'a> {
    #[serde(default)]
    added_tokens: Vec<AddedToken>,
    normalizer: Option<Value>,
    pre_tokenizer: Option<Value>,
    #[serde(borrow)]
    model: &'a RawValue,
}

#[derive(Deserialize)]
struct BpeFile {
    /// Older files have no type.
    r#type: Option<String>,
    vocab: Vocab,
    merges: Vec<Merge>,
    dropout: Option<f64>,
    unk_token: Option<String>,
    continuing_subword_prefix: Option<String>,
    end_of_word_suffix: Option<String>,
    fuse_unk: Option<bool>,
    byte_fallback: Option<bool>,
    ignore_merges: Option<bool>,
}

/// Written `["a", "b"]`, or `"a b"` in older files, where `None` is their `#version` line.
struct Merge(Option<(String, String)>);

/// The tokenizer, and the rule for cutting its input or the reason why there is none.
pub(super) fn parse(text: &str) -> Result<(tokenizers::Tokenizer, Result<Rule, String>)> {
    let file: TokenizerFile<'_> = parse_json(text.as_bytes(), "tokenizer.json")?;
    let (model, crossing_merge) = parse_model(file.model)?;
    let normalizer: Option<NormalizerWrapper> =
        parse_steps(file.normalizer, "normalizers").map_err(|e| e.context("normalizer"))?;
    let splitter: Option<PreTokenizerWrapper> =
        parse_steps(file.pre_tokenizer, "pretokenizers").map_err(|e| e.context("pre_tokenizer"))?;

    let mut tokenizer = tokenizers::Tokenizer::new(model);
    let rule = guarded(|| {
        tokenizer.with_normalizer(normalizer)?;
        tokenizer.with_pre_tokenizer(splitter);
        tokenizer.add_tokens(file.added_tokens)?;
        Ok(Rule::prove(&tokenizer, crossing_merge))
    })?;
    Ok((tokenizer, rule))
}

/// The model, and its first merge that joins a digit to a following non-digit.
fn parse_model(json: &RawValue) -> Result<(ModelWrapper, Option<(String, String)>)> {
    let bpe = serde_json::from_str::<BpeFile>(json.get()).ok();
    let Some(mut bpe) = bpe.filter(|bpe| matches!(bpe.r#type.as_deref(), None | Some("BPE")))
    else {
        return match parse_part(json.get()).map_err(|error| error.context("model"))? {
            ModelWrapper::BPE(_) => Err(Error::malformed("model: not a valid BPE")),
            other => Ok((other, None)),
        };
    };
    let merges: Merges = bpe.merges.drain(..).filter_map(|merge| merge.0).collect();
    let crossing = merges.iter().find(|(a, b)| crosses_a_cut(a, b)).cloned();
    Ok((bpe.build(merges)?.into(), crossing))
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

impl BpeFile {
    fn build(self, merges: Merges) -> Result<BPE> {
        if let Some(dropout) = self.dropout.filter(|&dropout| dropout != 0.0) {
            return Err(Error::unsupported(format_args!(
                "BPE dropout of {dropout} would make the ids random; set `dropout` to null"
            )));
        }
        self.require_possible(&merges)?;
        let mut builder = BPE::builder()
            .vocab_and_merges(self.vocab, merges)
            .fuse_unk(self.fuse_unk.unwrap_or_default())
            .byte_fallback(self.byte_fallback.unwrap_or_default())
            .ignore_merges(self.ignore_merges.unwrap_or_default());
        if let Some(token) = self.unk_token {
            builder = builder.unk_token(token);
        }
        if let Some(prefix) = self.continuing_subword_prefix.filter(|p| !p.is_empty()) {
            builder = builder.continuing_subword_prefix(prefix);
        }
        if let Some(suffix) = self.end_of_word_suffix.filter(|s| !s.is_empty()) {
            builder = builder.end_of_word_suffix(suffix);
        }
        guarded(|| builder.build())
    }

    /// Refuses the merges on which the builder would panic.
    fn require_possible(&self, merges: &Merges) -> Result<()> {
        let longest = self.vocab.keys().map(String::len).max().unwrap_or(0);
        let prefix_len = self
            .continuing_subword_prefix
            .as_ref()
            .map_or(0, String::len);
        let is_possible = |(left, right): &(String, String)| {
            let added = right.get(prefix_len..);
            added.is_some_and(|added| left.len() + added.len() <= longest)
        };
        match merges.iter().find(|merge| !is_possible(merge)) {
            Some((left, right)) => Err(Error::malformed(format_args!(
                "model: the merge of {left:?} and {right:?} gives no token of the vocabulary"
            ))),
            None => Ok(()),
        }
    }
}

impl<'de> Deserialize<'de> for Merge {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(MergeVisitor)
    }
}

struct MergeVisitor;

impl<'de> Visitor<'de> for MergeVisitor {
    type Value = Merge;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("two tokens")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Merge, E> {
        match text.split_once(' ') {
            _ if text.starts_with("#version") => Ok(Merge(None)),
            Some((a, b)) if !b.contains(' ') => Ok(Merge(Some((a.into(), b.into())))),
            _ => Err(E::invalid_value(de::Unexpected::Str(text), &self)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, tokens: A) -> Result<Merge, A::Error> {
        let pair = Deserialize::deserialize(de::value::SeqAccessDeserializer::new(tokens))?;
        Ok(Merge(Some(pair)))
    }
}
