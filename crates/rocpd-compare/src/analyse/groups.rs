//! Gathers dispatches into the rows of a summary or a diff.

use std::sync::Arc;

use core_tensor::Result;
use foldhash::HashMap;
use rayon::prelude::*;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::statistics::Statistics;
use super::usable::{Usable, visit_usable};
use crate::Profile;
use crate::memory::try_push;

/// What sets the rows of a summary or a diff apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GroupBy {
    /// The kernel's name.
    #[default]
    Name,
    /// The name, the grid and the workgroup.
    Launch,
    /// The name and the process. Not for a diff, since two runs share no process.
    Process,
}

/// The dispatches that one row stands for. Groups are ordered by name first, by bytes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KernelGroup {
    name: String,
    split: Split,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Split {
    None,
    Launch {
        grid: Option<[u64; 3]>,
        workgroup: Option<[u64; 3]>,
    },
    Process {
        host: Option<String>,
        pid: Option<u64>,
        index: usize,
    },
}

impl KernelGroup {
    fn of(usable: &Usable<'_>, profile: &Profile, by: GroupBy) -> Self {
        let process = &profile.processes()[usable.process];
        let split = match by {
            GroupBy::Name => Split::None,
            GroupBy::Launch => Split::Launch {
                grid: usable.dispatch.grid(),
                workgroup: usable.dispatch.workgroup(),
            },
            GroupBy::Process => Split::Process {
                host: process.host.clone(),
                pid: process.pid,
                index: usable.process,
            },
        };
        let name = usable.name.to_owned();
        Self { name, split }
    }

    /// The kernel's whole name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The grid's size, if grouped by launch and known.
    pub fn grid(&self) -> Option<[u64; 3]> {
        match self.split {
            Split::Launch { grid, .. } => grid,
            _ => None,
        }
    }

    /// The workgroup's size, if grouped by launch and known.
    pub fn workgroup(&self) -> Option<[u64; 3]> {
        match self.split {
            Split::Launch { workgroup, .. } => workgroup,
            _ => None,
        }
    }

    /// The process's machine, if grouped by process and known.
    pub fn host(&self) -> Option<&str> {
        match &self.split {
            Split::Process { host, .. } => host.as_deref(),
            _ => None,
        }
    }

    /// The process's id, if grouped by process and known.
    pub fn pid(&self) -> Option<u64> {
        match self.split {
            Split::Process { pid, .. } => pid,
            _ => None,
        }
    }

    /// The process's index in [`Profile::processes`], if grouped by process. It tells apart
    /// processes read from CSV, which have no host or pid.
    pub fn process_index(&self) -> Option<usize> {
        match self.split {
            Split::Process { index, .. } => Some(index),
            _ => None,
        }
    }
}

impl Serialize for KernelGroup {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &self.name)?;
        match &self.split {
            Split::None => {}
            Split::Launch { grid, workgroup } => {
                map.serialize_entry("grid", grid)?;
                map.serialize_entry("workgroup", workgroup)?;
            }
            Split::Process { host, pid, index } => {
                map.serialize_entry("host", host)?;
                map.serialize_entry("pid", pid)?;
                map.serialize_entry("process_index", index)?;
            }
        }
        map.end()
    }
}

/// A profile's groups, in no particular order.
pub(super) struct Groups {
    pub(super) rows: Vec<(KernelGroup, Statistics)>,
    pub(super) skipped: u64,
}

impl Groups {
    pub(super) fn of(profile: &Profile, by: GroupBy, skip_invalid: bool) -> Result<Self> {
        if by == GroupBy::Launch {
            profile.require_all_fields("grouping by launch")?;
        }
        let mut durations: Vec<Vec<u64>> = Vec::new();
        let mut indices = HashMap::default();
        // Dispatches share their launches, so a long name is hashed once and not for each call.
        let mut index_of_launch = HashMap::default();
        let skipped = visit_usable(profile, skip_invalid, |usable| {
            let launch = (usable.process, Arc::as_ptr(&usable.dispatch.launch));
            let index = *index_of_launch.entry(launch).or_insert_with(|| {
                let group = KernelGroup::of(&usable, profile, by);
                *indices.entry(group).or_insert_with(|| {
                    durations.push(Vec::new());
                    durations.len() - 1
                })
            });
            try_push(&mut durations[index], usable.duration)
        })?;

        let statistics: Vec<_> = durations.into_par_iter().map(Statistics::of).collect();
        let rows = indices.into_iter().map(|(group, i)| (group, statistics[i]));
        Ok(Self {
            rows: rows.collect(),
            skipped,
        })
    }

    pub(super) fn total_ns(&self) -> u128 {
        self.rows.iter().map(|(_, times)| times.total_ns()).sum()
    }
}
