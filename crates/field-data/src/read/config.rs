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
    /// Reads a YAML file in UTF-8, or in UTF-16 with a byte order mark. It may be gzipped.
    ///
    /// ```
    /// let config = field_data::Config::open("tests/fixtures/config.yaml")?;
    /// assert_eq!(config.get::<f64>("run.lr")?, 3e-4);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be read, is not one YAML mapping, has a tag other than those of the plain
    /// types, or exceeds a limit. The limits are 4 MiB and 100 levels, and with aliases expanded a
    /// million nodes and 64 MiB of text.
    pub fn open(path: impl AsRef<Path>) -> crate::Result<Self> {
        let path = path.as_ref();
        let config = Self::read(&mut TextReader::open(path)?).in_file(path)?;
        Ok(Self {
            path: Some(path.to_owned()),
            ..config
        })
    }

    /// Reads YAML from any source of bytes, in the encodings that [`open`](Self::open) takes.
    ///
    /// ```
    /// let config = field_data::Config::from_reader("resume: off".as_bytes())?;
    /// assert!(!config.get::<bool>("resume")?);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The text cannot be read, is not one YAML mapping of plain types, or exceeds one of the
    /// limits that [`open`](Self::open) lists.
    pub fn from_reader(reader: impl Read) -> crate::Result<Self> {
        Ok(Self::read(&mut TextReader::new(reader)?)?)
    }

    /// Converts the whole configuration to a type of your own.
    ///
    /// ```
    /// #[derive(serde::Deserialize)]
    /// struct Run {
    ///     epochs: u32,
    ///     widths: Vec<usize>,
    /// }
    ///
    /// let config: field_data::Config = "{epochs: 1_000, widths: [64, 64]}".parse()?;
    /// let run: Run = config.deserialize()?;
    /// assert_eq!((run.epochs, run.widths), (1000, vec![64, 64]));
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The configuration does not fit the type. The error names the line and the key.
    pub fn deserialize<'a, T: Deserialize<'a>>(&'a self) -> crate::Result<T> {
        deserialize::from_node(&self.root, "").map_err(|error| self.named(error).into())
    }

    /// Returns the value at a dotted path of keys and list positions, as any type that serde can
    /// deserialise.
    ///
    /// ```
    /// let config: field_data::Config = "model: {widths: [64, 128]}".parse()?;
    /// assert_eq!(config.get::<usize>("model.widths.1")?, 128);
    /// assert!(!config.contains("model.depth"));
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// `NotFound` if there is no such value; `Malformed` if it does not fit the type.
    pub fn get<'a, T: Deserialize<'a>>(&'a self, path: &str) -> crate::Result<T> {
        let missing = || Error::not_found(format_args!("there is no setting {path}"));
        let node = self.root.find(path).ok_or_else(missing);
        node.and_then(|node| deserialize::from_node(node, path))
            .map_err(|error| self.named(error).into())
    }

    /// Returns whether there is a value, null included, at a dotted path.
    pub fn contains(&self, path: &str) -> bool {
        self.root.find(path).is_some()
    }

    /// Returns the things that were accepted but are probably mistakes, in the order of their
    /// lines.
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
