//! JSON values as Python's `json` module types them.
//!
//! serde_json checks the syntax, and values stay text until they are asked for. So integers of any
//! size are still integers, and a line of any shape takes no memory beyond its own.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer as _, MapAccess, SeqAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::Checked;
use crate::model::MAX_INTEGER;

/// About where Python runs out of stack.
const MAX_DEPTH: usize = 1000;

/// The most characters of a value that a message repeats.
const EXCERPT_LEN: usize = 200;

/// The text of one well-formed value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Json<'a>(&'a str);

/// What an object holds under one key. The last of repeated values counts, as in Python.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Member<'a> {
    pub(super) value: Option<Json<'a>>,
    is_repeated: bool,
}

impl Member<'_> {
    pub(super) fn check_once(self, object: impl fmt::Display, key: &str) -> Checked<()> {
        if self.is_repeated {
            return Err(format!("{object} has a repeated key: '{key}'"));
        }
        Ok(())
    }
}

impl<'a> Json<'a> {
    pub(super) fn parse(text: &'a str) -> Checked<Self> {
        serde_json::from_str(text).map(Self::new).map_err(|error| {
            let cause = error
                .to_string()
                .replace(" at line 1 column ", " at column ");
            format!("Invalid JSON: {cause}")
        })
    }

    fn new(raw: &'a RawValue) -> Self {
        Self(raw.get())
    }

    pub(super) fn source(self) -> &'a str {
        self.0
    }

    pub(super) fn type_name(self) -> &'static str {
        match self.0.as_bytes() {
            [b'{', ..] => "dict",
            [b'[', ..] => "list",
            [b'"', ..] => "str",
            [b't' | b'f', ..] => "bool",
            [b'n', ..] => "NoneType",
            number if number.iter().any(|byte| b".eE".contains(byte)) => "float",
            _ => "int",
        }
    }

    pub(super) fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub(super) fn is_list(self) -> bool {
        self.0.starts_with('[')
    }

    pub(super) fn is_negative(self) -> bool {
        self.0.starts_with('-') && self.float().is_some_and(|number| number < 0.0)
    }

    /// The value of an integer from 0 to [`MAX_INTEGER`].
    pub(super) fn integer(self) -> Option<u64> {
        let value = self.0.parse::<i128>().ok()?.try_into().ok()?;
        (value <= MAX_INTEGER).then_some(value)
    }

    pub(super) fn float(self) -> Option<f64> {
        self.0.parse().ok()
    }

    /// The content of a string. Python allows half a surrogate pair; here it becomes U+FFFD.
    pub(super) fn text(self) -> Option<Cow<'a, str>> {
        let content = self.0.strip_prefix('"')?.strip_suffix('"')?;
        if !content.contains('\\') {
            return Some(Cow::Borrowed(content));
        }
        let unescaped = Deserializer::from_str(self.0).deserialize_bytes(LossyText);
        unescaped.ok().map(Cow::Owned)
    }

    /// The members of an object that have a place. Any other value has none.
    pub(super) fn members<const N: usize>(
        self,
        place_of: impl Fn(&str) -> Option<usize>,
    ) -> [Member<'a>; N] {
        let mut members = [Member::default(); N];
        if self.is_object() {
            self.visit_children(&mut |key, value| {
                if let Some(place) = key.and_then(Json::text).and_then(|key| place_of(&key)) {
                    members[place].is_repeated = members[place].value.replace(value).is_some();
                }
            });
        }
        members
    }

    /// Checks the items of a list, with their indices, up to the first fault. Any other value has
    /// none.
    pub(super) fn check_items(
        self,
        mut check: impl FnMut(usize, Self) -> Checked<()>,
    ) -> Checked<()> {
        let (mut outcome, mut index) = (Ok(()), 0);
        if self.is_list() {
            self.visit_children(&mut |_, item| {
                if outcome.is_ok() {
                    outcome = check(index, item);
                }
                index += 1;
            });
        }
        outcome
    }

    fn visit_children(self, visit: &mut dyn FnMut(Option<Self>, Self)) {
        let visited = Deserializer::from_str(self.0).deserialize_any(Children(visit));
        debug_assert!(visited.is_ok(), "the syntax was checked by `parse`");
    }

    /// Refuses deep nesting, and finds the first float such as `1e999`, under any key.
    pub(super) fn survey(self) -> Checked<Option<&'a str>> {
        let (mut rest, mut depth, mut infinite) = (self.0, 0, None);
        while let Some(&first) = rest.as_bytes().first() {
            let (token, after) = rest.split_at(token_len(rest.as_bytes()));
            match first {
                b'{' | b'[' if depth == MAX_DEPTH => {
                    return Err(format!("Invalid JSON: nested over {MAX_DEPTH} levels deep"));
                }
                b'{' | b'[' => depth += 1,
                b'}' | b']' => depth -= 1,
                b'-' | b'0'..=b'9' if Json(token).is_infinite_float() => {
                    infinite.get_or_insert(token);
                }
                _ => {}
            }
            rest = after;
        }
        Ok(infinite)
    }

    fn is_infinite_float(self) -> bool {
        self.type_name() == "float" && self.float().is_some_and(f64::is_infinite)
    }
}

/// The length of the string or number with which well-formed JSON starts, or else 1.
fn token_len(text: &[u8]) -> usize {
    match text[0] {
        b'"' => {
            let mut end = 1;
            while text[end] != b'"' {
                end += if text[end] == b'\\' { 2 } else { 1 };
            }
            end + 1
        }
        b'-' | b'0'..=b'9' => {
            let in_number = |byte: &&u8| byte.is_ascii_digit() || b"+-.eE".contains(byte);
            text.iter().take_while(in_number).count()
        }
        _ => 1,
    }
}

/// Shortens a value for a message.
pub(super) fn excerpt(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(EXCERPT_LEN) {
        Some((end, _)) => Cow::Owned(format!("{}...", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// Hands on each key and value of an object, or each item of a list.
struct Children<'a, 'f>(&'f mut dyn FnMut(Option<Json<'a>>, Json<'a>));

impl<'a> Visitor<'a> for Children<'a, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object or a list")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<(), A::Error> {
        while let Some((key, value)) = object.next_entry()? {
            (self.0)(Some(Json::new(key)), Json::new(value));
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(item) = list.next_element()? {
            (self.0)(None, Json::new(item));
        }
        Ok(())
    }
}

struct LossyText;

impl Visitor<'_> for LossyText {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(String::from_utf8_lossy(bytes).into_owned())
    }
}
