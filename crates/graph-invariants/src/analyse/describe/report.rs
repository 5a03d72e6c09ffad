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

/// The overview of a dataset that [`describe`](crate::describe) returns. It prints as one line, and
/// serialises as the JSON of `graph-invariants describe`.
///
/// ```
/// use graph_invariants::{DType, Dataset, DescribeOptions, describe};
///
/// let dataset = Dataset::open("tests/fixtures/everyday/splits.pt")?;
/// let report = describe(&dataset, &DescribeOptions::new())?;
/// report.require_readable()?;
/// assert_eq!(report.to_string(), "5 graphs with 3 attributes");
/// assert_eq!(report.splits()["train"], 3);
///
/// let nodes = &report.sizes()[0];
/// let [min, _, median, _, max] = nodes.quantiles();
/// assert_eq!((nodes.name(), min, median, max), ("nodes", 2.0, 3.0, 5.0));
///
/// let y = report.attribute("y").unwrap();
/// assert_eq!(y.dtype(), Some(DType::I64));
/// assert_eq!(y.label_counts().unwrap()[&1], 3);
/// # Ok::<(), graph_invariants::Error>(())
/// ```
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
    /// Returns the length of the dataset.
    pub fn num_graphs(&self) -> usize {
        self.num_graphs
    }

    /// Returns the number of graphs of each [class](crate::Graph::class) that is not PyG's own.
    pub fn classes(&self) -> &BTreeMap<String, usize> {
        &self.classes
    }

    /// Returns the number of graphs in each [split](crate::Graph::split).
    pub fn splits(&self) -> &BTreeMap<String, usize> {
        &self.splits
    }

    /// Returns the distributions of the numbers of nodes and edges, and of the degrees. In a
    /// heterogeneous dataset, those of each type follow the totals.
    pub fn sizes(&self) -> &[SizeSummary] {
        &self.sizes
    }

    /// Returns every attribute, in the order in which the graphs first have it.
    pub fn attributes(&self) -> &[AttributeSummary] {
        &self.attributes
    }

    /// Returns the attribute of that name.
    pub fn attribute(&self, name: &str) -> Option<&AttributeSummary> {
        self.attributes
            .iter()
            .find(|attribute| attribute.name == name)
    }

    /// Returns a sentence for each thing in the dataset's files that is not a graph, and was left
    /// out.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Fails if a file could not be read. The figures then leave out that file's graph.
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
