//! Looks for the usual causes of a failure.
//!
//! A few elements are tried first, so that a cause that does not apply costs almost nothing.

use std::collections::HashSet;

use super::opener::Opener;
use super::outcome::{Hint, Outcome};
use super::report::Entry;
use super::selection::Pairing;
use super::side::Opened;
use crate::analyse::compare::{Operand, Operands};
use crate::io::Tracker;
use crate::support::try_map;
use crate::{Comparison, ErrorKind, Result, Shape, Tensor, Tolerance};

/// How many elements are tried before all of them.
const SAMPLE_LEN: usize = 32;
/// For how many failures a match under another name is looked for.
const MAX_SEARCHES: usize = 256;
/// How many tensors of the right shape are sampled, in one search.
const MAX_SAMPLED: usize = 1024;
/// How many tensors whose samples agree are compared in full, in one search.
const MAX_CANDIDATES: usize = 4;

pub(super) struct Hints<'a> {
    opener: Opener<'a>,
    tracker: &'a Tracker,
}

/// A few elements of a tensor.
struct Sample<'a> {
    pairing: &'a Pairing<'a>,
    /// The whole tensor's.
    shape: Shape,
    values: Tensor,
}

impl<'a> Hints<'a> {
    pub(super) fn new(opener: Opener<'a>, tracker: &'a Tracker) -> Self {
        Self { opener, tracker }
    }

    /// Why two tensors of one name fail, if they themselves tell.
    pub(super) fn of_pair(
        &self,
        [actual, expected]: [&Opened; 2],
        comparison: &Comparison,
        tolerance: &Tolerance,
    ) -> Result<Option<Hint>> {
        if comparison.passed() || comparison.is_exact() {
            return Ok(None);
        }
        let are_floats = actual.dtype().is_float() && expected.dtype().is_float();
        let half_an_ulp = Tolerance::exact().ulps(0.5);
        if are_floats && !comparison.dtype_match() && self.agree(actual, expected, &half_an_ulp)? {
            return Ok(Some(Hint::Rounded));
        }
        if comparison.mismatches() == Some(0) {
            return Ok(None);
        }
        if let Some(transposed) = actual.transposed()
            && self.agree(&transposed, expected, tolerance)?
        {
            return Ok(Some(Hint::Transposed));
        }
        let agree_squeezed = !comparison.shape_match()
            && self.agree(&actual.squeezed(), &expected.squeezed(), tolerance)?;
        Ok(agree_squeezed.then_some(Hint::UnitAxes))
    }

