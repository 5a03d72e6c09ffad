//! From the parser's events to a tree, within the limits.

use std::collections::HashMap;

use core_tensor::{Error, Position, Result};
use saphyr_parser::{Event, Parser, ScalarStyle, ScanError, StrInput, Tag};

use super::mapping::MappingBuilder;
use super::node::{Node, Value};
use super::{ConfigWarning, ConfigWarningKind, numbers, scalar};

const MAX_DEPTH: usize = 100;
const MAX_NODES: usize = 1_000_000;
const MAX_TEXT_BYTES: usize = 64 << 20;
/// The parser's number for a node without an anchor.
const NO_ANCHOR: usize = 0;

/// The only document of `text`, if it has one, and the warnings by line.
pub(super) fn compose(text: &str) -> Result<(Option<Node>, Vec<ConfigWarning>)> {
    let text = without_blank_end(text);
    let mut composer = Composer {
        open_end: (!text.ends_with(['\n', '\r'])).then(|| text.chars().count()),
        parser: Parser::new_from_str(text),
        anchors: HashMap::new(),
        total: Size::default(),
        warnings: Vec::new(),
    };
    let root = composer.stream()?;
    composer.warnings.sort_by_key(|warning| warning.line);
    Ok((root, composer.warnings))
}

/// Drops a last line of spaces without a line break, which the parser would count as a line.
fn without_blank_end(text: &str) -> &str {
    Some(text.trim_end_matches(' '))
        .filter(|rest| rest.ends_with(['\n', '\r']))
        .unwrap_or(text)
}

/// How large some nodes are with their aliases expanded.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    text_bytes: usize,
}

#[derive(Clone)]
struct Composed {
    node: Node,
    /// The levels of collections, this one included.
    height: usize,
    /// Whether this is text only because YAML 1.1 has no other type for it.
    is_bare_text: bool,
}

struct Composer<'a> {
    parser: Parser<'a, StrInput<'a>>,
    /// The text's length in characters, if it does not end with a line break.
    open_end: Option<usize>,
    /// Only finished nodes are here, so a node cannot contain itself.
    anchors: HashMap<usize, (Composed, Size)>,
    total: Size,
    warnings: Vec<ConfigWarning>,
}

impl<'a> Composer<'a> {
    fn stream(&mut self) -> Result<Option<Node>> {
        let mut root = None;
        loop {
            match self.next()? {
                (Event::StreamEnd, _) => return Ok(root),
                (Event::DocumentStart(_), line) if root.is_some() => {
                    let message = "a second document begins; a configuration is a single one";
                    return Err(Error::malformed(message).with_position(Position::Line(line)));
                }
                (Event::DocumentStart(_), _) => {
                    root = self.member(0)?.map(|composed| composed.node)
                }
                _ => {}
            }
        }
    }

    fn next(&mut self) -> Result<(Event<'a>, u64)> {
        match self.parser.next_event() {
            Some(Ok((mut event, span))) => {
                if self.open_end == Some(span.end.index()) {
                    drop_invented_break(&mut event);
                }
                Ok((event, span.start.line() as u64))
            }
            Some(Err(error)) => Err(syntax_error(&error)),
            None => Ok((Event::StreamEnd, 0)),
        }
    }

    /// The next node inside `depth` collections, or `None` at the end of the innermost.
    fn member(&mut self, depth: usize) -> Result<Option<Composed>> {
        let (event, line) = self.next()?;
        self.node(event, line, depth)
            .map_err(|error| error.with_position(Position::Line(line)))
    }

    fn node(&mut self, event: Event<'a>, line: u64, depth: usize) -> Result<Option<Composed>> {
        let before = self.total;
        let (composed, anchor) = match event {
            Event::Alias(anchor) => return self.alias(anchor, line, depth).map(Some),
            Event::Scalar(text, style, anchor, tag) => {
                (self.scalar(&text, style, tag.as_deref(), line)?, anchor)
            }
            Event::SequenceStart(anchor, tag) => {
                self.open(tag.as_deref(), "seq", "a list", depth)?;
                (self.list(line, depth + 1)?, anchor)
            }
            Event::MappingStart(anchor, tag) => {
                self.open(tag.as_deref(), "map", "a mapping", depth)?;
                (self.mapping(line, depth + 1)?, anchor)
            }
            _ => return Ok(None),
        };
        if anchor != NO_ANCHOR {
            let size = Size {
                nodes: self.total.nodes - before.nodes,
                text_bytes: self.total.text_bytes - before.text_bytes,
            };
            self.anchors.insert(anchor, (composed.clone(), size));
        }
        Ok(Some(composed))
    }

    fn alias(&mut self, anchor: usize, line: u64, depth: usize) -> Result<Composed> {
        let Some((mut composed, size)) = self.anchors.get(&anchor).cloned() else {
            return Err(Error::malformed(
                "an alias refers to a node that contains it",
            ));
        };
        require_depth(depth + composed.height)?;
        self.grow(size)?;
        composed.node.line = line;
        Ok(composed)
    }

