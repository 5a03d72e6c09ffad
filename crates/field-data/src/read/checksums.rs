//! The CRC-32 of each tensor and metadata value of a prepared split.

use std::collections::BTreeMap;

use core_tensor::{Error, Result, StoredTensor, TensorFile};

use crate::model::names;

/// About this many values are read at a time.
const BLOCK: usize = 1 << 16;

/// The checksums that a file lists, in hexadecimal. A file need not list any.
#[derive(Debug, Default)]
pub(super) struct Checksums(BTreeMap<String, String>);

/// The listed checksum of one tensor or metadata value.
#[derive(Clone, Debug)]
pub(super) struct Checksum {
    name: String,
    listed: String,
}

impl Checksums {
    /// Reads the list, and checks the metadata that it covers.
    pub(super) fn of(file: &TensorFile) -> Result<Self> {
        // Another program's file may use the key for something else.
        let is_prepared = file.contains(names::TARGETS) && file.contains(names::MASKS);
        let Some(text) = file.metadata(names::CHECKSUMS_KEY).filter(|_| is_prepared) else {
            return Ok(Self::default());
        };
        let listed = serde_json::from_str(text)
            .map_err(|error| Error::malformed(error).context("the list of checksums"))?;
        let checksums = Self(listed);
        for name in checksums.0.keys().filter(|name| !file.contains(name)) {
            checksums.check(name, file.metadata(name).unwrap_or_default().as_bytes())?;
        }
        Ok(checksums)
    }

    pub(super) fn get(&self, name: &str) -> Option<Checksum> {
        let listed = self.0.get(name)?.clone();
        let name = name.to_owned();
        Some(Checksum { name, listed })
    }

    /// Checks the bytes of `name`, if it has a checksum.
    pub(super) fn check(&self, name: &str, bytes: &[u8]) -> Result<()> {
        match self.get(name) {
            Some(checksum) => checksum.compare(crc32fast::hash(bytes)),
            None => Ok(()),
        }
    }
}

impl Checksum {
    /// Checks a tensor in little memory.
    pub(super) fn verify(&self, tensor: &StoredTensor) -> Result<()> {
        let Some((&rows, row)) = tensor.shape().split_first() else {
            return self.compare(crc32fast::hash(&tensor.read()?.bytes()));
        };
        let step = BLOCK.div_ceil(row.iter().product::<usize>().max(1));
        let mut hasher = crc32fast::Hasher::new();
        for first in (0..rows).step_by(step) {
            let block = tensor.narrow(0, first..rows.min(first + step))?;
            hasher.update(&block.read()?.bytes());
        }
        self.compare(hasher.finalize())
    }

    fn compare(&self, found: u32) -> Result<()> {
        let (Self { name, listed }, found) = (self, format!("{found:08x}"));
        if found == *listed {
            return Ok(());
        }
        Err(Error::malformed(format_args!(
            "{name} is damaged: its CRC-32 checksum is {found}, not {listed}; \
             if you changed the file on purpose, remove its metadata key {}",
            names::CHECKSUMS_KEY
        )))
    }
}
