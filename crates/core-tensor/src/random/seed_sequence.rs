//! From integers to well-mixed generator state.

const POOL_WORDS: usize = 4;

/// NumPy's `SeedSequence`: turns one or more integers into the state of a
/// [`Generator`](super::Generator).
///
/// ```
/// use core_tensor::random::{Generator, SeedSequence};
///
/// // np.random.default_rng([seed, epoch]).permutation(5)
/// let (seed, epoch) = (7, 3);
/// let seeds = SeedSequence::from_entropy(&[seed, epoch]);
/// assert_eq!(Generator::from_seed_sequence(&seeds).permutation(5), [3, 0, 2, 4, 1]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeedSequence {
    entropy: Vec<u32>,
}

impl SeedSequence {
    /// Creates the sequence of one seed, as `SeedSequence(seed)` does.
    pub fn new(seed: u128) -> Self {
        Self::from_entropy(&[seed])
    }

    /// Creates the sequence of a list of seeds, as `SeedSequence([a, b, ...])` does.
    pub fn from_entropy(entropy: &[u128]) -> Self {
        Self {
            entropy: entropy.iter().copied().flat_map(words).collect(),
        }
    }

    /// Returns an independent sequence, such as one for each worker. It equals `spawn(n)[index]` of
    /// a NumPy sequence that has not spawned before.
    ///
    /// ```
    /// use core_tensor::random::{Generator, SeedSequence};
    ///
    /// let third_worker = SeedSequence::new(42).child(2);
    /// assert_eq!(Generator::from_seed_sequence(&third_worker).permutation(5), [3, 1, 2, 0, 4]);
    /// ```
    #[must_use]
    pub fn child(&self, index: u64) -> Self {
        let mut entropy = self.entropy.clone();
        entropy.resize(entropy.len().max(POOL_WORDS), 0);
        entropy.extend(words(index.into()));
        Self { entropy }
    }

    /// Returns `N` well-mixed words with which to seed another generator, as `generate_state(N)`
    /// does.
    ///
    /// ```
    /// # use core_tensor::random::SeedSequence;
    /// assert_eq!(SeedSequence::new(42).generate_state::<2>(), [3444837047, 2669555309]);
    /// ```
    pub fn generate_state<const N: usize>(&self) -> [u32; N] {
        let pool = self.pool();
        let mut hasher = Hasher::FOR_OUTPUT;
        std::array::from_fn(|index| hasher.hash(pool[index % POOL_WORDS]))
    }

    fn pool(&self) -> [u32; POOL_WORDS] {
        let mut hasher = Hasher::FOR_POOL;
        let mut pool =
            std::array::from_fn(|index| hasher.hash(self.entropy.get(index).copied().unwrap_or(0)));
        for source in 0..POOL_WORDS {
            for target in (0..POOL_WORDS).filter(|&target| target != source) {
                pool[target] = mix(pool[target], hasher.hash(pool[source]));
            }
        }
        for &word in self.entropy.iter().skip(POOL_WORDS) {
            for target in &mut pool {
                *target = mix(*target, hasher.hash(word));
            }
        }
        pool
    }
}

/// The 32-bit words of `value`, lowest first. Zero has one word.
pub(super) fn words(value: u128) -> impl Iterator<Item = u32> + Clone {
    let count = (u128::BITS - value.leading_zeros()).div_ceil(32).max(1);
    (0..count).map(move |index| (value >> (32 * index)) as u32)
}

/// A hash whose constant moves on with every use.
struct Hasher {
    constant: u32,
    step: u32,
}

impl Hasher {
    const FOR_POOL: Self = Self {
        constant: 0x43b0_d7e5,
        step: 0x931e_8875,
    };
    const FOR_OUTPUT: Self = Self {
        constant: 0x8b51_f9dd,
        step: 0x58f3_8ded,
    };

    fn hash(&mut self, word: u32) -> u32 {
        let masked = word ^ self.constant;
        self.constant = self.constant.wrapping_mul(self.step);
        fold(masked.wrapping_mul(self.constant))
    }
}

fn mix(left: u32, right: u32) -> u32 {
    let left = left.wrapping_mul(0xca01_f9dd);
    let right = right.wrapping_mul(0x4973_f715);
    fold(left.wrapping_sub(right))
}

fn fold(word: u32) -> u32 {
    word ^ (word >> 16)
}
