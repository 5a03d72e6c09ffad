//! Transforms, queries and features as safetensors files. Each appears whole or not at all.

use std::path::Path;

use core_tensor::Result;
use core_tensor::ndarray::{ArrayRef, ArrayRef2, Dimension};
use core_tensor::support::require_positive;
use rayon::prelude::*;

use super::tensor_output::{Plan, Slot, TensorOutput};
use crate::model::{Role, names};
use crate::{BalancedSchedule, FieldShape, Monitor, Normaliser, Queries, TargetTransform, Unit};

impl TargetTransform {
    /// Writes the transform to a safetensors file, as `target_mean` and `target_std`.
    ///
    /// ```
    /// use field_data::{TargetTransform, ndarray::array};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("transform.safetensors");
    /// let transform = TargetTransform::new(array![3.0, 12.0], 2.0)?;
    /// transform.save(&path)?;
    /// assert_eq!(TargetTransform::open(&path)?, transform);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be written. An earlier one is then intact.
    pub fn save(&self, path: impl AsRef<Path>) -> crate::Result<()> {
        let mut plan = Plan::new(path.as_ref());
        record_shape(&mut plan, Role::Target, self.shape.as_ref());
        let slots = TransformSlots::new(&mut plan, self.mean().len())?;
        let output = plan.create()?;
        slots.write(&output, self)?;
        Ok(output.commit()?)
    }
}

impl Normaliser {
    /// Writes the normaliser to a safetensors file, as `input_offset` and `input_scale`, or as
    /// `target_offset` and `target_scale`.
    ///
    /// ```
    /// use field_data::{Normalisation, Normaliser, Split};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("normaliser.safetensors");
    /// let train = Split::open("tests/fixtures/v1/prepared.safetensors")?;
    /// let normaliser = Normaliser::fit_inputs(&train, Normalisation::Global)?;
    /// normaliser.save(&path)?;
    /// assert_eq!(Normaliser::open_inputs(&path)?, normaliser);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be written. An earlier one is then intact.
    pub fn save(&self, path: impl AsRef<Path>) -> crate::Result<()> {
        let mut plan = Plan::new(path.as_ref());
        let slots = NormaliserSlots::new(&mut plan, self.role, self.offset().shape())?;
        let output = plan.create()?;
        slots.write(&output, self)?;
        Ok(output.commit()?)
    }
}

impl Queries {
    /// Writes the queries to a safetensors file, as `field_indices` and `coordinate_indices`.
    ///
    /// ```
    /// use field_data::{Queries, tune_queries};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("tune.safetensors");
    /// let queries = tune_queries(3, 4096, 100, 0)?;
    /// queries.save(&path)?;
    /// assert_eq!(Queries::open(&path)?, queries);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be written. An earlier one is then intact.
    pub fn save(&self, path: impl AsRef<Path>) -> crate::Result<()> {
        let mut plan = Plan::new(path.as_ref());
        let slots = QuerySlots::new(&mut plan, &[self.len()])?;
        let output = plan.create()?;
        slots.write(&output, 0, self)?;
        Ok(output.commit()?)
    }
}

impl BalancedSchedule {
    /// Draws `count` epochs, starting at `first`, and writes them to a safetensors file with a row
    /// for each.
    ///
    /// The file has the arrays of [`Queries::save`]. The epochs are drawn on all cores, and each
    /// thread holds one at a time. `monitor` receives the progress in epochs.
    ///
    /// ```
    /// use field_data::{BalancedSchedule, Monitor, Queries};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("epochs.safetensors");
    /// BalancedSchedule::new(3, 4096, 7, 42)?.save_epochs(&path, 0, 10, &Monitor::default())?;
    /// assert_eq!(Queries::open(&path)?.len(), 10 * 7);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// `count` is 0, the work is cancelled, or the file cannot be written. An earlier file is then
    /// intact.
    pub fn save_epochs(
        &self,
        path: impl AsRef<Path>,
        first: u64,
        count: usize,
        monitor: &Monitor,
    ) -> crate::Result<()> {
        require_positive("the number of epochs", count)?;
        let mut plan = Plan::new(path.as_ref());
        let slots = QuerySlots::new(&mut plan, &[count, self.total])?;
        let output = plan.create()?;
        let tracker = monitor.start(Unit::Items, Some(count as u64));

        let rows = if self.total == 0 { 0 } else { count };
        (0..rows).into_par_iter().try_for_each_init(
            Queries::default,
            |queries, row| -> Result<()> {
                self.draw(u128::from(first) + row as u128, queries)?;
                slots.write(&output, row * self.total, queries)?;
                tracker.advance(1)
            },
        )?;
        Ok(output.commit()?)
    }
}

