//! The calls of each kernel in two profiles, side by side.

use std::collections::BTreeMap;

use core_tensor::Result;

use super::options::DiffOptions;
use crate::analyse::calls::{Calls, Grouping, Groups};
use crate::{GroupBy, KernelGroup, Profile};

pub(in crate::analyse) struct Comparison<'a> {
    /// In the order of their groups.
    pub(in crate::analyse) kernels: Vec<Kernel<'a>>,
    pub(in crate::analyse) skipped: u64,
}

pub(in crate::analyse) struct Kernel<'a> {
    pub(in crate::analyse) group: KernelGroup,
    /// The calls in each process of the base and of the new side. One side may have none.
    pub(in crate::analyse) sides: [Vec<Calls<'a>>; 2],
}

impl<'a> Comparison<'a> {
    pub(in crate::analyse) fn new(
        profiles: [&'a Profile; 2],
        options: &DiffOptions,
        keeps_dispatches: bool,
    ) -> Result<Self> {
        options.validate()?;
        let has_flat_sizes =
            |profile: &Profile| profile.dispatches().any(|d| d.launch.has_flat_sizes);
        let grouping = Grouping {
            by: options.group_by,
            skip_invalid: options.skip_invalid,
            flattens_sizes: options.group_by == GroupBy::Launch
                && profiles.into_iter().any(has_flat_sizes),
            keeps_dispatches,
        };
        let groups = |side: usize| Groups::of(profiles[side], grouping);
        let (base, new) = rayon::join(|| groups(0), || groups(1));
        let (base, new) = (base?, new?);

        let mut sides: BTreeMap<_, [Vec<_>; 2]> = BTreeMap::new();
        for (side, rows) in [base.rows, new.rows].into_iter().enumerate() {
            for (group, calls) in rows {
                sides.entry(group).or_default()[side] = calls;
            }
        }
        let kernels = sides
            .into_iter()
            .map(|(group, sides)| Kernel { group, sides });
        Ok(Self {
            kernels: kernels.collect(),
            skipped: base.skipped + new.skipped,
        })
    }
}
