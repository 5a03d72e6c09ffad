//! JSON as Python writes and reads it, on top of serde_json.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::io::Read;

use core_tensor::io::{PythonFloat, TextReader};
use core_tensor::support::Limit;
use core_tensor::{Error, Result};
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// Literals beyond any float, which stand in for the words that serde_json refuses.
const NAN: &str = "9e99999";
const INFINITY: &str = "1e999999";

/// A whole text in any ordinary encoding.
pub(crate) fn read_text(reader: impl Read, limit: Limit) -> Result<String> {
    let bytes = limit.read_to_end(TextReader::new(reader)?)?;
    String::from_utf8(bytes).map_err(|error| not_utf8(error.utf8_error()))
}

fn not_utf8(error: std::str::Utf8Error) -> Error {
    let offset = error.valid_up_to();
    Error::malformed(format_args!("the text is not UTF-8 at byte {offset}"))
}

/// Parses one line, in which `NaN` and `Infinity` may stand bare.
pub(super) fn parse_line<T: DeserializeOwned>(line: &[u8]) -> Result<T> {
    let text = str::from_utf8(line).map_err(not_utf8)?;
    serde_json::from_str(&replace_bare_words(text)).map_err(|error| describe(&error))
}

fn describe(error: &serde_json::Error) -> Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |m| m.0);
    let hint = if error.is_eof() { "; cut short?" } else { "" };
    Error::malformed(format_args!("column {}: {cause}{hint}", error.column()))
}

/// Turns `NaN` and `Infinity` outside strings into numbers that [`Number`] turns back.
pub(super) fn replace_bare_words(text: &str) -> Cow<'_, str> {
    const WORDS: [(&str, &str); 2] = [("NaN", NAN), ("Infinity", INFINITY)];
    if !WORDS.iter().any(|(word, _)| text.contains(word)) {
        return Cow::Borrowed(text);
    }
    let mut replaced = String::with_capacity(text.len());
    let (mut in_string, mut is_escaped) = (false, false);
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        let word = WORDS.iter().find(|(word, _)| rest.starts_with(word));
        if let Some((word, number)) = word.filter(|_| !in_string) {
            replaced.push_str(number);
            rest = &rest[word.len()..];
            continue;
        }
        in_string ^= next == '"' && !is_escaped;
        is_escaped = next == '\\' && !is_escaped;
        replaced.push(next);
        rest = &rest[next.len_utf8()..];
    }
    Cow::Owned(replaced)
}

/// The float that Python makes of a JSON value, if that is a number.
pub(super) fn parse_number(literal: &str) -> Option<f64> {
    match literal {
        NAN => Some(f64::NAN),
        // An integer has no negative zero.
        "-0" => Some(0.0),
        _ => literal.parse().ok(),
    }
}

/// A number, correctly rounded.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Number(pub(super) f64);

/// A whole number, which may be written `3.0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Integer(pub(super) i64);

/// A value that is only ever printed, as Python's `str` would.
#[derive(Clone, Debug, Default)]
pub(super) enum Printed {
    #[default]
    Null,
    Text(String),
    Integer(String),
    Float(f64),
    Bool(bool),
    /// `[]` or `{}`.
    Empty(String),
}

impl Printed {
    /// Whether Python takes the value for true.
    pub(super) fn is_set(&self) -> bool {
        match self {
            Self::Null | Self::Empty(_) => false,
            Self::Text(text) => !text.is_empty(),
            Self::Integer(digits) => digits != "0",
            Self::Float(value) => *value != 0.0,
            Self::Bool(value) => *value,
        }
    }

    pub(super) fn as_number(&self) -> Option<f64> {
        match self {
            Self::Integer(digits) => digits.parse().ok(),
            Self::Float(value) => Some(*value),
            _ => None,
        }
    }
}

impl Display for Printed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("None"),
            Self::Text(text) | Self::Integer(text) | Self::Empty(text) => f.write_str(text),
            Self::Float(value) => PythonFloat(*value).fmt(f),
            Self::Bool(value) => f.write_str(if *value { "True" } else { "False" }),
        }
    }
}

/// Reads a value from its JSON text, which keeps what serde's data model would lose.
fn from_literal<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    expected: &str,
    convert: impl FnOnce(&str) -> Option<T>,
) -> Result<T, D::Error> {
    let literal = <&RawValue>::deserialize(deserializer)?.get();
    convert(literal)
        .ok_or_else(|| D::Error::custom(format_args!("expected {expected}, found {literal:.40}")))
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        from_literal(deserializer, "a number", parse_number).map(Self)
    }
}

impl<'de> Deserialize<'de> for Integer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let whole = |literal: &str| literal.strip_suffix(".0").unwrap_or(literal).parse().ok();
        from_literal(deserializer, "a 64-bit integer", whole).map(Self)
    }
}

impl<'de> Deserialize<'de> for Printed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let is_integer = |literal: &str| literal.bytes().all(|b| b == b'-' || b.is_ascii_digit());
        let convert = |literal: &str| match literal {
            "null" => Some(Self::Null),
            "[]" | "{}" => Some(Self::Empty(literal.to_owned())),
            "true" | "false" => Some(Self::Bool(literal == "true")),
            "-0" => Some(Self::Integer("0".to_owned())),
            _ if literal.starts_with('"') => serde_json::from_str(literal).ok().map(Self::Text),
            _ if is_integer(literal) => Some(Self::Integer(literal.to_owned())),
            _ => parse_number(literal).map(Self::Float),
        };
        from_literal(deserializer, "text or a number", convert)
    }
}
