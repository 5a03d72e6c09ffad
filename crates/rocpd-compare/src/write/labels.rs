//! The cells that the Markdown table and the command's table have in common.

use core_tensor::support::words;

use crate::DiffRow;

#[doc(hidden)]
impl DiffRow {
    /// Returns the calls in one run, as `12`, or as `12 → 18` if the sides differ.
    pub fn calls_label(&self) -> String {
        let [base, new] = self
            .calls_per_run()
            .map(|calls| words::count(calls.round() as u64));
        if base == new {
            base
        } else {
            format!("{base} → {new}")
        }
    }

    /// Returns the growth of the total time, as `+643.59 µs`.
    pub fn growth_label(&self) -> String {
        let sign = if self.growth_ns() > 0 { "+" } else { "" };
        format!("{sign}{}", words::nanoseconds(self.growth_ns() as f64))
    }
}
