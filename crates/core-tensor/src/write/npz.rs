//! Writes `.npz` archives.

use std::collections::HashSet;
use std::io::{self, Cursor, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use super::npy;
use super::save::save;
use crate::{Error, Result, Tensor};

/// More than the zip records of one member take, apart from its name.
const RECORD_BYTES: usize = 256;

/// Gathers named tensors and writes them as an uncompressed `.npz` archive, as `np.savez` does. The
/// archive keeps their order, and the same input gives the same bytes.
///
/// It needs the feature `numpy-writer`. The archive is built in memory before it is written.
///
/// ```
/// use core_tensor::{NpzWriter, TensorFile};
///
/// let mut bytes = Vec::new();
/// NpzWriter::new()
///     .tensor("weight", vec![0.5_f32, -0.5])
///     .tensor("bias", vec![1.0_f32])
///     .write_to(&mut bytes)?;
/// assert_eq!(TensorFile::from_bytes(bytes)?.read("weight")?.shape(), [2]);
/// # Ok::<(), core_tensor::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct NpzWriter {
    tensors: Vec<(String, Tensor)>,
}

impl NpzWriter {
    /// Creates a writer with no tensors.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a tensor after the others.
    #[must_use]
    pub fn tensor(mut self, name: impl Into<String>, tensor: impl Into<Tensor>) -> Self {
        self.push(name, tensor);
        self
    }

    /// Adds a tensor through a mutable reference, which suits collecting activations during a
    /// forward pass.
    pub fn push(&mut self, name: impl Into<String>, tensor: impl Into<Tensor>) {
        self.tensors.push((name.into(), tensor.into()));
    }

    /// Writes the archive to `path`, [atomically](crate::io::AtomicFile).
    ///
    /// ```
    /// use core_tensor::{NpzWriter, TensorFile};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("activations.npz");
    /// let mut activations = NpzWriter::new();
    /// activations.push("norm", vec![1.0_f32]);
    /// activations.push("attention", vec![2.0_f32]);
    /// activations.save(&path)?;
    /// assert!(TensorFile::open(&path)?.names_in_order().eq(["norm", "attention"]));
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// Two tensors have one name, NumPy lacks a dtype (bfloat16 and the 8-bit floats), or writing
    /// fails. What was at `path` is then untouched.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save(path.as_ref(), |file| self.write_to(file))
    }

    /// Writes the bytes of the archive to any destination.
    ///
    /// # Errors
    /// Two tensors have one name, NumPy lacks a dtype (bfloat16 and the 8-bit floats), or writing
    /// fails.
    pub fn write_to(&self, mut writer: impl Write) -> Result<()> {
        Ok(writer.write_all(&self.archive()?)?)
    }

    /// In memory a write cannot fail. A `ZipWriter` that is dropped after a failed write prints to
    /// standard error.
    fn archive(&self) -> Result<Vec<u8>> {
        let members = self.members()?;
        let room = |member: &Member<'_>| member.len() + 2 * member.name.len() + RECORD_BYTES;
        let mut bytes = Vec::new();
        bytes
            .try_reserve(members.iter().map(room).sum())
            .map_err(Error::limit_exceeded)?;

        let mut archive = ZipWriter::new(Cursor::new(bytes));
        for member in members {
            // A fixed date makes the bytes repeatable.
            let options = SimpleFileOptions::default()
                .compression_method(CompressionMethod::Stored)
                .last_modified_time(DateTime::DEFAULT)
                .large_file(member.len() >= u32::MAX as usize);
            archive
                .start_file(format!("{}.npy", member.name), options)
                .map_err(io::Error::from)?;
            archive.write_all(&member.header)?;
            let mut write = |bytes: &[u8]| Ok(archive.write_all(bytes)?);
            member.tensor.for_each_block(&mut write)?;
        }
        Ok(archive.finish().map_err(io::Error::from)?.into_inner())
    }

    fn members(&self) -> Result<Vec<Member<'_>>> {
        let mut names = HashSet::new();
        let mut members = Vec::new();
        for (name, tensor) in &self.tensors {
            if !names.insert(name) {
                return Err(Error::invalid_argument(format_args!(
                    "the name `{name}` is taken"
                )));
            }
            let header = npy::header(tensor)
                .map_err(|error| error.context(format_args!("tensor `{name}`")))?;
            members.push(Member {
                name,
                header,
                tensor,
            });
        }
        Ok(members)
    }
}

struct Member<'a> {
    name: &'a str,
    header: Vec<u8>,
    tensor: &'a Tensor,
}

impl Member<'_> {
    fn len(&self) -> usize {
        self.header.len() + self.tensor.len() * self.tensor.dtype().size()
    }
}
