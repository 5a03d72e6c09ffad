//! The values of hardware counters.

/// One counter of a process.
#[derive(Clone, Debug)]
pub(crate) struct Counter {
    pub(crate) name: String,
    /// Dispatch ids in ascending order, each with its value summed over the counter's instances.
    pub(crate) values: Vec<(u64, f64)>,
}

impl Counter {
    pub(crate) fn value(&self, dispatch_id: u64) -> Option<f64> {
        let index = self
            .values
            .binary_search_by_key(&dispatch_id, |&(id, _)| id);
        index.ok().map(|index| self.values[index].1)
    }
}
