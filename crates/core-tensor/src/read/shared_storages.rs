//! Remembers the storages of which tensors are only parts.
//!
//! A list of graphs cut from a collated dataset is thousands of views of a few storages. Opened
//! anew for each view, a storage would be checked, and perhaps inflated, thousands of times.

use std::sync::Arc;

use crate::read::Storage;
use crate::read::recent::Recent;

/// Checking a smaller storage again costs about as much as looking it up.
const MIN_LEN: u64 = 1 << 10;
/// How much inflated data is kept.
const INFLATED_BYTES: u64 = 512 << 20;
/// No storage counts for more, so that 32 are kept however large they are. The largest lie in
/// temporary files.
const MAX_WEIGHT: u64 = INFLATED_BYTES / 32;

pub(super) struct SharedStorages(Recent<Box<str>, Arc<Storage>>);

impl SharedStorages {
    pub(super) fn new() -> Self {
        Self(Recent::new(INFLATED_BYTES))
    }

    /// The storage that was opened under this key before, or else the one given.
    pub(super) fn share(&self, key: &str, storage: Arc<Storage>) -> Arc<Storage> {
        if storage.len() < MIN_LEN {
            return storage;
        }
        // A plain storage holds nothing but the verdict on its checksum.
        let weight = if storage.is_deflated() {
            storage.len().min(MAX_WEIGHT)
        } else {
            0
        };
        self.0.share(key.into(), storage, weight)
    }
}
