//! What every form of dataset can do.

use std::fmt::Debug;
use std::ops::Range;
use std::panic::RefUnwindSafe;
use std::path::PathBuf;

use core_tensor::Result;

use crate::Graph;

/// How graphs are read from a `.pt` file.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reading<'a> {
    /// Whether to check the CRC also of storages that a tensor is only a part of, each one once.
    /// Without this, one graph costs one graph's reading.
    pub(super) is_thorough: bool,
    /// A graph that the first one probably equals. Tensors are compared with its own as they stream
    /// by, and shared with it if they are identical, so they need no memory.
    pub(super) hint: Option<&'a Graph>,
}

pub(super) trait Source: Debug + Send + Sync + RefUnwindSafe {
    fn len(&self) -> usize;

    /// The end of the graphs from `index` on that are cheaper to read together than one by one.
    fn run_end(&self, index: usize) -> usize {
        index + 1
    }

    /// The first of the `wanted` graphs, which exist, and any that follow it in its run.
    fn read(&self, wanted: Range<usize>, reading: Reading<'_>) -> Result<Vec<Graph>>;

    /// Checks in parallel what all graphs share. Otherwise the first thread to read would do it
    /// while the others wait.
    fn verify_shared(&self) -> Result<()> {
        Ok(())
    }

    /// Whether this graph, even if it is read alone, keeps the memory of others alive.
    fn shares_memory(&self, _index: usize) -> bool {
        false
    }

    /// A digest by which separate jobs can tell that they read the same data.
    fn fingerprint(&self) -> Result<u64>;

    /// The files, besides the path that was opened.
    fn files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The name of the file that holds this graph and no other.
    fn own_file(&self, _index: usize) -> Option<String> {
        None
    }

    /// What the files hold besides graphs.
    fn warnings(&self) -> &[String] {
        &[]
    }

    fn cutoff(&self) -> Option<f64> {
        None
    }
}

impl Source for Vec<Graph> {
    fn len(&self) -> usize {
        self.len()
    }

    fn read(&self, wanted: Range<usize>, _: Reading<'_>) -> Result<Vec<Graph>> {
        Ok(vec![self[wanted.start].clone()])
    }

    fn fingerprint(&self) -> Result<u64> {
        let mut digest = crc32fast::Hasher::new();
        for (name, attribute) in self.iter().flat_map(Graph::attributes) {
            digest.update(name.as_bytes());
            match attribute.as_tensor() {
                Some(tensor) => digest.update(&tensor.bytes()),
                None => digest.update(format!("{attribute:?}").as_bytes()),
            }
            for tensor in attribute.as_tree().iter().flat_map(|tree| tree.leaves()) {
                digest.update(&tensor.bytes());
            }
        }
        Ok(digest.finalize().into())
    }
}