    /// Gives failures that have no hint yet the other side's tensor that matches under another name.
    pub(super) fn add_other_names(
        &self,
        pairings: &[Pairing<'_>],
        entries: &mut [Entry],
    ) -> Result<()> {
        let failures = pairings.iter().zip(entries);
        let (of_actual, of_expected) = failures
            .filter(|(_, entry)| is_unexplained(entry))
            .take(MAX_SEARCHES)
            .partition(|(pairing, _)| pairing.actual.is_some());
        self.search(Direction::AmongExpected, of_actual, pairings)?;
        self.search(Direction::AmongActual, of_expected, pairings)
    }

    fn search(
        &self,
        direction: Direction,
        failures: Vec<(&Pairing<'_>, &mut Entry)>,
        pairings: &[Pairing<'_>],
    ) -> Result<()> {
        let open_own = |pairing: &Pairing<'_>| direction.reversed().open(&self.opener, pairing);
        let open_other = |pairing: &Pairing<'_>| direction.open(&self.opener, pairing);
        let sought = try_map(&failures, |(pairing, _)| {
            self.sample(pairing, open_own(pairing))
        })?;
        let shapes: HashSet<_> = sought.iter().flatten().map(|own| &own.shape).collect();
        if shapes.is_empty() {
            return Ok(());
        }
        let others = try_map(pairings, |pairing| {
            let fitting = open_other(pairing).filter(|other| shapes.contains(other.shape()));
            self.sample(pairing, fitting)
        })?;
        let mut others: Vec<_> = others.into_iter().flatten().collect();
        // A tensor that has no partner is the likelier match.
        others.sort_by_key(|other| other.pairing.actual.and(other.pairing.expected).is_some());

        let hints = try_map(&sought, |own| match own {
            Some(own) => self.find_match(direction, own, &others),
            None => Ok(None),
        })?;
        for ((_, entry), hint) in failures.into_iter().zip(hints) {
            entry.hint = hint;
        }
        Ok(())
    }

    fn find_match(
        &self,
        direction: Direction,
        own: &Sample<'_>,
        others: &[Sample<'_>],
    ) -> Result<Option<Hint>> {
        let tolerance = self.opener.options.tolerance_of(&own.pairing.name);
        let fitting = others.iter().filter(|other| other.shape == own.shape);
        let candidates = fitting.take(MAX_SAMPLED).filter(|other| {
            let [actual, expected] = direction.arrange(&own.values, &other.values);
            other.pairing.name != own.pairing.name && samples_agree(actual, expected, tolerance)
        });
        for other in candidates.take(MAX_CANDIDATES) {
            let [actual, expected] = direction.arrange(own.pairing, other.pairing);
            if let Ok(Some(actual)) = self.opener.open_actual(actual)
                && let Ok(Some(expected)) = self.opener.open_expected(expected)
                && self.agree(&actual, &expected, tolerance)?
            {
                return Ok(Some(direction.hint(other.pairing.name.clone())));
            }
        }
        Ok(None)
    }

    /// `None` also if the sample is constant: one bias of zeros matches any other.
    fn sample<'p>(
        &self,
        pairing: &'p Pairing<'p>,
        tensor: Option<Opened>,
    ) -> Result<Option<Sample<'p>>> {
        self.tracker.advance(0)?;
        Ok(tensor.and_then(|tensor| {
            let values = sample_of(&tensor).filter(|values| !is_constant(values))?;
            Some(Sample {
                pairing,
                shape: tensor.shape().clone(),
                values,
            })
        }))
    }

    /// Whether all values pass, whatever the dtypes. What cannot be read gives no hint, and no error.
    fn agree(&self, actual: &Opened, expected: &Opened, tolerance: &Tolerance) -> Result<bool> {
        let may_agree = actual.shape() == expected.shape()
            && (self.opener.expected.check_expansion(expected.byte_len())).is_ok()
            && (sample_of(actual).zip(sample_of(expected)))
                .is_some_and(|(actual, expected)| samples_agree(&actual, &expected, tolerance));
        if !may_agree {
            return Ok(false);
        }
        let verdict = actual.verified().and_then(|actual| {
            let expected = expected.verified()?;
            let operands = Operands {
                advance: &|_| self.tracker.advance(0),
                ..Operands::new(&actual, &expected)
            };
            operands.pass(&tolerance.check_dtype(false))
        });
        match verdict {
            Err(error) if error.kind() != ErrorKind::Cancelled => Ok(false),
            verdict => verdict,
        }
    }
}

/// The side on which a match is looked for.
#[derive(Clone, Copy)]
enum Direction {
    AmongExpected,
    AmongActual,
}

impl Direction {
    fn reversed(self) -> Self {
        match self {
            Self::AmongExpected => Self::AmongActual,
            Self::AmongActual => Self::AmongExpected,
        }
    }

    fn open(self, opener: &Opener<'_>, pairing: &Pairing<'_>) -> Option<Opened> {
        match self {
            Self::AmongExpected => opener.open_expected(pairing).ok()?,
            Self::AmongActual => opener.open_actual(pairing).ok()?,
        }
    }

    /// The actual one of the two, and then the expected one.
    fn arrange<T>(self, own: T, other: T) -> [T; 2] {
        match self {
            Self::AmongExpected => [own, other],
            Self::AmongActual => [other, own],
        }
    }

    fn hint(self, name: String) -> Hint {
        match self {
            Self::AmongExpected => Hint::MatchesExpected(name),
            Self::AmongActual => Hint::MatchesActual(name),
        }
    }
}

fn is_unexplained(entry: &Entry) -> bool {
    let values_differ = match &entry.outcome {
        Outcome::Compared(comparison) => comparison.mismatches() != Some(0),
        Outcome::OnlyInActual | Outcome::OnlyInExpected => true,
        Outcome::Unreadable(_) => false,
    };
    values_differ && entry.hint.is_none()
}

/// The start of the middle row. The first row is often padding.
fn sample_of(tensor: &Opened) -> Option<Tensor> {
    if tensor.shape().element_count() == 0 {
        return None;
    }
    let layout = tensor.layout().squeezed();
    let (&row_len, outer) = layout.shape().split_last().unwrap_or((&1, &[]));
    let middle: Vec<usize> = outer.iter().map(|len| len / 2).collect();
    let part = layout.part(&middle, 0..row_len.min(SAMPLE_LEN));
    let bytes = tensor.read_part(&part, &mut Vec::new()).ok()?.to_vec();
    Tensor::from_bytes(tensor.dtype(), part.shape(), bytes).ok()
}

fn samples_agree(actual: &Tensor, expected: &Tensor, tolerance: &Tolerance) -> bool {
    let verdict = Operands::new(actual, expected).pass(&tolerance.check_dtype(false));
    verdict.unwrap_or(false)
}

fn is_constant(sample: &Tensor) -> bool {
    let (bytes, size) = (sample.bytes(), sample.dtype().size());
    bytes.chunks(size).all(|element| element == &bytes[..size])
}
