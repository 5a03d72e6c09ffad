//! The formats of tensor files.

/// The format of a [`TensorFile`](crate::TensorFile).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// One NumPy array, named `array`.
    Npy,
    /// An archive of NumPy arrays.
    Npz,
    /// A safetensors file.
    Safetensors,
    /// What `torch.save` writes, in the zip form or the older one, or a file of `pickle.dump`.
    Torch,
    /// Several files and the `*.index.json` that lists them.
    Sharded,
    /// An HDF5 file. Opening one needs the feature `hdf5`.
    Hdf5,
    /// A MATLAB file of version 5 to 7.3. Opening one needs the feature `hdf5`.
    Mat,
    /// A TorchScript module, as `torch.jit.save` and the tch crate write it.
    TorchScript,
    /// A folder with one `.npy` file for each array.
    NpyFolder,
    /// The folder that `torch.distributed.checkpoint` writes.
    Distributed,
}
