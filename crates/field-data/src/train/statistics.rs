//! Means, deviations and ranges of a split's values, in float64 and in a fixed order.

use core_tensor::ndarray::{Array1, ArrayD};
use core_tensor::{Error, Result};

use super::fit::{fit, no_deviation};
use super::table::Table;
use crate::memory::filled;
use crate::model::{Geometry, Role};
use crate::read::BLOCK;
use crate::{Normalisation, Normaliser, Split, TargetTransform};

/// What neuraloperator adds to a deviation.
const NEURALOPERATOR_EPSILON: f32 = 1e-7;
/// The least deviation that The Well divides by.
const WELL_FLOOR: f32 = 1e-4;

/// The inputs, targets and masks of a split.
pub(crate) struct Tables<'a, T: ?Sized> {
    pub(crate) arrays: [&'a T; 3],
    pub(crate) fields: usize,
    pub(crate) geometry: &'a Geometry,
}

/// The statistics of some values.
#[derive(Clone, Copy)]
struct Summary {
    count: f64,
    mean: f64,
    /// The sum of the squared differences from the mean.
    squares: f64,
    min: f32,
    max: f32,
}

impl Normaliser {
    /// Fits a normaliser to a split's inputs. The statistics are computed in float64.
    ///
    /// # Errors
    /// `FailedCheck` if there are too few values for a standard deviation, or float32 cannot hold
    /// the statistics.
    pub fn fit_inputs(split: &Split, normalisation: Normalisation) -> crate::Result<Self> {
        Ok(Tables::of(split).normaliser(Role::Input, normalisation)?)
    }

    /// Fits a normaliser to a split's targets. The statistics are computed in float64.
    ///
    /// ```
    /// use field_data::{Normalisation, Normaliser, Split};
    ///
    /// // The targets range from 0 to 24.
    /// let train = Split::open("tests/fixtures/v1/prepared.safetensors")?;
    /// let normaliser = Normaliser::fit_targets(&train, Normalisation::MinMax)?;
    /// let mut targets = train.targets().to_owned();
    /// normaliser.apply(&mut targets)?;
    /// assert_eq!((targets[[0, 0]], targets[[2, 8]]), (-1.0, 1.0));
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// `FailedCheck` if there are too few values for a standard deviation, or float32 cannot hold
    /// the statistics.
    pub fn fit_targets(split: &Split, normalisation: Normalisation) -> crate::Result<Self> {
        Ok(Tables::of(split).normaliser(Role::Target, normalisation)?)
    }
}

impl TargetTransform {
    /// Fits the transform to a split's targets, as [`prepare`](crate::prepare) does.
    ///
    /// Unlike [`fit`](Self::fit), it records the split's grid, so that the transform refuses any
    /// other. If the split [allows NaN](crate::SplitOptions::nan_outside_mask) outside its masks,
    /// those points are left out.
    ///
    /// ```
    /// use field_data::{Split, TargetTransform, ndarray::Array2};
    ///
    /// let train = Split::open("tests/fixtures/v2/prepared.safetensors")?;
    /// let transform = TargetTransform::fit_split(&train)?;
    /// assert!(transform.invert(&mut Array2::zeros((4, 8))).is_ok());
    /// assert!(transform.invert(&mut Array2::zeros((8, 4))).is_err());
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// `FailedCheck` if there are no two fields that differ.
    pub fn fit_split(split: &Split) -> crate::Result<Self> {
        Ok(Tables::of(split).transform()?)
    }
}

impl<'a> Tables<'a, [f32]> {
    fn of(split: &'a Split) -> Self {
        Self {
            arrays: split.values(),
            fields: split.fields(),
            geometry: &split.geometry,
        }
    }
}

