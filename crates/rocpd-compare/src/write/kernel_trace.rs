//! The kernel CSV of `rocpd convert`.

use std::io::{self, Write};

use super::cells::{CsvWriter, SIZE_HEADINGS};
use crate::{KernelRow, KernelsReport, Result};

const HEADINGS: [&str; 18] = [
    "Guid",
    "Kind",
    "Agent_Id",
    "Queue_Id",
    "Stream_Id",
    "Thread_Id",
    "Dispatch_Id",
    "Kernel_Id",
    "Kernel_Name",
    "Correlation_Id",
    "Start_Timestamp",
    "End_Timestamp",
    "Duration",
    "Lds_Block_Size",
    "Scratch_Size",
    "Vgpr_Count",
    "Accum_Vgpr_Count",
    "Sgpr_Count",
];

impl KernelsReport<'_> {
    /// Writes the dispatches to `out` as the CSV that `rocpd convert` writes. It buffers the
    /// output, and flushes it.
    ///
    /// An unknown value is written as `""`. Text that a spreadsheet would run as a formula gets a
    /// leading `'`.
    ///
    /// ```
    /// use rocpd_compare::{KernelsOptions, Profile, kernels};
    ///
    /// let profile = Profile::open("tests/fixtures/results.db")?;
    /// let mut csv = Vec::new();
    /// kernels(&profile, &KernelsOptions::new())?.write_csv(&mut csv)?;
    /// assert!(csv.starts_with(br#""Guid","Kind","Agent_Id","#));
    /// assert_eq!(Profile::from_reader(&csv[..])?.dispatches().count(), 15);
    /// # Ok::<(), rocpd_compare::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if `out` fails.
    pub fn write_csv(&self, mut out: impl Write) -> Result<()> {
        let mut csv = CsvWriter::new(&mut out, &[&HEADINGS[..], &SIZE_HEADINGS].concat())?;
        for row in self.dispatches() {
            write_row(&mut csv, row)?;
        }
        Ok(csv.finish()?)
    }
}

fn write_row(csv: &mut CsvWriter<'_>, row: &KernelRow<'_>) -> io::Result<()> {
    let d = row.dispatch();
    let guid = row.process().guid().unwrap_or_default();
    let agent = d.logical_agent().map(|index| format!("Agent {index}"));
    csv.texts(&[guid, "KERNEL_DISPATCH", &agent.unwrap_or_default()])?;
    csv.integers(&[d.queue(), d.stream(), d.thread(), d.id(), d.kernel_id()])?;
    csv.texts(&[d.name().unwrap_or_default()])?;
    csv.integers(&[d.correlation(), d.start(), d.end(), d.duration_ns()])?;
    csv.integers(&[d.lds(), d.scratch()])?;
    csv.integers(&[d.vgpr_count(), d.accum_vgpr_count(), d.sgpr_count()])?;
    csv.size(d.workgroup())?;
    csv.size(d.grid())?;
    csv.end_row()
}
