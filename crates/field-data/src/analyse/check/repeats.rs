//! Fields that occur twice, in one split or in two.

use std::collections::HashMap;

use super::Inspection;
use super::fingerprint::{Fingerprint, Hash};
use crate::read::SplitReader;
use crate::{Finding, FindingKind};

/// A field among those of all splits.
#[derive(Clone, Copy)]
struct Place {
    split: usize,
    field: usize,
}

/// What the splits so far have held.
pub(super) struct Repeats<'a> {
    readers: &'a [SplitReader<'a>],
    /// The first field with each fingerprint.
    fields: HashMap<Fingerprint, Place>,
    /// The first field with each input, and its target. An input that has had two targets, such as
    /// a geometry that all fields share, says nothing about a field and has no entry but `None`.
    inputs: HashMap<Hash, Option<(Place, Hash)>>,
}

impl<'a> Repeats<'a> {
    pub(super) fn new(readers: &'a [SplitReader<'a>]) -> Self {
        Self {
            readers,
            fields: HashMap::new(),
            inputs: HashMap::new(),
        }
    }

    /// Notes the leaks and duplicates of the next split, and remembers its fields.
    pub(super) fn add_split(&mut self, split: usize, inspections: &mut [Inspection]) {
        let mut own = HashMap::new();
        for (field, inspection) in inspections.iter_mut().enumerate() {
            if let Some(fingerprint) = inspection.fingerprint {
                let place = Place { split, field };
                let first = *own.entry(fingerprint).or_insert(place);
                if inspection.passed() {
                    self.note(place, first, fingerprint, inspection);
                }
            }
        }
        for (fingerprint, place) in own {
            self.fields.entry(fingerprint).or_insert(place);
            let entry = self.inputs.entry(fingerprint.input);
            let seen = entry.or_insert(Some((place, fingerprint.target)));
            seen.take_if(|(_, target)| *target != fingerprint.target);
        }
    }

    /// `first` is the first field of the same split with this fingerprint.
    fn note(
        &self,
        place: Place,
        first: Place,
        fingerprint: Fingerprint,
        inspection: &mut Inspection,
    ) {
        const EQUAL: &str = "input and target equal those of";
        if let Some(&original) = self.fields.get(&fingerprint) {
            inspection
                .findings
                .push(self.finding(FindingKind::Leak, place, EQUAL, original));
        } else if let Some(&Some((original, _))) = self.inputs.get(&fingerprint.input) {
            let claim = "the target differs, but the input equals that of";
            inspection.warnings.insert(
                0,
                self.finding(FindingKind::SameInput, place, claim, original),
            );
        }
        if first.field != place.field {
            inspection
                .warnings
                .insert(0, self.finding(FindingKind::Duplicate, place, EQUAL, first));
        }
    }

    fn finding(&self, kind: FindingKind, place: Place, claim: &str, original: Place) -> Finding {
        let reader = &self.readers[original.split];
        let same_as = format!("{}/{}", reader.spec.name, reader.names[original.field]);
        let message = format!("{claim} {same_as}");
        let finding = self.readers[place.split].finding(kind, place.field, &message);
        finding.with_same_as(same_as)
    }
}
