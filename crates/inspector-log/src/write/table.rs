//! What the CSV and Parquet writers have in common.

use core_tensor::Result;

use crate::model::{Cell, record_cells};
use crate::read::Block;

/// Some consecutive rows of a table.
pub(super) trait Rows: Sync {
    fn for_each(&self, visit: &mut dyn FnMut(&[Cell]));
}

pub(super) trait TableWriter: Send {
    fn write(&mut self, parts: &[&dyn Rows]) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<()>;
}

impl Rows for Block {
    fn for_each(&self, visit: &mut dyn FnMut(&[Cell])) {
        for row in &self.rows {
            let (origin, operation) = (&self.origins[row.origin], &self.operations[row.operation]);
            visit(&record_cells(origin, operation, &row.measurement));
        }
    }
}

pub(super) fn as_rows(parts: &[impl Rows]) -> Vec<&dyn Rows> {
    parts.iter().map(|part| part as &dyn Rows).collect()
}
