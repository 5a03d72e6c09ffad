//! NumPy's, Python's and PyTorch's random streams, bit for bit.
//!
//! | Python | here |
//! | --- | --- |
//! | `np.random.default_rng(seed)` | [`Generator`] |
//! | `np.random.SeedSequence(entropy)` | [`SeedSequence`] |
//! | `np.random.seed(seed)`, `np.random.RandomState(seed)` | [`RandomState`] |
//! | `random.seed(seed)`, `random.Random(seed)` | [`PythonRandom`] |
//! | `torch.manual_seed(seed)`, on the CPU | [`TorchGenerator`] |
//!
//! The streams equal those of NumPy 1.26.4, 2.2.6 and 2.4.6, CPython 3.11 and PyTorch 2.16. NumPy
//! does not promise that later versions keep its `Generator`'s streams; ours will not change.
//! [`TorchGenerator::randn`] agrees to about 1e-6 and not bit for bit. Other normal variates
//! and GPU streams are not implemented. None of this is fit for cryptography.
//!
//! ```
//! use core_tensor::random::Generator;
//!
//! let mut generator = Generator::new(42);
//! assert_eq!(generator.permutation(8), [3, 4, 2, 7, 6, 1, 5, 0]);
//!
//! // A restored generator goes on where the saved one stood.
//! let saved = serde_json::to_string(&generator)?;
//! let mut restored: Generator = serde_json::from_str(&saved)?;
//! assert_eq!(restored.integers(0..100)?, generator.integers(0..100)?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Saved state
//!
//! The four generators implement serde's traits. A state has a `version` (1) and an `algorithm`:
//!
//! | `algorithm` | further fields |
//! | --- | --- |
//! | `"PCG64"` | `state` and `increment`, 128 bits each as hexadecimal text; `held`, the unused half of a 64-bit draw, or null |
//! | `"MT19937"` | `outputs`, the current block of 624 outputs; `position`, how many of them are used. If `randn` holds a variate for its next call, the bits of that `f32` follow as a 625th output |

mod bounded;
mod choice;
mod generator;
mod number_set;
mod pcg;
mod python;
mod random_state;
mod saved;
mod seed_sequence;
mod torch;
mod twister;

pub use generator::Generator;
pub use python::PythonRandom;
pub use random_state::RandomState;
pub use seed_sequence::SeedSequence;
pub use torch::TorchGenerator;
