//! PCG64 as NumPy seeds it and cuts it into 32-bit halves.

use rand_pcg::Pcg64;
use rand_pcg::rand_core::Rng;
use serde::{Deserialize, Serialize};

use super::bounded::Bits;
use super::{SeedSequence, saved};

const ALGORITHM: &str = "PCG64";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "SavedPcg", try_from = "SavedPcg")]
pub(super) struct Pcg {
    stream: Pcg64,
    /// The high half of the word that the last 32-bit draw took. 64-bit draws leave it alone.
    held: Option<u32>,
}

impl Pcg {
    pub(super) fn new(seeds: &SeedSequence) -> Self {
        let words = seeds.generate_state::<8>().map(u128::from);
        // Words pair up low first, and the pairs high first.
        let join = |w: &[u128]| w[1] << 96 | w[0] << 64 | w[3] << 32 | w[2];
        Self {
            stream: Pcg64::new(join(&words[..4]), join(&words[4..])),
            held: None,
        }
    }
}

impl Bits for Pcg {
    #[inline]
    fn next_u32(&mut self) -> u32 {
        self.held.take().unwrap_or_else(|| {
            let word = self.stream.next_u64();
            self.held = Some((word >> 32) as u32);
            word as u32
        })
    }

    #[inline]
    fn next_u64(&mut self) -> u64 {
        self.stream.next_u64()
    }
}

/// The 128-bit numbers are text, as most JSON readers would round them.
#[derive(Serialize, Deserialize)]
struct SavedPcg {
    version: u32,
    algorithm: String,
    state: String,
    increment: String,
    held: Option<u32>,
}

impl From<Pcg> for SavedPcg {
    fn from(pcg: Pcg) -> Self {
        Self {
            version: saved::VERSION,
            algorithm: ALGORITHM.to_owned(),
            state: format!("{:032x}", pcg.stream.state()),
            increment: format!("{:032x}", pcg.stream.stream() << 1 | 1),
            held: pcg.held,
        }
    }
}

impl TryFrom<SavedPcg> for Pcg {
    type Error = String;

    fn try_from(saved: SavedPcg) -> Result<Self, String> {
        saved::check_header(saved.version, &saved.algorithm, ALGORITHM)?;
        let parse = |name: &str, text: &str| {
            u128::from_str_radix(text, 16)
                .map_err(|_| format!("the generator's {name} is not a 128-bit hexadecimal number"))
        };
        let state = parse("state", &saved.state)?;
        let increment = parse("increment", &saved.increment)?;
        if increment % 2 == 0 {
            return Err("the generator's increment must be odd".to_owned());
        }
        Ok(Self {
            stream: Pcg64::from_state(state, increment >> 1),
            held: saved.held,
        })
    }
}
