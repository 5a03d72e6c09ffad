//! Statistics of time and bandwidth, by group.

mod grouping;
mod keys;
mod report;

use core_tensor::support::{reserve, try_map};
use core_tensor::{Error, Result};

pub(crate) use self::grouping::{Members, group};
pub use self::keys::{GroupKey, KeyValue};
pub use self::report::{Group, SummaryReport};
use super::statistics::Statistics;
use crate::Job;
use crate::model::Sample;

/// How [`Job::summary`] groups records.
#[derive(Clone, Debug)]
pub struct SummaryOptions {
    by: Vec<GroupKey>,
    min_over_ranks: bool,
}

impl Default for SummaryOptions {
    fn default() -> Self {
        use GroupKey::{CommType, NRanks, Nnodes, Op, Size};
        Self {
            by: vec![Op, Size, NRanks, Nnodes, CommType],
            min_over_ranks: false,
        }
    }
}

impl SummaryOptions {
    /// All measured records, by operation, size, ranks, nodes and type of communicator.
    pub fn new() -> Self {
        Self::default()
    }

    /// The keys to group and sort by. With none, the whole job is one group.
    #[must_use]
    pub fn by(mut self, keys: impl IntoIterator<Item = GroupKey>) -> Self {
        self.by = keys.into_iter().collect();
        self
    }

    setters! {
        /// Keeps only the shortest record of each instance of a collective: the transfer without
        /// the waiting. Point-to-point records and repeated sequence numbers are left out.
        min_over_ranks: bool,
    }

    fn check(&self) -> Result<()> {
        let mut keys = self.by.iter().enumerate();
        match keys.find(|&(place, key)| self.by[..place].contains(key)) {
            Some((_, key)) => Err(Error::invalid_argument(format_args!(
                "the key {key} is given twice"
            ))),
            None => Ok(()),
        }
    }
}

impl Job {
    /// Exact statistics of time and bandwidth for each group of records.
    ///
    /// # Errors
    /// The job has no records, or a key is given twice.
    pub fn summary(&self, options: &SummaryOptions) -> crate::Result<SummaryReport> {
        options.check()?;
        self.require_records()?;
        let grouping = group(self, &options.by, options.min_over_ranks);
        let describe = |members| describe(members, &options.by);
        let mut groups = try_map(&grouping.groups, describe)?;

        let bytes: u128 = groups.iter().map(|group| group.total_bytes).sum();
        let time_us: u128 = groups.iter().map(|group| group.total_time_us).sum();
        for group in &mut groups {
            group.bytes_share = group.total_bytes as f64 / bytes.max(1) as f64;
            group.time_share = group.total_time_us as f64 / time_us as f64;
        }
        Ok(SummaryReport {
            records: self.records(),
            unmeasured: grouping.unmeasured,
            unmatched: grouping.unmatched,
            by: options.by.clone(),
            groups,
            losses: self.losses(),
        })
    }
}

/// The shares are left at 0, since they depend on all groups.
fn describe(members: &Members, keys: &[GroupKey]) -> Result<Group> {
    let count = members.count();
    let (mut total_bytes, mut total_time_us) = (0, 0);
    let mut columns = [const { Vec::new() }; 3];
    for column in &mut columns {
        reserve(column, count, "the statistics of a group")?;
    }
    members.samples().for_each(|sample: &Sample| {
        total_bytes += u128::from(sample.size);
        total_time_us += u128::from(sample.time_us);
        columns[0].push(sample.time_us as f64);
        columns[1].push(sample.algobw_gbs);
        columns[2].push(sample.busbw_gbs);
    });
    let [times, algobws, busbws] = columns;
    let (exec_time_us, (algobw_gbs, busbw_gbs)) = rayon::join(
        || Statistics::of(times),
        || rayon::join(|| Statistics::of(algobws), || Statistics::of(busbws)),
    );
    let values = members.key.iter().map(|&value| value.into());
    Ok(Group {
        keys: keys.iter().copied().zip(values).collect(),
        count: count as u64,
        total_bytes,
        total_time_us,
        bytes_share: 0.0,
        time_share: 0.0,
        exec_time_us,
        algobw_gbs,
        busbw_gbs,
    })
}
