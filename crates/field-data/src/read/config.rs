//! YAML configuration, typed as PyYAML types it.

mod compose;
mod deserialize;
mod mapping;
mod node;
mod numbers;
mod scalar;
mod syntax;
mod warning;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use core_tensor::io::TextReader;
use core_tensor::support::{InFile, Limit};
use core_tensor::{Error, Position, Result};
use serde::{Deserialize, Serialize, Serializer};

pub use warning::{ConfigWarning, ConfigWarningKind};

use node::{Node, Value};

const BYTES: Limit = Limit::new(4 << 20, "bytes (4 MiB) in a configuration");

/// A YAML mapping with the values that `yaml.safe_load` gives, and its keys in order.
///
/// PyYAML follows YAML 1.1: `on` is true, `017` is 15, and `1e-3` is text. Asking for a float
/// converts such text, as Python's `float()` would. A `Config` serialises as its mapping, so
/// [`save_json`](crate::save_json) records it.
///
/// ```
/// #[derive(serde::Deserialize)]
/// struct Optimiser {
///     lr: f64,
///     amsgrad: bool,
/// }
///
/// let config: field_data::Config = "optimiser: {lr: 1e-3, amsgrad: off}".parse()?;
/// let optimiser: Optimiser = config.get("optimiser")?;
/// assert_eq!((optimiser.lr, optimiser.amsgrad), (0.001, false));
///
/// assert_eq!(config.get::<&str>("optimiser.lr")?, "1e-3");
/// assert_eq!(config.warnings().len(), 1);
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Config {
    root: Node,
    warnings: Vec<ConfigWarning>,
    path: Option<PathBuf>,
}

impl Config {
    /// Reads a file of UTF-8, or of UTF-16 with a byte order mark. It may be gzipped.
    ///
    /// # Errors
    /// The file cannot be read, is not one YAML mapping, has a tag that is not a plain type's, or
    /// passes a limit: 4 MiB, 100 levels, or a million nodes or 64 MiB of text with
    /// its aliases expanded.
    pub fn open(path: impl AsRef<Path>) -> crate::Result<Self> {
        let path = path.as_ref();
        let config = Self::read(&mut TextReader::open(path)?).in_file(path)?;
        Ok(Self {
            path: Some(path.to_owned()),
            ..config
        })
    }

    /// Reads from any source.
    ///
    /// # Errors
    /// The text cannot be read, is not one YAML mapping of plain types, or passes one of the limits
    /// that [`open`](Self::open) lists.
    pub fn from_reader(reader: impl Read) -> crate::Result<Self> {
        Ok(Self::read(&mut TextReader::new(reader)?)?)
    }

    /// The whole configuration as your own type.
    ///
    /// # Errors
    /// It does not fit the type. The error names the line and the key.
    pub fn deserialize<'a, T: Deserialize<'a>>(&'a self) -> crate::Result<T> {
        deserialize::from_node(&self.root, "").map_err(|error| self.named(error).into())
    }

    /// The value at a dotted path such as `model.widths.0`, as any type that serde can make.
    ///
    /// # Errors
    /// `NotFound` if there is no such value; `Malformed` if it does not fit the type.
    pub fn get<'a, T: Deserialize<'a>>(&'a self, path: &str) -> crate::Result<T> {
        let missing = || Error::not_found(format_args!("there is no setting {path}"));
        let node = self.root.find(path).ok_or_else(missing);
        node.and_then(|node| deserialize::from_node(node, path))
            .map_err(|error| self.named(error).into())
    }

    /// Whether there is a value, null included, at a dotted path.
    pub fn contains(&self, path: &str) -> bool {
        self.root.find(path).is_some()
    }

    /// What was accepted but is probably a mistake, by line.
    pub fn warnings(&self) -> &[ConfigWarning] {
        &self.warnings
    }

    fn read(reader: &mut dyn Read) -> Result<Self> {
        let bytes = BYTES.read_to_end(reader)?;
        match std::str::from_utf8(&bytes) {
            Ok(text) => Self::parse(text),
            Err(error) => Err(Error::malformed("the text is not UTF-8; save it as UTF-8")
                .with_position(Position::Line(line_after(&bytes[..error.valid_up_to()])))),
        }
    }

    fn parse(text: &str) -> Result<Self> {
        BYTES.check(text.len())?;
        require_printable(text)?;
        let (root, warnings) = compose::compose(text.trim_start_matches('\u{feff}'))?;
        let Some(root) = root else {
            return Err(Error::malformed(
                "a configuration must be a mapping, but this is empty",
            ));
        };
        if !matches!(root.value, Value::Mapping(_)) {
            let found = root.value.describe();
            let message = format!("a configuration must be a mapping, not {found}");
            return Err(Error::malformed(message).with_position(Position::Line(root.line)));
        }
        Ok(Self {
            root,
            warnings,
            path: None,
        })
    }

    fn named(&self, error: Error) -> Error {
        match &self.path {
            Some(path) => error.with_path(path),
            None => error,
        }
    }
}

impl FromStr for Config {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        Ok(Self::parse(text)?)
    }
}

impl Serialize for Config {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.root.serialize(serializer)
    }
}

/// YAML forbids control characters, and the parser refuses them without naming the line.
fn require_printable(text: &str) -> Result<()> {
    let is_forbidden = |c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}');
    match text.char_indices().find(|&(_, c)| is_forbidden(c)) {
        None => Ok(()),
        Some((at, c)) => Err(Error::malformed(format_args!(
            "the control character U+{:04X} is not allowed in YAML",
            u32::from(c)
        ))
        .with_position(Position::Line(line_after(&text.as_bytes()[..at])))),
    }
}

fn line_after(text: &[u8]) -> u64 {
    1 + text.iter().filter(|&&byte| byte == b'\n').count() as u64
}