impl<T: Table<Value = f32> + ?Sized> Tables<'_, T> {
    pub(crate) fn transform(&self) -> Result<TargetTransform> {
        let mut transform = if self.geometry.is_masked {
            let points = self.summaries(Role::Target)?;
            let count: f64 = points.iter().map(|point| point.count).sum();
            let squares: f64 = points.iter().map(|point| point.squares).sum();
            if squares == 0.0 {
                return Err(no_deviation());
            }
            let mean: Array1<f32> = points.iter().map(|point| point.mean as f32).collect();
            TargetTransform::new(mean, (squares / count).sqrt())?
        } else {
            let targets = self.arrays[Role::Target as usize];
            fit(targets, self.fields, self.geometry.target.values())?
        };
        transform.shape = self.geometry.known_shape(Role::Target).cloned();
        Ok(transform)
    }

    pub(crate) fn normaliser(&self, role: Role, kind: Normalisation) -> Result<Normaliser> {
        let field = self.geometry.shape(role);
        let (shape, numbering) = (kind.shape_for(field), field.numbering());
        let mut groups = filled(Summary::EMPTY, shape.iter().product(), "statistics")?;
        for (value, summary) in self.summaries(role)?.into_iter().enumerate() {
            let group = match kind {
                Normalisation::Point => value,
                Normalisation::Global => 0,
                _ => numbering.channel_of(value),
            };
            groups[group].merge(summary);
        }
        let needs_two = !matches!(kind, Normalisation::MinMax | Normalisation::Well);
        if needs_two && groups.iter().all(|group| group.count < 2.0) {
            return Err(Error::failed_check(format_args!(
                "the normalisation `{kind}` takes at least two fields"
            )));
        }
        let (offset, scale) = groups
            .iter()
            .map(|group| group.offset_and_scale(kind))
            .unzip();
        let array =
            |values| ArrayD::from_shape_vec(shape.clone(), values).map_err(Error::invalid_argument);
        Normaliser::new(role, array(offset)?, array(scale)?)
    }

    /// A summary over the fields for each value of a field.
    fn summaries(&self, role: Role) -> Result<Vec<Summary>> {
        let size = self.geometry.shape(role).values();
        let mut summaries = filled(Summary::EMPTY, size, "statistics")?;
        self.visit(role, &mut summaries, |summary, value| {
            summary.count += 1.0;
            summary.mean += f64::from(value);
            summary.min = summary.min.min(value);
            summary.max = summary.max.max(value);
        })?;
        for summary in &mut summaries {
            summary.mean /= summary.count.max(1.0);
        }
        self.visit(role, &mut summaries, |summary, value| {
            summary.squares += (f64::from(value) - summary.mean).powi(2);
        })?;
        Ok(summaries)
    }

    /// Calls `add` with each value that counts, and the summary of its place in a field.
    fn visit(
        &self,
        role: Role,
        summaries: &mut [Summary],
        add: impl Fn(&mut Summary, f32),
    ) -> Result<()> {
        let (size, mask_size) = (summaries.len(), self.geometry.target.values());
        let mask_index = self
            .geometry
            .mask_index(role)
            .filter(|_| self.geometry.is_masked);
        let step = BLOCK.div_ceil(size.max(mask_size));
        for first in (0..self.fields).step_by(step) {
            let end = self.fields.min(first + step);
            let values = self.arrays[role as usize].fetch(first * size..end * size)?;
            let Some(mask_index) = &mask_index else {
                for row in values.chunks_exact(size) {
                    summaries
                        .iter_mut()
                        .zip(row)
                        .for_each(|(summary, &value)| add(summary, value));
                }
                continue;
            };
            let masks =
                self.arrays[Role::Mask as usize].fetch(first * mask_size..end * mask_size)?;
            for (row, mask) in values.chunks_exact(size).zip(masks.chunks_exact(mask_size)) {
                for index in (0..size).filter(|&index| mask[mask_index(index)] != 0.0) {
                    add(&mut summaries[index], row[index]);
                }
            }
        }
        Ok(())
    }
}

impl Summary {
    const EMPTY: Self = Self {
        count: 0.0,
        mean: 0.0,
        squares: 0.0,
        min: f32::INFINITY,
        max: f32::NEG_INFINITY,
    };

    /// Chan's formula, which subtracts no two large sums.
    fn merge(&mut self, other: Self) {
        let count = self.count + other.count;
        let (gap, share) = (other.mean - self.mean, other.count / count.max(1.0));
        *self = Self {
            count,
            mean: self.mean + gap * share,
            squares: self.squares + other.squares + gap * gap * self.count * share,
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        };
    }

    /// Where the mask leaves too few values for a scale, it is 1.
    fn offset_and_scale(&self, kind: Normalisation) -> (f32, f32) {
        let deviation = |divisor: f64| (self.squares / divisor).sqrt() as f32;
        let mean = self.mean as f32;
        let half_range = self.max / 2.0 - self.min / 2.0;
        match kind {
            _ if self.count == 0.0 => (0.0, 1.0),
            Normalisation::MinMax if half_range == 0.0 => (self.min, 1.0),
            Normalisation::MinMax => (self.min.midpoint(self.max), half_range),
            Normalisation::Well => (mean, deviation(self.count).max(WELL_FLOOR)),
            _ if self.count == 1.0 => (mean, 1.0),
            _ => (mean, deviation(self.count - 1.0) + NEURALOPERATOR_EPSILON),
        }
    }
}
