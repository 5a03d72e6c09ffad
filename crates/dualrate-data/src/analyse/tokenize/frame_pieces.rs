//! A frame's ids, straight from its numbers.
//!
//! Each piece is a literal, perhaps a minus sign, and a number, so a table finds its ids without
//! any text. Threads share the table, and fill it as they go.

use std::sync::{Arc, OnceLock};

use super::alphabet::Alphabet;
use super::engine::Engine;
use super::piece_table::PieceTable;
use super::template::Template;
use crate::model::{Decimal, Frame, Motion, State, shows_rotation};

const MAX_DIGITS: usize = u64::MAX.ilog10() as usize + 1;

/// The text between two numbers of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Literal {
    Start,
    Title,
    AtRest,
    InMotion,
    MovingCount,
    ObjectCount,
    SomeMoving,
    Position,
    Comma,
    Velocity,
    Angle,
    Spin,
    Point,
    NextAfterVelocity,
    NextAfterSpin,
    EndAfterVelocity,
    EndAfterSpin,
}

/// The text of each [`Literal`], in its order. A frame in a context ends with a blank line.
const LITERALS: [&str; Literal::EndAfterSpin as usize + 1] = [
    "Frame ",
    ": Frame ",
    ": All objects are at rest.\n  obj_",
    ": All objects are in motion.\n  obj_",
    ": ",
    " of ",
    " objects are moving.\n  obj_",
    ": pos=(",
    ", ",
    "), vel=(",
    "), a=",
    ", av=",
    ".",
    ")\n  obj_",
    "\n  obj_",
    ")\n\n",
    "\n\n",
];

/// The pieces that share a literal and a sign.
#[derive(Default)]
struct Row {
    /// Thirteen ids leave a slot the size of a cache line.
    by_number: PieceTable<13>,
    by_digit_count: [OnceLock<Option<Template>>; MAX_DIGITS + 1],
}

pub(super) struct FramePieces {
    engine: Arc<Engine>,
    guard_ids: Vec<u32>,
    rows: Box<[[Row; 2]; LITERALS.len()]>,
    /// The point and four decimals. Half of all look-ups go here at random, so its slots are small.
    decimals: PieceTable<5>,
}

impl FramePieces {
    pub(super) fn new(engine: Arc<Engine>, guard_ids: Vec<u32>) -> Self {
        Self {
            engine,
            guard_ids,
            rows: Box::default(),
            decimals: PieceTable::default(),
        }
    }

    /// Every character that a frame's text can hold.
    pub(super) fn alphabet() -> Alphabet {
        let texts = LITERALS.into_iter().chain(["-0123456789", "nan", "inf"]);
        texts.flat_map(str::bytes).collect()
    }

    /// Appends the ids of the frame and a blank line. `None`, with some of them appended, if the
    /// frame has no objects or a value that is huge or not finite.
    pub(super) fn encode(&self, frame: &Frame<'_>, ids: &mut Vec<u32>) -> Option<()> {
        let mut before_id = self.push_title(frame, ids)?;
        let mut end = None;
        for (&id, state) in frame.ids.iter().zip(frame.states.iter()) {
            self.push(before_id, id < 0, id.unsigned_abs().try_into().ok()?, ids)?;
            (before_id, end) = match self.push_state(state, ids)? {
                Literal::Spin => (Literal::NextAfterSpin, Some(Literal::EndAfterSpin)),
                _ => (Literal::NextAfterVelocity, Some(Literal::EndAfterVelocity)),
            };
        }
        self.push(end?, false, 0, ids)
    }

    /// Appends the first line up to its last number, and returns the literal that follows.
    fn push_title(&self, frame: &Frame<'_>, ids: &mut Vec<u32>) -> Option<Literal> {
        let mut push_count = |literal, count: usize| self.push(literal, false, count as u64, ids);
        push_count(Literal::Start, frame.number)?;
        push_count(Literal::Title, frame.number)?;
        match Motion::of(&frame.states) {
            Motion::None => Some(Literal::AtRest),
            Motion::All => Some(Literal::InMotion),
            Motion::Some { moving, count } => {
                push_count(Literal::MovingCount, moving)?;
                push_count(Literal::ObjectCount, count)?;
                Some(Literal::SomeMoving)
            }
        }
    }

    /// Appends an object's numbers, and returns the literal before the last of them.
    fn push_state(&self, state: &State, ids: &mut Vec<u32>) -> Option<Literal> {
        use Literal::{Angle, Comma, Point, Position, Spin, Velocity};

        let literals: &[Literal] = if shows_rotation(state) {
            &[Position, Comma, Velocity, Comma, Angle, Spin]
        } else {
            &[Position, Comma, Velocity, Comma]
        };
        for (&literal, &value) in literals.iter().zip(state) {
            let decimal = Decimal::new(value)?;
            self.push(literal, decimal.is_negative, decimal.whole, ids)?;
            let work_out = || self.work_out(Point, false, decimal.fraction);
            self.decimals.push(decimal.fraction, ids, work_out)?;
        }
        literals.last().copied()
    }

    #[inline]
    fn push(&self, literal: Literal, minus: bool, number: u64, ids: &mut Vec<u32>) -> Option<()> {
        let table = &self.row(literal, minus).by_number;
        table.push(number, ids, || self.work_out(literal, minus, number))
    }

    #[cold]
    fn work_out(&self, literal: Literal, minus: bool, number: u64) -> Option<Vec<u32>> {
        let digits = match literal {
            Literal::EndAfterVelocity | Literal::EndAfterSpin => String::new(),
            Literal::Point => format!("{number:04}"),
            _ => number.to_string(),
        };
        let engine = &*self.engine;
        let template = self.row(literal, minus).by_digit_count[digits.len()].get_or_init(|| {
            let text = [LITERALS[literal as usize], if minus { "-" } else { "" }].concat();
            Template::new(engine, literal != Literal::Start, &text, digits.len())
        });
        template.as_ref()?.encode(engine, &self.guard_ids, &digits)
    }

    fn row(&self, literal: Literal, minus: bool) -> &Row {
        &self.rows[literal as usize][usize::from(minus)]
    }
}
