//! NumPy's `default_rng`.

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use super::SeedSequence;
use super::bounded::{self, Bits};
use super::choice::{self, Order};
use super::pcg::Pcg;
use crate::Result;

/// NumPy's `default_rng(seed)`: PCG64 with the methods of `np.random.Generator`.
///
/// A method that draws one value gives, called `k` times, what NumPy gives for `size=k`. A call
/// that fails draws nothing.
///
/// ```
/// use core_tensor::random::Generator;
///
/// let chosen = Generator::new(42).choice_without_replacement(4096, 5)?;
/// assert_eq!(chosen, [3167, 1797, 2679, 365, 1773]);
/// # Ok::<(), core_tensor::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Generator(Pcg);

impl Generator {
    /// `default_rng(seed)`.
    pub fn new(seed: u128) -> Self {
        Self::from_seed_sequence(&SeedSequence::new(seed))
    }

    /// `default_rng(seed_sequence)`, which is also how NumPy takes a list of seeds.
    pub fn from_seed_sequence(seeds: &SeedSequence) -> Self {
        Self(Pcg::new(seeds))
    }

    /// `bit_generator.random_raw()`.
    #[inline]
    pub fn random_raw(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// `random()`: uniform in [0, 1).
    #[inline]
    pub fn random(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// `random(dtype=np.float32)`: uniform in [0, 1).
    #[inline]
    pub fn random_f32(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / (1u32 << 24) as f32
    }

    /// `integers(low, high)`, with a dtype of 32 or 64 bits. Narrower dtypes have other streams.
    ///
    /// # Errors
    /// If the range is empty.
    #[inline]
    pub fn integers(&mut self, range: Range<i64>) -> Result<i64> {
        bounded::within(range, |max| self.0.scaled(max))
    }

    /// `integers(low, high, dtype=np.uint64, endpoint=True)`, for ranges beyond `i64`.
    ///
    /// # Errors
    /// If the range is empty.
    pub fn integers_u64(&mut self, range: RangeInclusive<u64>) -> Result<u64> {
        if range.is_empty() {
            return Err(bounded::empty_range(range));
        }
        Ok(range.start() + self.0.scaled(range.end() - range.start()))
    }

    /// `shuffle(items)`.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        bounded::shuffle(items, |max| self.0.masked(max));
    }

    /// `permutation(count)`.
    pub fn permutation(&mut self, count: usize) -> Vec<usize> {
        let mut items: Vec<usize> = (0..count).collect();
        self.shuffle(&mut items);
        items
    }

    /// `choice(population, count)`: with replacement.
    ///
    /// # Errors
    /// If the population is empty or passes `i64::MAX`, or the result does not fit in memory.
    pub fn choice(&mut self, population: u64, count: usize) -> Result<Vec<i64>> {
        choice::with_replacement(&mut self.0, population, count)
    }

    /// `choice(population, count, replace=False)`. Memory grows with `count` alone.
    ///
    /// # Errors
    /// If the population is smaller than `count` or passes `i64::MAX`, or the result does not fit
    /// in memory.
    pub fn choice_without_replacement(
        &mut self,
        population: u64,
        count: usize,
    ) -> Result<Vec<i64>> {
        choice::distinct(&mut self.0, population, count, Order::Shuffled)
    }

    /// `choice(population, count, replace=False, shuffle=False)`.
    ///
    /// # Errors
    /// As for [`choice_without_replacement`](Self::choice_without_replacement).
    pub fn choice_unshuffled(&mut self, population: u64, count: usize) -> Result<Vec<i64>> {
        choice::distinct(&mut self.0, population, count, Order::AsDrawn)
    }

    /// `chosen[:] = np.sort(choice(population, len(chosen), replace=False))`.
    ///
    /// Values and later draws are the same as with
    /// [`choice_without_replacement`](Self::choice_without_replacement) and a sort, only sooner.
    ///
    /// # Errors
    /// If the population is smaller than `chosen` or passes `i64::MAX`.
    pub fn sorted_choice_into(&mut self, population: u64, chosen: &mut [i64]) -> Result<()> {
        choice::distinct_sorted(&mut self.0, population, chosen)
    }
}
