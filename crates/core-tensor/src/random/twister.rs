//! The Mersenne Twister, with a state that can be saved.

use rand_mt::Mt;
use serde::{Deserialize, Serialize};

use super::bounded::Bits;
use super::saved;

const ALGORITHM: &str = "MT19937";
pub(super) const BLOCK: usize = 624;

/// `Mt` hides its state but can be rebuilt from one block of outputs, so we draw a block at a time.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "SavedTwister", try_from = "SavedTwister")]
pub(super) struct Twister {
    stream: Box<Mt>,
    outputs: Box<[u32; BLOCK]>,
    position: usize,
}

impl Twister {
    pub(super) fn new(stream: Mt) -> Self {
        let mut twister = Self {
            stream: Box::new(stream),
            outputs: Box::new([0; BLOCK]),
            position: 0,
        };
        twister.refill();
        twister
    }

    /// 53 random bits as a float in [0, 1).
    pub(super) fn next_f64(&mut self) -> f64 {
        let high = u64::from(self.next_u32() >> 5);
        let low = u64::from(self.next_u32() >> 6);
        (high << 26 | low) as f64 / (1u64 << 53) as f64
    }

    fn refill(&mut self) {
        self.outputs.fill_with(|| self.stream.next_u32());
        self.position = 0;
    }
}

impl Bits for Twister {
    #[inline]
    fn next_u32(&mut self) -> u32 {
        if self.position == BLOCK {
            self.refill();
        }
        self.position += 1;
        self.outputs[self.position - 1]
    }

    fn next_u64(&mut self) -> u64 {
        let high = u64::from(self.next_u32());
        high << 32 | u64::from(self.next_u32())
    }
}

impl std::fmt::Debug for Twister {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct(ALGORITHM).finish_non_exhaustive()
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedTwister {
    version: u32,
    algorithm: String,
    position: usize,
    pub(super) outputs: Vec<u32>,
}

impl From<Twister> for SavedTwister {
    fn from(twister: Twister) -> Self {
        Self {
            version: saved::VERSION,
            algorithm: ALGORITHM.to_owned(),
            position: twister.position,
            outputs: twister.outputs.to_vec(),
        }
    }
}

impl TryFrom<SavedTwister> for Twister {
    type Error = String;

    fn try_from(saved: SavedTwister) -> Result<Self, String> {
        saved::check_header(saved.version, &saved.algorithm, ALGORITHM)?;
        let outputs: Box<[u32; BLOCK]> = saved
            .outputs
            .try_into()
            .map_err(|_| format!("the generator's state must hold {BLOCK} outputs"))?;
        if saved.position > BLOCK {
            return Err(format!("the generator's position is beyond {BLOCK}"));
        }
        // From the zero state only zeros follow, which a rejection loop would never leave.
        if outputs[1..].iter().all(|&output| output == 0) {
            return Err("the generator's outputs are zero".to_owned());
        }
        Ok(Self {
            stream: Box::new(Mt::from(*outputs)),
            outputs,
            position: saved.position,
        })
    }
}
