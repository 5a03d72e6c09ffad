//! The metrics of a score.

use std::fmt::{self, Display};

use core_tensor::JsonFloat;
use core_tensor::support::words;
use serde::Serialize;

use super::gate::{Gated, ScoreGate};
use super::layout::Layout;
use super::means::MeanScore;
use super::moments::Moments;
use super::outcome::{Divergence, FieldScore, Outcome};
use super::pdebench::PdeBenchScore;

/// The errors of predictions: pooled over all counted points, averaged over the fields, and field
/// by field.
///
/// Every figure leaves out the fields that [diverged](Self::diverged), so look at
/// [`passed`](Self::passed) before you compare two reports. If all diverged, the figures are NaN.
///
/// ```
/// use field_data::{Prediction, ScoreOptions, Target, ndarray::array};
///
/// let target = Target::new(array![[3.0, 4.0], [3.0, 4.0]]);
/// let prediction = Prediction::new(array![[3.0, 2.0], [3.0, f64::NAN]]);
/// let report = target.score(&prediction, &ScoreOptions::new())?;
/// assert!(!report.passed());
/// assert_eq!((report.diverged()[0].field(), report.mae()), (1, 1.0));
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ScoreReport {
    passed: bool,
    relative_l2: JsonFloat,
    rmse: JsonFloat,
    mae: JsonFloat,
    max_abs: JsonFloat,
    #[serde(flatten)]
    means: MeanScore,
    worst_field: usize,
    zero_targets: Vec<usize>,
    diverged: Vec<Divergence>,
    gates: Vec<ScoreGate>,
    #[serde(flatten)]
    layout: Layout,
    weights_ignored: bool,
    steps: Vec<MeanScore>,
    channels: Vec<MeanScore>,
    pdebench: Option<PdeBenchScore>,
    fields: Vec<FieldScore>,
}

/// All that a pass over the arrays found.
pub(super) struct Measured {
    pub(super) layout: Layout,
    pub(super) step_axis: Option<usize>,
    pub(super) channel_axis: Option<usize>,
    pub(super) outcomes: Vec<Outcome>,
    pub(super) pdebench: Option<PdeBenchScore>,
    pub(super) weights_ignored: bool,
}

impl ScoreReport {
    /// `None` if no field has a point that counts.
    pub(super) fn new(
        measured: Measured,
        limits: impl Iterator<Item = (Gated, f64)>,
    ) -> Option<Self> {
        let (layout, outcomes) = (measured.layout, &measured.outcomes[..]);
        let scored = || {
            let numbered = outcomes.iter().enumerate();
            numbered.filter_map(|(field, outcome)| Some((field, outcome.moments()?)))
        };
        let diverged: Vec<_> = outcomes.iter().filter_map(Outcome::divergence).collect();
        // Of equal maxima the last is taken, hence the reversal.
        let worst = scored()
            .map(|(field, moments)| (field, moments.relative_l2()))
            .rev()
            .max_by(|a, b| a.1.total_cmp(&b.1));
        let worst_field = diverged
            .first()
            .map(Divergence::field)
            .or(worst.map(|(field, _)| field))?;

        let pool = Moments::pool(&scored().map(|(_, moments)| *moments).collect::<Vec<_>>());
        let pooled =
            |figure: fn(&Moments) -> f64| JsonFloat(pool.as_ref().map_or(f64::NAN, figure));
        let means = MeanScore::of(outcomes.iter());
        let figure = |gated| match gated {
            Gated::Pooled => pool.as_ref().map(Moments::relative_l2),
            Gated::Mean => means.relative_l2(),
            Gated::Worst => worst.map(|(_, error)| error),
        };
        let gates: Vec<_> = limits
            .map(|(gated, limit)| ScoreGate::new(gated, figure(gated), limit))
            .collect();
        Some(Self {
            passed: diverged.is_empty() && gates.iter().all(ScoreGate::passed),
            relative_l2: pooled(Moments::relative_l2),
            rmse: pooled(Moments::rmse),
            mae: pooled(Moments::mae),
            max_abs: pooled(|moments| moments.max_abs),
            means,
            worst_field,
            zero_targets: scored()
                .filter(|(_, moments)| moments.target_is_zero)
                .map(|(field, _)| field)
                .collect(),
            diverged,
            gates,
            weights_ignored: measured.weights_ignored,
            steps: MeanScore::along(measured.step_axis, &layout, outcomes),
            channels: MeanScore::along(measured.channel_axis, &layout, outcomes),
            layout,
            pdebench: measured.pdebench,
            fields: outcomes
                .iter()
                .map(|outcome| FieldScore::new(outcome.moments()))
                .collect(),
        })
    }

