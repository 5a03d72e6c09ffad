//! Gathers a process's dispatches so that equal launches are stored, and resolved, only once.

use std::hash::Hash;
use std::sync::Arc;

use core_tensor::Result;
use foldhash::HashMap;

use crate::Dispatch;
use crate::memory::try_push;
use crate::model::{Label, Launch, Span};

/// `K` is a launch as the file has it, before its references are followed.
pub(super) struct Collector<K> {
    launches: HashMap<K, usize>,
    dispatches: Vec<Pending>,
}

/// A launch whose references, such as `agent`, are still the ids that its file uses.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct StoredLaunch {
    pub(super) launch: Launch,
    /// The id of its ROCTx range's name.
    pub(super) range: Option<u64>,
}

/// As large as a `Dispatch`, so that `finish` reuses the vector's memory.
struct Pending {
    label: Label,
    span: Span,
    correlation: Option<u64>,
    launch: usize,
}

impl<K> Default for Collector<K> {
    fn default() -> Self {
        Self {
            launches: HashMap::default(),
            dispatches: Vec::new(),
        }
    }
}

impl<K: Hash + Eq> Collector<K> {
    #[inline]
    pub(super) fn push(
        &mut self,
        label: Label,
        span: Span,
        correlation: Option<u64>,
        launch: K,
    ) -> Result<()> {
        // Nearly every launch is known, and `entry` would move it.
        let launch = match self.launches.get(&launch) {
            Some(&index) => index,
            None => self.add_launch(launch),
        };
        try_push(
            &mut self.dispatches,
            Pending {
                label,
                span,
                correlation,
                launch,
            },
        )
    }

    #[cold]
    fn add_launch(&mut self, launch: K) -> usize {
        let index = self.launches.len();
        self.launches.insert(launch, index);
        index
    }

    pub(super) fn is_empty(&self) -> bool {
        self.dispatches.is_empty()
    }

    /// The distinct launches, in no particular order.
    pub(super) fn launches(&self) -> impl Iterator<Item = &K> {
        self.launches.keys()
    }

    /// The first dispatch of each distinct launch.
    pub(super) fn first_labels(&self) -> impl Iterator<Item = Label> {
        let mut dispatches = self.dispatches.iter();
        (0..self.launches.len()).filter_map(move |launch| {
            let first = dispatches.find(|pending| pending.launch == launch)?;
            Some(first.label)
        })
    }

    pub(super) fn finish(self, mut resolve: impl FnMut(K) -> Launch) -> Vec<Dispatch> {
        let mut launches = vec![Arc::default(); self.launches.len()];
        for (launch, index) in self.launches {
            launches[index] = Arc::new(resolve(launch));
        }
        let complete = |pending: Pending| Dispatch {
            label: pending.label,
            span: pending.span,
            correlation: pending.correlation,
            launch: Arc::clone(&launches[pending.launch]),
        };
        let mut dispatches: Vec<_> = self.dispatches.into_iter().map(complete).collect();
        dispatches.shrink_to_fit();
        dispatches
    }
}

/// A size in x, y and z, if all three are known.
pub(super) fn dimensions([x, y, z]: [Option<u64>; 3]) -> Option<[u64; 3]> {
    Some([x?, y?, z?])
}
