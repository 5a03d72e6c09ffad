//! The nodes' positions, in f64.

use std::borrow::Cow;

use core_tensor::Tensor;

use crate::model::squared_distance;

/// Points of any dimension: superpixel graphs lie in the plane.
pub(super) struct Points<'a> {
    coordinates: Cow<'a, [f64]>,
    dimension: usize,
}

impl<'a> Points<'a> {
    pub(super) fn new(pos: &'a Tensor, nodes: usize) -> Option<Self> {
        let dimension = match pos.shape()[..] {
            [rows] if rows == nodes => 1,
            [rows, dimension @ (1..)] if rows == nodes => dimension,
            _ => return None,
        };
        Some(Self {
            coordinates: pos.to_f64().ok()?,
            dimension,
        })
    }

    pub(super) fn get(&self, node: usize) -> &[f64] {
        &self.coordinates[node * self.dimension..][..self.dimension]
    }

    pub(super) fn distance(&self, from: usize, to: usize) -> f64 {
        let axes = self.get(from).iter().zip(self.get(to));
        axes.map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
    }

    /// The distance from each source to its target. All must be nodes.
    pub(super) fn distances(&self, sources: &[i64], targets: &[i64]) -> Vec<f64> {
        let pairs = sources.iter().zip(targets);
        let pairs = pairs.map(|(&from, &to)| (from as usize, to as usize));
        if self.dimension != 3 {
            return pairs.map(|(from, to)| self.distance(from, to)).collect();
        }
        let (points, _) = self.coordinates.as_chunks::<3>();
        let squares = pairs.map(|(from, to)| squared_distance(points[from], points[to]));
        let mut distances: Vec<_> = squares.collect();
        // A loop of its own, so that it vectorises.
        for distance in &mut distances {
            *distance = distance.sqrt();
        }
        distances
    }
}