    fn scalar(
        &mut self,
        text: &str,
        style: ScalarStyle,
        tag: Option<&Tag>,
        line: u64,
    ) -> Result<Composed> {
        self.grow(Size {
            nodes: 1,
            text_bytes: text.len(),
        })?;
        let (value, is_bare) = match scalar::standard_name(tag, "a scalar")? {
            Some(name) => (scalar::construct(&name, text)?, false),
            None if style == ScalarStyle::Plain || tag.is_some() => (scalar::resolve(text)?, true),
            None => (Value::Text(text.into()), false),
        };
        let is_bare_text = is_bare && matches!(value, Value::Text(_));
        Ok(Composed {
            node: Node { value, line },
            height: 0,
            is_bare_text,
        })
    }

    /// Checks the start of a collection, whose only possible tag is `!!own_tag`.
    fn open(&mut self, tag: Option<&Tag>, own_tag: &str, place: &str, depth: usize) -> Result<()> {
        if let Some(name) = scalar::standard_name(tag, place)?.filter(|name| name != own_tag) {
            return Err(scalar::unsupported(&format!("!!{name}"), place));
        }
        require_depth(depth + 1)?;
        self.grow(Size {
            nodes: 1,
            text_bytes: 0,
        })
    }

    fn list(&mut self, line: u64, depth: usize) -> Result<Composed> {
        let (mut items, mut height) = (Vec::new(), 0);
        while let Some(item) = self.member(depth)? {
            self.warn_of_number_as_text(None, &item);
            height = height.max(item.height);
            items.push(item.node);
        }
        Ok(Composed::collection(
            Value::List(items.into()),
            line,
            height,
        ))
    }

    fn mapping(&mut self, line: u64, depth: usize) -> Result<Composed> {
        let (mut builder, mut height) = (MappingBuilder::default(), 0);
        while let Some(key) = self.member(depth)? {
            let at_key = |error: Error| error.with_position(Position::Line(key.node.line));
            if key.height > 0 {
                let what = key.node.value.describe();
                return Err(at_key(Error::malformed(format_args!(
                    "{what} cannot be a key"
                ))));
            }
            let value = self
                .member(depth)?
                .ok_or_else(|| at_key(Error::malformed("a key has no value")))?;
            height = height.max(value.height);
            if key.bare_text() == Some("<<") {
                self.warnings
                    .extend(builder.merge(&key.node, &value.node).map_err(at_key)?);
            } else {
                self.warn_of_number_as_text(Some(&key.node), &value);
                self.warnings.extend(builder.insert(key.node, value.node));
            }
        }
        Ok(Composed::collection(builder.finish(), line, height))
    }

    fn warn_of_number_as_text(&mut self, key: Option<&Node>, value: &Composed) {
        let is_number = |text: &&str| {
            text.bytes().any(|byte| byte.is_ascii_digit()) && numbers::python_float(text).is_some()
        };
        let Some(text) = value.bare_text().filter(is_number) else {
            return;
        };
        let key = key
            .map(|key| format!("{}: ", key.value.spelling()))
            .unwrap_or_default();
        self.warnings.push(ConfigWarning {
            kind: ConfigWarningKind::NumberAsText,
            line: value.node.line,
            message: format!(
                "{key}{text} is text to PyYAML; numbers are written like 8, -0.5 or 1.0e-3"
            ),
        });
    }

    fn grow(&mut self, size: Size) -> Result<()> {
        self.total.nodes += size.nodes;
        self.total.text_bytes += size.text_bytes;
        let limit = match self.total {
            Size { nodes, .. } if nodes > MAX_NODES => "a million nodes",
            Size { text_bytes, .. } if text_bytes > MAX_TEXT_BYTES => "64 MiB of text",
            _ => return Ok(()),
        };
        Err(Error::limit_exceeded(format_args!(
            "with each alias expanded, the configuration passes the limit of {limit}"
        )))
    }
}

impl Composed {
    fn collection(value: Value, line: u64, tallest_member: usize) -> Self {
        Self {
            node: Node { value, line },
            height: tallest_member + 1,
            is_bare_text: false,
        }
    }

    fn bare_text(&self) -> Option<&str> {
        match &self.node.value {
            Value::Text(text) if self.is_bare_text => Some(text),
            _ => None,
        }
    }
}

/// The parser ends a block scalar with a line break even if the file has none. PyYAML does not.
fn drop_invented_break(event: &mut Event<'_>) {
    if let Event::Scalar(text, ScalarStyle::Literal | ScalarStyle::Folded, ..) = event
        && text.ends_with('\n')
    {
        text.to_mut().pop();
    }
}

fn require_depth(depth: usize) -> Result<()> {
    if depth > MAX_DEPTH {
        return Err(too_deep());
    }
    Ok(())
}

fn too_deep() -> Error {
    Error::limit_exceeded(format_args!(
        "the configuration is nested deeper than the limit of {MAX_DEPTH} levels"
    ))
}

fn syntax_error(error: &ScanError) -> Error {
    let (cause, place) = (error.info(), error.marker());
    let error = match cause {
        // The parser looks ahead, and may meet its own limit before we meet ours.
        "recursion limit exceeded" => too_deep(),
        _ if cause.contains("unknown anchor") => {
            Error::malformed("an alias is undefined: no anchor has its name")
        }
        _ => Error::malformed(format_args!(
            "invalid YAML at column {}: {cause}",
            place.col() + 1
        )),
    };
    error.with_position(Position::Line(place.line() as u64))
}
