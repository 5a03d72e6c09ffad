//! How far predictions are from their targets.

mod gate;
mod h1;
mod layout;
mod mask;
mod means;
mod moments;
mod operand;
mod options;
mod outcome;
mod pdebench;
mod report;
mod scorer;
mod spectrum;

use core_tensor::Error;

pub use gate::ScoreGate;
pub use means::MeanScore;
pub use options::ScoreOptions;
pub use outcome::{Divergence, FieldScore};
pub use pdebench::PdeBenchScore;
pub use report::ScoreReport;

#[cfg(feature = "plot")]
pub(crate) use layout::Layout;
pub(crate) use operand::Operand;

use crate::{ArrayPath, ToTensor};
use scorer::Scorer;

/// The true fields, in memory or in a file, against which a [`Prediction`] is
/// [scored](Self::score).
///
/// Relative errors divide by the target, so swapping the two would change them. Each has a type of
/// its own, and a swap does not compile:
///
/// ```compile_fail
/// # use field_data::{Prediction, ScoreOptions, Target};
/// let (target, prediction) = (Target::new([3.0, 4.0]), Prediction::new([3.0, 3.0]));
/// prediction.score(&target, &ScoreOptions::new());
/// ```
#[derive(Clone, Debug)]
pub struct Target(pub(crate) Operand);

/// A model's output, in memory or in a file, to be scored against a [`Target`].
///
/// Leaving out axes of length 1, the two shapes must be equal, or one must be the other with its
/// last axes merged: `[N, 64, 64]` fits `[N, 4096]`.
#[derive(Clone, Debug)]
pub struct Prediction(pub(crate) Operand);

impl Target {
    /// Creates a target from a slice, an ndarray array or a [`Tensor`](crate::Tensor) of any real
    /// dtype. A `Tensor` is shared, and the others are copied.
    pub fn new(fields: impl ToTensor) -> Self {
        Self(Operand::Memory(fields.to_tensor()))
    }

    /// Opens an array in a file as a target. It is read in blocks, so it may be larger than memory.
    ///
    /// ```
    /// use field_data::{ArrayPath, Prediction, ScoreOptions, Target, ndarray::Array2};
    ///
    /// let targets = ArrayPath::new("tests/fixtures/v1/prepared.safetensors").name("targets");
    /// let zeros = Prediction::new(Array2::<f32>::zeros((3, 9)));
    /// let report = Target::open(&targets)?.score(&zeros, &ScoreOptions::new())?;
    /// assert!((report.mean_relative_l2() - 1.0).abs() < 1e-9);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file is unreadable, fails its checksum or lacks the array.
    pub fn open(array: &ArrayPath) -> crate::Result<Self> {
        Ok(Self(Operand::open(array)?))
    }

    /// Scores a prediction field by field and pooled, in float64 and on all cores.
    ///
    /// The first axis counts the fields and a vector is one field, unless the options name the
    /// [grid's axes](ScoreOptions::grid_axes). A field whose prediction is not finite fails the
    /// report, is listed as [diverged](ScoreReport::diverged), and is left out of every figure.
    ///
    /// ```
    /// use field_data::{Prediction, ScoreOptions, Target, ndarray::array};
    ///
    /// let target = Target::new(array![[3.0, 4.0], [30.0, 40.0]]);
    /// let prediction = Prediction::new(array![[3.0, 3.0], [30.0, 40.0]]);
    /// let report = target.score(&prediction, &ScoreOptions::new())?;
    /// assert!(report.passed());
    /// assert!((report.mean_relative_l2() - 0.1).abs() < 1e-9);
    /// assert!(report.relative_l2() < 0.02); // pooled, the large field hides the error
    /// assert_eq!(report.worst_field(), 0);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// `FailedCheck` if the shapes do not fit, the mask selects no point, a selected target is not
    /// finite, or the mask holds a NaN or an invalid weight. `InvalidArgument` for a complex or
    /// text dtype, or invalid options. Reading a file may also fail.
    pub fn score(
        &self,
        prediction: &Prediction,
        options: &ScoreOptions,
    ) -> crate::Result<ScoreReport> {
        Ok(Scorer::new(&self.0, &prediction.0, options)?.run()?)
    }
}

impl Prediction {
    /// Creates a prediction from a slice, an ndarray array or a [`Tensor`](crate::Tensor) of any
    /// real dtype. A `Tensor` is shared, and the others are copied.
    pub fn new(fields: impl ToTensor) -> Self {
        Self(Operand::Memory(fields.to_tensor()))
    }

    /// Opens an array in a file as a prediction. It is read in blocks, so it may be larger than
    /// memory.
    ///
    /// ```
    /// use field_data::{ArrayPath, Prediction, ScoreOptions, Target};
    ///
    /// // The baseline that predicts no change: each input stands for its target.
    /// let file = ArrayPath::new("tests/fixtures/v1/prepared.safetensors");
    /// let target = Target::open(&file.clone().name("targets"))?;
    /// let report = target.score(&Prediction::open(&file.name("inputs"))?, &ScoreOptions::new())?;
    /// assert_eq!(report.max_abs(), 14.0);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file is unreadable, fails its checksum or lacks the array.
    pub fn open(array: &ArrayPath) -> crate::Result<Self> {
        Ok(Self(Operand::open(array)?))
    }
}

/// Scores two arrays as [`Target::score`] does, except that a diverged prediction is an error.
///
/// # Errors
/// `FailedCheck` if a selected prediction is not finite, and every error that [`Target::score`]
/// lists.
#[deprecated(note = "swapped arrays go unnoticed; use `Target::score`")]
pub fn score(
    target: impl ToTensor,
    prediction: impl ToTensor,
    options: &ScoreOptions,
) -> crate::Result<ScoreReport> {
    let report = Target::new(target).score(&Prediction::new(prediction), options)?;
    match report.diverged().first() {
        Some(divergence) => Err(Error::failed_check(divergence).into()),
        None => Ok(report),
    }
}

/// Computes ‖target − prediction‖ / (‖target‖ + 1e-12) over all elements. This is the Python
/// script's figure, and the pooled [`ScoreReport::relative_l2`].
///
/// # Errors
/// `FailedCheck` if the shapes do not fit, the arrays are empty or a value is not finite.
/// `InvalidArgument` for a complex or text dtype.
#[deprecated(note = "swapped arrays go unnoticed; use `Target::score` and its `relative_l2`")]
#[expect(deprecated)]
pub fn relative_l2(target: impl ToTensor, prediction: impl ToTensor) -> crate::Result<f64> {
    Ok(score(target, prediction, &ScoreOptions::new())?.relative_l2())
}
