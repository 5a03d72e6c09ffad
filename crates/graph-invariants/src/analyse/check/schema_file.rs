//! A schema as JSON, which `describe` writes and users edit.

use std::collections::BTreeMap;
use std::path::Path;

use core_tensor::io::TextReader;
use core_tensor::support::{Limit, check_version, in_file, json_version, parse_json};
use core_tensor::{DType, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::{Dim, Field, Schema};

const VERSION: u8 = 1;
const WHAT: &str = "schema of graph-invariants";
const SCHEMA_BYTES: Limit = Limit::new(1 << 20, "bytes in a schema file");

/// An unknown key is refused, since a misspelled one would leave its check out in silence.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SchemaFile {
    version: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    comment: Option<String>,
    extends: Option<Preset>,
    #[serde(default)]
    require: Vec<String>,
    #[serde(default)]
    fields: BTreeMap<String, FieldEntry>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Preset {
    Docking,
    Pyg,
    Training,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FieldEntry {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) comment: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) dtype: Option<DType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) shape: Option<Vec<Length>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) min: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) max: Option<Number>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) finite: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) optional: bool,
}

/// A [`Dim`] in JSON: a number, `"N"`, `"E"` or `"*"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "serde_json::Value", into = "serde_json::Value")]
pub(crate) struct Length(pub(crate) Dim);

impl Schema {
    /// Reads a schema from a JSON file, such as one that
    /// [`DescribeReport::save_schema`](crate::DescribeReport::save_schema) wrote.
    ///
    /// Every key is optional. `extends` is `docking`, `pyg` or `training`, `require` lists the names
    /// that [`require`](Self::require) takes, and each of the `fields` becomes a [`Field`].
    ///
    /// ```
    /// # let scratch = tempfile::tempdir()?;
    /// # let path = scratch.path().join("schema.json");
    /// std::fs::write(&path, r#"{
    ///   "require": ["no_self_edges"],
    ///   "fields": {"x": {"dtype": "int64", "shape": ["N", 9]}, "y": {"min": 0, "max": 6}}
    /// }"#)?;
    /// let schema = graph_invariants::Schema::open(&path)?;
    /// assert!(schema.check_names().eq(["x_Nx9", "x_int64", "y_is_tensor", "y_in_range", "no_self_edges"]));
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be read, has an unknown key or check, asks for no check at all, or comes from
    /// a later release.
    pub fn open(path: impl AsRef<Path>) -> crate::Result<Self> {
        Ok(in_file(&path, || {
            let text = SCHEMA_BYTES.read_to_end(TextReader::open(&path)?)?;
            check_version(json_version(&text, WHAT)?.unwrap_or(1), VERSION, WHAT)?;
            parse_json::<SchemaFile>(&text, WHAT)?.to_schema()
        })?)
    }
}

impl SchemaFile {
    /// The `pyg` schema with these fields.
    pub(crate) fn new(fields: BTreeMap<String, FieldEntry>) -> Self {
        Self {
            version: Some(VERSION),
            extends: Some(Preset::Pyg),
            fields,
            ..Self::default()
        }
    }

    fn to_schema(&self) -> Result<Schema> {
        let mut schema = match self.extends {
            Some(Preset::Docking) => Schema::docking(),
            Some(Preset::Pyg) => Schema::pyg(),
            Some(Preset::Training) => Schema::training(),
            None => Schema::new(),
        };
        for (name, entry) in &self.fields {
            schema = schema.field(entry.to_field(name)?);
        }
        for name in &self.require {
            schema = schema.require(name)?;
        }
        if schema.check_names().len() == 0 {
            return Err(Error::malformed(
                "the schema has no check; give it `extends`, `require` or `fields`",
            ));
        }
        Ok(schema)
    }
}

impl FieldEntry {
    fn to_field(&self, name: &str) -> Result<Field> {
        let mut field = Field::new(name);
        if let Some(shape) = &self.shape {
            field = field.shape(Vec::from_iter(shape.iter().map(|length| length.0)));
        }
        let [min, max] =
            [&self.min, &self.max].map(|bound| bound.as_ref().and_then(Number::as_f64));
        if min.or(max).is_some() {
            let range = min.unwrap_or(f64::NEG_INFINITY)..=max.unwrap_or(f64::INFINITY);
            if range.is_empty() {
                return Err(Error::malformed(format_args!(
                    "the `min` of `{name}` is above its `max`"
                )));
            }
            field = field.range(range);
        }
        (field.dtype, field.is_finite, field.is_optional) =
            (self.dtype, self.finite, self.optional);
        Ok(field)
    }
}

impl TryFrom<serde_json::Value> for Length {
    type Error = String;

    fn try_from(json: serde_json::Value) -> Result<Self, String> {
        Ok(Self(match (json.as_u64(), json.as_str()) {
            (Some(length), _) => Dim::Fixed(length as usize),
            (_, Some("N" | "n")) => Dim::Nodes,
            (_, Some("E" | "e")) => Dim::Edges,
            (_, Some("*")) => Dim::Any,
            _ => {
                return Err(format!(
                    r#"a length is a count, "N", "E" or "*", not {json}"#
                ));
            }
        }))
    }
}

impl From<Length> for serde_json::Value {
    fn from(length: Length) -> Self {
        match length.0 {
            Dim::Fixed(length) => length.into(),
            dim => dim.to_string().into(),
        }
    }
}
