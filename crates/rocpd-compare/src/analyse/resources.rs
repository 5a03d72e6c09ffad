//! The registers and memory that a kernel occupies, which often explain why it got slower.

use std::fmt;

use serde::Serialize;

use crate::{Dispatch, Process};

#[derive(Clone, Copy, Default)]
pub(super) struct Resources {
    vgprs: Option<u64>,
    accum_vgprs: Option<u64>,
    sgprs: Option<u64>,
    scratch: Option<u64>,
    lds: Option<u64>,
    /// Another quantity than `lds`, so the two are never compared with each other.
    lds_block: Option<u64>,
}

/// A difference between two runs in a kernel's registers, scratch memory or local data share, which
/// often explains a slowdown.
///
/// It compares the kernel's first call in each run.
///
/// ```
/// use rocpd_compare::{DiffOptions, Profile, diff};
///
/// let header = "Kernel_Name,Start_Timestamp,End_Timestamp,VGPR_Count";
/// let base = Profile::from_reader(format!("{header}\ngemm,1000,5000,96\n").as_bytes())?;
/// let new = Profile::from_reader(format!("{header}\ngemm,1000,9000,128\n").as_bytes())?;
/// let report = diff(&base, &new, &DiffOptions::new())?;
/// assert_eq!(report.kernels()[0].resource_changes()[0].to_string(), "vgpr_count 96 → 128");
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct ResourceChange {
    resource: &'static str,
    base: u64,
    new: u64,
}

impl Resources {
    pub(super) fn of(process: &Process, dispatch: &Dispatch) -> Self {
        let first = dispatch
            .kernel_id()
            .and_then(|id| process.first_segments.get(&id));
        let first = first.copied().unwrap_or_default();
        Self {
            vgprs: dispatch.vgpr_count(),
            accum_vgprs: dispatch.accum_vgpr_count(),
            sgprs: dispatch.sgpr_count(),
            scratch: dispatch.scratch().or(first.scratch),
            lds: dispatch.lds().or(first.lds),
            lds_block: dispatch.launch.lds_block.map(u64::from),
        }
    }

    pub(super) fn changes_to(self, new: Self) -> Vec<ResourceChange> {
        let pairs = [
            ("vgpr_count", self.vgprs.zip(new.vgprs)),
            ("accum_vgpr_count", self.accum_vgprs.zip(new.accum_vgprs)),
            ("sgpr_count", self.sgprs.zip(new.sgprs)),
            ("scratch", self.scratch.zip(new.scratch)),
            (
                "lds",
                self.lds.zip(new.lds).or(self.lds_block.zip(new.lds_block)),
            ),
        ];
        let change = |(resource, values): (_, Option<(u64, u64)>)| {
            let (base, new) = values?;
            (base != new).then_some(ResourceChange {
                resource,
                base,
                new,
            })
        };
        pairs.into_iter().filter_map(change).collect()
    }
}

impl ResourceChange {
    /// Returns what changed, named like the method of [`Dispatch`] that gives it: `vgpr_count`,
    /// `accum_vgpr_count`, `sgpr_count`, `scratch` or `lds`.
    pub fn resource(&self) -> &str {
        self.resource
    }

    /// Returns the value in the base run.
    pub fn base_value(&self) -> u64 {
        self.base
    }

    /// Returns the value in the new run.
    pub fn new_value(&self) -> u64 {
        self.new
    }
}

impl fmt::Display for ResourceChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} → {}", self.resource, self.base, self.new)
    }
}
