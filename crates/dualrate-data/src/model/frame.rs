//! A frame in words. `tokenize::frame_pieces` spells the same text in token ids.

use std::borrow::Cow;
use std::fmt::{self, Display};

use super::{Decimal, Fixed, State};

const SPEED_THRESHOLD: f64 = 1.0;
const ROTATION_THRESHOLD: f64 = 0.001;

/// What one frame's text is made of.
#[derive(Clone, Debug)]
pub(crate) struct Frame<'a> {
    /// Counted from 1.
    pub(crate) number: usize,
    pub(crate) ids: &'a [i128],
    pub(crate) states: Cow<'a, [State]>,
}

/// How many of a frame's objects move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Motion {
    None,
    All,
    Some { moving: usize, count: usize },
}

impl Motion {
    pub(crate) fn of(states: &[State]) -> Self {
        let is_fast = |speed: f64| speed.abs() > SPEED_THRESHOLD;
        let is_moving = |&&[_, _, vx, vy, ..]: &&State| is_fast(vx) || is_fast(vy);
        let count = states.len();
        match states.iter().filter(is_moving).count() {
            0 => Self::None,
            moving if moving == count => Self::All,
            moving => Self::Some { moving, count },
        }
    }
}

/// Whether an object's line gives its angle and angular velocity.
pub(crate) fn shows_rotation(&[.., angle, spin]: &State) -> bool {
    angle.abs() > ROTATION_THRESHOLD || spin.abs() > ROTATION_THRESHOLD
}

impl Frame<'_> {
    /// Whether the text is what the simulator writes for these `states` and this `description`.
    pub(crate) fn reads_as(&self, description: &str, states: &[State]) -> bool {
        let mut pairs = self.states.iter().zip(states);
        description == self.description() && pairs.all(|(a, b)| a == b || print_alike(a, b))
    }

    pub(crate) fn description(&self) -> String {
        format!("Frame {}: {}.", self.number, Motion::of(&self.states))
    }
}

fn print_alike(a: &State, b: &State) -> bool {
    let shown = |state| if shows_rotation(state) { 6 } else { 4 };
    let same_digits = |(&a, &b): (&f64, &f64)| match (Decimal::new(a), Decimal::new(b)) {
        (Some(a), Some(b)) => a == b,
        _ => Fixed::<4>(a).to_string() == Fixed::<4>(b).to_string(),
    };
    shown(a) == shown(b) && a.iter().zip(b).take(shown(a)).all(same_digits)
}

impl Display for Motion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("All objects are at rest"),
            Self::All => f.write_str("All objects are in motion"),
            Self::Some { moving, count } => write!(f, "{moving} of {count} objects are moving"),
        }
    }
}

impl Display for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The number appears twice in the text that the models were trained on.
        writeln!(f, "Frame {}: {}", self.number, self.description())?;
        for (id, state) in self.ids.iter().zip(self.states.iter()) {
            let [x, y, vx, vy, angle, spin] = state.map(Fixed::<4>);
            write!(f, "  obj_{id}: pos=({x}, {y}), vel=({vx}, {vy})")?;
            if shows_rotation(state) {
                write!(f, ", a={angle}, av={spin}")?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
