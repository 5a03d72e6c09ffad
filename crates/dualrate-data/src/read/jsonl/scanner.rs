//! A fast reader of frame records that are laid out exactly as the simulator writes them.
//!
//! It accepts only valid JSON and reports no errors: any surprise gives `None`, and serde_json
//! then reads the line.

use core_tensor::support::digits;

use super::frame::FrameRecord;
use crate::model::State;
use crate::read::json::parse_number;

const POWERS_OF_TEN: [f64; 8] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];

/// The text of each object's material in the last frame that was scanned. It is valid and never
/// used, and every frame repeats it, so it is compared and not parsed.
pub(super) type Materials = Vec<Vec<u8>>;

pub(super) fn scan(line: &[u8], record: &mut FrameRecord, materials: &mut Materials) -> Option<()> {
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
        let place = record.ids.len();
        record.ids.push(rest.after(br#"{"id": "#)?.integer()?);
        record.states.push(rest.type_and_state()?);
        if place == materials.len() {
            materials.push(b"}".to_vec());
        }
        rest.end_of_object(&mut materials[place])?;
        if rest.after(b", ").is_none() {
            return (rest.0 == b"]}").then_some(());
        }
    }
}

/// The part of a line that is still to be read.
struct Scanner<'a>(&'a [u8]);

impl<'a> Scanner<'a> {
    #[inline(always)]
    fn type_and_state(&mut self) -> Option<State> {
        self.after(br#", "type": "#)?.plain_string()?;
        Some([
            self.after(br#", "position": {"x": "#)?.number()?,
            self.after(br#", "y": "#)?.number()?,
            self.after(br#"}, "velocity": {"x": "#)?.number()?,
            self.after(br#", "y": "#)?.number()?,
            self.after(br#"}, "angle": "#)?.number()?,
            self.after(br#", "angular_velocity": "#)?.number()?,
        ])
    }

    /// Passes over the material, if there is one, and the object's closing brace.
    #[inline(always)]
    fn end_of_object(&mut self, known: &mut Vec<u8>) -> Option<()> {
        if !self.0.starts_with(known) {
            Self(self.0).new_end_of_object()?.clone_into(known);
        }
        self.0 = &self.0[known.len()..];
        Some(())
    }

    #[cold]
    fn new_end_of_object(mut self) -> Option<&'a [u8]> {
        let start = self.0;
        if self.after(br#", "material": {"mass": "#).is_some() {
            self.number()?;
            self.after(br#", "friction": "#)?.number()?;
            self.after(br#", "elasticity": "#)?.number()?;
            self.after(b"}")?;
        }
        self.after(b"}")?;
        Some(self.since(start))
    }

    /// Passes over `expected`, or stays where it is.
    #[inline(always)]
    fn after<const N: usize>(&mut self, expected: &[u8; N]) -> Option<&mut Self> {
        self.0 = self
            .0
            .split_first_chunk()
            .filter(|(start, _)| *start == expected)?
            .1;
        Some(self)
    }

    /// The bytes that were passed since the rest was `start`.
    fn since(&self, start: &'a [u8]) -> &'a [u8] {
        &start[..start.len() - self.0.len()]
    }

    /// A string of printable ASCII with no escapes.
    #[inline(always)]
    fn plain_string(&mut self) -> Option<&'a [u8]> {
        self.after(b"\"")?;
        let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
        let len = self.0.iter().position(|byte| !is_plain(byte))?;
        let text;
        (text, self.0) = self.0.split_at(len);
        self.after(b"\"")?;
        Some(text)
    }

    /// An integer of up to eight digits. If more follow, the next token fails.
    #[inline(always)]
    fn integer(&mut self) -> Option<i64> {
        let word = u64::from_le_bytes(*self.0.first_chunk()?);
        let len = whole_digits(word)?;
        self.0 = &self.0[len..];
        Some(digits::value(word, len) as i64)
    }

    #[inline(always)]
    fn number(&mut self) -> Option<f64> {
        let (value, len) = short_decimal(self.0).or_else(|| any_number(self.0))?;
        self.0 = &self.0[len..];
        Some(value)
    }

    fn skip_digits(&mut self) -> Option<()> {
        let len = self
            .0
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        self.0 = &self.0[len..];
        (len > 0).then_some(())
    }
}

/// The value and the length of a number with a point, up to eight digits and no exponent.
#[inline(always)]
fn short_decimal(text: &[u8]) -> Option<(f64, usize)> {
    let text: &[u8; 11] = text.first_chunk()?;
    let sign_len = usize::from(text[0] == b'-');
    let word_at = |start: usize| Some(u64::from_le_bytes(*text[start..].first_chunk()?));
    let word = word_at(sign_len)?;
    let whole_len = whole_digits(word).filter(|&len| len < 8)?;

    // The digits after the point move up by one place, over it.
    let fraction = u64::MAX << (8 * whole_len);
    let joined = word & !fraction | word_at(sign_len + 1)? & fraction;
    let digit_count = digits::count(joined);
    let len = sign_len + digit_count + 1;
    let is_short = text[sign_len + whole_len] == b'.'
        && digit_count > whole_len
        && matches!(text[len], b',' | b'}');
    if !is_short {
        return None;
    }
    // Both operands are exact, so the quotient is rounded as a full parser would round it.
    let scaled = f64::from(digits::value(joined, digit_count) as u32);
    let magnitude = scaled / POWERS_OF_TEN[digit_count - whole_len];
    // Signs are as good as random, so a branch on them would often be mispredicted.
    let bits = magnitude.to_bits() | (sign_len as u64) << 63;
    Some((f64::from_bits(bits), len))
}

/// The value and the length of any JSON number.
#[inline(never)]
fn any_number(text: &[u8]) -> Option<(f64, usize)> {
    let mut rest = Scanner(text);
    rest.after(b"-");
    if rest.after(b"0").is_none() {
        rest.skip_digits()?;
    }
    if rest.after(b".").is_some() {
        rest.skip_digits()?;
    }
    if let [b'e' | b'E', b'+' | b'-', after @ ..] | [b'e' | b'E', after @ ..] = rest.0 {
        rest.0 = after;
        rest.skip_digits()?;
    }
    let literal = rest.since(text);
    Some((parse_number(str::from_utf8(literal).ok()?)?, literal.len()))
}

/// How many digits start the word, unless there is none or a needless leading zero.
#[inline(always)]
fn whole_digits(word: u64) -> Option<usize> {
    let len = digits::count(word);
    let starts_with_zero = word as u8 == b'0';
    (len > 0 && !(starts_with_zero & (len > 1))).then_some(len)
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
        let is_scanned = {
            // Having seen the usual line must change nothing.
            let mut materials = Materials::new();
            scan(
                self::line("10", "-104.25").as_bytes(),
                &mut scanned,
                &mut materials,
            )
            .unwrap();
            scan(line, &mut scanned, &mut materials).is_some()
        };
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
        fn takes_every_short_decimal(number in r"-?(0|[1-9][0-9]{0,7})\.[0-9]{1,8}") {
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
