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
    /// Creates the generator that `np.random.default_rng(seed)` gives.
    pub fn new(seed: u128) -> Self {
        Self::from_seed_sequence(&SeedSequence::new(seed))
    }

    /// Creates the generator that `np.random.default_rng(seeds)` gives. For a list of seeds, pass
    /// [`SeedSequence::from_entropy`].
    pub fn from_seed_sequence(seeds: &SeedSequence) -> Self {
        Self(Pcg::new(seeds))
    }

    /// Draws the next 64 bits, as `bit_generator.random_raw()` does.
    ///
    /// ```
    /// # use core_tensor::random::Generator;
    /// assert_eq!(Generator::new(42).random_raw(), 14276969152011380360);
    /// ```
    #[inline]
    pub fn random_raw(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Draws a float that is uniform in [0, 1), as `random()` does.
    ///
    /// ```
    /// # use core_tensor::random::Generator;
    /// assert_eq!(Generator::new(42).random(), 0.7739560485559633);
    /// ```
    #[inline]
    pub fn random(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Draws an `f32` that is uniform in [0, 1), as `random(dtype=np.float32)` does.
    ///
    /// ```
    /// # use core_tensor::random::Generator;
    /// assert_eq!(Generator::new(42).random_f32(), 0.08925092);
    /// ```
    #[inline]
    pub fn random_f32(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / (1u32 << 24) as f32
    }

    /// Draws an integer from `range`, as `integers(low, high)` does with a dtype of 32 or 64 bits.
    /// NumPy's narrower dtypes have other streams.
    ///
    /// ```
    /// # use core_tensor::random::Generator;
    /// assert_eq!(Generator::new(42).integers(0..100)?, 8);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The range is empty.
    #[inline]
    pub fn integers(&mut self, range: Range<i64>) -> Result<i64> {
        bounded::within(range, |max| self.0.scaled(max))
    }

    /// Draws an integer from a range that may go beyond `i64`, as `integers(low, high,
    /// dtype=np.uint64, endpoint=True)` does.
    ///
    /// ```
    /// # use core_tensor::random::Generator;
    /// assert_eq!(Generator::new(42).integers_u64(0..=u64::MAX)?, 14276969152011380360);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The range is empty.
    pub fn integers_u64(&mut self, range: RangeInclusive<u64>) -> Result<u64> {
        if range.is_empty() {
            return Err(bounded::empty_range(range));
        }
        Ok(range.start() + self.0.scaled(range.end() - range.start()))
    }

    /// Shuffles `items` in place, as `shuffle(items)` does.
    ///
    /// ```
    /// # use core_tensor::random::Generator;
    /// let mut items = ['a', 'b', 'c', 'd'];
    /// Generator::new(42).shuffle(&mut items);
    /// assert_eq!(items, ['d', 'c', 'b', 'a']);
    /// ```
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        bounded::shuffle(items, |max| self.0.masked(max));
    }

    /// Returns the numbers `0..count` in the order that `permutation(count)` gives.
    ///
    /// ```
    /// # use core_tensor::random::Generator;
    /// assert_eq!(Generator::new(42).permutation(8), [3, 4, 2, 7, 6, 1, 5, 0]);
    /// ```
    pub fn permutation(&mut self, count: usize) -> Vec<usize> {
        let mut items: Vec<usize> = (0..count).collect();
        self.shuffle(&mut items);
        items
    }

    /// Draws `count` numbers from `0..population` with replacement, as `choice(population, count)`
    /// does.
    ///
    /// ```
    /// # use core_tensor::random::Generator;
    /// assert_eq!(Generator::new(42).choice(10, 4)?, [0, 7, 6, 4]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The population is empty or exceeds `i64::MAX`, or the result does not fit in memory.
    pub fn choice(&mut self, population: u64, count: usize) -> Result<Vec<i64>> {
        choice::with_replacement(&mut self.0, population, count)
    }

    /// Draws `count` distinct numbers from `0..population`, as
    /// `choice(population, count, replace=False)` does. Memory grows with `count` alone.
    ///
    /// ```
    /// # use core_tensor::random::Generator;
    /// assert_eq!(Generator::new(42).choice_without_replacement(10, 4)?, [4, 0, 5, 6]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The population is smaller than `count` or exceeds `i64::MAX`, or the result does not fit in
    /// memory.
    pub fn choice_without_replacement(
        &mut self,
        population: u64,
        count: usize,
    ) -> Result<Vec<i64>> {
        choice::distinct(&mut self.0, population, count, Order::Shuffled)
    }

    /// Draws `count` distinct numbers from `0..population`, as `choice(population, count,
    /// replace=False, shuffle=False)` does.
    ///
    /// ```
    /// # use core_tensor::random::Generator;
    /// assert_eq!(Generator::new(42).choice_unshuffled(10, 4)?, [0, 6, 5, 4]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The population is smaller than `count` or exceeds `i64::MAX`, or the result does not fit in
    /// memory.
    pub fn choice_unshuffled(&mut self, population: u64, count: usize) -> Result<Vec<i64>> {
        choice::distinct(&mut self.0, population, count, Order::AsDrawn)
    }

    /// Fills `chosen` with distinct numbers from `0..population`, in ascending order.
    ///
    /// The values and all later draws are the same as with
    /// [`choice_without_replacement`](Self::choice_without_replacement) and a sort, but this is
    /// faster.
    ///
    /// ```
    /// # use core_tensor::random::Generator;
    /// let mut chosen = [0; 4];
    /// Generator::new(42).sorted_choice_into(10, &mut chosen)?;
    /// assert_eq!(chosen, [0, 4, 5, 6]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The population is smaller than `chosen` or exceeds `i64::MAX`.
    pub fn sorted_choice_into(&mut self, population: u64, chosen: &mut [i64]) -> Result<()> {
        choice::distinct_sorted(&mut self.0, population, chosen)
    }
}
