//! The numbers that a choice without replacement has taken so far.

use std::collections::HashSet;

/// A bitmap of up to this many words is quicker to clear than a few numbers are to hash.
const SMALL_BITMAP_WORDS: u64 = 4096;

pub(super) enum NumberSet {
    Dense(Bitmap),
    Sparse(HashSet<u64>),
}

impl NumberSet {
    /// An empty set with room for `count` numbers below `bound`.
    pub(super) fn new(bound: u64, count: usize) -> Self {
        let words = bound.div_ceil(64);
        if words <= SMALL_BITMAP_WORDS.max(2 * count as u64) {
            Self::Dense(Bitmap::new(words as usize))
        } else {
            Self::Sparse(HashSet::with_capacity(count))
        }
    }

    /// Adds `number`, or `fallback` if it is there already, and returns the one added.
    #[inline]
    pub(super) fn insert_or(&mut self, number: u64, fallback: u64) -> u64 {
        match self {
            Self::Dense(bitmap) => {
                let added = if bitmap.contains(number) {
                    fallback
                } else {
                    number
                };
                bitmap.insert(added);
                added
            }
            Self::Sparse(set) => insert_hashed(set, number, fallback),
        }
    }

    /// Fills `sorted`, which has one slot for each member.
    pub(super) fn write_sorted(self, sorted: &mut [i64]) {
        match self {
            Self::Dense(bitmap) => bitmap.write_sorted(sorted),
            Self::Sparse(set) => {
                for (slot, number) in sorted.iter_mut().zip(set) {
                    *slot = number as i64;
                }
                sorted.sort_unstable();
            }
        }
    }
}

fn insert_hashed(set: &mut HashSet<u64>, number: u64, fallback: u64) -> u64 {
    if set.insert(number) {
        return number;
    }
    set.insert(fallback);
    fallback
}

/// One bit for each number, and one for each word that is in use.
pub(super) struct Bitmap {
    words: Vec<u64>,
    used_words: Vec<u64>,
}

impl Bitmap {
    fn new(words: usize) -> Self {
        Self {
            words: vec![0; words],
            used_words: vec![0; words.div_ceil(64)],
        }
    }

    #[inline]
    fn contains(&self, number: u64) -> bool {
        self.words[(number / 64) as usize] >> (number % 64) & 1 == 1
    }

    #[inline]
    fn insert(&mut self, number: u64) {
        let word = (number / 64) as usize;
        self.words[word] |= 1 << (number % 64);
        self.used_words[word / 64] |= 1 << (word % 64);
    }

    /// Takes one member per turn and never branches on a word: a loop per word would be
    /// mispredicted about once per member.
    fn write_sorted(mut self, sorted: &mut [i64]) {
        let mut next = 0;
        for (group, mut used) in self.used_words.into_iter().enumerate() {
            while used != 0 {
                let index = group * 64 + used.trailing_zeros() as usize;
                let word = &mut self.words[index];
                sorted[next] = index as i64 * 64 + i64::from(word.trailing_zeros());
                next += 1;
                *word &= *word - 1;
                used &= used - u64::from(*word == 0);
            }
        }
    }
}
