//! The small documents: statistics, and lists of scenes.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use core_tensor::support::{InFile, check_version, in_file, parse_json};
use core_tensor::{Error, Result};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::json::{Number, read_text, replace_bare_words};
use crate::model::{FORMAT_VERSION, Scale};
use crate::{Statistics, limits};

/// Read before the rest, whose form a later version may change.
#[derive(Deserialize)]
#[serde(expecting = "a JSON object")]
struct Versioned {
    version: Option<Number>,
}

#[derive(Deserialize)]
struct StatisticsFile<'a> {
    #[serde(borrow)]
    count: Option<&'a RawValue>,
    state_mean: Vec<Number>,
    state_std: Vec<Number>,
    delta_mean: Vec<Number>,
    delta_std: Vec<Number>,
}

#[derive(Deserialize)]
struct ReportFile {
    problems: Vec<ReportedScene>,
}

#[derive(Deserialize)]
struct ReportedScene {
    file: String,
}

impl Statistics {
    /// Reads a statistics file: a JSON object with `state_mean`, `state_std`, `delta_mean` and
    /// `delta_std`, of six numbers each.
    ///
    /// ```
    /// use dualrate_data::Statistics;
    ///
    /// let statistics = Statistics::open("tests/fixtures/stats.json")?;
    /// assert_eq!(statistics.state_mean()[..2], [400.0, 300.0]);
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be read, is not of that form, or holds numbers that [`new`](Self::new)
    /// refuses.
    pub fn open(path: impl AsRef<Path>) -> crate::Result<Self> {
        let path = path.as_ref();
        let file = File::open(path).in_file(path)?;
        Ok(Self::from_reader(file).in_file(path)?)
    }

    /// Reads a statistics file from any source.
    ///
    /// ```
    /// use dualrate_data::Statistics;
    ///
    /// let json = r#"{
    ///     "state_mean": [0, 0, 0, 0, 0, 0], "state_std": [9, 9, 9, 9, 9, 9],
    ///     "delta_mean": [0, 0, 0, 0, 0, 0], "delta_std": [2, 2, 2, 2, 2, 2]
    /// }"#;
    /// assert_eq!(Statistics::from_reader(json.as_bytes())?.delta_std(), [2.0; 6]);
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// Reading fails, the text is not a statistics file, or it holds numbers that
    /// [`new`](Self::new) refuses.
    pub fn from_reader(reader: impl Read) -> crate::Result<Self> {
        let text = read_text(reader, limits::DOCUMENT_BYTES)?;
        let text = replace_bare_words(&text);
        let file: StatisticsFile<'_> = parse_versioned(&text, "statistics file")?;
        let state = Scale {
            mean: six_numbers("state_mean", &file.state_mean)?,
            std: six_numbers("state_std", &file.state_std)?,
        };
        let delta = Scale {
            mean: six_numbers("delta_mean", &file.delta_mean)?,
            std: six_numbers("delta_std", &file.delta_std)?,
        };
        let count = file.count.and_then(|count| count.get().parse().ok());
        Ok(Self::from_scales(count, state, delta)?)
    }
}

/// Reads a list of scene names, for [`Dataset::without`](crate::Dataset::without) or
/// [`Dataset::only`](crate::Dataset::only).
///
/// The file is either text with one name on each line, or a saved
/// [`CheckReport`](crate::CheckReport), whose failed scenes it then returns.
///
/// ```
/// use dualrate_data::{Dataset, read_scene_names};
///
/// let failed = read_scene_names("tests/fixtures/v1/check.json")?;
/// assert_eq!(failed, ["a10.npz"]);
/// assert_eq!(Dataset::open("tests/fixtures/cache")?.without(failed)?.len(), 4);
/// # Ok::<(), dualrate_data::Error>(())
/// ```
///
/// # Errors
/// The file cannot be read, or starts with `{` and is not such a report.
pub fn read_scene_names(path: impl AsRef<Path>) -> crate::Result<Vec<String>> {
    let path = path.as_ref();
    let text = in_file(path, || {
        read_text(File::open(path)?, limits::NAME_LIST_BYTES)
    })?;
    Ok(parse_names(&text).in_file(path)?)
}

fn parse_names(text: &str) -> Result<Vec<String>> {
    let mut names: Vec<String> = if text.trim_start().starts_with('{') {
        let report: ReportFile = parse_versioned(text, "report")?;
        report.problems.into_iter().map(|p| p.file).collect()
    } else {
        let lines = text.split(['\n', '\r']).map(str::trim);
        let names = lines.filter(|name| !name.is_empty());
        limits::NAME_LIST_LINES.check(names.clone().count())?;
        names.map(Into::into).collect()
    };
    names.dedup();
    Ok(names)
}

/// Parses a stored document, whose `version` is 1 if it has none.
pub(crate) fn parse_versioned<'a, T: Deserialize<'a>>(text: &'a str, what: &str) -> Result<T> {
    if let Some(Number(version)) = parse_json::<Versioned>(text.as_bytes(), what)?.version {
        check_version(version, FORMAT_VERSION, what)?;
    }
    parse_json(text.as_bytes(), what)
}

fn six_numbers(name: &str, numbers: &[Number]) -> Result<[f64; 6]> {
    match <[Number; 6]>::try_from(numbers) {
        Ok(numbers) => Ok(numbers.map(|number| number.0)),
        Err(_) => Err(Error::malformed(format_args!(
            "{name} has {} numbers, and must have 6",
            numbers.len()
        ))),
    }
}
