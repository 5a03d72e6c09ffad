//! One simulated scene in memory.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use core_tensor::{DType, Error, Result, Tensor};

use super::{Frame, States};
use crate::{ProblemKind, limits};

/// Earth's gravity in the simulator's units, and its usual frame rate.
const GRAVITY_SCALE: f64 = 981.0;
const FRAMES_PER_SECOND: f64 = 60.0;

/// One simulation: a header text, some objects, and the state of each object in each frame.
///
/// A state is `[x, y, vx, vy, angle, angular velocity]`. Frames are indexed from 0, although their
/// text numbers them from 1. A scene may hold values that are unfit for training, such as NaN.
/// [`check`](crate::check), [`fit`](crate::fit) and the [`Loader`](crate::Loader) refuse those.
///
/// ```
/// use dualrate_data::{Scene, Tensor};
///
/// let features = Tensor::from_vec([1, 2], vec![1.0_f32, 12.5])?;
/// let mut scene = Scene::new("Scene: a ball.\n", &[7], &features, [0.0, -981.0], 1.0 / 60.0)?;
/// scene.push_frame(&[[400.0, 300.0, 0.0, -16.35, 0.0, 0.0]])?;
/// assert_eq!(
///     scene.frame_text(0)?,
///     "Frame 1: Frame 1: All objects are in motion.\n  \
///      obj_7: pos=(400.0000, 300.0000), vel=(0.0000, -16.3500)\n",
/// );
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub(crate) header_text: String,
    pub(crate) header_record: HeaderRecord,
    pub(crate) ids: Vec<i128>,
    pub(crate) static_features: Vec<f32>,
    pub(crate) static_width: usize,
    pub(crate) gravity: [f64; 2],
    pub(crate) dt: f64,
    pub(crate) frame_count: usize,
    pub(crate) states: States,
}

/// The first line of the scene file that a scene was read from, if any, which has more detail than
/// the header text. It is kept only to be written back, and makes no two scenes unequal.
#[derive(Clone, Debug, Default)]
pub(crate) struct HeaderRecord(pub(crate) Option<Arc<[u8]>>);

impl PartialEq for HeaderRecord {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Scene {
    /// Creates a scene with no frames yet, as the example of [`Scene`] shows.
    ///
    /// `header_text` opens every context. `static_features` has a row of real numbers for each id.
    /// `gravity` is the acceleration along x and y, and `dt` the seconds between frames.
    ///
    /// # Errors
    /// `static_features` has another shape or type, which gives [`ProblemKind::Schema`], or the
    /// scene exceeds a limit of size.
    pub fn new(
        header_text: impl Into<String>,
        ids: &[i64],
        static_features: &Tensor,
        gravity: [f64; 2],
        dt: f64,
    ) -> crate::Result<Self> {
        let ids = ids.iter().map(|&id| id.into()).collect();
        let scene = Self::with_wide_ids(header_text.into(), ids, static_features, gravity, dt);
        Ok(scene?)
    }

    pub(crate) fn with_wide_ids(
        header_text: String,
        ids: Vec<i128>,
        features: &Tensor,
        gravity: [f64; 2],
        dt: f64,
    ) -> Result<Self> {
        limits::HEADER_BYTES.check(header_text.len())?;
        limits::OBJECTS.check(ids.len())?;
        limits::ARRAY_VALUES.check(features.len())?;
        let static_width = match features.shape()[..] {
            [rows, width] if rows == ids.len() && features.dtype().is_real() => width,
            _ => {
                let expected = format!("real numbers of shape [{}, F], a row per id", ids.len());
                return Err(wrong_array(
                    "static",
                    features.dtype(),
                    features.shape(),
                    &expected,
                ));
            }
        };
        Ok(Self {
            header_text,
            header_record: HeaderRecord::default(),
            ids,
            static_features: features.to_f32()?.into_owned(),
            static_width,
            gravity,
            dt,
            frame_count: 0,
            states: States::F64(Vec::new()),
        })
    }

    /// Replaces all frames by `states`, floats of shape frames × objects × 6.
    ///
    /// The scene keeps float64 as it is, and narrower floats as float32.
    ///
    /// ```
    /// use dualrate_data::{Scene, Tensor};
    ///
    /// let states = Tensor::from_vec([10, 2, 6], vec![0.0_f32; 120])?;
    /// let scene = Scene::open("tests/fixtures/scene.jsonl")?.with_states(&states)?;
    /// assert_eq!((scene.frame_count(), scene.object_count()), (10, 2));
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// `states` has another shape or type, which gives [`ProblemKind::Schema`], or it exceeds a
    /// limit of size.
    pub fn with_states(mut self, states: &Tensor) -> crate::Result<Self> {
        self.frame_count = self.frames_in(states.dtype(), states.shape())?;
        self.states = match states.dtype() {
            DType::F64 => States::F64(states.to_f64()?.into_owned()),
            _ => States::F32(states.to_f32()?.into_owned()),
        };
        Ok(self)
    }

