//! Keeps the values that were added last, up to a total weight.
//!
//! The oldest goes first, which is what a scan through a file needs. General caches instead guard
//! their old entries against a scan.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(super) struct Recent<K, V> {
    capacity: u64,
    entries: Mutex<Entries<K, V>>,
}

struct Entries<K, V> {
    values: HashMap<K, V>,
    /// The keys with their weights, the oldest first.
    queue: VecDeque<(K, u64)>,
    weight: u64,
}

impl<K: Clone + Eq + Hash, V: Clone> Recent<K, V> {
    pub(super) fn new(capacity: u64) -> Self {
        Self {
            capacity,
            entries: Mutex::new(Entries {
                values: HashMap::new(),
                queue: VecDeque::new(),
                weight: 0,
            }),
        }
    }

    pub(super) fn get(&self, key: &K) -> Option<V> {
        self.lock().values.get(key).cloned()
    }

    /// The value that is kept under this key, or else the one given, which is then kept.
    pub(super) fn share(&self, key: K, value: V, weight: u64) -> V {
        let mut entries = self.lock();
        if let Some(earlier) = entries.values.get(&key) {
            return earlier.clone();
        }
        entries.weight += weight;
        while entries.weight > self.capacity
            && let Some((oldest, its_weight)) = entries.queue.pop_front()
        {
            entries.values.remove(&oldest);
            entries.weight -= its_weight;
        }
        entries.queue.push_back((key.clone(), weight));
        entries.values.insert(key, value.clone());
        value
    }

    fn lock(&self) -> MutexGuard<'_, Entries<K, V>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
