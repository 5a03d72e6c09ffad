//! NumPy's legacy generator.

use std::ops::Range;

use rand_mt::Mt;
use serde::{Deserialize, Serialize};

use super::bounded::{self, Bits};
use super::twister::Twister;
use crate::{Error, Result};

/// NumPy's legacy `RandomState(seed)`, and the `np.random` functions after `np.random.seed(seed)`.
///
/// ```
/// use core_tensor::random::RandomState;
///
/// assert_eq!(RandomState::new(42).permutation(8), [1, 5, 0, 7, 2, 4, 3, 6]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RandomState(Twister);

impl RandomState {
    /// Creates the generator that `np.random.RandomState(seed)` gives, and that
    /// `np.random.seed(seed)` starts.
    pub fn new(seed: u32) -> Self {
        Self(Twister::new(Mt::new(seed)))
    }

    /// Draws a float that is uniform in [0, 1), as `random_sample()` does.
    ///
    /// ```
    /// # use core_tensor::random::RandomState;
    /// assert_eq!(RandomState::new(42).random_sample(), 0.3745401188473625);
    /// ```
    pub fn random_sample(&mut self) -> f64 {
        self.0.next_f64()
    }

    /// Draws an integer from `range`, as `randint(low, high)` does.
    ///
    /// ```
    /// # use core_tensor::random::RandomState;
    /// assert_eq!(RandomState::new(42).randint(0..100)?, 51);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The range is empty.
    pub fn randint(&mut self, range: Range<i64>) -> Result<i64> {
        bounded::within(range, |max| self.0.masked(max))
    }

    /// Shuffles `items` in place, as `shuffle(items)` does.
    ///
    /// ```
    /// # use core_tensor::random::RandomState;
    /// let mut items = ['a', 'b', 'c', 'd'];
    /// RandomState::new(42).shuffle(&mut items);
    /// assert_eq!(items, ['b', 'd', 'a', 'c']);
    /// ```
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        bounded::shuffle(items, |max| self.0.masked(max));
    }

    /// Returns the numbers `0..count` in the order that `permutation(count)` gives.
    pub fn permutation(&mut self, count: usize) -> Vec<usize> {
        let mut items: Vec<usize> = (0..count).collect();
        self.shuffle(&mut items);
        items
    }

    /// Draws `count` distinct numbers from `0..population`, as
    /// `choice(population, count, replace=False)` does. As in NumPy, it shuffles the whole
    /// population to do so.
    ///
    /// ```
    /// # use core_tensor::random::RandomState;
    /// assert_eq!(RandomState::new(42).choice_without_replacement(8, 3)?, [1, 5, 0]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The population is smaller than `count`.
    pub fn choice_without_replacement(
        &mut self,
        population: usize,
        count: usize,
    ) -> Result<Vec<usize>> {
        if count > population {
            return Err(Error::invalid_argument(format_args!(
                "cannot choose {count} from a population of {population}"
            )));
        }
        let mut chosen = self.permutation(population);
        chosen.truncate(count);
        Ok(chosen)
    }
}
