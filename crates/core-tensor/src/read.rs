//! Tensor files: from bytes to tensors that are read on demand.

mod container;
mod contents;
mod decoding;
mod deflated;
mod elements;
mod folder;
mod format;
#[cfg(feature = "hdf5")]
mod hdf5;
#[cfg(feature = "hdf5")]
mod mat;
mod npy;
mod npz;
mod open_files;
mod pieces;
mod recent;
mod region;
mod rows;
mod safetensors;
mod sharded;
mod shared_storages;
mod signature;
mod single;
mod source;
mod storage;
mod stored_tensor;
mod tensor_file;
pub mod torch;
mod zip;

use container::Container;
use contents::{Contents, LeftOut, Reader};
use decoding::Decoding;
use elements::Elements;
pub use format::Format;
pub(crate) use safetensors::ORDER_KEY;
use source::Source;
use storage::Storage;
pub use stored_tensor::StoredTensor;
pub use tensor_file::TensorFile;
