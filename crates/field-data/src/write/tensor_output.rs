//! A safetensors file that is laid out first and then filled in any order, from any thread.
//!
//! Outputs can be far larger than memory, and core-tensor's writer needs whole tensors.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use bytemuck::Pod;
use core_tensor::io::{AtomicFile, read_exact_at};
use serde_json::{Value, json};

use crate::read::names;
use crate::{Error, Result};

/// 16 TiB, the largest file of ext4.
const MAX_BYTES: u64 = 1 << 44;
/// The safetensors library refuses a longer header.
const MAX_HEADER_BYTES: usize = 100_000_000;

/// An element type, with its name in safetensors.
pub(super) trait Stored: Pod {
    const NAME: &str;
}

impl Stored for f32 {
    const NAME: &str = "F32";
}

impl Stored for f64 {
    const NAME: &str = "F64";
}

impl Stored for i64 {
    const NAME: &str = "I64";
}

/// Where one tensor's elements go.
#[derive(Clone, Copy)]
pub(super) struct Slot<T> {
    offset: u64,
    element: PhantomData<T>,
}

/// The tensors and metadata of a file that is not yet begun.
pub(super) struct Layout {
    tensors: BTreeMap<&'static str, Value>,
    metadata: BTreeMap<&'static str, String>,
    bytes: u64,
}

impl Layout {
    pub(super) fn new() -> Self {
        let metadata = BTreeMap::from([(names::VERSION_KEY, names::VERSION.to_owned())]);
        Self {
            tensors: BTreeMap::new(),
            metadata,
            bytes: 0,
        }
    }

    pub(super) fn metadata(&mut self, key: &'static str, value: String) {
        self.metadata.insert(key, value);
    }

    /// Adds a tensor. Add those of wider types first, so that all are aligned.
    pub(super) fn tensor<T: Stored>(&mut self, name: &'static str, shape: &[usize]) -> Slot<T> {
        let offset = self.bytes;
        let lengths = shape.iter().map(|&len| len as u64);
        self.bytes =
            offset.saturating_add(lengths.fold(size_of::<T>() as u64, u64::saturating_mul));
        let entry = json!({"dtype": T::NAME, "shape": shape, "data_offsets": [offset, self.bytes]});
        self.tensors.insert(name, entry);
        Slot {
            offset,
            element: PhantomData,
        }
    }

    /// Begins the file. Every element must be written before it is committed.
    pub(super) fn create(self, path: &Path) -> Result<TensorOutput> {
        let header = self.header().map_err(|error| error.with_path(path))?;
        let destination = AtomicFile::create(path)?;
        let is_seekable = destination.file().metadata()?.is_file();
        let output = TensorOutput {
            staged: (!is_seekable).then(tempfile::tempfile).transpose()?,
            destination,
            path: path.to_owned(),
            data_start: header.len() as u64,
            header,
            cursor: Mutex::new(()),
        };
        Ok(output)
    }

    fn header(mut self) -> Result<Vec<u8>> {
        if self.bytes > MAX_BYTES {
            return Err(Error::limit_exceeded(
                "the output would pass the limit of 16 TiB",
            ));
        }
        self.tensors.insert("__metadata__", json!(self.metadata));
        let mut text = json!(self.tensors).to_string().into_bytes();
        text.resize(text.len().next_multiple_of(8), b' ');
        if text.len() > MAX_HEADER_BYTES {
            return Err(Error::limit_exceeded(
                "the names pass safetensors' limit of 100 MB",
            ));
        }
        Ok([&(text.len() as u64).to_le_bytes(), &text[..]].concat())
    }
}

pub(super) struct TensorOutput {
    destination: AtomicFile,
    /// Stands in for a destination that has no offsets, such as a pipe.
    staged: Option<File>,
    path: PathBuf,
    header: Vec<u8>,
    data_start: u64,
    /// Held from a seek to the end of its write.
    cursor: Mutex<()>,
}

impl TensorOutput {
    /// Writes the elements of a tensor from element `first` on.
    pub(super) fn write<T: Stored>(&self, slot: Slot<T>, first: usize, values: &[T]) -> Result<()> {
        self.write_at(self.position(slot, first), bytemuck::cast_slice(values))
    }

    /// Reads back elements that were written.
    pub(super) fn read<T: Stored>(
        &self,
        slot: Slot<T>,
        first: usize,
        values: &mut [T],
    ) -> Result<()> {
        let bytes = bytemuck::cast_slice_mut(values);
        read_exact_at(self.file(), bytes, self.position(slot, first))
            .map_err(|error| self.named(error))
    }

    /// The header goes in last, so that no reader opens what a killed process leaves behind.
    pub(super) fn commit(mut self) -> Result<()> {
        self.write_at(0, &self.header)?;
        if let Some(staged) = &mut self.staged {
            staged.rewind()?;
            io::copy(staged, &mut self.destination)?;
        }
        Ok(self.destination.commit()?)
    }

    fn write_at(&self, position: u64, bytes: &[u8]) -> Result<()> {
        let _cursor = self.cursor.lock().unwrap_or_else(PoisonError::into_inner);
        let mut file = self.file();
        let written = file
            .seek(SeekFrom::Start(position))
            .and_then(|_| file.write_all(bytes));
        written.map_err(|error| self.named(error))
    }

    fn position<T>(&self, slot: Slot<T>, element: usize) -> u64 {
        self.data_start + slot.offset + element as u64 * size_of::<T>() as u64
    }

    fn file(&self) -> &File {
        self.staged.as_ref().unwrap_or(self.destination.file())
    }

    fn named(&self, error: io::Error) -> Error {
        Error::from(error).with_path(&self.path)
    }
}
