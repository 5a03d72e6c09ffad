//! The parser's events. libyaml's grammar is PyYAML's but for the two places that [`respace`]
//! looks for, and for the end of the text.

use std::borrow::Cow;
use std::io::{Chain, Read};

use core_tensor::{Error, Position, Result};
use libyaml_safer::{EventData, Parser, ScalarStyle, Scanner, TokenData};

const MAX_DEPTH: usize = 100;

type Input<'a> = Chain<&'a [u8], &'a [u8]>;

pub(super) struct Events<'a> {
    parser: Parser<Input<'a>>,
    text_bytes: u64,
    last_break: &'static str,
}

impl<'a> Events<'a> {
    /// `text` must have passed through [`respace`].
    pub(super) fn new(text: &'a str) -> Self {
        let mut parser = Parser::new();
        parser.set_input(with_last_break(text));
        Self {
            parser,
            text_bytes: text.len() as u64,
            last_break: last_break(text),
        }
    }

    /// The next event and its line.
    pub(super) fn next(&mut self) -> Result<(EventData, u64)> {
        let mut event = self.parser.parse().map_err(|error| invalid(&error))?;
        if let EventData::Scalar { value, style, .. } = &mut event.data
            && matches!(style, ScalarStyle::Literal | ScalarStyle::Folded)
            && event.end_mark.index > self.text_bytes
            && let Some(kept) = value.strip_suffix(self.last_break)
        {
            value.truncate(kept.len());
        }
        Ok((event.data, event.start_mark.line + 1))
    }
}

/// libyaml-safer panics if a text ends inside a line of a block scalar, or after a backslash. So the
/// last line is ended with a break that scalars keep as it is, and can be cleared of again.
fn last_break(text: &str) -> &'static str {
    if text.ends_with(['\n', '\r']) {
        ""
    } else if text.contains('\u{2028}') {
        "\u{2029}"
    } else {
        "\u{2028}"
    }
}

fn with_last_break(text: &str) -> Input<'_> {
    text.as_bytes().chain(last_break(text).as_bytes())
}

/// Gives a colon that touches a bracket or comma, as in `{a:[1]}`, the space that only libyaml
/// demands. Refuses a tag that touches a comma, as in `[!a, b]`, on which libyaml-safer panics.
///
/// In a comment or in quotes the same characters are text. The scanner itself tells which is
/// which, by reading the [`marked`] copy.
pub(super) fn respace(text: &str) -> Result<Cow<'_, str>> {
    let marked = marked(text);
    if marked == text {
        return Ok(text.into());
    }
    let mut scanner = Scanner::new();
    scanner.set_input(with_last_break(&marked));
    let (mut spaced, mut copied, mut depth) = (String::new(), 0, 0_usize);
    for token in scanner {
        let token = token.map_err(|error| invalid(&error))?;
        let end = token.end_mark.index as usize;
        match token.data {
            TokenData::FlowSequenceStart | TokenData::FlowMappingStart => depth += 1,
            TokenData::FlowSequenceEnd | TokenData::FlowMappingEnd => {
                depth = depth.saturating_sub(1);
            }
            TokenData::FlowEntry if text[..end].ends_with(':') => {
                spaced.extend([&text[copied..end], " "]);
                copied = end;
            }
            _ => {}
        }
        // The scanner's work for each token grows with the depth.
        require_depth(depth)?;
    }
    Ok((spaced + &text[copied..]).into())
}

/// A copy of the same length with `,` for each such colon, which inside brackets is a token, and
/// `@` for the `!` of each such tag, which at the start of a token is an error.
fn marked(text: &str) -> String {
    let mut reversed = Vec::with_capacity(text.len());
    // Whether the rest of this word has a comma, and has one after its first `>`.
    let (mut comma_ahead, mut comma_after_angle) = (false, false);
    let mut next = ' ';
    for character in text.chars().rev() {
        let mark = match (character, next) {
            (':', ',' | '[' | ']' | '{' | '}') => ',',
            ('!', '<') if comma_after_angle => '@',
            ('!', _) if next != '<' && comma_ahead => '@',
            _ => character,
        };
        match mark {
            ',' => comma_ahead = true,
            '>' => comma_after_angle = comma_ahead,
            _ if mark.is_whitespace() => (comma_ahead, comma_after_angle) = (false, false),
            _ => {}
        }
        reversed.push(mark);
        next = character;
    }
    reversed.into_iter().rev().collect()
}

pub(super) fn require_depth(depth: usize) -> Result<()> {
    if depth > MAX_DEPTH {
        return Err(Error::limit_exceeded(format_args!(
            "the configuration is nested deeper than the limit of {MAX_DEPTH} levels"
        )));
    }
    Ok(())
}

fn invalid(error: &libyaml_safer::Error) -> Error {
    let problem = error.problem();
    let Some(place) = error.problem_mark() else {
        return Error::malformed(format_args!("invalid YAML: {problem}"));
    };
    let context = match error.context().zip(error.context_mark()) {
        Some((context, start)) if start != place => format!(" {context} from {start}"),
        _ => String::new(),
    };
    let column = place.column + 1;
    Error::malformed(format_args!(
        "invalid YAML at column {column}: {problem}{context}"
    ))
    .with_position(Position::Line(place.line + 1))
}
