//! Everything that `torch.save` or `pickle.dump` stored, not only the tensors. Needs the feature
//! `files`.
//!
//! The file's pickle is read as data. No class is looked up and no function is called: an object of
//! an unknown class keeps its name, its arguments and its state.
//!
//! ```
//! use core_tensor::torch::Checkpoint;
//!
//! let checkpoint = Checkpoint::open("tests/fixtures/files/checkpoint.pt")?;
//! let root = checkpoint.root();
//! assert_eq!(root.get("epoch").and_then(|epoch| epoch.as_i128()), Some(7));
//!
//! let bias = root.get("model").and_then(|model| model.get("0.bias")).unwrap();
//! assert_eq!(bias.tensor()?.unwrap().shape(), [2]);
//! # Ok::<(), core_tensor::Error>(())
//! ```

mod checkpoint;
mod distributed;
mod found;
mod keys;
mod names;
mod numbers;
mod numpy;
mod older_form;
mod persistent_id;
mod pickle;
mod plain_form;
mod reader;
mod rebuild;
mod value;
mod window;
mod zip_form;

pub use checkpoint::Checkpoint;
pub(super) use distributed::{METADATA as DISTRIBUTED_METADATA, open as open_distributed};
pub(super) use reader::contents;
pub use value::{Value, ValueKind};
pub(super) use zip_form::is_checkpoint;
