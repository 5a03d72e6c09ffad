//! A kernel of which only statistics are known.

/// One row of a `kernel_stats.csv`. It has a name and at least one call.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct KernelStats {
    pub(crate) name: String,
    pub(crate) calls: u64,
    pub(crate) total_ns: u64,
    pub(crate) min_ns: u64,
    pub(crate) max_ns: u64,
    pub(crate) stddev_ns: f64,
}
