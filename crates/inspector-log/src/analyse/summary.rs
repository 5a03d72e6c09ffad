//! Statistics of time and bandwidth, by group.

mod grouping;
mod keys;
mod options;
mod report;

use core_tensor::support::{reserve, try_map};
use core_tensor::{Error, Result};

use self::grouping::Grouping;
pub(crate) use self::grouping::{Members, group};
pub use self::keys::{GroupKey, KeyValue};
pub use self::options::SummaryOptions;
pub use self::report::{Group, SummaryReport};
use super::statistics::Statistics;
use crate::Job;
use crate::model::Sample;

/// So many groups can still be read one by one.
const MAX_UNBANDED_GROUPS: usize = 30;

/// Latency, and not the network's speed, limits the bandwidth of smaller messages.
const LARGE_MESSAGE: u128 = 1 << 20;

impl Job {
    /// Groups the records, and computes exact statistics of time and bandwidth for each group.
    ///
    /// Records with a time of 0 were not measured, and are left out and counted.
    ///
    /// ```
    /// use inspector_log::{Job, Logs, ReadOptions, SummaryOptions};
    ///
    /// let job = Job::read(&Logs::open("tests/fixtures/jobs/healthy")?, &ReadOptions::new())?;
    /// let report = job.summary(&SummaryOptions::new())?;
    /// let medians: Vec<_> = report.groups().iter().map(|group| group.busbw_gbs().p50()).collect();
    /// assert_eq!(medians, [120.0, 40.0]); // within a host, and between the hosts
    /// # Ok::<(), inspector_log::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails with [`NotFound`](crate::ErrorKind::NotFound) if the job has no records, or if a
    /// [minimum bandwidth](SummaryOptions::min_busbw_gbs) is set and no group has a bandwidth.
    /// Fails with [`InvalidArgument`](crate::ErrorKind::InvalidArgument) if a key is given twice,
    /// or that minimum is negative or not finite.
    pub fn summary(&self, options: &SummaryOptions) -> crate::Result<SummaryReport> {
        options.check()?;
        self.require_records()?;
        let (by, grouping) = choose_grouping(self, options);
        let describe = |members| describe(members, &by);
        let mut groups = try_map(&grouping.groups, describe)?;

        let bytes: u128 = groups.iter().map(|group| group.total_bytes).sum();
        let time_us: u128 = groups.iter().map(|group| group.total_time_us).sum();
        for group in &mut groups {
            group.bytes_share = group.total_bytes as f64 / bytes.max(1) as f64;
            group.time_share = group.total_time_us as f64 / time_us as f64;
        }
        if let Some(min_busbw_gbs) = options.min_busbw_gbs {
            judge_bandwidths(&mut groups, min_busbw_gbs)?;
        }
        Ok(SummaryReport {
            passed: groups.iter().all(|group| group.too_slow != Some(true)),
            records: self.records(),
            unmeasured: grouping.unmeasured,
            unmatched: grouping.unmatched,
            by,
            groups,
            losses: self.losses(),
        })
    }
}

fn choose_grouping<'a>(job: &'a Job, options: &SummaryOptions) -> (Vec<GroupKey>, Grouping<'a>) {
    let min_over_ranks = options.min_over_ranks || options.min_busbw_gbs.is_some();
    let mut by = options.by.clone();
    let exact = group(job, &by, min_over_ranks);
    let may_band = options.band_varying_sizes
        && exact.groups.len() > MAX_UNBANDED_GROUPS
        && !by.contains(&GroupKey::SizeBand);
    if may_band && let Some(place) = by.iter().position(|&key| key == GroupKey::Size) {
        by[place] = GroupKey::SizeBand;
        let banded = group(job, &by, min_over_ranks);
        if banded.groups.len() * 2 <= exact.groups.len() {
            return (by, banded);
        }
    }
    (options.by.clone(), exact)
}

fn judge_bandwidths(groups: &mut [Group], min_busbw_gbs: f64) -> Result<()> {
    let mut judged: Vec<_> = groups
        .iter_mut()
        .filter(|group| group.busbw_gbs.max() > 0.0)
        .collect();
    if judged.is_empty() {
        return Err(Error::not_found(
            "no bandwidth to judge: that needs a collective of several ranks, with sequence \
             numbers that do not repeat",
        ));
    }
    let is_large = |group: &Group| group.total_bytes / u128::from(group.count) >= LARGE_MESSAGE;
    if judged.iter().any(|group| is_large(group)) {
        judged.retain(|group| is_large(group));
    }
    for group in judged {
        group.too_slow = Some(group.busbw_gbs.p50() < min_busbw_gbs);
    }
    Ok(())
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
        too_slow: None,
    })
}
