//! Gathers the values of a process's hardware counters.

use std::borrow::Borrow;
use std::collections::BTreeMap;

use core_tensor::Result;

use crate::memory::try_push;
use crate::model::Counter;

/// `K` is what the file calls a counter.
#[derive(Default)]
pub(super) struct Counters<K>(BTreeMap<K, Vec<(u64, f64)>>);

impl<K: Ord> Counters<K> {
    /// Adds the value of one of a counter's instances.
    pub(super) fn add<Q>(&mut self, counter: &Q, dispatch_id: u64, value: f64) -> Result<()>
    where
        Q: Ord + ToOwned<Owned = K> + ?Sized,
        K: Borrow<Q>,
    {
        let Some(values) = self.0.get_mut(counter) else {
            self.0
                .insert(counter.to_owned(), vec![(dispatch_id, value)]);
            return Ok(());
        };
        match values.last_mut() {
            Some((id, sum)) if *id == dispatch_id => *sum += value,
            _ => try_push(values, (dispatch_id, value))?,
        }
        Ok(())
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &K> {
        self.0.keys()
    }

    /// Counters of one name are joined, since each GPU may have its own id for a counter.
    pub(super) fn finish(self, name_of: impl Fn(K) -> String) -> Vec<Counter> {
        let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (key, values) in self.0 {
            by_name.entry(name_of(key)).or_default().extend(values);
        }
        let counter = |(name, mut values): (String, Vec<(u64, f64)>)| {
            values.sort_by_key(|&(id, _)| id);
            let instances = values.chunk_by(|one, other| one.0 == other.0);
            let sums = instances.map(|all| (all[0].0, all.iter().map(|&(_, value)| value).sum()));
            Counter {
                name,
                values: sums.collect(),
            }
        };
        by_name.into_iter().map(counter).collect()
    }
}

/// The name of a counter that its file does not list.
pub(super) fn unnamed(id: u64) -> String {
    format!("counter {id}")
}
