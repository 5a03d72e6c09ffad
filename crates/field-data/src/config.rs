//! YAML configuration, typed as PyYAML types it.

mod compose;
mod deserialize;
mod mapping;
mod node;
mod numbers;
mod scalar;
mod warning;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use core_tensor::io::TextReader;
use serde::{Deserialize, Serialize, Serializer};

pub use warning::{ConfigWarning, ConfigWarningKind};

use crate::{Error, ErrorKind, Result};
use node::{Node, Value};

const MAX_BYTES: u64 = 4 << 20;
/// The parser may hold all tokens of a `[...]` or `{...}` before it gives the first, at over a
/// hundred bytes each. These characters bound their number.
const INDICATORS: &[u8] = b",:?[]{}!&*\"'";
const MAX_INDICATORS: usize = 400_000;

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
    /// passes a limit: 4 MiB, 400,000 punctuation marks, 100 levels, or a million nodes or 64 MiB
    /// of text with its aliases expanded.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let config =
            Self::read(&mut TextReader::open(path)?).map_err(|error| error.with_path(path))?;
        Ok(Self {
            path: Some(path.to_owned()),
            ..config
        })
    }

    /// Reads from any source.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_reader(reader: impl Read) -> Result<Self> {
        Self::read(&mut TextReader::new(reader)?)
    }

    /// The whole configuration as your own type.
    ///
    /// # Errors
    /// It does not fit the type. The error names the line and the key.
    pub fn deserialize<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        deserialize::from_node(&self.root, "").map_err(|error| self.named(error))
    }

    /// The value at a dotted path such as `model.widths.0`, as any type that serde can make.
    ///
    /// # Errors
    /// `NotFound` if there is no such value; `Malformed` if it does not fit the type.
    pub fn get<'a, T: Deserialize<'a>>(&'a self, path: &str) -> Result<T> {
        let missing = || {
            Error::new(
                ErrorKind::NotFound,
                format_args!("there is no setting {path}"),
            )
        };
        let node = self.root.find(path).ok_or_else(missing);
        node.and_then(|node| deserialize::from_node(node, path))
            .map_err(|error| self.named(error))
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
        let mut bytes = Vec::new();
        reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
        require_small(&bytes)?;
        match std::str::from_utf8(&bytes) {
            Ok(text) => text.parse(),
            Err(error) => Err(Error::malformed("the text is not UTF-8; save it as UTF-8")
                .at_line(line_after(&bytes[..error.valid_up_to()]))),
        }
    }

    fn named(&self, error: Error) -> Error {
        self.path.iter().fold(error, Error::with_path)
    }
}

impl FromStr for Config {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        require_small(text.as_bytes())?;
        require_printable(text)?;
        let (root, warnings) = compose::compose(text.strip_prefix('\u{feff}').unwrap_or(text))?;
        match root {
            Some(
                root @ Node {
                    value: Value::Mapping(_),
                    ..
                },
            ) => Ok(Self {
                root,
                warnings,
                path: None,
            }),
            Some(root) => Err(Error::malformed(format_args!(
                "a configuration must be a mapping, not {}",
                root.value.describe()
            ))
            .at_line(root.line)),
            None => Err(Error::malformed(
                "a configuration must be a mapping, but this is empty",
            )),
        }
    }
}

impl Serialize for Config {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.root.serialize(serializer)
    }
}

fn require_small(text: &[u8]) -> Result<()> {
    if text.len() as u64 > MAX_BYTES {
        return Err(Error::limit_exceeded(
            "the configuration passes the limit of 4 MiB",
        ));
    }
    if text.iter().filter(|byte| INDICATORS.contains(byte)).count() > MAX_INDICATORS {
        return Err(Error::limit_exceeded(format_args!(
            "the configuration passes the limit of {MAX_INDICATORS} punctuation marks"
        )));
    }
    Ok(())
}

/// YAML forbids control characters, and the parser would take a zero byte for the end of the text.
fn require_printable(text: &str) -> Result<()> {
    let is_forbidden = |c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}');
    match text.char_indices().find(|&(_, c)| is_forbidden(c)) {
        None => Ok(()),
        Some((at, c)) => Err(Error::malformed(format_args!(
            "the control character U+{:04X} is not allowed in YAML",
            u32::from(c)
        ))
        .at_line(line_after(&text.as_bytes()[..at]))),
    }
}

fn line_after(text: &[u8]) -> u64 {
    1 + text.iter().filter(|&&byte| byte == b'\n').count() as u64
}
