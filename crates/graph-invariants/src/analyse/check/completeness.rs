//! Whether every pair of nodes within the cutoff is an edge.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::points::Points;
use super::subject::Subject;
use super::{Failure, Outcome};

/// Cells are this much wider than the cutoff, so that rounding cannot hide a neighbour.
const CELL_MARGIN: f64 = 1.001;

pub(super) fn complete(subject: &Subject<'_>) -> Option<Outcome> {
    let edges = subject.bounded_edges()?;
    if subject.nodes == 0 {
        return Some(Outcome::Holds);
    }
    let points = subject.points()?;
    let grid = Grid::new(points, subject.nodes, subject.context.cutoff * CELL_MARGIN);
    let radius = subject.context.cutoff - subject.context.atol;

    let mut sorted: Vec<_> = edges.pairs().collect();
    sorted.sort_unstable();
    let mut sorted = sorted.into_iter().peekable();
    // For each node, the latest source that has an edge to it.
    let mut reached_from = vec![usize::MAX; subject.nodes];

    let first = (0..subject.nodes).find_map(|source| {
        reached_from[source] = source;
        while let Some((_, target)) = sorted.next_if(|&(from, _)| from as usize == source) {
            reached_from[target as usize] = source;
        }
        let is_missing = |&other: &usize| {
            reached_from[other] != source && points.distance(source, other) <= radius
        };
        let missing = grid.around(points.get(source)).filter(is_missing).min()?;
        let distance = points.distance(source, missing);
        let found = format!("no edge to node {missing} at distance {distance}");
        Some(Failure::new(found, "an edge to each node within the cutoff").at_node(source))
    });
    Some(first.into())
}

/// Nodes by their cell along three axes. One without a finite position is near nothing.
struct Grid {
    cells: HashMap<[i64; 3], Vec<usize>>,
    cell_width: f64,
    axes: [usize; 3],
}

impl Grid {
    fn new(points: &Points<'_>, nodes: usize, cell_width: f64) -> Self {
        let mut grid = Self {
            cells: HashMap::default(),
            cell_width,
            axes: most_telling_axes(points, nodes, cell_width),
        };
        for node in 0..nodes {
            if let Some(cell) = grid.cell_of(points.get(node)) {
                grid.cells.entry(cell).or_default().push(node);
            }
        }
        grid
    }

    fn cell_of(&self, point: &[f64]) -> Option<[i64; 3]> {
        let along = |axis: usize| {
            point
                .get(axis)
                .map_or(0, |x| cell_along(*x, self.cell_width))
        };
        point
            .iter()
            .all(|x| x.is_finite())
            .then(|| self.axes.map(along))
    }

    /// The nodes in a point's cell and in the 26 that touch it.
    fn around(&self, point: &[f64]) -> impl Iterator<Item = usize> {
        let touching = |[x, y, z]: [i64; 3]| {
            let step = |from: i64, digit: i64| from.wrapping_add(digit % 3 - 1);
            (0..27).map(move |number| [step(x, number), step(y, number / 3), step(z, number / 9)])
        };
        let cells = self.cell_of(point).into_iter().flat_map(touching);
        cells
            .filter_map(|cell| self.cells.get(&cell))
            .flatten()
            .copied()
    }
}

/// The three axes along which the points fall into the most cells.
fn most_telling_axes(points: &Points<'_>, nodes: usize, cell_width: f64) -> [usize; 3] {
    let mut axes: Vec<_> = (0..points.dimension().max(3)).collect();
    if axes.len() > 3 {
        axes.sort_by_cached_key(|&axis| {
            let cells = (0..nodes).map(|node| cell_along(points.get(node)[axis], cell_width));
            Reverse(cells.collect::<HashSet<_>>().len())
        });
    }
    [axes[0], axes[1], axes[2]]
}

fn cell_along(coordinate: f64, cell_width: f64) -> i64 {
    (coordinate / cell_width).floor() as i64
}
