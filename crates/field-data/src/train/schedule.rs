//! Which points are asked for, and when: NumPy's draws, bit for bit.

use core_tensor::support::{Limit, require_positive};
use core_tensor::{Error, Result};

use crate::memory::zeros;
use crate::{Generator, Queries, SeedSequence};

/// Drawing an epoch shuffles a list of all fields, which at this length takes 4 GiB.
const FIELDS: Limit = Limit::new(1 << 30, "fields in a schedule");

/// The training queries of every epoch, spread as evenly as possible over the fields.
///
/// An epoch's generator is `default_rng(seed + epoch)`, so any epoch can be drawn on its own. It
/// also means that seed `s + 1` repeats the epochs of seed `s`, one earlier: for independent
/// runs, choose seeds further apart than the number of epochs.
///
/// ```
/// let schedule = field_data::BalancedSchedule::new(3, 4096, 7, 42)?;
/// let queries = schedule.epoch(0)?;
/// assert_eq!(queries.field_indices(), [0, 0, 1, 1, 2, 2, 2]);
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BalancedSchedule {
    fields: usize,
    points: usize,
    pub(crate) total: usize,
    seed: u128,
}

impl BalancedSchedule {
    /// Creates a schedule of `total` queries in each epoch, over `fields` fields of `points` points
    /// each.
    ///
    /// # Errors
    /// There are no fields or more than 2³⁰, no points, or too few points for the queries.
    pub fn new(fields: usize, points: usize, total: usize, seed: u64) -> crate::Result<Self> {
        require_positive("the number of fields", fields)?;
        require_positive("the number of points", points)?;
        FIELDS.check(fields)?;
        let most = total.div_ceil(fields);
        if most > points {
            return Err(Error::invalid_argument(format_args!(
                "{total} queries over {fields} fields need {most} points in a field, but it has {points}"
            )).into());
        }
        Ok(Self {
            fields,
            points,
            total,
            seed: seed.into(),
        })
    }

    /// Replaces the seed given to [`new`](Self::new) with one of up to 128 bits, which is the size
    /// of NumPy's `SeedSequence().entropy`.
    #[must_use]
    pub fn seed(mut self, seed: u128) -> Self {
        self.seed = seed;
        self
    }

    /// Draws the queries of an epoch, counted from 0. They are distinct, and sorted by field and
    /// point.
    ///
    /// # Errors
    /// The queries do not fit in memory.
    pub fn epoch(&self, epoch: u64) -> crate::Result<Queries> {
        let mut queries = Queries::default();
        self.draw(epoch.into(), &mut queries)?;
        Ok(queries)
    }

    /// Draws the queries of an [`epoch`](Self::epoch) into `queries`, reusing its memory.
    ///
    /// ```
    /// use field_data::{BalancedSchedule, Queries};
    ///
    /// let schedule = BalancedSchedule::new(3, 4096, 7, 42)?;
    /// let mut queries = Queries::default();
    /// for epoch in 0..3 {
    ///     schedule.epoch_into(epoch, &mut queries)?;
    ///     assert_eq!(queries, schedule.epoch(epoch)?);
    /// }
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The queries do not fit in memory.
    pub fn epoch_into(&self, epoch: u64, queries: &mut Queries) -> crate::Result<()> {
        Ok(self.draw(epoch.into(), queries)?)
    }

    pub(crate) fn draw(&self, epoch: u128, queries: &mut Queries) -> Result<()> {
        if queries.len() != self.total {
            *queries = blank_queries(self.total)?;
        }
        let mut generator = epoch_generator(self.seed, epoch);
        let has_extra = self.draw_extras(&mut generator)?;
        let (least, mut start) = (self.total / self.fields, 0);
        for (field, has_extra) in has_extra.into_iter().enumerate() {
            let end = start + least + usize::from(has_extra);
            queries.fields[start..end].fill(field as i64);
            generator.sorted_choice_into(self.points as u64, &mut queries.points[start..end])?;
            start = end;
        }
        Ok(())
    }

    /// Which fields get one of the queries that are left over. It draws even if none are.
    fn draw_extras(&self, generator: &mut Generator) -> Result<Vec<bool>> {
        let mut order: Vec<u32> = zeros(self.fields, "fields")?;
        let mut has_extra = zeros(self.fields, "fields")?;
        order
            .iter_mut()
            .zip(0..)
            .for_each(|(slot, field)| *slot = field);
        generator.shuffle(&mut order);
        for &field in &order[..self.total % self.fields] {
            has_extra[field as usize] = true;
        }
        Ok(has_extra)
    }
}

/// Draws one fixed set of `total` distinct queries from all points of all fields, on which to
/// validate a model. They are sorted by field and point. The Python script's default seed is 0.
///
/// ```
/// let queries = field_data::tune_queries(2, 2, 4, 0)?;
/// assert_eq!(queries.field_indices(), [0, 0, 1, 1]);
/// assert_eq!(queries.coordinate_indices(), [0, 1, 0, 1]);
/// # Ok::<(), field_data::Error>(())
/// ```
///
/// # Errors
/// There are no fields or no points, the fields together have fewer than `total` points or at least
/// 2⁶³, or the queries do not fit in memory.
pub fn tune_queries(
    fields: usize,
    points: usize,
    total: usize,
    seed: u64,
) -> crate::Result<Queries> {
    tune_queries_with(fields, points, total, &mut Generator::new(seed.into()))
}

/// Draws the queries of [`tune_queries`] from a generator of your own, such as one with a seed of
/// 128 bits.
///
/// ```
/// use field_data::{Generator, tune_queries_with};
///
/// let queries = tune_queries_with(5, 40, 12, &mut Generator::new(1 << 127))?;
/// assert_eq!(queries.len(), 12);
/// # Ok::<(), field_data::Error>(())
/// ```
///
/// # Errors
/// There are no fields or no points, the fields together have fewer than `total` points or at least
/// 2⁶³, or the queries do not fit in memory.
pub fn tune_queries_with(
    fields: usize,
    points: usize,
    total: usize,
    generator: &mut Generator,
) -> crate::Result<Queries> {
    require_positive("the number of fields", fields)?;
    require_positive("the number of points", points)?;
    let population = i64::try_from(fields as u128 * points as u128).map_err(|_| {
        Error::invalid_argument(format_args!(
            "{fields} fields of {points} points cannot be numbered in int64"
        ))
    })?;
    if total as u64 > population as u64 {
        return Err(Error::invalid_argument(format_args!(
            "{total} queries are more than the {population} points of {fields} fields"
        ))
        .into());
    }
    let mut queries = blank_queries(total)?;
    generator.sorted_choice_into(population as u64, &mut queries.points)?;
    for (field, point) in queries.fields.iter_mut().zip(&mut queries.points) {
        (*field, *point) = (*point / points as i64, *point % points as i64);
    }
    Ok(queries)
}

/// `default_rng(seed + epoch)`, where the sum may have 129 bits.
pub(super) fn epoch_generator(seed: u128, epoch: u128) -> Generator {
    let (sum, has_carry) = seed.overflowing_add(epoch);
    if !has_carry {
        return Generator::new(sum);
    }
    let word = |index: u32| u128::from((sum >> (32 * index)) as u32);
    let words = [word(0), word(1), word(2), word(3), 1];
    Generator::from_seed_sequence(&SeedSequence::from_entropy(&words))
}

fn blank_queries(total: usize) -> Result<Queries> {
    Ok(Queries {
        fields: zeros(total, "queries")?,
        points: zeros(total, "queries")?,
    })
}
