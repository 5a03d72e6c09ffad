//! Who wrote a line: a process, as one rank of one communicator.

use std::fmt::{self, Display};

use core_tensor::escape_controls;
use serde::{Serialize, Serializer};

/// One process of a job, named by its host and pid. The logs hold no global rank, so findings name
/// processes in this way.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Process {
    pub(crate) host: String,
    pub(crate) pid: u64,
}

impl Process {
    getters! {
        /// Returns the name of its host.
        host: &str,
        /// Returns its process id on that host.
        pid: u64,
    }
}

impl Display for Process {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} pid {}", escape_controls(&self.host), self.pid)
    }
}

/// The links that a communicator uses, as far as its numbers of ranks and nodes tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CommType {
    /// One rank, so no link.
    SingleRank,
    /// Several ranks on one node.
    NvlinkOnly,
    /// One rank on each of several nodes.
    HcaOnly,
    /// Several nodes, with more ranks than nodes.
    Mixed,
}

impl CommType {
    /// Returns the name in reports and exports, such as `nvlink-only`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::SingleRank => "single-rank",
            Self::NvlinkOnly => "nvlink-only",
            Self::HcaOnly => "hca-only",
            Self::Mixed => "mixed",
        }
    }
}

impl Display for CommType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for CommType {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// A line's `header` and `metadata`, without the timestamp.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Origin {
    pub(crate) comm: String,
    pub(crate) comm_name: Option<String>,
    pub(crate) rank: u64,
    pub(crate) n_ranks: u64,
    pub(crate) nnodes: u64,
    pub(crate) format_version: String,
    pub(crate) git_rev: Option<String>,
    pub(crate) rec_mechanism: String,
    pub(crate) process: Process,
}

impl Origin {
    pub(crate) fn comm_type(&self) -> CommType {
        match (self.n_ranks, self.nnodes) {
            (1, _) => CommType::SingleRank,
            (_, 1) => CommType::NvlinkOnly,
            (ranks, nodes) if ranks == nodes => CommType::HcaOnly,
            _ => CommType::Mixed,
        }
    }

    /// Refuses a rank or a number of nodes that no communicator of this size can have.
    pub(crate) fn check(&self) -> Result<(), String> {
        self.check_rank("header.rank", self.rank)?;
        if !(1..=self.n_ranks).contains(&self.nnodes) {
            return Err(format!(
                "header.nnodes is {}, but must be from 1 to n_ranks ({})",
                self.nnodes, self.n_ranks
            ));
        }
        Ok(())
    }

    pub(crate) fn check_peer(&self, peer: Option<u64>) -> Result<(), String> {
        peer.map_or(Ok(()), |peer| self.check_rank("p2p_perf.p2p_peer", peer))
    }

    fn check_rank(&self, field: &str, rank: u64) -> Result<(), String> {
        if rank >= self.n_ranks {
            return Err(format!(
                "{field} is {rank}, but must be below n_ranks ({})",
                self.n_ranks
            ));
        }
        Ok(())
    }

    /// The bytes of all its strings.
    pub(crate) fn text_len(&self) -> usize {
        let required = [
            &self.comm,
            &self.format_version,
            &self.rec_mechanism,
            &self.process.host,
        ];
        let texts = required
            .into_iter()
            .chain(&self.comm_name)
            .chain(&self.git_rev);
        texts.map(String::len).sum()
    }

    /// Whether the format is v4.3 or later, whose `dump_stats` lines announce the lines after them.
    pub(crate) fn writes_batches(&self) -> bool {
        let mut numbers = self
            .format_version
            .trim_start_matches(['v', 'V'])
            .split(|character: char| !character.is_ascii_digit())
            .map(|digits| digits.parse::<u64>().unwrap_or(0));
        (numbers.next(), numbers.next()) >= (Some(4), Some(3))
    }
}
