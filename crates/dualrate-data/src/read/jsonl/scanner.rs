//! A fast reader of frame records that are laid out exactly as the simulator writes them.
//!
//! It accepts only valid JSON and reports no errors: any surprise gives `None`, and serde_json
//! then reads the line.

use super::frame::FrameRecord;
use crate::model::State;
use crate::read::json::parse_number;

/// An integer of this many digits is exact as a float, and so is its power of ten. Their quotient
/// is then correctly rounded.
const EXACT_DIGITS: usize = 15;
const POWERS_OF_TEN: [f64; EXACT_DIGITS + 1] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
];

pub(super) fn scan(line: &[u8], record: &mut FrameRecord) -> Option<()> {
    let mut rest = Scanner(line);
    record.number = rest.after(br#"{"frame": "#)?.integer()?;
    let description = rest.after(br#", "description": "#)?.plain_string()?;
    str::from_utf8(description)
        .ok()?
        .clone_into(&mut record.description);

    record.ids.clear();
    record.states.clear();
    rest.after(br#", "objects": ["#)?;
    loop {
        record.ids.push(rest.after(br#"{"id": "#)?.integer()?);
        record.states.push(rest.object_after_id()?);
        if rest.after(b", ").is_none() {
            return (rest.0 == b"]}").then_some(());
        }
    }
}

/// The part of a line that is still to be read.
struct Scanner<'a>(&'a [u8]);

impl<'a> Scanner<'a> {
    fn object_after_id(&mut self) -> Option<State> {
        self.after(br#", "type": "#)?.plain_string()?;
        let state = [
            self.after(br#", "position": {"x": "#)?.number()?,
            self.after(br#", "y": "#)?.number()?,
            self.after(br#"}, "velocity": {"x": "#)?.number()?,
            self.after(br#", "y": "#)?.number()?,
            self.after(br#"}, "angle": "#)?.number()?,
            self.after(br#", "angular_velocity": "#)?.number()?,
        ];
        if self.after(br#", "material": {"mass": "#).is_some() {
            self.number()?;
            self.after(br#", "friction": "#)?.number()?;
            self.after(br#", "elasticity": "#)?.number()?;
            self.after(b"}")?;
        }
        self.after(b"}")?;
        Some(state)
    }

    /// Passes over `expected`, or stays where it is.
    #[inline(always)]
    fn after<const N: usize>(&mut self, expected: &[u8; N]) -> Option<&mut Self> {
        self.0 = self.0.strip_prefix(expected)?;
        Some(self)
    }

    /// A string of printable ASCII with no escapes.
    fn plain_string(&mut self) -> Option<&'a [u8]> {
        self.after(b"\"")?;
        let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
        let len = self.0.iter().position(|byte| !is_plain(byte))?;
        let text;
        (text, self.0) = self.0.split_at(len);
        self.after(b"\"")?;
        Some(text)
    }

    fn integer(&mut self) -> Option<i64> {
        let (value, len) = self.whole_digits()?;
        (len <= EXACT_DIGITS).then_some(value as i64)
    }

    #[inline(always)]
    fn number(&mut self) -> Option<f64> {
        let start = self.0;
        let is_negative = self.0.first() == Some(&b'-');
        self.0 = &self.0[usize::from(is_negative)..];
        let (whole, whole_len) = self.whole_digits()?;
        if self.after(b".").is_none() {
            return self.unusual_number(start);
        }
        let (digits, decimals) = self.digits(whole)?;
        if whole_len + decimals > EXACT_DIGITS || matches!(self.0, [b'e' | b'E', ..]) {
            return self.unusual_number(start);
        }
        let magnitude = digits as i64 as f64 / POWERS_OF_TEN[decimals];
        // Signs are as good as random, so a branch on them would often be mispredicted.
        let sign = u64::from(is_negative) << 63;
        Some(f64::from_bits(magnitude.to_bits() | sign))
    }

    /// Finishes an integer, or a number with an exponent or many digits, that began at `start`.
    #[cold]
    fn unusual_number(&mut self, start: &[u8]) -> Option<f64> {
        if let [b'e' | b'E', b'+' | b'-', rest @ ..] | [b'e' | b'E', rest @ ..] = self.0 {
            self.0 = rest;
            self.digits(0)?;
        }
        let literal = &start[..start.len() - self.0.len()];
        parse_number(str::from_utf8(literal).ok()?)
    }

    /// Digits with no needless leading zero.
    #[inline(always)]
    fn whole_digits(&mut self) -> Option<(u64, usize)> {
        let starts_with_zero = self.0.first() == Some(&b'0');
        let (value, len) = self.digits(0)?;
        (!(starts_with_zero & (len > 1))).then_some((value, len))
    }

    /// Appends one or more digits to `value`, which may wrap, and counts them.
    #[inline(always)]
    fn digits(&mut self, mut value: u64) -> Option<(u64, usize)> {
        let before = self.0.len();
        while let [digit @ b'0'..=b'9', rest @ ..] = self.0 {
            value = value.wrapping_mul(10).wrapping_add((digit - b'0').into());
            self.0 = rest;
        }
        let len = before - self.0.len();
        (len > 0).then_some((value, len))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn line(id: &str, number: &str) -> String {
        let material = format!(r#"{{"mass": {number}, "friction": 0.5, "elasticity": 1}}"#);
        let object = format!(
            r#"{{"id": {id}, "type": "circle", "position": {{"x": {number}, "y": 2.5}}, "velocity": {{"x": -0.0, "y": 1e-05}}, "angle": 3, "angular_velocity": {number}"#
        );
        format!(
            r#"{{"frame": 12, "description": "At rest.", "objects": [{object}, "material": {material}}}, {object}}}]}}"#
        )
    }

    /// Whether the scanner took the line, having checked that it then agrees with serde_json.
    fn is_scanned(line: &[u8]) -> bool {
        let mut scanned = FrameRecord::default();
        let is_scanned = scan(line, &mut scanned).is_some();
        if is_scanned {
            let parsed = FrameRecord::parse_any_layout(line).unwrap();
            // Debug output tells -0.0 from 0.0 and shows every digit.
            assert_eq!(format!("{scanned:?}"), format!("{parsed:?}"));
        }
        is_scanned
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 500,
            rng_seed: RngSeed::Fixed(8),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn takes_every_json_number(
            number in r"-?(0|[1-9][0-9]{0,11})(\.[0-9]{1,12})?([eE][+-]?[0-9]{1,3})?",
        ) {
            prop_assert!(is_scanned(line("7", &number).as_bytes()));
        }

        #[test]
        fn agrees_on_what_may_not_be_a_number(id in "[-0-9.]{0,3}", number in "[-+0-9.eE]{0,5}") {
            is_scanned(line(&id, "1.5").as_bytes());
            is_scanned(line("7", &number).as_bytes());
        }

        #[test]
        fn agrees_after_a_byte_is_changed(at: prop::sample::Index, byte: u8) {
            let mut line = line("10", "-104.25").into_bytes();
            *at.get_mut(&mut line) = byte;
            is_scanned(&line);
        }
    }
}
