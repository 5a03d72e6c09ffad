//! Finds communicators that transfer more slowly than others of the same shape.

use std::collections::{BTreeMap, BTreeSet};

use super::{Evidence, SlowCommunicator, StragglersOptions};
use crate::analyse::statistics::Sorted;
use crate::model::Comm;

/// A communicator's typical time without waiting, for one operation and size.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    median_us: f64,
    instances: u64,
}

impl Transfer {
    /// `None` if there are too few instances.
    pub(super) fn of(shortest_us: Vec<f64>, options: &StragglersOptions) -> Option<Self> {
        let instances = shortest_us.len() as u64;
        let median_us = Sorted::new(shortest_us).median()?;
        (instances >= options.min_instances).then_some(Self {
            median_us,
            instances,
        })
    }
}

#[derive(Default)]
pub(super) struct Links<'a> {
    /// By communicator, operation and size.
    pub(super) slow: Vec<SlowCommunicator>,
    /// The ids of the communicators that have a sibling.
    pub(super) compared: BTreeSet<&'a str>,
}

pub(super) fn compare<'a>(evidence: &[Evidence<'a>], options: &StragglersOptions) -> Links<'a> {
    let mut families: BTreeMap<_, Vec<(Comm, Transfer)>> = BTreeMap::new();
    for Evidence {
        comm, transfers, ..
    } in evidence
    {
        let widest = comm.widest();
        for (&(op, size), &transfer) in transfers {
            let shape = (op, size, widest.n_ranks, widest.nnodes);
            families.entry(shape).or_default().push((*comm, transfer));
        }
    }

    let mut links = Links::default();
    for ((op, size, ..), family) in families {
        let medians = Sorted::new(family.iter().map(|(_, transfer)| transfer.median_us));
        for (
            comm,
            Transfer {
                median_us,
                instances,
            },
        ) in family
        {
            let Some(siblings_us) = medians.median_without(median_us) else {
                continue;
            };
            links.compared.insert(comm.id());
            let is_slow = median_us >= options.slow_ratio * siblings_us
                && median_us - siblings_us >= options.min_slowdown_us;
            links.slow.extend(is_slow.then(|| SlowCommunicator {
                comm: comm.id().to_owned(),
                comm_name: comm.name().map(str::to_owned),
                op: op.to_owned(),
                size,
                ratio: median_us / siblings_us,
                hosts: comm.hosts().into_iter().map(str::to_owned).collect(),
                median_us,
                siblings_us,
                instances,
            }));
        }
    }
    // The sort is stable, and the families came by operation and size.
    links.slow.sort_by(|a, b| a.comm.cmp(&b.comm));
    links
}
