//! Compares the dispatches and copies of one pair of processes.

use std::cmp::Ordering;
use std::fmt::Display;
use std::iter;
use std::sync::Arc;

use foldhash::HashSet;

use super::field::Precision;
use super::pairing::Pair;
use super::report::Outcome;
use crate::FindingKind as Kind;
use crate::{Dispatch, Field, Finding, Format, MemoryCopy, Mismatch, Process, Side};

pub(super) fn compare(pair: Pair<'_>, ignored: &[Field], both_list_copies: bool) -> Outcome {
    let has = |format| pair.any(|process| process.format() == Some(format));
    let is_compared = |field: &Field| {
        !ignored.contains(field) && (*field != Field::Lds || !pair.any(Process::is_csv))
    };
    let mut comparison = Comparison {
        pair,
        fields: Field::OTHERS.into_iter().filter(is_compared).collect(),
        precision: if has(Format::Database) {
            Precision::Rounded
        } else {
            Precision::Exact
        },
        agreeing_launches: HashSet::default(),
        outcome: Outcome::default(),
    };
    comparison.dispatches();
    comparison.copies(both_list_copies && !pair.any(|process| !lists_copies(process)));
    comparison.outcome
}

/// The copies beside a CSV trace have no sizes, and are not compared.
pub(super) fn lists_copies(process: &Process) -> bool {
    process.copies().is_some() && !process.is_csv()
}

struct Comparison<'a> {
    pair: Pair<'a>,
    fields: Vec<Field>,
    precision: Precision,
    /// The addresses of pairs of launches that agree. They hold every field but the correlation.
    agreeing_launches: HashSet<[usize; 2]>,
    outcome: Outcome,
}

