//! A graph's edges, as integers.

use std::borrow::Cow;

use core_tensor::Tensor;

pub(super) struct Edges<'a> {
    /// The sources, then the targets. An entry that is no integer is -1.
    ends: Cow<'a, [i64]>,
    pub(super) are_integers: bool,
    /// Proved to be within bounds and free of loops.
    pub(super) are_plain: bool,
    /// Proved to be that, and strictly sorted too.
    pub(super) are_canonical: bool,
    /// The first edge with an end that is no node.
    pub(super) first_outside: Option<usize>,
}

impl<'a> Edges<'a> {
    /// `edge_index` has two rows. `extent` is the number of possible sources, and of targets.
    pub(super) fn of(edge_index: Cow<'a, Tensor>, extent: [usize; 2]) -> Option<Self> {
        let integers = match edge_index {
            Cow::Borrowed(tensor) => tensor.to_i64(),
            Cow::Owned(ref tensor) => tensor.to_i64().map(|ends| Cow::Owned(ends.into_owned())),
        };
        if let Ok(ends) = integers {
            return Some(Self::new(ends, true, extent));
        }
        let whole = |&end: &f64| if end.fract() == 0.0 { end as i64 } else { -1 };
        let ends = edge_index.to_f64().ok()?.iter().map(whole).collect();
        Some(Self::new(ends, false, extent))
    }

    fn new(ends: Cow<'a, [i64]>, are_integers: bool, extent: [usize; 2]) -> Self {
        let last = extent.map(|nodes| i64::try_from(nodes).map_or(i64::MAX, |nodes| nodes - 1));
        let (sources, targets) = ends.split_at(ends.len() / 2);
        let (strays, disorder) = survey(sources, targets, last);
        let is_outside = |(&from, &to)| (slack(from, last[0]) | slack(to, last[1])) < 0;
        let first_outside = (strays < 0).then(|| sources.iter().zip(targets).position(is_outside));
        Self {
            are_integers,
            are_plain: strays >= 0,
            are_canonical: (strays | disorder) >= 0,
            first_outside: first_outside.flatten(),
            ends,
        }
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

/// One pass in which a fault sets a sign bit: the first for an end out of bounds or a loop, the
/// second for an edge out of order. Baseline x86 cannot compare vectors of 64-bit integers, but it
/// can subtract them. Only an end that is out of bounds can make a step wrap.
fn survey(sources: &[i64], targets: &[i64], last: [i64; 2]) -> (i64, i64) {
    let strays_of = |from: i64, to: i64| {
        let is_loop = (from ^ to).wrapping_sub(1);
        slack(from, last[0]) | slack(to, last[1]) | is_loop
    };
    let first = sources
        .first()
        .map_or(0, |&from| strays_of(from, targets[0]));
    let steps = sources.array_windows().zip(targets.array_windows());
    steps.fold(
        (first, 0),
        |(strays, disorder), (&[last_from, from], &[last_to, to])| {
            let (source_step, target_step) =
                (from.wrapping_sub(last_from), to.wrapping_sub(last_to));
            let neither_rises = source_step.wrapping_sub(1) & target_step.wrapping_sub(1);
            (
                strays | strays_of(from, to),
                disorder | source_step | neither_rises,
            )
        },
    )
}

/// Negative exactly if `end` is outside `0..=last_node`.
#[inline]
fn slack(end: i64, last_node: i64) -> i64 {
    end | last_node.wrapping_sub(end)
}
