//! The counterpart of seeding Python's three global generators.

use core_tensor::Error;
use serde::{Deserialize, Serialize};

use crate::{PythonRandom, RandomState, TorchGenerator};

/// The three streams that `seed_everything(seed)` starts in Python, as a value that you own.
///
/// They affect neither query schedule, nor any GPU. Save and restore them with serde; each stream
/// stores its own version.
///
/// ```
/// let mut streams = field_data::RandomStreams::new(42)?;
/// assert_eq!(streams.python().random(), 0.6394267984578837);
/// assert_eq!(streams.numpy().random_sample(), 0.3745401188473625);
/// assert_eq!(streams.torch().rand(), 0.88226926);
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RandomStreams {
    python: PythonRandom,
    numpy: RandomState,
    torch: TorchGenerator,
}

impl RandomStreams {
    /// Starts the streams of Python, NumPy and PyTorch from one seed.
    ///
    /// # Errors
    /// The seed is outside PyTorch's range, −2⁶³ to 2⁶⁴ − 1.
    pub fn new(seed: i128) -> crate::Result<Self> {
        if !(i64::MIN.into()..=u64::MAX.into()).contains(&seed) {
            return Err(Error::invalid_argument(format_args!(
                "the seed {seed} is outside PyTorch's range, -2^63 to 2^64 - 1"
            ))
            .into());
        }
        // Truncation is Python's non-negative remainder.
        Ok(Self {
            python: PythonRandom::new(seed),
            numpy: RandomState::new(seed as u32),
            torch: TorchGenerator::new(seed as u64),
        })
    }

    /// Returns the stream of `random.seed(seed)`.
    pub fn python(&mut self) -> &mut PythonRandom {
        &mut self.python
    }

    /// Returns the stream of `np.random.seed(seed % 2**32)`.
    pub fn numpy(&mut self) -> &mut RandomState {
        &mut self.numpy
    }

    /// Returns the CPU stream of `torch.manual_seed(seed)`.
    pub fn torch(&mut self) -> &mut TorchGenerator {
        &mut self.torch
    }
}
