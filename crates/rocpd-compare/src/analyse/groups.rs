//! What a row of a summary or a comparison stands for.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::Profile;
use crate::model::{Launch, flattened};

/// How dispatches are grouped into the rows of a summary, a diff or a gate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GroupBy {
    /// One row for each kernel name.
    #[default]
    Name,
    /// One row for each combination of name, grid size and workgroup size.
    Launch,
    /// One row for each name in each process. Only a summary allows it, since two runs share no
    /// process.
    Process,
}

/// The kernel that a row stands for, with its launch size or process if rows are split by those.
///
/// Groups are ordered by the bytes of their names first.
///
/// ```
/// use rocpd_compare::{GroupBy, Profile, SummaryOptions, summary};
///
/// let profile = Profile::open("tests/fixtures/results.db")?;
/// let report = summary(&profile, &SummaryOptions::new().group_by(GroupBy::Launch))?;
/// let group = report.kernels()[0].group();
/// assert_eq!((group.name(), group.grid()), ("gemm_bf16_256x128", Some([4096, 8, 3])));
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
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

    /// Returns the kernel's whole name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the grid's size, if grouped by launch and known.
    pub fn grid(&self) -> Option<[u64; 3]> {
        match self.split {
            Split::Launch { grid, .. } => grid,
            _ => None,
        }
    }

    /// Returns the workgroup's size, if grouped by launch and known.
    pub fn workgroup(&self) -> Option<[u64; 3]> {
        match self.split {
            Split::Launch { workgroup, .. } => workgroup,
            _ => None,
        }
    }

    /// Returns the process's machine, if grouped by process and known.
    pub fn host(&self) -> Option<&str> {
        match &self.split {
            Split::Process { host, .. } => host.as_deref(),
            _ => None,
        }
    }

    /// Returns the process's id, if grouped by process and known.
    pub fn pid(&self) -> Option<u64> {
        match self.split {
            Split::Process { pid, .. } => pid,
            _ => None,
        }
    }

    /// Returns the process's index in [`Profile::processes`], if grouped by process. It tells apart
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
