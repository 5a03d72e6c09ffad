//! Numbers for values that repeat on nearly every line.

use std::borrow::Borrow;
use std::hash::Hash;
use std::ops::Deref;
use std::sync::Arc;

use foldhash::HashMap;

/// Distinct values, numbered in the order of their first appearance.
#[derive(Debug)]
pub(crate) struct Interner<T: ?Sized> {
    values: Vec<Arc<T>>,
    numbers: HashMap<Arc<T>, usize>,
}

impl<T: ?Sized + Eq + Hash> Interner<T> {
    pub(crate) fn intern(&mut self, value: impl Borrow<T> + Into<Arc<T>>) -> usize {
        if let Some(&number) = self.numbers.get::<T>(value.borrow()) {
            return number;
        }
        let (value, number) = (value.into(), self.values.len());
        self.numbers.insert(Arc::clone(&value), number);
        self.values.push(value);
        number
    }
}

impl<T: ?Sized> Default for Interner<T> {
    fn default() -> Self {
        Self {
            values: Vec::new(),
            numbers: HashMap::default(),
        }
    }
}

impl<T: ?Sized> Deref for Interner<T> {
    type Target = [Arc<T>];

    fn deref(&self) -> &Self::Target {
        &self.values
    }
}
