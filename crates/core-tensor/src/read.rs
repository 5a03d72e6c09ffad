//! Tensor files: from bytes to tensors that are read on demand.

mod decoding;
mod format;
pub(crate) mod npy;
mod npz;
mod safetensors;
mod sharded;
mod source;
mod storage;
mod stored_tensor;
mod tensor_file;
pub(crate) mod zip;

pub(crate) use decoding::Decoding;
pub(crate) use format::Container;
pub use format::Format;
pub(crate) use safetensors::DTYPES as SAFETENSORS_DTYPES;
pub(crate) use source::Source;
pub(crate) use storage::Storage;
pub use stored_tensor::StoredTensor;
pub use tensor_file::TensorFile;
