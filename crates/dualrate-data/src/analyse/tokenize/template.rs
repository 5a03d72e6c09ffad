//! Encodes pieces that differ only in their digits, running the slow half of the pipeline once.
//!
//! Under the rule, nothing before the model tells one digit from another, so all numbers of one
//! length are segmented alike.

use super::engine::{Engine, Segment};
use super::rule::GUARD;

/// Stands for the number's digits. It differs from the guard, and no literal holds a digit.
const PLACEHOLDER: &str = "1";

/// The segments of a literal followed by some count of digits.
#[derive(Debug)]
pub(super) struct Template {
    segments: Vec<Segment>,
    is_guarded: bool,
}

impl Template {
    /// `is_guarded` unless the piece starts a text.
    pub(super) fn new(
        engine: &Engine,
        is_guarded: bool,
        literal: &str,
        digit_count: usize,
    ) -> Option<Self> {
        let guard = if is_guarded { GUARD } else { "" };
        let text = [guard, literal, &PLACEHOLDER.repeat(digit_count)].concat();
        let mut segments = engine.segment(&text).ok()?;
        for segment in &mut segments {
            if let Segment::Word(word) = segment
                && !word.contains(PLACEHOLDER)
            {
                let mut ids = Vec::new();
                engine.encode_word(word, &mut ids).ok()?;
                *segment = Segment::Ids(ids);
            }
        }
        Some(Self {
            segments,
            is_guarded,
        })
    }

    /// The ids of the piece that has these digits.
    pub(super) fn encode(
        &self,
        engine: &Engine,
        guard_ids: &[u32],
        digits: &str,
    ) -> Option<Vec<u32>> {
        let mut digits = digits.chars();
        let mut fill_in = |character: char| {
            if PLACEHOLDER.contains(character) {
                digits.next()
            } else {
                Some(character)
            }
        };
        let (mut ids, mut filled) = (Vec::with_capacity(16), String::with_capacity(16));
        for segment in &self.segments {
            match segment {
                Segment::Ids(known) => ids.extend_from_slice(known),
                Segment::Word(word) => {
                    filled.clear();
                    for character in word.chars() {
                        filled.push(fill_in(character)?);
                    }
                    engine.encode_word(&filled, &mut ids).ok()?;
                }
            }
        }
        let guard_ids = if self.is_guarded { guard_ids } else { &[] };
        ids.strip_prefix(guard_ids).map(Vec::from)
    }
}
