//! Hashes that stand in for a field's values, which can be costly to read again from a stack.

use std::hash::Hasher;

use foldhash::SharedSeed;
use foldhash::quality::FoldHasher;

/// Two unrelated hashes give 128 bits, at which no two fields collide by chance.
static SEEDS: [SharedSeed; 2] = [SharedSeed::from_u64(1), SharedSeed::from_u64(2)];

pub(super) type Hash = [u64; 2];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Fingerprint {
    pub(super) input: Hash,
    pub(super) target: Hash,
}

impl Fingerprint {
    /// Turns negative zeros into the zeros that they equal.
    pub(super) fn of(input: &mut [f32], target: &mut [f32]) -> Self {
        Self {
            input: hash(input),
            target: hash(target),
        }
    }
}

fn hash(values: &mut [f32]) -> Hash {
    values.iter_mut().for_each(|value| *value += 0.0);
    SEEDS.each_ref().map(|seed| {
        let mut hasher = FoldHasher::with_seed(values.len() as u64, seed);
        hasher.write(bytemuck::cast_slice(values));
        hasher.finish()
    })
}
