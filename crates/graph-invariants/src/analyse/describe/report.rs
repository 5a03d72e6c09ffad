//! The overview of a dataset, and the schema that follows from it.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use core_tensor::Scalar;
use core_tensor::support::words;
use serde::Serialize;

use super::{AttributeSummary, SizeSummary};
use crate::Result;
use crate::analyse::check::{FieldEntry, SchemaFile};
use crate::analyse::scan::Unreadable;

/// Integers up to this are taken for categories, whose range a schema should hold. Larger ones are
/// mostly identifiers or measurements, which new data would exceed.
const MAX_CATEGORY: i64 = 1000;

/// What [`describe`](crate::describe) found. It prints as one line.
#[derive(Clone, Debug, Serialize)]
pub struct DescribeReport {
    pub(super) version: u8,
    pub(super) dataset: Option<String>,
    pub(super) num_graphs: usize,
    pub(super) classes: BTreeMap<String, usize>,
    pub(super) splits: BTreeMap<String, usize>,
    pub(super) sizes: Vec<SizeSummary>,
    pub(super) attributes: Vec<AttributeSummary>,
    pub(super) warnings: Vec<String>,
    #[serde(flatten)]
    pub(super) unreadable: Unreadable,
}

impl DescribeReport {
    /// The length of the dataset.
    pub fn num_graphs(&self) -> usize {
        self.num_graphs
    }

    /// The number of graphs of each [class](crate::Graph::class) that is not PyG's own.
    pub fn classes(&self) -> &BTreeMap<String, usize> {
        &self.classes
    }

    /// The number of graphs in each [split](crate::Graph::split).
    pub fn splits(&self) -> &BTreeMap<String, usize> {
        &self.splits
    }

    /// The nodes, the edges and the degrees, and then those of each type.
    pub fn sizes(&self) -> &[SizeSummary] {
        &self.sizes
    }

    /// Every attribute, in the order in which the graphs first have it.
    pub fn attributes(&self) -> &[AttributeSummary] {
        &self.attributes
    }

    /// The attribute of that name.
    pub fn attribute(&self, name: &str) -> Option<&AttributeSummary> {
        self.attributes
            .iter()
            .find(|attribute| attribute.name == name)
    }

    /// What the dataset's files hold besides graphs, in words for people.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Turns files that could not be read, and are left out of the figures, into an error.
    ///
    /// # Errors
    /// A file of a folder could not be read. The message names the first few.
    pub fn require_readable(&self) -> Result<()> {
        Ok(self.unreadable.require_none()?)
    }

    /// What is true of every tensor attribute.
    pub(crate) fn schema_file(&self) -> SchemaFile {
        let num_read = self.num_graphs - self.unreadable.num_unreadable;
        let field = |attribute: &AttributeSummary| {
            let (min, max) = match attribute.range() {
                Some([&Scalar::Int(min), &Scalar::Int(max)])
                    if !attribute.name.contains("index")
                        && !attribute.name.ends_with("face")
                        && min >= -MAX_CATEGORY
                        && max <= MAX_CATEGORY =>
                {
                    (Some(min.into()), Some(max.into()))
                }
                _ => (None, None),
            };
            let entry = FieldEntry {
                dtype: attribute.dtype.filter(|dtype| !dtype.is_text()),
                shape: attribute.shape.clone(),
                min,
                max,
                finite: attribute.non_finite == 0
                    && matches!(attribute.min, Some(Scalar::Float(_))),
                optional: attribute.graphs < num_read,
                ..FieldEntry::default()
            };
            (attribute.name.clone(), entry)
        };
        let tensors = self
            .attributes
            .iter()
            .filter(|attribute| attribute.is_tensor);
        SchemaFile::new(tensors.map(field).collect())
    }
}

impl Display for DescribeReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} with {}",
            words::counted(self.num_graphs, "graph"),
            words::counted(self.attributes.len(), "attribute")
        )
    }
}
