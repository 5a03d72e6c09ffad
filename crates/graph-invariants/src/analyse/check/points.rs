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

    pub(super) fn dimension(&self) -> usize {
        self.dimension
    }

    pub(super) fn get(&self, node: usize) -> &[f64] {
        &self.coordinates[node * self.dimension..][..self.dimension]
    }

    pub(super) fn distance(&self, from: usize, to: usize) -> f64 {
        let axes = self.get(from).iter().zip(self.get(to));
        axes.map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
    }

    /// The distance from each source to its target, at the start of `buffer`. All must be nodes.
    pub(super) fn distances<'b>(
        &self,
        sources: &[i64],
        targets: &[i64],
        buffer: &'b mut [f64],
    ) -> &'b [f64] {
        let distances = &mut buffer[..sources.len()];
        let edges = distances.iter_mut().zip(sources.iter().zip(targets));
        if self.dimension != 3 {
            for (distance, (&from, &to)) in edges {
                *distance = self.distance(from as usize, to as usize);
            }
            return distances;
        }
        let (points, _) = self.coordinates.as_chunks::<3>();
        for (square, (&from, &to)) in edges {
            *square = squared_distance(points[from as usize], points[to as usize]);
        }
        // A loop of its own, so that it vectorises.
        for distance in distances.iter_mut() {
            *distance = distance.sqrt();
        }
        distances
    }
}
