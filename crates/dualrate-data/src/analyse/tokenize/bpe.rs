//! Byte-pair encoding with the ids of the `tokenizers` crate, which a property test holds it to.
//!
//! That crate's model allocates four strings for each token of the vocabulary. For a real one this
//! takes longer than a small epoch, and every process pays it again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use core_tensor::{Error, Result};
use foldhash::{HashMap, HashMapExt};

use super::bpe_file::BpeFile;
use super::vocabulary::Vocabulary;

/// Up to this many characters, searching a word for its next merge is quicker than a queue.
const SHORT_WORD: usize = 8;

pub(super) struct Bpe {
    pub(super) vocabulary: Vocabulary,
    merges: HashMap<(u32, u32), Merge>,
    /// The first merge that joins a digit to a following non-digit.
    pub(super) crossing_merge: Option<(String, String)>,
    /// Stands before every character of a word but the first.
    prefix: String,
    /// Stands after a word's last character.
    suffix: String,
    unknown_token: Option<String>,
    fuses_unknown: bool,
    falls_back_to_bytes: bool,
    looks_up_words: bool,
}

#[derive(Clone, Copy)]
struct Merge {
    rank: u32,
    id: u32,
}

/// A token of a word, linked to its neighbours by their places.
#[derive(Clone, Copy)]
struct Symbol {
    id: u32,
    before: Option<usize>,
    /// `None` for the last symbol, and for one that was merged into the one before it.
    after: Option<usize>,
}

impl Bpe {
    pub(super) fn new(file: BpeFile) -> Result<Self> {
        if let Some(dropout) = file.dropout.filter(|&dropout| dropout != 0.0) {
            return Err(Error::unsupported(format_args!(
                "BPE dropout of {dropout} would make the ids random; set `dropout` to null"
            )));
        }
        let mut model = Self {
            vocabulary: file.vocab,
            merges: HashMap::with_capacity(file.merges.iter().len()),
            crossing_merge: None,
            prefix: file.continuing_subword_prefix.unwrap_or_default(),
            suffix: file.end_of_word_suffix.unwrap_or_default(),
            unknown_token: file.unk_token,
            fuses_unknown: file.fuse_unk.unwrap_or_default(),
            falls_back_to_bytes: file.byte_fallback.unwrap_or_default(),
            looks_up_words: file.ignore_merges.unwrap_or_default(),
        };
        let mut joined = String::new();
        for (rank, (left, right)) in (0..).zip(file.merges.iter()) {
            model.add_merge(rank, left, right, &mut joined).ok_or_else(|| {
                Error::malformed(format_args!(
                    "model: the merge of {left:?} and {right:?} gives no token of the vocabulary, \
                     or takes one that is not in it"
                ))
            })?;
        }
        Ok(model)
    }

    fn add_merge(&mut self, rank: u32, left: &str, right: &str, joined: &mut String) -> Option<()> {
        left.clone_into(joined);
        joined.push_str(right.get(self.prefix.len()..)?);
        let pair = (self.vocabulary.id(left)?, self.vocabulary.id(right)?);
        let id = self.vocabulary.id(joined)?;
        self.merges.insert(pair, Merge { rank, id });

        let is_digit = |character: char| character.is_ascii_digit();
        if left.ends_with(is_digit) && !right.starts_with(is_digit) {
            self.crossing_merge
                .get_or_insert_with(|| (left.into(), right.into()));
        }
        Some(())
    }

    /// Whether a character's ids depend only on the merges around it, and not on its word.
    pub(super) fn is_plain(&self) -> bool {
        !self.looks_up_words && self.prefix.is_empty() && self.suffix.is_empty()
    }

    /// Whether a character gets an id, if only the unknown token's, rather than being dropped.
    pub(super) fn can_spell(&self, character: &str) -> bool {
        self.unknown_token.is_some()
            || self.vocabulary.id(character).is_some()
            || self.byte_ids(character).is_some()
    }

