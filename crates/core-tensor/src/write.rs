//! Writes tensor files.

#[cfg(feature = "numpy-writer")]
mod npy;
#[cfg(feature = "numpy-writer")]
mod npz;
mod safetensors;
mod save;

#[cfg(feature = "numpy-writer")]
pub use npz::NpzWriter;
pub use safetensors::SafetensorsWriter;