    /// The number of frames in an array of states, if it suits this scene.
    pub(crate) fn frames_in(&self, dtype: DType, shape: &[usize]) -> Result<usize> {
        let count = self.object_count();
        match *shape {
            [frames, objects, 6] if objects == count && dtype.is_float() => {
                self.require_room_for(frames)?;
                Ok(frames)
            }
            _ => {
                let expected = format!("floats of shape [T, {count}, 6], for {count} ids");
                Err(wrong_array("states", dtype, shape, &expected))
            }
        }
    }

    /// Appends a frame with one state for each object. A scene of float32 states rounds it to
    /// float32.
    ///
    /// Any values are kept, even NaN; [`check`](Self::check) finds those that are unfit. For a
    /// model's output, use [`push_prediction`](Self::push_prediction).
    ///
    /// # Errors
    /// There is not one state for each object, or a limit of size is exceeded.
    pub fn push_frame(&mut self, states: &[[f64; 6]]) -> crate::Result<()> {
        if states.len() != self.object_count() {
            let (found, count) = (states.len(), self.object_count());
            let message = format!("the frame has {found} states, and the scene {count} objects");
            return Err(Error::invalid_argument(message).into());
        }
        self.require_room_for(self.frame_count + 1)?;
        self.states.extend(states);
        self.frame_count += 1;
        Ok(())
    }

    /// Returns the text that opens every context.
    pub fn header_text(&self) -> &str {
        &self.header_text
    }

    /// Returns the objects' ids. They are `i128` because a cache may hold int64 or uint64 ids.
    pub fn ids(&self) -> &[i128] {
        &self.ids
    }

    /// Returns N, the number of objects.
    pub fn object_count(&self) -> usize {
        self.ids.len()
    }

    /// Returns T, the number of frames.
    pub fn frame_count(&self) -> usize {
        self.frame_count
    }

    /// Returns the features that never change, row after row: N × F numbers.
    pub fn static_features(&self) -> &[f32] {
        &self.static_features
    }

    /// Returns F, the number of static features of an object.
    pub fn static_width(&self) -> usize {
        self.static_width
    }

    /// Returns the acceleration along x and y.
    pub fn gravity(&self) -> [f64; 2] {
        self.gravity
    }

    /// Returns the time between frames, in seconds.
    pub fn dt(&self) -> f64 {
        self.dt
    }

    /// Returns the scene's row of the tensor `gravity_dt`: `[gx / 981, gy / 981, dt · 60]`.
    pub fn gravity_dt(&self) -> [f32; 3] {
        let [x, y] = self.gravity.map(|pull| pull / GRAVITY_SCALE);
        [x, y, self.dt * FRAMES_PER_SECOND].map(|value| value as f32)
    }

    /// Returns the state of each object in one frame.
    ///
    /// # Errors
    /// There is no such frame.
    pub fn states(&self, frame: usize) -> crate::Result<Vec<[f64; 6]>> {
        self.require_frame(frame)?;
        Ok(self.frame(frame).states.into_owned())
    }

    /// Returns the text of one frame, ending in a newline.
    ///
    /// # Errors
    /// There is no such frame.
    pub fn frame_text(&self, frame: usize) -> crate::Result<String> {
        self.require_frame(frame)?;
        Ok(self.frame(frame).to_string())
    }

    pub(crate) fn require_frame(&self, index: usize) -> Result<()> {
        if index < self.frame_count {
            return Ok(());
        }
        Err(Error::invalid_argument(format_args!(
            "frame index {index} is out of range: the scene has {} frames, indexed from 0",
            self.frame_count
        )))
    }

    pub(crate) fn frame(&self, index: usize) -> Frame<'_> {
        Frame {
            number: index + 1,
            ids: &self.ids,
            states: self.states.wide(self.rows_of(index)),
        }
    }

    pub(crate) fn narrow_states(&self, index: usize) -> Cow<'_, [[f32; 6]]> {
        self.states.narrow(self.rows_of(index))
    }

    fn rows_of(&self, index: usize) -> Range<usize> {
        index * self.object_count()..(index + 1) * self.object_count()
    }

    fn require_room_for(&self, frames: usize) -> Result<()> {
        limits::FRAMES.check(frames)?;
        limits::ARRAY_VALUES.check(frames.saturating_mul(self.object_count() * 6))
    }
}

pub(crate) fn wrong_array(name: &str, dtype: DType, shape: &[usize], expected: &str) -> Error {
    let message = format!("`{name}` is {dtype} of shape {shape:?}; expected {expected}");
    ProblemKind::Schema.error(message)
}
