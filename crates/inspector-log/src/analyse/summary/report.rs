//! The result of a summary.

use std::fmt::{self, Display};

use serde::{Serialize, Serializer};

use super::{GroupKey, KeyValue};
use crate::model::SizeBand;
use crate::{Losses, Statistics, words};

/// The statistics that [`Job::summary`](crate::Job::summary) computed, in one [`Group`] for each
/// combination of keys.
///
/// ```
/// use inspector_log::{GroupKey, Job, KeyValue, Logs, ReadOptions, SummaryOptions};
///
/// let job = Job::read(&Logs::open("tests/fixtures/jobs/healthy")?, &ReadOptions::new())?;
/// let report = job.summary(&SummaryOptions::new().by([GroupKey::Size]))?;
/// assert_eq!((report.records(), report.groups().len()), (480, 2));
///
/// let large = &report.groups()[1];
/// assert_eq!(large.key(GroupKey::Size), Some(&KeyValue::Number(40_000_000)));
/// assert_eq!((large.count(), large.exec_time_us().p99()), (240, 1000.0));
/// assert!(large.time_share() > 0.8);
/// # Ok::<(), inspector_log::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SummaryReport {
    pub(super) passed: bool,
    pub(super) records: u64,
    pub(super) unmeasured: u64,
    pub(super) unmatched: u64,
    #[serde(flatten)]
    pub(super) losses: Losses,
    pub(super) by: Vec<GroupKey>,
    pub(super) groups: Vec<Group>,
}

impl SummaryReport {
    getters! {
        /// Returns the number of the job's records, whether or not they are in a group.
        records: u64,
        /// Returns the number of records with a time of 0, which are in no group.
        unmeasured: u64,
        /// Returns the number of measured records that
        /// [`min_over_ranks`](crate::SummaryOptions::min_over_ranks) left out because they cannot
        /// be matched across ranks. It is 0 without that option.
        unmatched: u64,
        /// Returns the counts of skipped lines, truncated files and dropped records.
        losses: Losses,
        /// Returns the keys of the groups.
        by: &[GroupKey],
        /// Returns the groups, sorted by their keys. An absent value comes first, numbers are
        /// sorted by value, and text by its bytes.
        groups: &[Group],
    }

    /// Returns whether no group is [too slow](Group::too_slow).
    pub fn passed(&self) -> bool {
        self.passed
    }
}

impl Display for SummaryReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let grouped: u64 = self.groups.iter().map(Group::count).sum();
        let (records, groups) = (
            words::counted(grouped, "record"),
            words::counted(self.groups.len(), "group"),
        );
        let judged: Vec<_> = self.groups.iter().filter_map(Group::too_slow).collect();
        if judged.is_empty() {
            return write!(f, "{records} in {groups}");
        }
        write!(
            f,
            "{}: {records} in {groups}; of the {} judged, {} too slow",
            words::verdict(self.passed),
            words::count(judged.len()),
            words::count(judged.iter().filter(|&&too_slow| too_slow).count())
        )
    }
}

/// The statistics of the records that have the same value for each key of a [`SummaryReport`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Group {
    #[serde(flatten, serialize_with = "serialize_keys")]
    pub(super) keys: Vec<(GroupKey, KeyValue)>,
    pub(super) count: u64,
    pub(super) total_bytes: u128,
    pub(super) total_time_us: u128,
    pub(super) bytes_share: f64,
    pub(super) time_share: f64,
    pub(super) exec_time_us: Statistics,
    pub(super) algobw_gbs: Statistics,
    pub(super) busbw_gbs: Statistics,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) too_slow: Option<bool>,
}

impl Group {
    /// Returns the value of one key, if the summary is grouped by it.
    pub fn key(&self, key: GroupKey) -> Option<&KeyValue> {
        let pair = self.keys.iter().find(|pair| pair.0 == key)?;
        Some(&pair.1)
    }

    getters! {
        /// Returns the keys with their values, in the order that was asked for.
        keys: &[(GroupKey, KeyValue)],
        /// Returns the number of records.
        count: u64,
        /// Returns the sum of the records' message sizes.
        total_bytes: u128,
        /// Returns the sum of the records' times, in microseconds.
        total_time_us: u128,
        /// Returns this group's share of all groups' bytes, from 0 to 1.
        bytes_share: f64,
        /// Returns this group's share of all groups' time, from 0 to 1.
        time_share: f64,
        /// Returns the statistics of the times, in microseconds.
        exec_time_us: &Statistics,
        /// Returns the statistics of the logged algorithm bandwidths, in GB/s.
        algobw_gbs: &Statistics,
        /// Returns the statistics of the logged bus bandwidths, in GB/s.
        busbw_gbs: &Statistics,
    }

    /// Returns whether the median bus bandwidth is below the
    /// [minimum](crate::SummaryOptions::min_busbw_gbs), or `None` if the group was not judged.
    pub fn too_slow(&self) -> Option<bool> {
        self.too_slow
    }

    /// The value of one key for people, such as `64 MiB` for a size or `2 MiB to 4 MiB` for a band.
    /// It is empty if the summary is not grouped by that key.
    #[doc(hidden)]
    pub fn label(&self, key: GroupKey) -> String {
        match (key, self.key(key)) {
            (GroupKey::Size, Some(&KeyValue::Number(size))) => words::exact_bytes(size),
            (GroupKey::SizeBand, Some(&KeyValue::Number(size))) => SizeBand::of(size).to_string(),
            (_, value) => value.map(ToString::to_string).unwrap_or_default(),
        }
    }
}

fn serialize_keys<S: Serializer>(keys: &[(GroupKey, KeyValue)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(keys.iter().map(|(key, value)| (key, value)))
}
