//! What was done, how it was timed, and the bandwidth that follows.

use std::fmt::{self, Display};

use serde::{Serialize, Serializer};

/// The clock that timed an operation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TimingSource {
    /// The GPU's clock, around the kernel. Only these times are compared between ranks.
    #[default]
    KernelGpu,
    /// The host's clock, around the kernel.
    KernelCpu,
    /// The host's clock, around the call.
    CollectiveCpu,
}

impl TimingSource {
    pub(crate) const ALL: [Self; 3] = [Self::KernelGpu, Self::KernelCpu, Self::CollectiveCpu];

    /// Returns the name in the logs, such as `kernel_gpu`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::KernelGpu => "kernel_gpu",
            Self::KernelCpu => "kernel_cpu",
            Self::CollectiveCpu => "collective_cpu",
        }
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|source| source.as_str() == name)
    }
}

impl Display for TimingSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for TimingSource {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// The text fields of a `coll_perf` or `p2p_perf` section.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Operation {
    pub(crate) name: String,
    pub(crate) algo: Option<String>,
    pub(crate) proto: Option<String>,
    formula: Option<Formula>,
}

/// How the plugin turns a size and a time into bandwidths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Formula {
    /// The size is the whole buffer, which is reduced and then sent round again.
    ReduceAndShare,
    /// The size is one rank's share of the buffer.
    Shares,
    /// The buffer crosses a link once.
    Direct,
}

impl Operation {
    pub(crate) fn new(name: String, algo: Option<String>, proto: Option<String>) -> Self {
        let formula = match name.as_str() {
            "AllReduce" => Some(Formula::ReduceAndShare),
            "AllGather" | "AllGatherV" | "ReduceScatter" => Some(Formula::Shares),
            "Broadcast" | "Reduce" | "Send" | "Recv" | "SendRecv" => Some(Formula::Direct),
            _ => None,
        };
        Self {
            name,
            algo,
            proto,
            formula,
        }
    }

    /// The algorithm and bus bandwidths in GB/s, if the operation is a known one.
    #[inline]
    pub(crate) fn bandwidths(&self, size: u64, time_us: u64, n_ranks: u64) -> Option<[f64; 2]> {
        let n = n_ranks as f64;
        let (buffers, bus_factor) = match self.formula? {
            Formula::ReduceAndShare => (1.0, 2.0 * (n - 1.0) / n),
            Formula::Shares => (n, (n - 1.0) / n),
            Formula::Direct => (1.0, 1.0),
        };
        if time_us == 0 {
            return Some([0.0; 2]);
        }
        let algobw = size as f64 * buffers / (time_us as f64 * 1e3);
        Some([algobw, algobw * bus_factor])
    }
}
