//! A safetensors file that is laid out first and then filled in any order, from any thread.
//!
//! Outputs can be far larger than memory, and core-tensor's writer needs whole tensors.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::Pod;
use core_tensor::io::{AtomicFile, read_exact_at};
use core_tensor::support::{InFile, SafetensorsLayout, temporary_error, temporary_file};
use core_tensor::{Element, Error, Result};
use crc32fast::Hasher;

use crate::model::names;

/// Where one tensor's elements go.
#[derive(Clone, Copy)]
pub(super) struct Slot<T> {
    name: &'static str,
    offset: u64,
    element: PhantomData<T>,
}

/// The tensors and metadata of a file that is not yet begun.
pub(super) struct Plan {
    path: PathBuf,
    layout: SafetensorsLayout,
    /// By the name of a tensor or a metadata key, if the file is to have them.
    checksums: Option<BTreeMap<&'static str, Hasher>>,
}

impl Plan {
    pub(super) fn new(path: &Path) -> Self {
        let mut layout = SafetensorsLayout::new().with_sorted_keys();
        layout.metadata(names::VERSION_KEY, "1");
        Self {
            path: path.to_owned(),
            layout,
            checksums: None,
        }
    }

    /// Lists a checksum for all that is added from here on.
    pub(super) fn with_checksums(mut self) -> Self {
        self.checksums = Some(BTreeMap::new());
        self
    }

    /// Marks a file that a reader of version 1 could not use.
    pub(super) fn require_version_2(&mut self) {
        self.layout.metadata(names::VERSION_KEY, "2");
    }

    pub(super) fn metadata(&mut self, key: &'static str, value: String) {
        if let Some(checksums) = &mut self.checksums {
            checksums.insert(key, checksum(value.as_bytes()));
        }
        self.layout.metadata(key, value);
    }

    /// Adds a tensor. Add those of wider types first, so that all are aligned.
    pub(super) fn tensor<T: Element>(
        &mut self,
        name: &'static str,
        shape: &[usize],
    ) -> Result<Slot<T>> {
        if let Some(checksums) = &mut self.checksums {
            checksums.insert(name, Hasher::new());
        }
        let offset = self.layout.tensor(name, T::DTYPE, shape);
        Ok(Slot {
            name,
            offset: offset.in_file(&self.path)?,
            element: PhantomData,
        })
    }

    /// Begins the file. Every element must be written once before it is committed.
    pub(super) fn create(mut self) -> Result<TensorOutput> {
        let data_start = self.header()?.len() as u64;
        let destination = AtomicFile::create(&self.path)?;
        let needs_staging = !destination.is_seekable();
        Ok(TensorOutput {
            plan: self,
            destination,
            staged: needs_staging.then(temporary_file).transpose()?,
            data_start,
            written: Mutex::default(),
        })
    }

    /// Its length does not depend on the checksums' values.
    fn header(&mut self) -> Result<Vec<u8>> {
        if let Some(checksums) = &self.checksums {
            let listed: BTreeMap<_, _> = checksums
                .iter()
                .map(|(name, hasher)| (name, format!("{:08x}", hasher.clone().finalize())))
                .collect();
            let text = serde_json::json!(listed).to_string();
            self.layout.metadata(names::CHECKSUMS_KEY, text);
        }
        self.layout.header().in_file(&self.path)
    }
}

/// The checksum of each part that was written, by its tensor and its first element.
type Parts = BTreeMap<(&'static str, usize), Hasher>;

pub(super) struct TensorOutput {
    plan: Plan,
    destination: AtomicFile,
    /// Stands in for a destination that has no offsets, such as a pipe.
    staged: Option<File>,
    data_start: u64,
    /// Also held from a seek to the end of its write.
    written: Mutex<Parts>,
}

impl TensorOutput {
    /// Writes the elements of a tensor from element `first` on.
    pub(super) fn write<T: Pod>(&self, slot: Slot<T>, first: usize, values: &[T]) -> Result<()> {
        let bytes = bytemuck::cast_slice(values);
        let part = self.plan.checksums.is_some().then(|| checksum(bytes));
        let mut written = self.lock();
        written.extend(part.map(|part| ((slot.name, first), part)));
        self.write_at(self.position(slot, first), bytes)
    }

    /// Reads back elements that were written.
    pub(super) fn read<T: Pod>(&self, slot: Slot<T>, first: usize, values: &mut [T]) -> Result<()> {
        let bytes = bytemuck::cast_slice_mut(values);
        read_exact_at(self.file(), bytes, self.position(slot, first))
            .map_err(|error| self.named(error))
    }

    /// The header goes in last, so that no reader opens what a killed process leaves behind.
    pub(super) fn commit(mut self) -> Result<()> {
        let parts = std::mem::take(&mut *self.lock());
        if let Some(checksums) = &mut self.plan.checksums {
            for ((name, _), part) in parts {
                checksums.entry(name).or_default().combine(&part);
            }
        }
        let header = self.plan.header()?;
        self.write_at(0, &header)?;
        if let Some(staged) = &mut self.staged {
            staged.rewind()?;
            io::copy(staged, &mut self.destination)?;
        }
        self.destination.commit()
    }

    fn write_at(&self, position: u64, bytes: &[u8]) -> Result<()> {
        let mut file = self.file();
        file.seek(SeekFrom::Start(position))
            .and_then(|_| file.write_all(bytes))
            .map_err(|error| self.named(error))
    }

    fn lock(&self) -> MutexGuard<'_, Parts> {
        self.written.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn position<T>(&self, slot: Slot<T>, element: usize) -> u64 {
        self.data_start + slot.offset + element as u64 * size_of::<T>() as u64
    }

    fn file(&self) -> &File {
        self.staged.as_ref().unwrap_or(self.destination.file())
    }

    fn named(&self, error: io::Error) -> Error {
        match self.staged {
            Some(_) => temporary_error(error),
            None => Error::from(error).with_path(&self.plan.path),
        }
    }
}

fn checksum(bytes: &[u8]) -> Hasher {
    let mut hasher = Hasher::new();
    hasher.update(bytes);
    hasher
}
