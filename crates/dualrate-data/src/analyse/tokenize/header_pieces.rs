//! A header's ids, from the pieces that earlier headers had too.
//!
//! Headers are free text, but most of it recurs from scene to scene. The rule that lets frames be
//! cut holds for any ASCII text whose characters it does not object to.

use std::iter;
use std::sync::{Arc, PoisonError, RwLock};

use foldhash::HashMap;

use super::alphabet::Alphabet;
use super::engine::Engine;
use super::rule::{GUARD, Rule};

/// Bounds on the memory that remembered pieces take.
const MAX_PIECES: usize = 1 << 14;
const MAX_PIECE_LEN: usize = 256;

type Memory = RwLock<HashMap<Box<str>, Box<[u32]>>>;

pub(super) struct HeaderPieces {
    engine: Arc<Engine>,
    guard_ids: Vec<u32>,
    rule: Rule,
    first_pieces: Memory,
    later_pieces: Memory,
}

impl HeaderPieces {
    pub(super) fn new(engine: Arc<Engine>, guard_ids: Vec<u32>, rule: Rule) -> Self {
        Self {
            engine,
            guard_ids,
            rule,
            first_pieces: Memory::default(),
            later_pieces: Memory::default(),
        }
    }

    /// The ids of a text, unless it needs the general tokenizer.
    pub(super) fn encode(&self, text: &str) -> Option<Vec<u32>> {
        if self.rule.objection(Alphabet::of(text)?).is_some() {
            return None;
        }
        let mut ids = Vec::with_capacity(text.len());
        for (index, piece) in cut_after_numbers(text).enumerate() {
            self.push(piece, index == 0, &mut ids)?;
        }
        Some(ids)
    }

    fn push(&self, piece: &str, is_first: bool, ids: &mut Vec<u32>) -> Option<()> {
        let (memory, guard, guard_ids) = if is_first {
            (&self.first_pieces, "", &[][..])
        } else {
            (&self.later_pieces, GUARD, &self.guard_ids[..])
        };
        let known = memory.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = known.get(piece) {
            ids.extend_from_slice(found);
            return Some(());
        }
        drop(known);

        let (text, mut guarded) = ([guard, piece].concat(), Vec::new());
        self.engine.encode(&text, &mut guarded).ok()?;
        let found = guarded.strip_prefix(guard_ids)?;
        ids.extend_from_slice(found);
        remember(memory, piece, found);
        Some(())
    }
}

fn remember(memory: &Memory, piece: &str, ids: &[u32]) {
    if piece.len() > MAX_PIECE_LEN {
        return;
    }
    let mut known = memory.write().unwrap_or_else(PoisonError::into_inner);
    if known.len() >= MAX_PIECES {
        known.clear();
    }
    known.insert(piece.into(), ids.into());
}

fn cut_after_numbers(mut rest: &str) -> impl Iterator<Item = &str> {
    iter::from_fn(move || {
        let is_cut = |pair: &[u8]| pair[0].is_ascii_digit() && !pair[1].is_ascii_digit();
        let cut = rest.as_bytes().windows(2).position(is_cut);
        let piece;
        (piece, rest) = rest.split_at(cut.map_or(rest.len(), |at| at + 1));
        Some(piece).filter(|piece| !piece.is_empty())
    })
}
