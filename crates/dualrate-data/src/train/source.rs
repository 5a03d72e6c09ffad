//! What the loader, its epochs and their threads share.

use core_tensor::random::{Generator, SeedSequence};

use crate::{Dataset, LoaderOptions, Statistics, Tokenizer};

/// Everything that batches are made from.
#[derive(Debug)]
pub(super) struct Source {
    pub(super) dataset: Dataset,
    pub(super) tokenizer: Tokenizer,
    pub(super) statistics: Statistics,
    pub(super) pad_id: u32,
    pub(super) options: LoaderOptions,
}

/// NumPy's `default_rng(entropy)` for a list of integers.
pub(super) fn generator<const N: usize>(entropy: [u64; N]) -> Generator {
    Generator::from_seed_sequence(&SeedSequence::from_entropy(&entropy.map(u128::from)))
}
