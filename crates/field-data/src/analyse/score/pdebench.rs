//! The figures of PDEBench's tables.

use std::collections::BTreeMap;
use std::ops::Range;

use core_tensor::JsonFloat;
use serde::Serialize;

use super::layout::Layout;
use super::means::mean;
use super::moments::Moments;
use super::outcome::unwrapped;
use super::spectrum::Spectrum;
use crate::pairwise::sum_of;

/// The low, middle and high wavenumbers.
const BANDS: [Range<usize>; 3] = [0..4, 4..12, 12..usize::MAX];

/// The figures that PDEBench's `metric_func` gives for all samples as one batch.
///
/// The first axis counts the samples, unless it is an axis of the grid, the steps or the channels.
/// Each figure is taken for each step and channel, and then averaged. PDEBench leaves out the steps
/// that the model was given, so leave them out of the arrays.
///
/// ```
/// use field_data::{Prediction, ScoreOptions, Target, ndarray::Array4};
///
/// // Sample, x, step and channel. The prediction is too high by 0.5 everywhere.
/// let truth = Array4::<f64>::ones((3, 32, 5, 1));
/// let options = ScoreOptions::new().grid_axes([1]).pdebench(true);
/// let report = Target::new(&truth).score(&Prediction::new(&truth + 0.5), &options)?;
/// let figures = report.pdebench().unwrap();
/// assert!((figures.conserved() - 0.5).abs() < 1e-12);
/// assert!(figures.fourier()[2].unwrap() < 1e-12);
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PdeBenchScore {
    rmse: JsonFloat,
    nrmse: JsonFloat,
    max_error: JsonFloat,
    conserved: JsonFloat,
    boundary: Option<JsonFloat>,
    fourier: [Option<JsonFloat>; 3],
}

impl PdeBenchScore {
    /// Returns the mean of the fields' root mean squared errors.
    pub fn rmse(&self) -> f64 {
        self.rmse.0
    }

    /// Returns the mean of each field's RMSE divided by its target's root mean square. Nothing is
    /// added to the divisor, so a target of zero makes it infinite or NaN.
    pub fn nrmse(&self) -> f64 {
        self.nrmse.0
    }

    /// Returns the largest absolute error over space and samples.
    pub fn max_error(&self) -> f64 {
        self.max_error.0
    }

    /// Returns cRMSE: the root mean square, over the samples, of the error in a field's mean.
    pub fn conserved(&self) -> f64 {
        self.conserved.0
    }

    /// Returns bRMSE: the root mean squared error on the grid's boundary.
    ///
    /// In three dimensions PDEBench adds the channels' squares before it takes the root. The figure
    /// is then `None` if the options do not tell the channels from the steps.
    pub fn boundary(&self) -> Option<f64> {
        unwrapped(self.boundary)
    }

    /// Returns fRMSE: the errors at the wavenumbers 0 to 3, 4 to 11, and from 12. A band that the
    /// grid is too coarse for is `None`.
    pub fn fourier(&self) -> [Option<f64>; 3] {
        self.fourier.map(unwrapped)
    }
}

/// How to measure the fields of one layout.
pub(super) struct PdeBench {
    layout: Layout,
    grid: Vec<usize>,
    spectrum: Spectrum,
    cell_volume: f64,
    /// The fields of one sample: one for each step and channel.
    series: usize,
    boundary: Boundary,
}

enum Boundary {
    EachField,
    OverChannels(usize),
    Unknown,
}

/// What the figures need of one field besides its moments.
pub(super) struct Terms {
    mean_error: f64,
    boundary_square: f64,
    power: Vec<f64>,
}

/// Sums over the fields so far.
#[derive(Default)]
pub(super) struct Totals {
    series: BTreeMap<usize, Series>,
    boundary_squares: BTreeMap<usize, f64>,
}

/// Sums over the samples, for one step and channel.
#[derive(Default)]
struct Series {
    samples: f64,
    rmse: f64,
    nrmse: f64,
    max_error: f64,
    mean_error_square: f64,
    power: Vec<f64>,
}

impl PdeBench {
    pub(super) fn new(
        layout: &Layout,
        lengths: &[f64],
        step_axis: Option<usize>,
        channel_axis: Option<usize>,
    ) -> Self {
        let grid = layout.grid();
        let has_samples = layout.counting_axes().next() == Some(0)
            && ![step_axis, channel_axis].contains(&Some(0));
        let series = if has_samples {
            layout.stride(0)
        } else {
            layout.count()
        };
        let steps = step_axis.map_or(1, |axis| layout.shape()[axis]);
        let boundary = match channel_axis {
            _ if grid.len() < 3 || series == steps => Boundary::EachField,
            Some(axis) => Boundary::OverChannels(axis),
            None => Boundary::Unknown,
        };
        Self {
            layout: layout.clone(),
            spectrum: Spectrum::new(&grid),
            grid,
            cell_volume: lengths.iter().product::<f64>() / layout.points() as f64,
            series,
            boundary,
        }
    }

    pub(super) fn terms(&self, errors: &[f64]) -> Terms {
        // A point on an edge or in a corner counts once for each of its faces.
        let (mut squares, mut points, mut stride) = (0.0, 0, errors.len());
        for len in &self.grid {
            stride /= len;
            for sheet in errors.chunks(len * stride) {
                let faces = sheet[..stride].iter().chain(&sheet[sheet.len() - stride..]);
                squares += faces.map(|error| error * error).sum::<f64>();
                points += 2 * stride;
            }
        }
        Terms {
            mean_error: sum_of(errors, |error| error) / errors.len() as f64,
            boundary_square: squares / points as f64,
            power: self.spectrum.power(errors),
        }
    }

    pub(super) fn add(&self, totals: &mut Totals, field: usize, moments: &Moments, terms: &Terms) {
        let series = totals.series.entry(field % self.series).or_default();
        series.samples += 1.0;
        series.rmse += moments.rmse();
        series.nrmse += moments.rms_ratio();
        series.max_error = series.max_error.max(moments.max_abs);
        series.mean_error_square += terms.mean_error.powi(2);
        series.power.resize(terms.power.len(), 0.0);
        for (total, power) in series.power.iter_mut().zip(&terms.power) {
            *total += power;
        }
        let first_channel = match self.boundary {
            Boundary::EachField => field,
            Boundary::OverChannels(axis) => {
                field - self.layout.coordinate(field, axis) * self.layout.stride(axis)
            }
            Boundary::Unknown => return,
        };
        *totals.boundary_squares.entry(first_channel).or_default() += terms.boundary_square;
    }

    /// `None` if no field was added.
    pub(super) fn finish(&self, totals: &Totals) -> Option<PdeBenchScore> {
        let all = totals.series.values();
        let averaged = |figure: fn(&Series) -> f64| mean(all.clone().map(figure));
        let band = |band: Range<usize>| {
            mean(all.clone().flat_map(|series| {
                let bins = series.power.iter().take(band.end).skip(band.start);
                bins.map(|power| (power / series.samples).sqrt() * self.cell_volume)
            }))
        };
        Some(PdeBenchScore {
            rmse: averaged(|series| series.rmse / series.samples)?,
            nrmse: averaged(|series| series.nrmse / series.samples)?,
            max_error: averaged(|series| series.max_error)?,
            conserved: averaged(|series| (series.mean_error_square / series.samples).sqrt())?,
            boundary: mean(totals.boundary_squares.values().map(|square| square.sqrt())),
            fourier: BANDS.map(band),
        })
    }
}
