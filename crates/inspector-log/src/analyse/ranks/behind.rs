//! Where a hang began.
//!
//! The communicators of a process that stops in mid-step complete fewer collectives than their
//! siblings, which run on until they need it. Counting these needs no clock.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::Serialize;

use super::presence::Presence;
use crate::analyse::roster::Roster;
use crate::words;

/// With fewer siblings, there is no majority to be behind.
const MIN_FAMILY: usize = 3;

/// A communicator that completed fewer collectives than its siblings before the job fell silent.
///
/// Its siblings are the communicators with the same operations and the same numbers of ranks and
/// nodes. The process that hangs is probably one of its members.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Behind {
    comm: String,
    comm_name: Option<String>,
    hosts: Vec<String>,
    collectives: u64,
}

impl Behind {
    /// Returns the communicator's id.
    pub fn comm(&self) -> &str {
        &self.comm
    }

    /// Returns the communicator's name, if it was given one.
    pub fn comm_name(&self) -> Option<&str> {
        self.comm_name.as_deref()
    }

    /// Returns the hosts of its processes, sorted.
    pub fn hosts(&self) -> &[String] {
        &self.hosts
    }

    /// Returns how many collectives it is behind its median sibling.
    pub fn collectives(&self) -> u64 {
        self.collectives
    }
}

impl Display for Behind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} on {} is {} behind its siblings",
            words::comm_label(&self.comm, self.comm_name()),
            words::listed(&self.hosts, self.hosts.len()),
            words::counted(self.collectives, "collective")
        )
    }
}

/// The least advanced communicators of the last attempt, by id.
pub(super) fn least_advanced(comms: &[Presence], roster: &Roster) -> Vec<Behind> {
    let mut families: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for presence in comms {
        let widest = presence.comm.widest();
        let is_current = roster.member(&widest.process).attempt + 1 == roster.attempts.len();
        if let Some(leader) = presence.leader().filter(|_| is_current) {
            let shape = (widest.n_ranks, widest.nnodes, leader.operations());
            families
                .entry(shape)
                .or_default()
                .push((leader.total(), presence.comm));
        }
    }

    let mut behind = Vec::new();
    for mut family in families
        .into_values()
        .filter(|family| family.len() >= MIN_FAMILY)
    {
        family.sort_by_key(|&(total, _)| total);
        let (least, median) = (family[0].0, family[family.len() / 2].0);
        let last = family
            .iter()
            .take_while(|&&(total, _)| total == least && least < median);
        behind.extend(last.map(|(_, comm)| Behind {
            comm: comm.id().to_owned(),
            comm_name: comm.name().map(str::to_owned),
            hosts: comm.hosts().into_iter().map(str::to_owned).collect(),
            collectives: u64::try_from(median - least).unwrap_or(u64::MAX),
        }));
    }
    behind.sort_by(|a, b| a.comm.cmp(&b.comm));
    behind
}
