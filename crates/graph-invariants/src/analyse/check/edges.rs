//! A graph's edges, as integers.

use std::borrow::Cow;

use core_tensor::Tensor;

pub(super) struct Edges<'a> {
    /// The sources, then the targets. An entry that is no integer is -1.
    ends: Cow<'a, [i64]>,
    pub(super) are_integers: bool,
    /// Proved to be within bounds, free of loops and strictly sorted, which spares three searches.
    pub(super) are_canonical: bool,
    /// The first edge with an end that is no node.
    pub(super) first_outside: Option<usize>,
}

impl<'a> Edges<'a> {
    pub(super) fn none() -> Self {
        Self::new(Cow::Borrowed(&[]), true, 0)
    }

    /// `edge_index` has two rows.
    pub(super) fn of(edge_index: &'a Tensor, nodes: usize) -> Option<Self> {
        if let Ok(ends) = edge_index.to_i64() {
            return Some(Self::new(ends, true, nodes));
        }
        let whole = |&end: &f64| if end.fract() == 0.0 { end as i64 } else { -1 };
        let ends = edge_index.to_f64().ok()?.iter().map(whole).collect();
        Some(Self::new(ends, false, nodes))
    }

    fn new(ends: Cow<'a, [i64]>, are_integers: bool, nodes: usize) -> Self {
        let last_node = i64::try_from(nodes).map_or(i64::MAX, |nodes| nodes - 1);
        let (sources, targets) = ends.split_at(ends.len() / 2);
        let are_canonical = are_canonical(sources, targets, last_node);
        let is_outside = |(from, to)| (slack(from, last_node) | slack(to, last_node)) < 0;
        let mut edges = Self {
            ends,
            are_integers,
            are_canonical,
            first_outside: None,
        };
        if !are_canonical {
            let first = edges.pairs().position(is_outside);
            edges.first_outside = first;
        }
        edges
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len() / 2
    }

    pub(super) fn sources(&self) -> &[i64] {
        &self.ends[..self.len()]
    }

    pub(super) fn targets(&self) -> &[i64] {
        &self.ends[self.len()..]
    }

    pub(super) fn pair(&self, edge: usize) -> (i64, i64) {
        (self.sources()[edge], self.targets()[edge])
    }

    pub(super) fn pairs(&self) -> impl ExactSizeIterator<Item = (i64, i64)> + Clone {
        let pairs = self.sources().iter().zip(self.targets());
        pairs.map(|(&from, &to)| (from, to))
    }
}

/// One pass in which every fault sets the sign bit. Baseline x86 cannot compare vectors of 64-bit
/// integers, but it can subtract them. Only an end that is out of bounds can make a step wrap.
fn are_canonical(sources: &[i64], targets: &[i64], last_node: i64) -> bool {
    let faults_of = |from: i64, to: i64| {
        let is_loop = (from ^ to).wrapping_sub(1);
        slack(from, last_node) | slack(to, last_node) | is_loop
    };
    let first = sources
        .first()
        .map_or(0, |&from| faults_of(from, targets[0]));
    let steps = sources.array_windows().zip(targets.array_windows());
    let faults = steps.fold(first, |faults, (&[last_from, from], &[last_to, to])| {
        let (source_step, target_step) = (from.wrapping_sub(last_from), to.wrapping_sub(last_to));
        let neither_rises = source_step.wrapping_sub(1) & target_step.wrapping_sub(1);
        faults | faults_of(from, to) | source_step | neither_rises
    });
    faults >= 0
}

/// Negative exactly if `end` is outside `0..=last_node`.
#[inline]
fn slack(end: i64, last_node: i64) -> i64 {
    end | last_node.wrapping_sub(end)
}
