//! Which records of two runs are set against each other.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::analyse::summary::Members;
use crate::model::{Origin, Sample, SizeBand};

/// With more distinct sizes than this in a band, they vary with the data, as in expert routing.
const MAX_FIXED_SIZES: usize = 8;

/// Communicator ids are of no use, as they differ between runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key<'a> {
    pub(super) op: &'a str,
    pub(super) size: u64,
    pub(super) n_ranks: u64,
    pub(super) nnodes: u64,
    /// Above `size` for a band.
    pub(super) max_size: u64,
}

impl<'a> Key<'a> {
    pub(super) fn exact(op: &'a str, size: u64, origin: &Origin) -> Self {
        Self {
            op,
            size,
            n_ranks: origin.n_ranks,
            nnodes: origin.nnodes,
            max_size: size,
        }
    }

    pub(super) fn of(members: &Members<'a>) -> Self {
        Self::exact(
            &members.series.operation.name,
            members.size(),
            &members.series.origin,
        )
    }

    /// The key without its sizes.
    pub(super) fn family(self) -> (&'a str, u64, u64) {
        (self.op, self.n_ranks, self.nnodes)
    }

    /// A record's time or, in a band, the time that its bandwidth gives for the band's middle.
    pub(super) fn time_us(self, sample: &Sample) -> f64 {
        if self.size == self.max_size {
            return sample.time_us as f64;
        }
        sample.time_us as f64 * 1.5 * self.size as f64 / sample.size as f64
    }

    fn banded(self) -> Self {
        let band = SizeBand::of(self.size);
        Self {
            size: band.least,
            max_size: band.greatest(),
            ..self
        }
    }
}

/// The key under which each exact key is compared: itself, or its band if the sizes there vary or
/// several have too few records alone.
pub(super) fn assign<'a>(runs: [&[Members<'a>]; 2], min_records: u64) -> HashMap<Key<'a>, Key<'a>> {
    let mut bands: BTreeMap<_, BTreeMap<_, [u64; 2]>> = BTreeMap::new();
    for (run, groups) in runs.into_iter().enumerate() {
        for members in groups {
            let key = Key::of(members);
            bands
                .entry(key.banded())
                .or_default()
                .entry(key)
                .or_default()[run] = members.count() as u64;
        }
    }
    let is_scarce = |&[base, new]: &[u64; 2]| base.min(new) < min_records;
    let mut assigned = HashMap::default();
    for (band, sizes) in bands {
        let scarce = sizes.values().filter(|counts| is_scarce(counts)).count();
        for (&key, counts) in &sizes {
            let joins_band = sizes.len() > MAX_FIXED_SIZES || (scarce > 1 && is_scarce(counts));
            assigned.insert(key, if joins_band { band } else { key });
        }
    }
    assigned
}
