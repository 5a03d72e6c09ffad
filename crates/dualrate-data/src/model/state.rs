//! The six numbers that describe a moving object, and the features made of them.

use std::array;
use std::borrow::Cow;
use std::f32::consts::{PI, TAU};
use std::ops::Range;

/// An object in one frame, in the order of [`COLUMNS`].
pub(crate) type State = [f64; 6];

pub(crate) const COLUMNS: [&str; 6] = ["x", "y", "vx", "vy", "angle", "angular velocity"];
const ANGLE: usize = 4;

/// The float type in which a cache holds states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Precision {
    /// Keeps the simulator's text exactly.
    #[default]
    F64,
    /// Half the size, but the last decimal of some frames' text changes.
    F32,
}

/// The states of all objects, frame after frame, as precise as their source.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum States {
    F32(Vec<f32>),
    F64(Vec<f64>),
}

impl States {
    /// Some states in float64, from which text is made.
    pub(crate) fn wide(&self, rows: Range<usize>) -> Cow<'_, [State]> {
        match self {
            Self::F32(values) => {
                let states = values.as_chunks::<6>().0[rows].iter();
                states.map(|state| state.map(f64::from)).collect()
            }
            Self::F64(values) => Cow::Borrowed(&values.as_chunks().0[rows]),
        }
    }

    /// Some states in float32, from which tensors are made.
    pub(crate) fn narrow(&self, rows: Range<usize>) -> Cow<'_, [[f32; 6]]> {
        match self {
            Self::F32(values) => Cow::Borrowed(&values.as_chunks().0[rows]),
            Self::F64(values) => {
                let states = values.as_chunks::<6>().0[rows].iter();
                states.map(|state| state.map(|x| x as f32)).collect()
            }
        }
    }

    pub(crate) fn extend(&mut self, states: &[State]) {
        let added = states.as_flattened();
        match self {
            Self::F32(values) => values.extend(added.iter().map(|&x| x as f32)),
            Self::F64(values) => values.extend_from_slice(added),
        }
    }

    /// Whether every number is finite as float32. Having no early exit lets the loops vectorise.
    pub(crate) fn are_finite(&self) -> bool {
        match self {
            Self::F32(values) => values.iter().fold(true, |all, x| all & x.is_finite()),
            Self::F64(values) => {
                let narrow = values.iter().map(|&x| x as f32);
                narrow.fold(true, |all, x| all & x.is_finite())
            }
        }
    }
}

/// A state as the model sees it before scaling: its angle is wrapped.
pub(crate) fn state_features(mut state: [f32; 6]) -> [f32; 6] {
    state[ANGLE] = wrap(state[ANGLE]);
    state
}

/// The step between two states before scaling: the difference of the angles is wrapped.
pub(crate) fn delta_features(current: [f32; 6], next: [f32; 6]) -> [f32; 6] {
    state_features(array::from_fn(|column| next[column] - current[column]))
}

/// Folds an angle into -π..=π, rounding at each step as NumPy does in float32.
fn wrap(angle: f32) -> f32 {
    let shifted = angle + PI;
    // Most angles need no remainder, which is a slow library call.
    if (0.0..TAU).contains(&shifted) {
        return shifted - PI;
    }
    shifted.rem_euclid(TAU) - PI
}