/// Writes a table of features to a safetensors file, as `coordinates`.
///
/// ```
/// use field_data::{ArrayPath, coordinate_features, save_coordinate_features};
///
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("features.safetensors");
/// save_coordinate_features(&path, &coordinate_features(16, 4)?)?;
/// assert_eq!(ArrayPath::new(path).name("coordinates").read()?.shape(), [256, 18]);
/// # Ok::<(), field_data::Error>(())
/// ```
///
/// # Errors
/// The file cannot be written. An earlier one is then intact.
pub fn save_coordinate_features(
    path: impl AsRef<Path>,
    features: &ArrayRef2<f32>,
) -> crate::Result<()> {
    let mut plan = Plan::new(path.as_ref());
    let slot = plan.tensor(names::COORDINATES, features.shape())?;
    let output = plan.create()?;
    write_array(&output, slot, features)?;
    Ok(output.commit()?)
}

pub(super) fn write_array<D: Dimension>(
    output: &TensorOutput,
    slot: Slot<f32>,
    array: &ArrayRef<f32, D>,
) -> Result<()> {
    match array.as_slice() {
        Some(values) => output.write(slot, 0, values),
        None => output.write(slot, 0, &array.iter().copied().collect::<Vec<_>>()),
    }
}

pub(super) fn record_shape(plan: &mut Plan, role: Role, shape: Option<&FieldShape>) {
    let (keys, Some(shape)) = (names::of(role), shape) else {
        return;
    };
    plan.metadata(keys.shape, serde_json::json!(shape.lengths()).to_string());
    if let Some(axis) = shape.channel_axis() {
        plan.metadata(keys.channel_axis, axis.to_string());
    }
}

pub(super) struct NormaliserSlots {
    offset: Slot<f32>,
    scale: Slot<f32>,
}

impl NormaliserSlots {
    pub(super) fn new(plan: &mut Plan, role: Role, shape: &[usize]) -> Result<Self> {
        let names = names::of(role);
        Ok(Self {
            offset: plan.tensor(names.offset, shape)?,
            scale: plan.tensor(names.scale, shape)?,
        })
    }

    pub(super) fn write(&self, output: &TensorOutput, normaliser: &Normaliser) -> Result<()> {
        write_array(output, self.offset, &normaliser.offset())?;
        write_array(output, self.scale, &normaliser.scale())
    }
}

pub(super) struct TransformSlots {
    std: Slot<f64>,
    mean: Slot<f32>,
}

impl TransformSlots {
    pub(super) fn new(plan: &mut Plan, points: usize) -> Result<Self> {
        Ok(Self {
            std: plan.tensor(names::STD, &[])?,
            mean: plan.tensor(names::MEAN, &[points])?,
        })
    }

    pub(super) fn write(&self, output: &TensorOutput, transform: &TargetTransform) -> Result<()> {
        output.write(self.std, 0, &[transform.std()])?;
        output.write(self.mean, 0, &transform.mean().to_vec())
    }
}

struct QuerySlots {
    fields: Slot<i64>,
    points: Slot<i64>,
}

impl QuerySlots {
    fn new(plan: &mut Plan, shape: &[usize]) -> Result<Self> {
        Ok(Self {
            fields: plan.tensor(names::FIELD_INDICES, shape)?,
            points: plan.tensor(names::COORDINATE_INDICES, shape)?,
        })
    }

    fn write(&self, output: &TensorOutput, first: usize, queries: &Queries) -> Result<()> {
        output.write(self.fields, first, queries.field_indices())?;
        output.write(self.points, first, queries.coordinate_indices())
    }
}
