//! What a row of a summary or a comparison stands for.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::Profile;
use crate::model::{Launch, flattened};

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
    pub(super) fn new(name: &str, by: GroupBy, profile: &Profile, index: usize) -> Self {
        let process = &profile.processes()[index];
        let split = match by {
            GroupBy::Name => Split::None,
            GroupBy::Launch => Split::Launch {
                grid: None,
                workgroup: None,
            },
            GroupBy::Process => Split::Process {
                host: process.host.clone(),
                pid: process.pid,
                index,
            },
        };
        let name = name.to_owned();
        Self { name, split }
    }

    /// Fills in the sizes of a group that goes by launch.
    pub(super) fn with_sizes(mut self, launch: &Launch, as_products: bool) -> Self {
        if let Split::Launch { grid, workgroup } = &mut self.split {
            let counted = |size| if as_products { flattened(size) } else { size };
            (*grid, *workgroup) = (launch.grid.map(counted), launch.workgroup.map(counted));
        }
        self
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

/// Says so if grouping by launch can split nothing.
pub(super) fn sizes_warning(profile: &Profile, by: GroupBy) -> Option<String> {
    let splits_nothing = by == GroupBy::Launch
        && profile
            .dispatches()
            .all(|d| d.grid().is_none() && d.workgroup().is_none());
    splits_nothing
        .then(|| "the files have no launch sizes, so no row is split by launch".to_owned())
}
