//! The BPE model of a `tokenizer.json`, read with no allocation for each token.

use std::fmt;

use serde::de::{self, DeserializeSeed, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::vocabulary::{AppendTo, Vocabulary};

#[derive(Deserialize)]
pub(super) struct BpeFile {
    /// Older files have no type.
    pub(super) r#type: Option<String>,
    pub(super) vocab: Vocabulary,
    pub(super) merges: MergeList,
    pub(super) dropout: Option<f64>,
    pub(super) unk_token: Option<String>,
    pub(super) continuing_subword_prefix: Option<String>,
    pub(super) end_of_word_suffix: Option<String>,
    pub(super) fuse_unk: Option<bool>,
    pub(super) byte_fallback: Option<bool>,
    pub(super) ignore_merges: Option<bool>,
}

/// Pairs of tokens, the most urgent first.
#[derive(Default)]
pub(super) struct MergeList {
    /// All the tokens, end to end.
    text: String,
    /// Where each pair's left and right token ends.
    ends: Vec<[u32; 2]>,
}

impl MergeList {
    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        let mut next_start = 0;
        self.ends.iter().map(move |ends| {
            let [middle, end] = ends.map(|end| end as usize);
            let start = std::mem::replace(&mut next_start, end);
            (&self.text[start..middle], &self.text[middle..end])
        })
    }
}

impl<'de> Deserialize<'de> for MergeList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for MergeList {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of merges")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut merges: A) -> Result<Self, A::Error> {
        while merges.next_element_seed(NextMerge(&mut self))?.is_some() {}
        Ok(self)
    }
}

/// Adds a merge to a list. It is written `["a", "b"]`, or `"a b"` in older files, which may also
/// have a `#version` line.
struct NextMerge<'a>(&'a mut MergeList);

impl<'de> DeserializeSeed<'de> for NextMerge<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for NextMerge<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("two tokens")
    }

    fn visit_str<E: de::Error>(self, line: &str) -> Result<(), E> {
        match line.split_once(' ') {
            _ if line.starts_with("#version") => {}
            Some((left, right)) if !right.contains(' ') => {
                let middle = AppendTo(&mut self.0.text).visit_str::<E>(left)?;
                let end = AppendTo(&mut self.0.text).visit_str::<E>(right)?;
                self.0.ends.push([middle, end]);
            }
            _ => return Err(E::invalid_value(de::Unexpected::Str(line), &self)),
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut tokens: A) -> Result<(), A::Error> {
        let mut ends = [0; 2];
        for (count, end) in ends.iter_mut().enumerate() {
            let token = tokens.next_element_seed(AppendTo(&mut self.0.text))?;
            *end = token.ok_or_else(|| de::Error::invalid_length(count, &self))?;
        }
        self.0.ends.push(ends);
        Ok(())
    }
}
