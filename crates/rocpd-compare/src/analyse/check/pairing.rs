//! Finds which process of one side is which of the other.

use std::hash::Hash;

use foldhash::HashMap;

use crate::{Dispatch, Process, Side};

/// A process as both sides have it, or as only one does.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub(super) left: Option<&'a Process>,
    pub(super) right: Option<&'a Process>,
}

impl<'a> Pair<'a> {
    pub(super) fn side(self, side: Side) -> Option<&'a Process> {
        match side {
            Side::Left => self.left,
            Side::Right => self.right,
        }
    }

    /// What the left side says, or else the right.
    pub(super) fn either<T>(self, get: impl Fn(&'a Process) -> Option<T>) -> Option<T> {
        self.left.and_then(&get).or_else(|| get(self.right?))
    }

    pub(super) fn any(self, is_so: impl Fn(&Process) -> bool) -> bool {
        self.left.into_iter().chain(self.right).any(is_so)
    }
}

/// Every process once, by host and pid.
pub(super) fn pair<'a>(left: &'a [Process], right: &'a [Process]) -> Vec<Pair<'a>> {
    let mut matcher = Matcher {
        pairs: left.iter().map(|p| pair_of(Some(p), None)).collect(),
        waiting: right.iter().map(Some).collect(),
    };
    if left.len() == 1 && right.len() == 1 {
        matcher.pair_by(|_| Some(()), |_, _| true);
    }
    matcher.pair_by(Process::guid, |_, _| true);

    let shared = [left, right].map(shared_addresses).concat();
    let birth = |process| Some((address(process)?, process.init_time()?));
    matcher.pair_by(birth, one_lacks_guid);
    let unique_address = |process| address(process).filter(|address| !shared.contains(address));
    matcher.pair_by(unique_address, one_lacks_guid);

    // Should several processes start in the same nanosecond, those that agree further go first.
    let outline = |process| Some((earliest_start(process)?, sum_of_ends(process)));
    matcher.pair_by(outline, only_times_can_tell);
    matcher.pair_by(earliest_start, only_times_can_tell);

    let Matcher { mut pairs, waiting } = matcher;
    pairs.extend(
        waiting
            .into_iter()
            .flatten()
            .map(|p| pair_of(None, Some(p))),
    );
    pairs.sort_by_key(|pair| (pair.either(Process::host), pair.either(Process::pid)));
    pairs
}

struct Matcher<'a> {
    /// One for each process of the left side.
    pairs: Vec<Pair<'a>>,
    /// The processes of the right side that have no partner yet.
    waiting: Vec<Option<&'a Process>>,
}

impl<'a> Matcher<'a> {
    /// Gives each unpaired left process the first waiting one that has its key and `may_pair`.
    fn pair_by<K: Hash + Eq>(
        &mut self,
        key: impl Fn(&'a Process) -> Option<K>,
        may_pair: fn(&Process, &Process) -> bool,
    ) {
        let mut candidates: HashMap<K, Vec<_>> = HashMap::default();
        for slot in &mut self.waiting {
            if let Some(key) = slot.and_then(&key) {
                candidates.entry(key).or_default().push(slot);
            }
        }
        for pair in self.pairs.iter_mut().filter(|pair| pair.right.is_none()) {
            if let Some(left) = pair.left
                && let Some(slots) = key(left).and_then(|key| candidates.get_mut(&key))
            {
                pair.right = slots
                    .iter_mut()
                    .find_map(|slot| slot.take_if(|right| may_pair(left, right)));
            }
        }
    }
}

fn pair_of<'a>(left: Option<&'a Process>, right: Option<&'a Process>) -> Pair<'a> {
    Pair { left, right }
}

fn address(process: &Process) -> Option<(&str, u64)> {
    process.host().zip(process.pid())
}

/// The addresses that several processes have, as in containers or after a pid was reused.
fn shared_addresses(processes: &[Process]) -> Vec<(&str, u64)> {
    let mut addresses: Vec<_> = processes.iter().filter_map(address).collect();
    addresses.sort_unstable();
    let runs = addresses.chunk_by(PartialEq::eq);
    runs.filter_map(|run| run.get(1).copied()).collect()
}

fn one_lacks_guid(a: &Process, b: &Process) -> bool {
    a.guid().is_none() || b.guid().is_none()
}

fn only_times_can_tell(a: &Process, b: &Process) -> bool {
    let one_lacks_init_time = a.init_time().is_none() || b.init_time().is_none();
    let addresses = address(a).zip(address(b));
    one_lacks_guid(a, b) && addresses.is_none_or(|(a, b)| a == b && one_lacks_init_time)
}

fn earliest_start(process: &Process) -> Option<u64> {
    process
        .dispatches()
        .iter()
        .filter_map(Dispatch::start)
        .min()
}

fn sum_of_ends(process: &Process) -> u64 {
    let ends = process.dispatches().iter().filter_map(Dispatch::end);
    ends.fold(0, u64::wrapping_add)
}