/// The record that a finding is about.
#[derive(Clone, Copy)]
enum Record<'a> {
    Dispatch(&'a Dispatch),
    Copy(&'a MemoryCopy),
}

impl<'a> Comparison<'a> {
    fn dispatches(&mut self) {
        let by_id = |process: Option<&'a Process>| {
            let dispatches = process.map_or(&[][..], Process::dispatches);
            let mut sorted: Vec<_> = dispatches
                .iter()
                .map(|d| (d.id().unwrap_or(0), d))
                .collect();
            sorted.sort_by_key(|&(id, _)| id);
            sorted
        };
        let (left, right) = rayon::join(|| by_id(self.pair.left), || by_id(self.pair.right));
        let [left, right] = [&left, &right].map(|sorted| sorted.chunk_by(|a, b| a.0 == b.0));

        for (left, right) in merge(left, right, |left, right| left[0].0.cmp(&right[0].0)) {
            let left = left.map(|records| self.first_of_id(Side::Left, records));
            let right = right.map(|records| self.first_of_id(Side::Right, records));
            match (left, right) {
                (Some(left), Some(right)) => self.partners(left, right),
                (Some(d), None) => self.lone(Kind::OnlyLeft, Side::Left, Record::Dispatch(d)),
                (None, Some(d)) => self.lone(Kind::OnlyRight, Side::Right, Record::Dispatch(d)),
                (None, None) => {}
            }
        }
    }

    /// Notes the faults that one side's records of an id have by themselves.
    fn first_of_id(&mut self, side: Side, records: &[(u64, &'a Dispatch)]) -> &'a Dispatch {
        let first = records[0].1;
        let record = Record::Dispatch(first);
        for _ in 1..records.len() {
            let cause = format_args!("the {side} side repeats this id");
            self.note(Kind::Duplicate, side, record, &cause);
        }
        if let Some(flaw) = first.flaw() {
            let cause = format_args!("invalid on the {side}: {flaw}");
            self.note(Kind::Invalid, side, record, &cause);
        }
        if let Some(reference) = first.launch.dangling {
            let cause = format_args!("its {} is missing on the {side}", reference.name());
            self.note(Kind::Dangling, side, record, &cause);
        }
        first
    }

    fn partners(&mut self, left: &Dispatch, right: &Dispatch) {
        self.outcome.matched += 1;
        let precision = self.precision;
        let first_mismatch = |fields: &[Field]| {
            let mismatch = |field: &Field| field.mismatch(left, right, precision);
            fields.iter().find_map(mismatch)
        };
        if left.flaw().is_none() && right.flaw().is_none() {
            match first_mismatch(&Field::TIMES) {
                Some(mismatch) => self.note_mismatch(Kind::TimeMismatch, left, mismatch),
                None => self.outcome.simultaneous += 1,
            }
        }
        let launches = [left, right].map(|dispatch| Arc::as_ptr(&dispatch.launch).addr());
        if left.correlation == right.correlation && self.agreeing_launches.contains(&launches) {
            return;
        }
        match first_mismatch(&self.fields) {
            Some(mismatch) => self.note_mismatch(Kind::FieldMismatch, left, mismatch),
            None => _ = self.agreeing_launches.insert(launches),
        }
    }

    fn copies(&mut self, are_comparable: bool) {
        let [left, right] = [Side::Left, Side::Right].map(|side| self.sorted_copies(side));
        if !are_comparable {
            return;
        }
        for partners in merge(left.into_iter(), right.into_iter(), |a, b| order(a, b)) {
            match partners {
                (Some(c), None) => self.lone(Kind::CopiesOnlyLeft, Side::Left, Record::Copy(c)),
                (None, Some(c)) => self.lone(Kind::CopiesOnlyRight, Side::Right, Record::Copy(c)),
                _ => {}
            }
        }
    }

    /// Also notes the invalid ones.
    fn sorted_copies(&mut self, side: Side) -> Vec<&'a MemoryCopy> {
        let copies = self.pair.side(side).map(Process::copies_or_none);
        let mut copies: Vec<_> = copies.into_iter().flatten().collect();
        copies.sort_by(|a, b| order(a, b));
        for &copy in &copies {
            if let Some(flaw) = copy.flaw() {
                let cause = format_args!("invalid on the {side}: {flaw}");
                self.note(Kind::Invalid, side, Record::Copy(copy), &cause);
            }
        }
        copies
    }

    fn lone(&mut self, kind: Kind, side: Side, record: Record<'_>) {
        let what = match self.pair.left.and(self.pair.right) {
            Some(_) => "it",
            None => "its process",
        };
        let cause = format_args!("only the {side} side has {what}");
        self.note(kind, side, record, &cause);
    }

    fn note(&mut self, kind: Kind, side: Side, record: Record<'_>, cause: &dyn Display) {
        self.outcome.add(kind, || Finding {
            side: Some(side),
            ..finding(self.pair, kind, record, cause)
        });
    }

    fn note_mismatch(&mut self, kind: Kind, dispatch: &Dispatch, mismatch: Mismatch) {
        self.outcome.add(kind, || {
            let mut finding = finding(self.pair, kind, Record::Dispatch(dispatch), &mismatch);
            finding.mismatch = Some(mismatch);
            finding
        });
    }
}

fn finding(pair: Pair<'_>, kind: Kind, record: Record<'_>, cause: &dyn Display) -> Finding {
    let (host, pid) = (pair.either(Process::host), pair.either(Process::pid));
    let process = match (
        host,
        pid,
        pair.either(Process::guid),
        pair.either(Process::path),
    ) {
        (Some(host), Some(pid), ..) => format!("{host} pid {pid}, "),
        (_, Some(pid), ..) => format!("pid {pid}, "),
        (.., Some(guid), _) => format!("guid {guid}, "),
        (.., Some(path)) => format!("{}, ", path.display()),
        _ => String::new(),
    };
    let (dispatch_id, record) = match record {
        Record::Dispatch(d) => (d.id(), format!("dispatch {}", known(d.id()))),
        Record::Copy(copy) => (None, describe(copy)),
    };
    Finding {
        kind,
        host: host.map(str::to_owned),
        pid,
        dispatch_id,
        side: None,
        mismatch: None,
        message: format!("{process}{record}: {cause}"),
    }
}

fn describe(copy: &MemoryCopy) -> String {
    let (direction, size) = (known(copy.direction()), known(copy.size()));
    let (start, end) = (known(copy.start()), known(copy.end()));
    format!("copy of {size} bytes from {start} to {end} ({direction})")
}

fn known(value: Option<impl Display>) -> String {
    value.map_or_else(|| "?".to_owned(), |value| value.to_string())
}

fn order<'a>(a: &'a MemoryCopy, b: &'a MemoryCopy) -> Ordering {
    let key = |copy: &'a MemoryCopy| (copy.start(), copy.end(), copy.direction(), copy.size());
    key(a).cmp(&key(b))
}

/// Walks two sorted sequences together, pairing equal items one to one.
fn merge<T>(
    left: impl Iterator<Item = T>,
    right: impl Iterator<Item = T>,
    order: impl Fn(&T, &T) -> Ordering,
) -> impl Iterator<Item = (Option<T>, Option<T>)> {
    let (mut left, mut right) = (left.peekable(), right.peekable());
    iter::from_fn(move || {
        let order = match (left.peek(), right.peek()) {
            (Some(left), Some(right)) => order(left, right),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => return None,
        };
        Some((
            left.next_if(|_| order.is_le()),
            right.next_if(|_| order.is_ge()),
        ))
    })
}
