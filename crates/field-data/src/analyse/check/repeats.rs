//! Fields that occur twice. Only a hash of each is kept; a match is confirmed by reading both again.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hasher};

use core_tensor::Result;
use rayon::prelude::*;

use super::Inspection;
use crate::read::{Folder, Rows, read_field};
use crate::{Finding, FindingKind, SplitOptions};

/// A file among those of all splits. Earlier ones compare as less.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Place {
    split: usize,
    file: usize,
}

pub(super) struct Fingerprints<'a> {
    folders: &'a [Folder],
    options: &'a SplitOptions,
    hasher: foldhash::quality::FixedState,
    /// The files with each fingerprint, in order.
    seen: HashMap<u64, Vec<Place>>,
}

impl<'a> Fingerprints<'a> {
    pub(super) fn new(folders: &'a [Folder], options: &'a SplitOptions) -> Self {
        Self {
            folders,
            options,
            hasher: Default::default(),
            seen: HashMap::new(),
        }
    }

    /// Hashes input and target, after turning their negative zeros into the zeros they equal.
    pub(super) fn of(&self, rows: &mut Rows) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        for values in &mut rows.0[..2] {
            values.iter_mut().for_each(|value| *value += 0.0);
            hasher.write(bytemuck::cast_slice(values));
        }
        hasher.finish()
    }

    /// Remembers the files of the next split, and notes its leaks and duplicates.
    pub(super) fn add_split(
        &mut self,
        split: usize,
        fingerprints: &[Option<u64>],
        inspections: &mut [Inspection],
    ) -> Result<()> {
        for (file, fingerprint) in fingerprints.iter().enumerate() {
            if let Some(fingerprint) = *fingerprint {
                self.seen
                    .entry(fingerprint)
                    .or_default()
                    .push(Place { split, file });
            }
        }
        let files = (inspections, fingerprints).into_par_iter().enumerate();
        files.try_for_each(|(file, (inspection, fingerprint))| match fingerprint {
            Some(fingerprint) if inspection.passed() => {
                self.note_repeats(Place { split, file }, &self.seen[fingerprint], inspection)
            }
            _ => Ok(()),
        })
    }

    fn note_repeats(
        &self,
        place: Place,
        alike: &[Place],
        inspection: &mut Inspection,
    ) -> Result<()> {
        let earlier = &alike[..alike.partition_point(|&other| other < place)];
        let (earlier_splits, own_split) =
            earlier.split_at(earlier.partition_point(|other| other.split < place.split));
        if let Some(original) = self.first_equal(place, earlier_splits)? {
            inspection
                .findings
                .push(self.finding(FindingKind::Leak, place, original));
        }
        if let Some(original) = self.first_equal(place, own_split)? {
            inspection
                .warnings
                .insert(0, self.finding(FindingKind::Duplicate, place, original));
        }
        Ok(())
    }

    fn first_equal(&self, place: Place, candidates: &[Place]) -> Result<Option<Place>> {
        for &candidate in candidates {
            if self.read(place)?.0[..2] == self.read(candidate)?.0[..2] {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    fn read(&self, place: Place) -> Result<Rows> {
        let folder = &self.folders[place.split];
        let mut rows = Rows::new(1, self.options.points)?;
        read_field(folder, place.file, self.options, &mut rows.as_mut())
            .map_err(|error| error.with_path(folder.path.join(folder.name(place.file))))?;
        Ok(rows)
    }

    fn finding(&self, kind: FindingKind, place: Place, original: Place) -> Finding {
        let folder = &self.folders[original.split];
        let same_as = format!("{}/{}", folder.spec.name, folder.name(original.file));
        let message = format!("input and target equal those of {same_as}");
        self.folders[place.split]
            .finding(kind, place.file, &message)
            .with_same_as(same_as)
    }
}
