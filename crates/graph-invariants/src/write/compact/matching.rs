//! Finds the rows that a graph shares with its base.
//!
//! Which rows to compare is a guess. Whether they are equal is always decided by their bytes.

use core_tensor::{DType, Tensor};

use crate::Graph;
use crate::model::compact::splice::{Layout, Run};
use crate::model::item_axis;

/// A shorter run would cost more to describe than its rows do once they are packed.
const MIN_RUN_BYTES: usize = 96;

/// The rows of one tensor that its base has too.
pub(super) struct Match {
    pub(super) axis: usize,
    pub(super) layout: Layout,
    pub(super) runs: Vec<Run>,
}

pub(super) struct Matcher<'a> {
    base: &'a Graph,
    /// The edge counts of the graph and of the base.
    edge_counts: (usize, usize),
    common_edges: Vec<Run>,
}

impl Match {
    pub(super) fn shared_bytes(&self) -> usize {
        self.runs.iter().map(|run| run.len).sum::<usize>() * self.layout.bytes_per_row()
    }
}

impl<'a> Matcher<'a> {
    pub(super) fn new(graph: &Graph, base: &'a Graph) -> Self {
        Self {
            base,
            edge_counts: (graph.num_edges(), base.num_edges()),
            common_edges: common_edges(graph, base).unwrap_or_default(),
        }
    }

    /// Compares a tensor with the base's of the same name.
    pub(super) fn find(&self, name: &str, tensor: &Tensor) -> Option<Match> {
        let base = self.base.tensor(name)?;
        let axis = item_axis(name, tensor.shape().len());
        let layout = Layout::new(tensor.dtype(), tensor.shape(), axis)?;
        let base_layout = Layout::new(base.dtype(), base.shape(), axis)?;
        if tensor.dtype() != base.dtype() || !layout.fits(&base_layout) {
            return None;
        }

        let in_place = [Run {
            start: 0,
            base_start: 0,
            len: layout.rows.min(base_layout.rows),
        }];
        let is_per_edge = (layout.rows, base_layout.rows) == self.edge_counts;
        let guesses = match &self.common_edges[..] {
            common @ [_, ..] if is_per_edge => common,
            _ => &in_place,
        };
        let pair = Pair {
            own: (layout, &tensor.bytes()),
            base: (base_layout, &base.bytes()),
        };
        let mut runs = Vec::new();
        let is_edge_list = name == "edge_index"
            && is_per_edge
            && tensor.dtype() == DType::I64
            && tensor.shape() == [2, layout.rows];
        if is_edge_list && !self.common_edges.is_empty() {
            // These very bytes were compared to find the common edges.
            runs.extend(
                self.common_edges
                    .iter()
                    .filter(|run| pair.is_worthwhile(run.len)),
            );
        } else {
            for guess in guesses {
                pair.confirm(*guess, &mut runs);
            }
        }
        (!runs.is_empty()).then_some(Match { axis, layout, runs })
    }
}

struct Pair<'a> {
    own: (Layout, &'a [u8]),
    base: (Layout, &'a [u8]),
}

impl Pair<'_> {
    /// Adds the stretches of `guess` in which the rows are equal.
    fn confirm(&self, mut guess: Run, runs: &mut Vec<Run>) {
        while guess.len > 0 {
            let len = self.equal_rows(guess);
            if self.is_worthwhile(len) {
                runs.push(Run { len, ..guess });
            }
            let done = guess.len.min(len + 1);
            guess = Run {
                start: guess.start + done,
                base_start: guess.base_start + done,
                len: guess.len - done,
            };
        }
    }

    fn is_worthwhile(&self, rows: usize) -> bool {
        rows * self.own.0.bytes_per_row() >= MIN_RUN_BYTES
    }

    /// How many rows at the start of `guess` are equal in every plane.
    fn equal_rows(&self, guess: Run) -> usize {
        let ((layout, data), (base_layout, base_data)) = (self.own, self.base);
        in_growing_steps(guess.len, |rows| {
            (0..layout.planes).fold(rows.len(), |equal, plane| {
                let from = |start: usize| start + rows.start..start + rows.start + equal;
                let own = layout.slice(data, plane, from(guess.start));
                let base = base_layout.slice(base_data, plane, from(guess.base_start));
                common_prefix(own, base) / layout.row_bytes
            })
        })
    }
}

/// Walks two sorted edge lists side by side. If they are not sorted, it merely finds less.
fn common_edges(graph: &Graph, base: &Graph) -> Option<Vec<Run>> {
    if graph.is_typed() || base.is_typed() {
        return None;
    }
    let own = graph.tensor("edge_index")?.to_i64().ok()?;
    let theirs = base.tensor("edge_index")?.to_i64().ok()?;
    let (len, base_len) = (graph.num_edges(), base.num_edges());
    let mut own: [_; 2] = [&own[..len], &own[len..]];
    let mut theirs: [_; 2] = [&theirs[..base_len], &theirs[base_len..]];
    // PyG's `radius_graph` sorts by target. The start of the list is enough to tell.
    if !theirs[0][..base_len.min(1024)].is_sorted() {
        own.reverse();
        theirs.reverse();
    }

    let mut runs = Vec::new();
    let (mut start, mut base_start) = (0, 0);
    while start < len && base_start < base_len {
        let edge = own.map(|ends| ends[start]);
        let base_edge = theirs.map(|ends| ends[base_start]);
        if edge != base_edge {
            start += usize::from(edge < base_edge);
            base_start += usize::from(edge > base_edge);
            continue;
        }
        let rest = own.map(|ends| &ends[start..]);
        let base_rest = theirs.map(|ends| &ends[base_start..]);
        let len = in_growing_steps((len - start).min(base_len - base_start), |edges| {
            let equal = |row: usize| {
                common_prefix(&rest[row][edges.clone()], &base_rest[row][edges.clone()])
            };
            equal(0).min(equal(1))
        });
        runs.push(Run {
            start,
            base_start,
            len,
        });
        start += len;
        base_start += len;
    }
    Some(runs)
}

/// The length of a common prefix, which `equal_within` finds for one stretch at a time.
///
/// Without the steps, a plane that is equal to its end would be scanned anew after each difference
/// in another plane.
fn in_growing_steps(len: usize, equal_within: impl Fn(std::ops::Range<usize>) -> usize) -> usize {
    let mut done = 0;
    while done < len {
        let end = len.min(2 * done + 64);
        done += equal_within(done..end);
        if done < end {
            break;
        }
    }
    done
}

fn common_prefix<T: Eq>(left: &[T], right: &[T]) -> usize {
    if left == right {
        return left.len();
    }
    let blocks = left
        .as_chunks::<32>()
        .0
        .iter()
        .zip(right.as_chunks::<32>().0);
    let skipped = 32 * blocks.take_while(|(left, right)| left == right).count();
    let items = left[skipped..].iter().zip(&right[skipped..]);
    skipped + items.take_while(|(left, right)| left == right).count()
}