    /// Appends the ids of one pre-token.
    pub(super) fn encode(&self, word: &str, ids: &mut Vec<u32>) -> Result<()> {
        if self.looks_up_words
            && let Some(id) = self.vocabulary.id(word)
        {
            ids.push(id);
            return Ok(());
        }
        let start = ids.len();
        self.spell(word, ids)?;
        if ids.len() - start <= SHORT_WORD {
            self.merge_short(ids, start);
        } else {
            let mut symbols = linked(ids.drain(start..));
            self.merge(&mut symbols);
            let places = std::iter::successors(Some(0), |&place| symbols[place].after);
            ids.extend(places.map(|place| symbols[place].id));
        }
        Ok(())
    }

    /// Appends the id of each character. An unknown token is held back until a known character
    /// follows, so the bytes of a fallback overtake it, as they do in the `tokenizers` crate.
    fn spell(&self, word: &str, ids: &mut Vec<u32>) -> Result<()> {
        let has_affix = !self.prefix.is_empty() || !self.suffix.is_empty();
        let mut marked;
        let mut unknown = None;
        for (start, character) in word.char_indices() {
            let end = start + character.len_utf8();
            let mut token = &word[start..end];
            if has_affix {
                let prefix = if start > 0 { &*self.prefix } else { "" };
                let suffix = if end == word.len() { &*self.suffix } else { "" };
                marked = [prefix, token, suffix].concat();
                token = &marked;
            }

            if let Some(id) = self.vocabulary.id(token) {
                ids.extend(unknown.take());
                ids.push(id);
            } else if let Some(bytes) = self.byte_ids(token) {
                ids.extend(bytes);
            } else if let Some(name) = &self.unknown_token {
                ids.extend(unknown.filter(|_| !self.fuses_unknown));
                unknown = Some(self.vocabulary.id(name).ok_or_else(|| {
                    Error::malformed(format_args!(
                        "the tokenizer failed: its unknown token {name:?} is not in the vocabulary"
                    ))
                })?);
            }
        }
        ids.extend(unknown);
        Ok(())
    }

    fn byte_ids(&self, token: &str) -> Option<Vec<u32>> {
        if !self.falls_back_to_bytes {
            return None;
        }
        let id = |byte: u8| self.vocabulary.id(&format!("<{byte:#04X}>"));
        token.bytes().map(id).collect()
    }

    /// Applies to `ids[start..]` the merge of the lowest rank, the leftmost of equals, until none is
    /// left.
    fn merge_short(&self, ids: &mut Vec<u32>, start: usize) {
        let candidate = |ids: &[u32], right: usize| {
            let merge = self.merges.get(&(ids[right - 1], ids[right]))?;
            Some((merge.rank, right, merge.id))
        };
        while let Some((_, right, id)) = (start + 1..ids.len())
            .filter_map(|right| candidate(ids, right))
            .min()
        {
            ids[right - 1] = id;
            ids.remove(right);
        }
    }

    /// Does the same to a word of any length, in n log n time.
    fn merge(&self, symbols: &mut [Symbol]) {
        let candidate = |symbols: &[Symbol], left: usize| {
            let right = symbols[left].after?;
            let merge = self.merges.get(&(symbols[left].id, symbols[right].id))?;
            Some(Reverse((merge.rank, left, right, merge.id)))
        };
        let pairs = (0..symbols.len()).filter_map(|left| candidate(symbols, left));
        let mut queue: BinaryHeap<_> = pairs.collect();
        while let Some(queued) = queue.pop() {
            let Reverse((_, left, right, id)) = queued;
            // One of the two may have been merged with another since the pair was queued.
            if candidate(symbols, left) != Some(queued) {
                continue;
            }
            let after = symbols[right].after.take();
            symbols[left].id = id;
            symbols[left].after = after;
            if let Some(after) = after {
                symbols[after].before = Some(left);
            }
            let changed = symbols[left].before.into_iter().chain([left]);
            queue.extend(changed.filter_map(|left| candidate(symbols, left)));
        }
    }
}

fn linked(ids: impl ExactSizeIterator<Item = u32>) -> Vec<Symbol> {
    let count = ids.len();
    let link = |(place, id): (usize, u32)| Symbol {
        id,
        before: place.checked_sub(1),
        after: Some(place + 1).filter(|&after| after < count),
    };
    ids.enumerate().map(link).collect()
}
