//! Figures that are kept for each name, in the order in which the names first came.

use core_tensor::Result;
use core_tensor::support::Limit;
use foldhash::HashMap;

const NAMES: Limit = Limit::new(4096, "different attributes or types in one dataset");

#[derive(Default)]
pub(super) struct ByName<T> {
    places: HashMap<String, usize>,
    pub(super) entries: Vec<(String, T)>,
}

impl<T: Default> ByName<T> {
    pub(super) fn entry(&mut self, name: &str) -> Result<&mut T> {
        let place = self.places.get(name).copied().unwrap_or(self.entries.len());
        if place == self.entries.len() {
            NAMES.check(place + 1)?;
            self.places.insert(name.to_owned(), place);
            self.entries.push((name.to_owned(), T::default()));
        }
        Ok(&mut self.entries[place].1)
    }
}
