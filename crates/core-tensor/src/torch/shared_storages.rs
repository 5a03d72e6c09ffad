//! Remembers the storages of which tensors are only parts.
//!
//! A list of graphs cut from a collated dataset is thousands of views of a few storages. Opened
//! anew for each view, a storage would be checked, and perhaps inflated, thousands of times.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use crate::read::Storage;

/// Bounded, since each may hold its inflated data.
const CAPACITY: usize = 32;
/// Checking a smaller storage again costs less than the place that it would take.
const MIN_LEN: u64 = 16 << 10;

/// By key, the most recently used first.
#[derive(Default)]
pub(super) struct SharedStorages(Mutex<VecDeque<(String, Arc<Storage>)>>);

impl SharedStorages {
    /// The storage that was opened under this key before, or else the one given.
    pub(super) fn share(&self, key: &str, storage: Arc<Storage>) -> Arc<Storage> {
        if storage.len() < MIN_LEN {
            return storage;
        }
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let position = known.iter().position(|(other, _)| other == key);
        let earlier = position.and_then(|position| known.remove(position));
        let (key, storage) = earlier.unwrap_or_else(|| (key.to_owned(), storage));
        known.truncate(CAPACITY - 1);
        known.push_front((key, Arc::clone(&storage)));
        storage
    }
}
