//! The part of a dispatch that repeats.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// What was launched, where, and at what size. A run repeats a few thousand of these millions of
/// times, so dispatches share them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Launch {
    pub(crate) kernel_id: Option<u64>,
    pub(crate) symbol: Option<Arc<Symbol>>,
    pub(crate) agent: Option<u64>,
    pub(crate) logical_agent: Option<u64>,
    pub(crate) queue: Option<u64>,
    pub(crate) stream: Option<u64>,
    pub(crate) thread: Option<u64>,
    pub(crate) scratch: Option<u64>,
    pub(crate) lds: Option<u64>,
    pub(crate) workgroup: Option<[u64; 3]>,
    pub(crate) grid: Option<[u64; 3]>,
    /// The sizes are products, kept as `[n, 1, 1]`.
    pub(crate) has_flat_sizes: bool,
    /// The `Agent_Id` of rocprofv3's own CSV. A profiler option decides which index that is.
    pub(crate) agent_number: Option<u32>,
    /// The `LDS_Block_Size` of rocprofv3's own CSV: the static size, rounded up.
    pub(crate) lds_block: Option<u32>,
    /// The ROCTx range that `--kernel-rename` names the dispatch after.
    pub(crate) range: Option<Arc<str>>,
    /// The first reference that led nowhere.
    pub(crate) dangling: Option<Reference>,
}

/// A compiled kernel.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Symbol {
    pub(crate) name: Option<String>,
    pub(crate) vgpr_count: Option<u64>,
    pub(crate) accum_vgpr_count: Option<u64>,
    pub(crate) sgpr_count: Option<u64>,
}

/// The bytes of scratch memory and of local data share that a dispatch asked for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Segments {
    pub(crate) scratch: Option<u64>,
    pub(crate) lds: Option<u64>,
}

/// Something that a dispatch's record refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reference {
    Symbol,
    Agent,
    Thread,
    Queue,
    Event,
    RegionName,
}

impl Launch {
    /// The number that tells a process's GPUs apart, as in `Agent 2`.
    pub(crate) fn gpu(&self) -> Option<u64> {
        let number = self.agent_number.map(u64::from);
        self.logical_agent.or(number).or(self.agent)
    }

    /// Passes on the outcome of following a reference, and remembers if it led nowhere.
    pub(crate) fn follow<T>(&mut self, reference: Reference, target: Option<T>) -> Option<T> {
        if target.is_none() {
            self.dangling.get_or_insert(reference);
        }
        target
    }
}

/// Every dispatch is hashed. Writing the numbers as slices is far faster than a write for each
/// value and each `Some`.
impl Hash for Launch {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let numbers = [
            self.kernel_id,
            self.agent,
            self.queue,
            self.stream,
            self.thread,
            self.scratch,
            self.lds,
        ];
        u64::hash_slice(&numbers.map(Option::unwrap_or_default), state);
        let sizes = [self.workgroup, self.grid].map(Option::unwrap_or_default);
        u64::hash_slice(sizes.as_flattened(), state);
        self.symbol.hash(state);
    }
}

impl Reference {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Symbol => "kernel symbol",
            Self::Agent => "agent",
            Self::Thread => "thread",
            Self::Queue => "queue",
            Self::Event => "event",
            Self::RegionName => "region name",
        }
    }
}

/// A size as a counter collection gives it.
pub(crate) fn flattened(size: [u64; 3]) -> [u64; 3] {
    [size.into_iter().fold(1, u64::saturating_mul), 1, 1]
}
