//! How the spread of each column is shared among the scenes, and what in it would ruin the scaling.

use std::array;

use core_tensor::support::words;
use serde::Serialize;

use super::moments::{Moments, SMALLEST_STD, SceneMoments};
use crate::Dataset;
use crate::model::COLUMNS;

/// Those of the states, and then those of the steps.
const COLUMN_COUNT: usize = 2 * COLUMNS.len();

/// Among fewer scenes, one may well stand out.
const MIN_SCENES: usize = 10;
/// A few scenes rule a column if one in so many, or a single one, holds more than this share of its
/// squared deviation. The second rule finds several exploded scenes among few.
const DOMINANCE: [(usize, f64); 2] = [(100, 0.9), (5, 0.9999)];
/// A standard deviation below this share of the mean is near the rounding of float32.
const NOISE: f64 = 1e-4;
const MAX_EXTREMES: usize = 10;

/// The value of a scene that lies furthest from its column's mean.
/// [`CacheProfile`](crate::CacheProfile) has an example.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Extreme {
    file: String,
    column: String,
    value: f64,
    z: f64,
}

/// The numbers are finite.
impl Eq for Extreme {}

impl Extreme {
    /// Returns the scene's name in its dataset.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Returns the column of a state, such as `vy`, or of a step, such as `delta vy`.
    pub fn column(&self) -> &str {
        &self.column
    }

    /// Returns the value before scaling.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// Returns the value's z-score, which is what a model would get with statistics that are fitted
    /// to these scenes.
    pub fn z(&self) -> f64 {
        self.z
    }
}

/// The moments of all the scenes, and an outline of each.
#[derive(Debug, Default)]
pub(super) struct Spread {
    pub(super) total: SceneMoments,
    scenes: Vec<Outline>,
}

/// In float32, since there may be millions.
#[derive(Debug)]
struct Outline {
    index: usize,
    rows: f64,
    columns: [Column<f32>; COLUMN_COUNT],
}

#[derive(Clone, Copy, Debug)]
struct Column<T> {
    mean: T,
    std: T,
    ends: [f32; 2],
}

impl Spread {
    pub(super) fn add(&mut self, index: usize, scene: &SceneMoments) {
        if scene.states.count == 0 {
            return;
        }
        self.total.merge(scene);
        let narrow = |Column { mean, std, ends }: Column<f64>| Column {
            mean: mean as f32,
            std: std as f32,
            ends,
        };
        self.scenes.push(Outline {
            index,
            rows: scene.states.count as f64,
            columns: columns(scene).map(narrow),
        });
    }

    pub(super) fn warnings(&self, dataset: &Dataset) -> Vec<String> {
        let mut warnings = Vec::new();
        let mut ruled: Vec<(Vec<usize>, Vec<String>)> = Vec::new();
        for (place, Column { mean, std, .. }) in self.scaled_columns() {
            let name = column_name(place);
            if std < NOISE * mean.abs() {
                warnings.push(format!(
                    "{name} hardly varies: its standard deviation of {std:.1e} around {mean:.4} is \
                     little more than rounding, so any other value will be scaled to a huge one; \
                     fit to scenes in which it varies"
                ));
            } else if let Some(scenes) = self.ruling_scenes(place, mean) {
                match ruled.iter_mut().find(|(others, _)| *others == scenes) {
                    Some((_, names)) => names.push(name),
                    None => ruled.push((scenes, vec![name])),
                }
            }
        }
        warnings.extend(ruled.iter().map(|(scenes, columns)| {
            format!(
                "over 90% of the variance of {} comes from {} of {} ({}), so the rest are scaled \
                 to almost nothing; if a simulation has exploded, leave its scene out",
                columns.join(", "),
                words::count(scenes.len()),
                words::counted(self.scenes.len(), "scene"),
                words::listed(
                    scenes.iter().map(|&index| dataset.name(index)),
                    scenes.len()
                ),
            )
        }));
        warnings
    }

    /// The scenes with the values furthest out, the furthest first.
    pub(super) fn extremes(&self, dataset: &Dataset) -> Vec<Extreme> {
        let scaled: Vec<_> = self.scaled_columns().collect();
        let furthest = |scene: &Outline| {
            let ends = scaled
                .iter()
                .flat_map(|&(place, Column { mean, std, .. })| {
                    let values = scene.columns[place].ends.map(f64::from);
                    values.map(|value| ((value - mean) / std, value, place, scene.index))
                });
            ends.max_by(|one, other| one.0.abs().total_cmp(&other.0.abs()))
        };
        let mut found: Vec<_> = self.scenes.iter().filter_map(furthest).collect();
        found.sort_by(|one, other| other.0.abs().total_cmp(&one.0.abs()));
        let describe = |(z, value, place, index)| Extreme {
            file: dataset.name(index).into_owned(),
            column: column_name(place),
            value,
            z,
        };
        found.into_iter().take(MAX_EXTREMES).map(describe).collect()
    }

    /// The columns that are not constant, with their places.
    fn scaled_columns(&self) -> impl Iterator<Item = (usize, Column<f64>)> {
        let all = columns(&self.total).into_iter().enumerate();
        all.filter(|(_, column)| column.std >= SMALLEST_STD)
    }

    /// The indices of the few scenes that hold nearly all of a column's squared deviation, if any do.
    fn ruling_scenes(&self, place: usize, mean: f64) -> Option<Vec<usize>> {
        if self.scenes.len() < MIN_SCENES {
            return None;
        }
        let deviation = |scene: &Outline| {
            let own = scene.columns[place];
            let (gap, std) = (f64::from(own.mean) - mean, f64::from(own.std));
            (scene.rows * (gap * gap + std * std), scene.index)
        };
        let mut shares: Vec<_> = self.scenes.iter().map(deviation).collect();
        shares.sort_by(|one, other| other.0.total_cmp(&one.0));
        let total: f64 = shares.iter().map(|share| share.0).sum();

        DOMINANCE.into_iter().find_map(|(one_in, share)| {
            let few = &shares[..(shares.len() / one_in).max(1)];
            let mut held = 0.0;
            let last = few.iter().position(|(deviation, _)| {
                held += deviation;
                held > share * total
            })?;
            let mut indices: Vec<_> = few[..=last].iter().map(|share| share.1).collect();
            indices.sort_unstable();
            Some(indices)
        })
    }
}

fn columns(moments: &SceneMoments) -> [Column<f64>; COLUMN_COUNT] {
    array::from_fn(|place| {
        let part: &Moments = [&moments.states, &moments.steps][place / COLUMNS.len()];
        let column = place % COLUMNS.len();
        Column {
            mean: part.mean[column],
            std: part.std()[column],
            ends: [part.least[column], part.greatest[column]],
        }
    })
}

fn column_name(place: usize) -> String {
    match place.checked_sub(COLUMNS.len()) {
        Some(column) => format!("delta {}", COLUMNS[column]),
        None => COLUMNS[place].to_owned(),
    }
}
