//! Tensor files: from bytes to tensors that are read on demand.

mod container;
mod decoding;
mod npy;
mod npz;
mod open_files;
mod recent;
mod safetensors;
mod sharded;
mod signature;
mod source;
mod storage;
mod stored_tensor;
mod tensor_file;
pub mod torch;
mod zip;

use container::Container;
pub use container::Format;
use decoding::Decoding;
use source::Source;
use storage::Storage;
pub use stored_tensor::StoredTensor;
pub use tensor_file::TensorFile;
