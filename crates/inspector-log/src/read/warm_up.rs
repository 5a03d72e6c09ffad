//! Leaves out the first collectives of each rank.

use std::sync::Arc;

use foldhash::HashMap;

use super::Block;
use crate::model::Origin;

/// The state of one file.
pub(super) struct WarmUp {
    length: u64,
    /// The records left out so far, by rank and operation.
    skipped: HashMap<(Arc<Origin>, String), u64>,
}

impl WarmUp {
    pub(super) fn new(length: u64) -> Self {
        let skipped = HashMap::default();
        Self { length, skipped }
    }

    /// Under a CUDA graph the sequence number stands still, so the records are counted too.
    pub(super) fn remove_from(&mut self, block: &mut Block) {
        if self.length == 0 {
            return;
        }
        block.rows.retain(|row| {
            if row.measurement.sn >= self.length || row.measurement.peer.is_some() {
                return true;
            }
            let origin = Arc::clone(&block.origins[row.origin]);
            let op = block.operations[row.operation].name.clone();
            let skipped = self.skipped.entry((origin, op)).or_default();
            *skipped += 1;
            *skipped > self.length
        });
    }
}
