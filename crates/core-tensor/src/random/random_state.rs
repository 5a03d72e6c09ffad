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
    /// `np.random.seed(seed)`.
    pub fn new(seed: u32) -> Self {
        Self(Twister::new(Mt::new(seed)))
    }

    /// `random_sample()`: uniform in [0, 1).
    pub fn random_sample(&mut self) -> f64 {
        self.0.next_f64()
    }

    /// `randint(low, high)`.
    ///
    /// # Errors
    /// If the range is empty.
    pub fn randint(&mut self, range: Range<i64>) -> Result<i64> {
        bounded::within(range, |max| self.0.masked(max))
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

    /// `choice(population, count, replace=False)`. As in NumPy, it shuffles the whole population.
    ///
    /// # Errors
    /// If the population is smaller than `count`.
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
