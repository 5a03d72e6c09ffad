//! What goes into a prepared file.

use std::path::{Path, PathBuf};

use core_tensor::ndarray::Array2;
use core_tensor::{Error, Result};

use crate::model::{Geometry, Role};
use crate::read::open_statistics;
use crate::{Normalisation, Normaliser, SplitOptions, TargetTransform, coordinate_features};

/// The options of [`prepare`](crate::prepare). By default it fits the transform to the split's own
/// targets, and writes no normalisers and no coordinate features.
///
/// ```
/// use field_data::{Normalisation, Normaliser, PrepareOptions, SplitOptions, SplitSpec, prepare};
///
/// # let folder = tempfile::tempdir()?;
/// # let (train, test) = (folder.path().join("train"), folder.path().join("test"));
/// let root = "tests/fixtures/splits";
/// let options = PrepareOptions::new().split_options(SplitOptions::new().points(9));
///
/// // Fit on the training split, and give the test split the same statistics.
/// let fitting = options.clone().normalise_targets(Normalisation::Global);
/// prepare(root, &SplitSpec::new("train"), &train, &fitting)?;
/// prepare(root, &SplitSpec::new("test"), &test, &options.transform_from(&train)?)?;
/// assert_eq!(Normaliser::open_targets(&test)?, Normaliser::open_targets(&train)?);
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct PrepareOptions {
    pub(super) split: SplitOptions,
    fourier_order: Option<usize>,
    pub(super) transform: TransformChoice,
    /// For inputs, and for targets.
    pub(super) normalisers: [Option<NormaliserChoice>; 2],
    pub(super) transform_file: Option<PathBuf>,
}

#[derive(Clone, Debug, Default)]
pub(super) enum TransformChoice {
    #[default]
    Fit,
    Given(TargetTransform),
    /// The file that gave the statistics had only normalisers.
    Absent,
}

#[derive(Clone, Debug)]
pub(super) enum NormaliserChoice {
    Fit(Normalisation),
    Given(Box<Normaliser>),
}

impl PrepareOptions {
    /// Creates options that fit the target transform and add nothing else.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets what the split's files must hold, and the monitor that receives progress. The default
    /// is [`SplitOptions::new`].
    #[must_use]
    pub fn split_options(mut self, options: SplitOptions) -> Self {
        self.split = options;
        self
    }

    /// Adds the [coordinate features](crate::FieldShape::coordinate_features) of this order for the
    /// targets' grid. A folder's flat fields are taken for squares. By default no features are
    /// written.
    #[must_use]
    pub fn fourier_order(mut self, order: usize) -> Self {
        self.fourier_order = Some(order);
        self
    }

    /// Stores this transform instead of fitting one, as tune and test splits should. By default one
    /// is fitted.
    #[must_use]
    pub fn transform(mut self, transform: TargetTransform) -> Self {
        self.transform = TransformChoice::Given(transform);
        self
    }

    /// Fits a [`Normaliser`] to the inputs, and stores it. By default they have none.
    #[must_use]
    pub fn normalise_inputs(mut self, normalisation: Normalisation) -> Self {
        self.normalisers[Role::Input as usize] = Some(NormaliserChoice::Fit(normalisation));
        self
    }

    /// Fits a [`Normaliser`] to the targets, and stores it. By default they have none.
    #[must_use]
    pub fn normalise_targets(mut self, normalisation: Normalisation) -> Self {
        self.normalisers[Role::Target as usize] = Some(NormaliserChoice::Fit(normalisation));
        self
    }

    /// Copies the transform and the normalisers from an earlier output, instead of fitting any.
    /// That file cannot also be the output.
    ///
    /// A transform fits only the grid that it was fitted on. For a split on another grid, the file
    /// must have a normaliser for the targets that fits, and the output then has no transform.
    ///
    /// # Errors
    /// The file is unreadable, or holds neither a valid transform nor a normaliser.
    pub fn transform_from(mut self, path: impl AsRef<Path>) -> crate::Result<Self> {
        let (transform, normalisers) = open_statistics(path.as_ref())?;
        self.transform = transform.map_or(TransformChoice::Absent, TransformChoice::Given);
        self.normalisers =
            normalisers.map(|found| found.map(Box::new).map(NormaliserChoice::Given));
        self.transform_file = Some(path.as_ref().to_owned());
        Ok(self)
    }

    pub(super) fn features(&self, geometry: &Geometry) -> Result<Option<Array2<f32>>> {
        let Some(order) = self.fourier_order else {
            return Ok(None);
        };
        if let Some(shape) = geometry.known_shape(Role::Target) {
            return Ok(Some(shape.coordinate_features(order)?));
        }
        let points = geometry.target.values();
        let side = points.isqrt();
        if side * side != points {
            return Err(Error::invalid_argument(format_args!(
                "flat fields of {points} points are not a square; give their shape for coordinate features"
            )));
        }
        Ok(Some(coordinate_features(side, order)?))
    }
}
