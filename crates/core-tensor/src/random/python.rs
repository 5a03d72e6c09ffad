//! Python's `random` module.

use rand_mt::Mt;
use serde::{Deserialize, Serialize};

use super::bounded::{self, Bits};
use super::seed_sequence::words;
use super::twister::Twister;
use crate::{Error, Result};

/// Python's `random.Random(seed)`, and its module's functions after `random.seed(seed)`.
///
/// ```
/// use core_tensor::random::PythonRandom;
///
/// assert_eq!(PythonRandom::new(42).randrange(1000)?, 654);
/// # Ok::<(), core_tensor::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PythonRandom(Twister);

impl PythonRandom {
    /// Creates the generator that `random.Random(seed)` gives. As in Python, the seed's sign makes
    /// no difference.
    pub fn new(seed: i128) -> Self {
        Self(Twister::new(Mt::new_with_key(words(seed.unsigned_abs()))))
    }

    /// Draws a float that is uniform in [0, 1), as `random()` does.
    ///
    /// ```
    /// # use core_tensor::random::PythonRandom;
    /// assert_eq!(PythonRandom::new(42).random(), 0.6394267984578837);
    /// ```
    pub fn random(&mut self) -> f64 {
        self.0.next_f64()
    }

    /// Draws an integer of `count` random bits, as `getrandbits(count)` does.
    ///
    /// ```
    /// # use core_tensor::random::PythonRandom;
    /// assert_eq!(PythonRandom::new(42).getrandbits(16)?, 41905);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// `count` is above 128.
    pub fn getrandbits(&mut self, count: u32) -> Result<u128> {
        if count > u128::BITS {
            return Err(Error::invalid_argument(format_args!(
                "cannot draw {count} bits at once, only up to 128"
            )));
        }
        Ok(self.bits(count))
    }

    /// Draws an integer from `0..stop`, as `randrange(stop)` does.
    ///
    /// # Errors
    /// `stop` is 0.
    pub fn randrange(&mut self, stop: u64) -> Result<u64> {
        if stop == 0 {
            return Err(bounded::empty_range(0..stop));
        }
        Ok(self.below(stop))
    }

    /// Shuffles `items` in place, as `shuffle(items)` does.
    ///
    /// ```
    /// # use core_tensor::random::PythonRandom;
    /// let mut items = ['a', 'b', 'c', 'd'];
    /// PythonRandom::new(42).shuffle(&mut items);
    /// assert_eq!(items, ['c', 'b', 'd', 'a']);
    /// ```
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        bounded::shuffle(items, |max| self.below(max + 1));
    }

    fn bits(&mut self, count: u32) -> u128 {
        (0..count).step_by(32).fold(0, |value, shift| {
            let unused = 32u32.saturating_sub(count - shift);
            value | u128::from(self.0.next_u32() >> unused) << shift
        })
    }

    fn below(&mut self, stop: u64) -> u64 {
        // Python takes the bit length of `stop`, not of the largest result.
        let count = u64::BITS - stop.leading_zeros();
        loop {
            let value = self.bits(count) as u64;
            if value < stop {
                return value;
            }
        }
    }
}
