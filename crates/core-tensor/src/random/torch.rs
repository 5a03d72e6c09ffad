//! PyTorch's CPU generator.

use rand_mt::Mt;
use serde::{Deserialize, Serialize};

use super::bounded::Bits;
use super::twister::Twister;

/// PyTorch's CPU generator after `torch.manual_seed(seed)`.
///
/// ```
/// use core_tensor::random::TorchGenerator;
///
/// assert_eq!(TorchGenerator::new(42).randperm(8), [6, 3, 0, 7, 2, 1, 4, 5]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TorchGenerator(Twister);

impl TorchGenerator {
    /// `torch.manual_seed(seed)`. As in PyTorch, only the low 32 bits count. Pass a negative seed
    /// as `seed as u64`.
    pub fn new(seed: u64) -> Self {
        Self(Twister::new(Mt::new(seed as u32)))
    }

    /// One element of `torch.rand(...)` in float32: uniform in [0, 1).
    pub fn rand(&mut self) -> f32 {
        const STEPS: u32 = 1 << 24;
        (self.0.next_u32() % STEPS) as f32 / STEPS as f32
    }

    /// `torch.randperm(count)`. It has been compared with PyTorch up to 100,000 items.
    pub fn randperm(&mut self, count: usize) -> Vec<usize> {
        let mut items: Vec<usize> = (0..count).collect();
        for first in 0..count.saturating_sub(1) {
            let offset = self.0.next_u32() as usize % (count - first);
            items.swap(first, first + offset);
        }
        items
    }
}
