//! PyTorch's CPU generator.

use std::f64::consts::TAU;

use rand_mt::Mt;
use serde::{Deserialize, Serialize};

use super::bounded::Bits;
use super::twister::{BLOCK, SavedTwister, Twister};

/// From this many elements on, PyTorch makes normal variates a group at a time.
const GROUP: usize = 16;

/// PyTorch's CPU generator after `torch.manual_seed(seed)`.
///
/// ```
/// use core_tensor::random::TorchGenerator;
///
/// assert_eq!(TorchGenerator::new(42).randperm(8), [6, 3, 0, 7, 2, 1, 4, 5]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TorchGenerator(State);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "SavedTwister", try_from = "SavedTwister")]
struct State {
    twister: Twister,
    /// The bits of the second normal variate of a pair, until it is asked for.
    held: Option<u32>,
}

impl TorchGenerator {
    /// Creates the generator that `torch.manual_seed(seed)` starts. As in PyTorch, only the low 32
    /// bits count. Pass a negative seed as `seed as u64`.
    pub fn new(seed: u64) -> Self {
        Self(State {
            twister: Twister::new(Mt::new(seed as u32)),
            held: None,
        })
    }

    /// Draws the next element of `torch.rand(...)` in float32, which is uniform in [0, 1).
    ///
    /// ```
    /// # use core_tensor::random::TorchGenerator;
    /// assert_eq!(TorchGenerator::new(42).rand(), 0.88226926);
    /// ```
    pub fn rand(&mut self) -> f32 {
        const STEPS: u32 = 1 << 24;
        (self.0.twister.next_u32() % STEPS) as f32 / STEPS as f32
    }

    /// Draws the `count` elements of one call of `torch.randn(...)` in float32, in row-major order.
    ///
    /// They agree with PyTorch's to about 1e-6, and not bit for bit, since PyTorch has its own
    /// logarithm and sine on some processors. The stream goes on exactly as PyTorch's does.
    ///
    /// ```
    /// use core_tensor::{assert_close, random::TorchGenerator};
    ///
    /// assert_close!(TorchGenerator::new(0).randn(2), [1.540_996_f32, -0.293_429]);
    /// ```
    pub fn randn(&mut self, count: usize) -> Vec<f32> {
        if count < GROUP {
            return (0..count).map(|_| self.normal()).collect();
        }
        let mut values: Vec<f32> = (0..count).map(|_| self.rand()).collect();
        values.as_chunks_mut().0.iter_mut().for_each(box_muller);
        if !count.is_multiple_of(GROUP) {
            let mut last = std::array::from_fn(|_| self.rand());
            box_muller(&mut last);
            values[count - GROUP..].copy_from_slice(&last);
        }
        values
    }

    fn normal(&mut self) -> f32 {
        if let Some(bits) = self.0.held.take() {
            return f32::from_bits(bits);
        }
        const STEPS: u64 = 1 << 53;
        let mut uniform = || (self.0.twister.next_u64() % STEPS) as f64 / STEPS as f64;
        let angle = TAU * uniform();
        let radius = (-2.0 * (-uniform()).ln_1p()).sqrt();
        self.0.held = Some(((radius * angle.sin()) as f32).to_bits());
        (radius * angle.cos()) as f32
    }

    /// Returns the numbers `0..count` in the order that `torch.randperm(count)` gives. It has been
    /// compared with PyTorch for up to 100,000 items.
    pub fn randperm(&mut self, count: usize) -> Vec<usize> {
        let mut items: Vec<usize> = (0..count).collect();
        for first in 0..count.saturating_sub(1) {
            let offset = self.0.twister.next_u32() as usize % (count - first);
            items.swap(first, first + offset);
        }
        items
    }
}

/// Turns uniform variates into normal ones.
fn box_muller(group: &mut [f32; GROUP]) {
    let (firsts, seconds) = group.split_at_mut(GROUP / 2);
    for (first, second) in firsts.iter_mut().zip(seconds) {
        let radius = (-2.0 * (1.0 - *first).ln()).sqrt();
        let angle = TAU as f32 * *second;
        (*first, *second) = (radius * angle.cos(), radius * angle.sin());
    }
}

/// A further field would change every state in a format that does not name its fields.
impl From<State> for SavedTwister {
    fn from(state: State) -> Self {
        let mut saved = Self::from(state.twister);
        saved.outputs.extend(state.held);
        saved
    }
}

impl TryFrom<SavedTwister> for State {
    type Error = String;

    fn try_from(mut saved: SavedTwister) -> Result<Self, String> {
        let has_held = saved.outputs.len() == BLOCK + 1;
        let held = saved.outputs.pop_if(|_| has_held);
        let twister = saved.try_into()?;
        Ok(Self { twister, held })
    }
}
