//! Sound docking graphs, built by brute force from their definition. The benchmarks use them too.

use graph_invariants::{Graph, Tensor};

/// The number of ligand atoms, which come last.
pub(crate) const LIGAND: usize = 3;
const CUTOFF: f64 = 6.0;

/// Pose `number` of a complex of `atoms` atoms, at about the density of a protein.
pub(crate) fn pose(complex: usize, number: usize, atoms: usize) -> Graph {
    let side = (atoms as f32 * 18.0).cbrt();
    let real: Vec<_> = noise(complex).take(3 * atoms).map(|u| u * side).collect();
    let mut pos = real.clone();
    let ligand = pos[3 * (atoms - LIGAND)..].iter_mut();
    ligand
        .zip(noise(1000 + number))
        .for_each(|(x, u)| *x += 2.0 * u);

    let kind = |atom: usize| f32::from(atom < atoms - LIGAND);
    let (mut sources, mut targets, mut edge_attr) = (Vec::new(), Vec::new(), Vec::new());
    for (from, to) in (0..atoms * atoms).map(|pair| (pair / atoms, pair % atoms)) {
        let length = distance(&pos[3 * from..], &pos[3 * to..]);
        if from != to && length <= CUTOFF {
            sources.push(from as i64);
            targets.push(to as i64);
            let (scaled, decayed) = (length / CUTOFF, 1.0 / (1.0 + length));
            edge_attr.extend([scaled as f32, decayed as f32, kind(from), kind(to)]);
        }
    }
    let features = noise(2000 + complex)
        .take(82 * atoms)
        .map(|u| f32::from(u < 0.08));
    let error = |atom: usize| distance(&pos[3 * atom..], &real[3 * atom..]) as f32;
    let rows = |width: usize, values: Vec<f32>| {
        Tensor::from_vec([values.len() / width, width], values).unwrap()
    };
    let edge_index = Tensor::from_vec([2, sources.len()], [sources, targets].concat());
    Graph::new()
        .with("x", rows(82, features.collect()))
        .with("edge_index", edge_index.unwrap())
        .with("edge_attr", rows(4, edge_attr))
        .with("pos", rows(3, pos.clone()))
        .with("is_protein", rows(1, (0..atoms).map(kind).collect()))
        .with("y_true", rows(1, (0..atoms).map(error).collect()))
        .with("y_pred", rows(3, pos.clone()))
        .with("y_grt", rows(3, real.clone()))
        .with("complex_id", format!("c{complex}"))
}

/// Each complex in its poses, one after another.
pub(crate) fn poses(complexes: usize, poses: usize, atoms: usize) -> Vec<Graph> {
    let indices = 0..complexes * poses;
    indices
        .map(|index| pose(index / poses, index % poses, atoms))
        .collect()
}

/// Repeatable numbers in `0..1`.
pub(crate) fn noise(seed: usize) -> impl Iterator<Item = f32> {
    let step = |state: &u64| {
        Some(
            state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1),
        )
    };
    let states = std::iter::successors(Some(seed as u64), step).skip(2);
    states.map(|state| (state >> 40) as f32 / (1 << 24) as f32)
}

fn distance(from: &[f32], to: &[f32]) -> f64 {
    let square = |axis: usize| (f64::from(from[axis]) - f64::from(to[axis])).powi(2);
    (square(0) + square(1) + square(2)).sqrt()
}
