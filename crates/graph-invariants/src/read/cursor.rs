//! Reads consecutive graphs, a run at a time.

use std::ops::Range;
use std::vec;

use core_tensor::Result;

use super::Dataset;
use super::source::Reading;
use crate::Graph;

/// Small graphs cost far less when many are cut from one read, so this reads ahead.
pub(crate) struct Cursor<'a> {
    dataset: &'a Dataset,
    /// Nothing from here on is read ahead.
    end: usize,
    is_thorough: bool,
    /// The graphs from `next` on.
    ahead: vec::IntoIter<Graph>,
    next: usize,
}

impl Dataset {
    /// Reads every graph in turn, which is faster than calling [`get`](Self::get) for each. Graphs
    /// that are read together may share their memory.
    ///
    /// ```
    /// use graph_invariants::Dataset;
    ///
    /// let mut edges = 0;
    /// for graph in Dataset::open("tests/fixtures/list.pt")?.iter() {
    ///     edges += graph?.num_edges();
    /// }
    /// assert_eq!(edges, 38);
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    pub fn iter(&self) -> impl ExactSizeIterator<Item = crate::Result<Graph>> {
        let mut cursor = self.cursor(self.len(), false);
        (0..self.len()).map(move |index| Ok(cursor.read(index, None)?))
    }

    /// A thorough cursor checks every checksum that covers a graph, even if it covers others too.
    pub(crate) fn cursor(&self, end: usize, is_thorough: bool) -> Cursor<'_> {
        Cursor {
            dataset: self,
            end,
            is_thorough,
            ahead: Vec::new().into_iter(),
            next: 0,
        }
    }

    /// Cuts graphs into tasks for the threads. A task is whole runs, and long enough for a row of
    /// poses to stay on the thread that has their base in its cache.
    pub(crate) fn tasks(&self, graphs: Range<usize>) -> Vec<Range<usize>> {
        let least = (graphs.len() / (4 * rayon::current_num_threads())).clamp(1, 8);
        let mut tasks = Vec::new();
        let (mut start, mut end) = (graphs.start, graphs.start);
        while end < graphs.end {
            end = self.run_end(end).min(graphs.end);
            if end - start >= least || end == graphs.end {
                tasks.push(start..end);
                start = end;
            }
        }
        tasks
    }
}

impl Cursor<'_> {
    /// `hint` is a graph that this one probably equals, and whose memory it can then share.
    pub(crate) fn read(&mut self, index: usize, hint: Option<&Graph>) -> Result<Graph> {
        if (self.next..self.next + self.ahead.len()).contains(&index) {
            self.ahead.by_ref().take(index - self.next).for_each(drop);
        } else {
            let is_thorough = self.is_thorough;
            let wanted = index..self.end.max(index + 1);
            self.ahead = self
                .dataset
                .read(wanted, Reading { is_thorough, hint })?
                .into_iter();
        }
        self.next = index + 1;
        Ok(self.ahead.next().expect("a run has at least one graph"))
    }
}
