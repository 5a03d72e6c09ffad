//! The rules that a scene's values must meet before anything is learnt from them.

use core_tensor::io::PythonFloat;
use core_tensor::{Error, Result};

use super::{COLUMNS, Frame, Scene, delta_features};
use crate::ProblemKind;

impl Scene {
    /// Fails if the scene's values are unfit for a model. Unlike [`check`](crate::check) on a
    /// dataset, it accepts any number of frames.
    ///
    /// ```
    /// use dualrate_data::{ProblemKind, Scene};
    ///
    /// let mut scene = Scene::open("tests/fixtures/scene.jsonl")?;
    /// scene.check()?;
    /// scene.push_frame(&[[f64::NAN; 6]; 2])?;
    /// assert_eq!(scene.check().unwrap_err().problem(), Some(ProblemKind::NonFinite));
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The scene has no objects, a number that is not finite as float32, an id twice, or a time step
    /// that is not positive. [`Error::problem`](crate::Error::problem) tells which.
    pub fn check(&self) -> crate::Result<()> {
        Ok(self.require_sound(0)?)
    }

    /// The scene's first fault of each kind that shows without a tokenizer or another scene.
    pub(crate) fn faults(&self, min_frames: usize) -> impl Iterator<Item = Error> + use<> {
        let outcomes = [
            self.require_length(min_frames),
            self.require_objects(),
            self.require_finite(),
            self.require_distinct_ids(),
            self.require_positive_dt(),
        ];
        outcomes.into_iter().filter_map(Result::err)
    }

    pub(crate) fn require_sound(&self, min_frames: usize) -> Result<()> {
        self.faults(min_frames).next().map_or(Ok(()), Err)
    }

    /// [`Scene::gravity_dt`], unless scaling has overflowed.
    pub(crate) fn finite_gravity_dt(&self) -> Result<[f32; 3]> {
        let scaled = self.gravity_dt();
        require_finite("the scaled gravity or dt", scaled.map(f64::from))?;
        Ok(scaled)
    }

    /// The unscaled steps from the frame at `index` to the next, unless one overflows.
    pub(crate) fn finite_steps(&self, index: usize) -> Result<Vec<[f32; 6]>> {
        let (current, next) = (self.narrow_states(index), self.narrow_states(index + 1));
        let pairs = current.iter().zip(next.iter());
        let steps: Vec<_> = pairs.map(|(&a, &b)| delta_features(a, b)).collect();
        require_finite_results("the step to the next frame", index, &steps)?;
        Ok(steps)
    }

    fn require_length(&self, min_frames: usize) -> Result<()> {
        if self.frame_count >= min_frames {
            return Ok(());
        }
        let count = self.frame_count;
        let message = format!("too short: it has {count} of the {min_frames} frames needed");
        Err(ProblemKind::TooShort.error(message))
    }

    fn require_objects(&self) -> Result<()> {
        if self.object_count() == 0 {
            return Err(ProblemKind::NoObjects.error("the scene has no objects"));
        }
        Ok(())
    }

    fn require_finite(&self) -> Result<()> {
        require_finite("gravity", self.gravity)?;
        require_finite("dt", [self.dt])?;
        if let Some(at) = self.static_features.iter().position(|x| !x.is_finite()) {
            let (id, column) = (self.ids[at / self.static_width], at % self.static_width);
            let what = format!("static feature {column} of obj_{id}");
            return Err(non_finite(&what, self.static_features[at].into()));
        }
        if self.states.are_finite() {
            return Ok(());
        }
        (0..self.frame_count).try_for_each(|index| self.frame(index).require_finite())
    }

    fn require_distinct_ids(&self) -> Result<()> {
        let mut ids = self.ids.clone();
        ids.sort_unstable();
        match ids.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(ProblemKind::DuplicateIds.error(format_args!(
                "duplicate ids: two objects have the id {}",
                pair[0]
            ))),
            None => Ok(()),
        }
    }

    fn require_positive_dt(&self) -> Result<()> {
        if self.dt <= 0.0 {
            let dt = PythonFloat(self.dt);
            let message = format!("the timestep dt is {dt}, and must be positive");
            return Err(ProblemKind::BadDt.error(message));
        }
        Ok(())
    }
}

impl Frame<'_> {
    pub(crate) fn require_finite(&self) -> Result<()> {
        let values = self.states.as_flattened();
        let Some(at) = values.iter().position(|&x| !is_finite(x)) else {
            return Ok(());
        };
        let (column, id, number) = (COLUMNS[at % 6], self.ids[at / 6], self.number);
        let what = format!("frame {number}: {column} of obj_{id}");
        Err(non_finite(&what, values[at]))
    }
}

/// Refuses features, computed from the frame at `index`, that have overflowed.
pub(crate) fn require_finite_results(name: &str, index: usize, rows: &[[f32; 6]]) -> Result<()> {
    let values = rows.as_flattened();
    let Some(at) = values.iter().position(|x| !x.is_finite()) else {
        return Ok(());
    };
    let (number, column, row) = (index + 1, COLUMNS[at % 6], at / 6);
    let what = format!("frame {number}: {column} in row {row} of {name}");
    Err(non_finite(&what, values[at].into()))
}

pub(crate) fn require_static_width(width: usize, first_width: usize, first: &str) -> Result<()> {
    if width == first_width {
        return Ok(());
    }
    let message = format!("the width of `static` is {width}, but {first_width} in {first}");
    Err(ProblemKind::StaticWidth.error(message))
}

fn require_finite<const N: usize>(what: &str, values: [f64; N]) -> Result<()> {
    match values.into_iter().find(|&x| !is_finite(x)) {
        Some(value) => Err(non_finite(what, value)),
        None => Ok(()),
    }
}

fn is_finite(value: f64) -> bool {
    (value as f32).is_finite()
}

fn non_finite(what: &str, value: f64) -> Error {
    let value = PythonFloat(value);
    let message = format!("{what} is {value}, which is not finite as float32");
    ProblemKind::NonFinite.error(message)
}
