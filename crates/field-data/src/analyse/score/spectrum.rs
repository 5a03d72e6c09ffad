//! The power of a field by wavenumber, in PDEBench's bins.

use std::sync::Arc;

use rustfft::num_complex::Complex64;
use rustfft::{Fft, FftPlanner};

pub(super) struct Spectrum {
    /// One for each axis, the last first.
    transforms: Vec<Arc<dyn Fft<f64>>>,
    bins: usize,
}

impl Spectrum {
    /// Every axis of the grid has at least two points.
    pub(super) fn new(grid: &[usize]) -> Self {
        let mut planner = FftPlanner::new();
        let shortest = grid.iter().copied().min().unwrap_or(0);
        Self {
            transforms: grid
                .iter()
                .rev()
                .map(|&len| planner.plan_fft_forward(len))
                .collect(),
            // Only in one dimension does PDEBench count the highest wavenumber.
            bins: shortest / 2 + usize::from(grid.len() == 1),
        }
    }

    /// The sums of |FFT|² over the wave vectors without a negative component, by the whole part of
    /// their length.
    pub(super) fn power(&self, field: &[f64]) -> Vec<f64> {
        let mut modes: Vec<Complex64> = field.iter().map(Complex64::from).collect();
        // Each round transforms the last axis, and moves what the bins need of it to the front.
        for transform in &self.transforms {
            transform.process(&mut modes);
            let mut kept = Vec::with_capacity(modes.len() / transform.len() * self.bins);
            for wavenumber in 0..self.bins {
                kept.extend(modes[wavenumber..].iter().step_by(transform.len()));
            }
            modes = kept;
        }
        let mut power = vec![0.0; self.bins];
        for (index, mode) in modes.iter().enumerate() {
            if let Some(bin) = power.get_mut(self.wavenumber(index)) {
                *bin += mode.norm_sqr();
            }
        }
        power
    }

    fn wavenumber(&self, mut index: usize) -> usize {
        let mut square = 0;
        while index > 0 {
            square += ((index % self.bins) as u64).pow(2);
            index /= self.bins;
        }
        square.isqrt() as usize
    }
}
