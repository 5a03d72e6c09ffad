//! The two usual ways to list undirected edges without sorting them.

use serde::{Deserialize, Serialize};

/// Where a list of edges has the reverse of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reverses {
    /// Right after it, as in most molecules.
    Next,
    /// In the same place of the second half, as after `cat([edges, edges.flip(0)], 1)`.
    SecondHalf,
}

impl Reverses {
    pub(crate) const ALL: [Self; 2] = [Self::Next, Self::SecondHalf];

    /// Whether these edges are listed in this way.
    pub(crate) fn fits<T: Copy + Eq>(self, sources: &[T], targets: &[T]) -> bool {
        let half = sources.len() / 2;
        let mut neighbours = sources.as_chunks().0.iter().zip(targets.as_chunks().0);
        sources.len().is_multiple_of(2)
            && match self {
                Self::Next => neighbours.all(|(&[from, to], ends)| *ends == [to, from]),
                Self::SecondHalf => {
                    sources[..half] == targets[half..] && targets[..half] == sources[half..]
                }
            }
    }
}
