//! The CRC-32 of each tensor and metadata value of a prepared split.

use std::collections::BTreeMap;

use core_tensor::{Error, Result, TensorFile};

use crate::model::names;

/// The checksums that a file lists, in hexadecimal. A file need not list any.
#[derive(Debug, Default)]
pub(super) struct Checksums(BTreeMap<String, String>);

impl Checksums {
    /// Reads the list, and checks the metadata that it covers.
    pub(super) fn of(file: &TensorFile) -> Result<Self> {
        let Some(text) = file.metadata(names::CHECKSUMS_KEY) else {
            return Ok(Self::default());
        };
        let listed = serde_json::from_str(text)
            .map_err(|error| Error::malformed(error).context("the list of checksums"))?;
        let checksums = Self(listed);
        for name in checksums.0.keys().filter(|name| !file.contains(name)) {
            let value = file.metadata(name).unwrap_or_default();
            checksums.check(name, || Ok(crc32fast::hash(value.as_bytes())))?;
        }
        Ok(checksums)
    }

    /// Compares the listed checksum of `name`, if there is one, with the one that `compute` gives.
    pub(super) fn check(&self, name: &str, compute: impl FnOnce() -> Result<u32>) -> Result<()> {
        let Some(listed) = self.0.get(name) else {
            return Ok(());
        };
        let found = format!("{:08x}", compute()?);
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
