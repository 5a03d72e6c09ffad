//! Sorts measured records into groups, without copying them.

use std::slice;

use foldhash::HashMap;
use rayon::prelude::*;

use super::keys::{GroupKey, Value};
use crate::Job;
use crate::model::{Comm, Sample, Series, for_each_instance, shortest};

/// The series that one thread groups at a time. The order of a group's records,
/// and so the rounding of its sums, does not depend on it.
const BATCH_LEN: usize = 32;

pub(crate) struct Grouping<'a> {
    /// Sorted by key.
    pub(crate) groups: Vec<Members<'a>>,
    pub(crate) unmeasured: u64,
    /// Measured records that were left out because they belong to no instance.
    pub(crate) unmatched: u64,
}

/// The records of one group. There is at least one.
pub(crate) struct Members<'a> {
    pub(crate) key: Vec<Value<'a>>,
    /// The series of the first record.
    pub(crate) series: &'a Series,
    runs: Vec<&'a [Sample]>,
}

impl<'a> Members<'a> {
    pub(crate) fn count(&self) -> usize {
        self.runs.iter().map(|run| run.len()).sum()
    }

    pub(crate) fn samples(&self) -> impl Iterator<Item = &'a Sample> {
        self.runs.iter().copied().flatten()
    }

    /// The size of the first record.
    pub(crate) fn size(&self) -> u64 {
        self.runs[0][0].size
    }
}

pub(crate) fn group<'a>(job: &'a Job, keys: &[GroupKey], min_over_ranks: bool) -> Grouping<'a> {
    let parts: Vec<_> = if min_over_ranks {
        let of_comm = |&comm: &Comm<'a>| Sorter::new(keys).with_shortest(comm);
        job.comms().par_iter().map(of_comm).collect()
    } else {
        let of_batch = |batch| Sorter::new(keys).with_all(batch);
        job.series().par_chunks(BATCH_LEN).map(of_batch).collect()
    };
    let mut whole = Sorter::new(keys);
    parts.into_iter().for_each(|part| whole.merge(part));
    whole.groups.par_sort_unstable_by(|a, b| a.key.cmp(&b.key));
    Grouping {
        groups: whole.groups,
        unmeasured: whole.unmeasured,
        unmatched: whole.unmatched,
    }
}

struct Sorter<'a, 'k> {
    keys: &'k [GroupKey],
    groups: Vec<Members<'a>>,
    places: HashMap<Vec<Value<'a>>, usize>,
    /// The key of the latest run, kept for its allocation.
    key: Vec<Value<'a>>,
    unmeasured: u64,
    unmatched: u64,
}

impl<'a, 'k> Sorter<'a, 'k> {
    fn new(keys: &'k [GroupKey]) -> Self {
        Self {
            keys,
            groups: Vec::new(),
            places: HashMap::default(),
            key: Vec::new(),
            unmeasured: 0,
            unmatched: 0,
        }
    }

    fn with_all(mut self, batch: &'a [Series]) -> Self {
        let by_size =
            self.keys.contains(&GroupKey::Size) || self.keys.contains(&GroupKey::SizeBand);
        let alike = |a: &Sample, b: &Sample| {
            a.is_measured() == b.is_measured() && (a.size == b.size || !by_size)
        };
        for series in batch {
            for run in series.samples.chunk_by(alike) {
                if run[0].is_measured() {
                    self.add(series, run);
                } else {
                    self.unmeasured += run.len() as u64;
                }
            }
        }
        self
    }

    fn with_shortest(mut self, comm: Comm<'a>) -> Self {
        for sample in comm.series.iter().flat_map(|series| &series.samples) {
            self.unmeasured += u64::from(!sample.is_measured());
            self.unmatched += u64::from(sample.is_measured());
        }
        for (_, series) in comm.collectives() {
            for_each_instance(series, |entries| {
                let measured = entries.iter().filter(|entry| entry.sample.is_measured());
                self.unmatched -= measured.count() as u64;
                if let Some(entry) = shortest(entries) {
                    self.add(entry.series, slice::from_ref(entry.sample));
                }
            });
        }
        self
    }

    fn add(&mut self, series: &'a Series, run: &'a [Sample]) {
        self.key.clear();
        self.key
            .extend(self.keys.iter().map(|key| key.value(series, run[0].size)));
        match self.places.get(&self.key) {
            Some(&place) => self.groups[place].runs.push(run),
            None => self.open(Members {
                key: self.key.clone(),
                series,
                runs: vec![run],
            }),
        }
    }

    fn merge(&mut self, later: Self) {
        self.unmeasured += later.unmeasured;
        self.unmatched += later.unmatched;
        for members in later.groups {
            match self.places.get(&members.key) {
                Some(&place) => self.groups[place].runs.extend(members.runs),
                None => self.open(members),
            }
        }
    }

    fn open(&mut self, members: Members<'a>) {
        self.places.insert(members.key.clone(), self.groups.len());
        self.groups.push(members);
    }
}
