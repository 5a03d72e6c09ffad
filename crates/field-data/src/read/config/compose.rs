//! From the parser's events to a tree, within the limits.

use std::collections::HashMap;

use core_tensor::{Error, Position, Result};
use libyaml_safer::{EventData as Event, ScalarStyle};

use super::mapping::MappingBuilder;
use super::node::{Node, Value};
use super::syntax::{Events, require_depth, respace};
use super::{ConfigWarning, ConfigWarningKind, numbers, scalar};

const MAX_NODES: usize = 1_000_000;
const MAX_TEXT_BYTES: usize = 64 << 20;

/// The only document of `text`, if it has one, and the warnings by line.
pub(super) fn compose(text: &str) -> Result<(Option<Node>, Vec<ConfigWarning>)> {
    let text = respace(text)?;
    let mut composer = Composer {
        events: Events::new(&text),
        anchors: HashMap::new(),
        total: Size::default(),
        warnings: Vec::new(),
    };
    let root = composer.stream()?;
    composer.warnings.sort_by_key(|warning| warning.line);
    Ok((root, composer.warnings))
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
    events: Events<'a>,
    /// A node is `None` until it is finished, so it cannot contain itself.
    anchors: HashMap<String, Option<(Composed, Size)>>,
    total: Size,
    warnings: Vec<ConfigWarning>,
}

impl Composer<'_> {
    fn stream(&mut self) -> Result<Option<Node>> {
        let mut root = None;
        loop {
            match self.events.next()? {
                (Event::StreamEnd, _) => return Ok(root),
                (Event::DocumentStart { .. }, line) if root.is_some() => {
                    let message = "a second document begins; a configuration is a single one";
                    return Err(Error::malformed(message).with_position(Position::Line(line)));
                }
                (Event::DocumentStart { .. }, _) => {
                    root = self.member(0)?.map(|composed| composed.node)
                }
                _ => {}
            }
        }
    }

    /// The next node inside `depth` collections, or `None` at the end of the innermost.
    fn member(&mut self, depth: usize) -> Result<Option<Composed>> {
        let (event, line) = self.events.next()?;
        self.node(event, line, depth)
            .map_err(|error| error.with_position(Position::Line(line)))
    }

    fn node(&mut self, event: Event, line: u64, depth: usize) -> Result<Option<Composed>> {
        let before = self.total;
        let (composed, anchor) = match event {
            Event::Alias { anchor } => return self.alias(&anchor, line, depth).map(Some),
            Event::Scalar {
                anchor,
                tag,
                value,
                style,
                ..
            } => (self.scalar(&value, style, tag.as_deref(), line)?, anchor),
            Event::SequenceStart { anchor, tag, .. } => {
                self.open(tag.as_deref(), "seq", "a list", depth)?;
                self.anchors.extend(anchor.clone().map(|name| (name, None)));
                (self.list(line, depth + 1)?, anchor)
            }
            Event::MappingStart { anchor, tag, .. } => {
                self.open(tag.as_deref(), "map", "a mapping", depth)?;
                self.anchors.extend(anchor.clone().map(|name| (name, None)));
                (self.mapping(line, depth + 1)?, anchor)
            }
            _ => return Ok(None),
        };
        if let Some(anchor) = anchor {
            let size = Size {
                nodes: self.total.nodes - before.nodes,
                text_bytes: self.total.text_bytes - before.text_bytes,
            };
            self.anchors.insert(anchor, Some((composed.clone(), size)));
        }
        Ok(Some(composed))
    }

    fn alias(&mut self, anchor: &str, line: u64, depth: usize) -> Result<Composed> {
        let (mut composed, size) = self
            .anchors
            .get(anchor)
            .cloned()
            .ok_or_else(|| Error::malformed("an alias is undefined: no anchor has its name"))?
            .ok_or_else(|| Error::malformed("an alias refers to a node that contains it"))?;
        require_depth(depth + composed.height)?;
        self.grow(size)?;
        composed.node.line = line;
        Ok(composed)
    }

    fn scalar(
        &mut self,
        text: &str,
        style: ScalarStyle,
        tag: Option<&str>,
        line: u64,
    ) -> Result<Composed> {
        self.grow(Size {
            nodes: 1,
            text_bytes: text.len(),
        })?;
        let (value, is_bare) = match scalar::standard_name(tag, "a scalar")? {
            Some(name) => (scalar::construct(name, text)?, false),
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
    fn open(&mut self, tag: Option<&str>, own_tag: &str, place: &str, depth: usize) -> Result<()> {
        if let Some(name) = scalar::standard_name(tag, place)?.filter(|&name| name != own_tag) {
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