    /// Returns whether no field diverged and every [gate](Self::gates) passed.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// Returns ‖target − prediction‖ / (‖target‖ + 1e-12), pooled over all points. Fields with
    /// large values dominate it.
    pub fn relative_l2(&self) -> f64 {
        self.relative_l2.0
    }

    /// Returns the root of the mean squared error, pooled.
    pub fn rmse(&self) -> f64 {
        self.rmse.0
    }

    /// Returns the mean absolute error, pooled.
    pub fn mae(&self) -> f64 {
        self.mae.0
    }

    /// Returns the largest absolute error.
    pub fn max_abs(&self) -> f64 {
        self.max_abs.0
    }

    /// Returns the mean of the fields' relative L2 errors, which most papers report.
    pub fn mean_relative_l2(&self) -> f64 {
        self.means.relative_l2().unwrap_or(f64::NAN)
    }

    /// Returns the mean of the fields' [`vrmse`](FieldScore::vrmse), if any has one.
    pub fn mean_vrmse(&self) -> Option<f64> {
        self.means.vrmse()
    }

    /// Returns the means of every figure over all fields.
    pub fn means(&self) -> &MeanScore {
        &self.means
    }

    /// Returns the means of each step. It is empty unless the options name a step axis.
    pub fn steps(&self) -> &[MeanScore] {
        &self.steps
    }

    /// Returns the means of each channel. It is empty unless there is a channel axis.
    pub fn channels(&self) -> &[MeanScore] {
        &self.channels
    }

    /// PDEBench's figures, if the options ask for them and any field was scored.
    pub fn pdebench(&self) -> Option<&PdeBenchScore> {
        self.pdebench.as_ref()
    }

    /// Returns the first field that diverged, or else the first with the largest relative L2 error.
    pub fn worst_field(&self) -> usize {
        self.worst_field
    }

    /// Returns the fields whose targets are zero at every point that is scored. Any error there is
    /// divided by 1e-12, and swamps [`mean_relative_l2`](Self::mean_relative_l2).
    pub fn zero_targets(&self) -> &[usize] {
        &self.zero_targets
    }

    /// Returns the fields whose prediction is not finite at a point that is scored.
    pub fn diverged(&self) -> &[Divergence] {
        &self.diverged
    }

    /// Returns each limit that the options set, with its verdict.
    pub fn gates(&self) -> &[ScoreGate] {
        &self.gates
    }

    /// Returns whether the mask looks like weights, because its non-zero values differ, but was
    /// used only to select points. See [`ScoreOptions::weighted`](crate::ScoreOptions::weighted).
    pub fn weights_ignored(&self) -> bool {
        self.weights_ignored
    }

    /// Returns the shape of one field, without its axes of length 1.
    pub fn grid(&self) -> Vec<usize> {
        self.layout.grid()
    }

    /// Returns a field's index along each of the target's axes that count fields, such as its
    /// sample and step.
    ///
    /// ```
    /// use field_data::{Prediction, ScoreOptions, Target, ndarray::Array3};
    ///
    /// // Sample, step and x. The prediction is wrong in sample 1, at step 2.
    /// let truth = Array3::<f32>::ones((2, 4, 8));
    /// let mut output = truth.clone();
    /// output[[1, 2, 5]] = 0.0;
    /// let options = ScoreOptions::new().grid_axes([2]);
    /// let report = Target::new(truth).score(&Prediction::new(output), &options)?;
    /// assert_eq!(report.multi_index(report.worst_field()), [1, 2]);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    pub fn multi_index(&self, field: usize) -> Vec<usize> {
        self.layout.place(field)
    }

    /// Returns the errors of each field.
    pub fn fields(&self) -> &[FieldScore] {
        &self.fields
    }
}

/// Prints one line with the verdict and the pooled and mean relative L2 errors.
impl Display for ScoreReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: relative L2 {:.4e} pooled, and {:.4e} in the mean of {}",
            words::verdict(self.passed),
            self.relative_l2(),
            self.mean_relative_l2(),
            words::counted(self.means.scored_fields(), "field")
        )?;
        match self.diverged.len() {
            0 => Ok(()),
            count => write!(f, "; {} more diverged", words::count(count)),
        }
    }
}
