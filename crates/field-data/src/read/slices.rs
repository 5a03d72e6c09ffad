//! NumPy's basic indexing, such as `[:1000, -1, ..., ::4]`.

use std::ops::Range;

use core_tensor::{Error, Result};

/// The elements that are chosen along one axis of an array in a file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pick {
    pub(super) start: usize,
    pub(super) step: usize,
    pub(super) len: usize,
    /// An integer index leaves one element and no axis.
    pub(super) is_axis: bool,
}

impl Pick {
    pub(super) fn all(len: usize) -> Self {
        Self {
            start: 0,
            step: 1,
            len,
            is_axis: true,
        }
    }

    /// From the first chosen element to the last.
    pub(super) fn span(self) -> Range<usize> {
        match self.len {
            0 => 0..0,
            len => self.start..self.start + (len - 1) * self.step + 1,
        }
    }

    /// Every `step`th of the chosen elements in `range`.
    pub(super) fn within(self, range: Range<usize>, step: usize) -> Self {
        let len = range.len().div_ceil(step);
        Self {
            start: self.start + range.start * self.step,
            step: if len > 1 { self.step * step } else { 1 },
            len,
            ..self
        }
    }
}

/// Cuts `u[0][::2]` into `u` and the indices `0` and `::2`.
pub(super) fn split_slices(text: &str) -> (&str, Vec<&str>) {
    let (mut rest, mut slices) = (text, Vec::new());
    while let Some((before, inside)) = rest
        .strip_suffix(']')
        .and_then(|open| open.rsplit_once('['))
    {
        slices.insert(0, inside);
        rest = before;
    }
    (rest, slices)
}

/// Cuts at each `separator` that stands outside all brackets and parentheses.
pub(super) fn split_list(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |character| {
        match character {
            '[' | '(' => depth += 1,
            ']' | ')' => depth -= 1,
            _ => {}
        }
        character == separator && depth <= 0
    };
    text.split(is_separator).collect()
}

/// The text between parentheses that enclose all of it.
pub(super) fn in_parentheses(text: &str) -> Option<&str> {
    text.strip_prefix('(')?.strip_suffix(')')
}

/// Narrows `picks` by the indices that stand between one pair of brackets.
pub(super) fn apply(indices: &str, picks: &mut [Pick]) -> Result<()> {
    let mut axes: Vec<&mut Pick> = picks.iter_mut().filter(|pick| pick.is_axis).collect();
    let indices: Vec<&str> = indices.split_terminator(',').map(str::trim).collect();
    let (before, after) = match indices.iter().position(|&index| index == "...") {
        Some(at) => (&indices[..at], &indices[at + 1..]),
        None => (&indices[..], &[][..]),
    };
    let Some(spare) = axes.len().checked_sub(before.len() + after.len()) else {
        return Err(Error::invalid_argument("there are more indices than axes"));
    };
    axes.drain(before.len()..before.len() + spare);
    for (pick, index) in axes.into_iter().zip(before.iter().chain(after)) {
        *pick = choose(*pick, index)?;
    }
    Ok(())
}

fn choose(pick: Pick, index: &str) -> Result<Pick> {
    let (start, stop, step) = match index.split(':').map(str::trim).collect::<Vec<_>>()[..] {
        [position] => return choose_one(pick, integer(position)?),
        [start, stop] => (start, stop, ""),
        [start, stop, step] => (start, stop, step),
        _ => return Err(not_an_index(index)),
    };
    let len = pick.len as i128;
    let bound = |text: &str, default| -> Result<usize> {
        let bound = if text.is_empty() {
            default
        } else {
            integer(text)?
        };
        Ok(from_start(bound, len).clamp(0, len) as usize)
    };
    let step = if step.is_empty() { 1 } else { integer(step)? };
    if step < 1 {
        return Err(Error::invalid_argument("a step must be at least 1"));
    }
    Ok(pick.within(bound(start, 0)?..bound(stop, len)?, step as usize))
}

fn choose_one(pick: Pick, index: i128) -> Result<Pick> {
    let len = pick.len as i128;
    let position = from_start(index, len);
    if !(0..len).contains(&position) {
        return Err(Error::invalid_argument(format_args!(
            "the index {index} is out of range for an axis of length {len}"
        )));
    }
    let position = position as usize;
    Ok(Pick {
        is_axis: false,
        ..pick.within(position..position + 1, 1)
    })
}

fn from_start(index: i128, len: i128) -> i128 {
    if index < 0 { index + len } else { index }
}

fn integer(text: &str) -> Result<i128> {
    text.parse::<i64>()
        .map(i128::from)
        .map_err(|_| not_an_index(text))
}

fn not_an_index(text: &str) -> Error {
    Error::invalid_argument(format_args!(
        "{text:?} is no index; write an integer, START:STOP:STEP or one `...`"
    ))
}
