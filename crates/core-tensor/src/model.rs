//! Tensors in memory, and what describes them.

#[cfg(feature = "ndarray")]
mod array;
mod buffer;
mod convert;
mod display;
mod dtype;
mod element;
mod layout;
#[cfg(feature = "files")]
mod safetensors_dtypes;
mod scalar;
mod shape;
mod strided_copy;
mod tensor;
mod to_tensor;
mod values;
mod view;
pub(crate) mod widen;

pub(crate) use buffer::zeroed;
pub(crate) use display::ShortScalar;
pub use dtype::DType;
pub use element::Element;
pub(crate) use layout::Layout;
#[cfg(feature = "files")]
pub(crate) use safetensors_dtypes::SAFETENSORS_DTYPES;
pub use scalar::Scalar;
pub use shape::Shape;
pub(crate) use strided_copy::StridedCopy;
pub use tensor::Tensor;
pub use to_tensor::ToTensor;
pub use view::TensorView;
