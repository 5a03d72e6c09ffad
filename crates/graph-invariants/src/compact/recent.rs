//! A small cache that threads share.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Keeps the values that were used last. It holds few, so it searches them in turn.
#[derive(Debug)]
pub(super) struct Recent<T> {
    /// The newest first.
    entries: Mutex<VecDeque<Entry<T>>>,
    max_len: usize,
    max_weight: usize,
}

#[derive(Debug)]
struct Entry<T> {
    key: usize,
    value: T,
    weight: usize,
}

impl<T: Clone> Recent<T> {
    pub(super) fn new(max_len: usize, max_weight: usize) -> Self {
        Self {
            entries: Mutex::default(),
            max_len,
            max_weight,
        }
    }

    pub(super) fn get(&self, key: usize) -> Option<T> {
        let mut entries = self.entries();
        let position = entries.iter().position(|entry| entry.key == key)?;
        let entry = entries.remove(position)?;
        let value = entry.value.clone();
        entries.push_front(entry);
        Some(value)
    }

    /// The newest value stays, whatever it weighs.
    pub(super) fn insert(&self, key: usize, value: T, weight: usize) {
        let mut entries = self.entries();
        entries.retain(|entry| entry.key != key);
        let mut total = weight;
        let fits = |entry: &&Entry<T>| {
            total = total.saturating_add(entry.weight);
            total <= self.max_weight
        };
        let kept = entries
            .iter()
            .take(self.max_len - 1)
            .take_while(fits)
            .count();
        entries.truncate(kept);
        entries.push_front(Entry { key, value, weight });
    }

    fn entries(&self) -> MutexGuard<'_, VecDeque<Entry<T>>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
