//! One attribute in the report.

use std::collections::BTreeMap;

use core_tensor::{DType, Scalar};
use serde::Serialize;

use crate::Dim;
use crate::analyse::check::Length;

/// The dtype, shape and values of one attribute over all graphs of a dataset.
///
/// ```
/// use graph_invariants::{Dataset, DescribeOptions, describe};
///
/// let report = describe(&Dataset::open("tests/fixtures/v1/docking")?, &DescribeOptions::new())?;
/// let x = report.attribute("x").unwrap();
/// assert_eq!(x.kinds(), ["float32"]);
/// assert_eq!((x.graphs(), x.non_finite()), (9, 1));
/// # Ok::<(), graph_invariants::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AttributeSummary {
    pub(super) name: String,
    pub(super) graphs: usize,
    pub(super) kinds: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) dtype: Option<DType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) shape: Option<Vec<Length>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) min: Option<Scalar>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) max: Option<Scalar>,
    pub(super) non_finite: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) label_counts: Option<BTreeMap<i64, u64>>,
    /// Whether it is a tensor or an array in every graph that has it.
    #[serde(skip)]
    pub(super) is_tensor: bool,
}

impl AttributeSummary {
    /// Returns the attribute's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the number of graphs that have the attribute.
    pub fn graphs(&self) -> usize {
        self.graphs
    }

    /// Returns each type that the attribute has in some graph: a dtype such as `float32`, or words
    /// such as `text`, `NumPy int64` and `list of tensors`. The wording is for people, and may
    /// change.
    pub fn kinds(&self) -> &[String] {
        &self.kinds
    }

    /// Returns the dtype, if it is always a tensor of the same one.
    pub fn dtype(&self) -> Option<DType> {
        self.dtype
    }

    /// Returns the shape, if it is always a tensor of the same rank.
    pub fn shape(&self) -> Option<Vec<Dim>> {
        Some(self.shape.as_ref()?.iter().map(|length| length.0).collect())
    }

    /// Returns the least and the greatest of its finite numbers, if it has any.
    pub fn range(&self) -> Option<[&Scalar; 2]> {
        Some([self.min.as_ref()?, self.max.as_ref()?])
    }

    /// Returns the number of its elements that are NaN or infinite.
    pub fn non_finite(&self) -> u64 {
        self.non_finite
    }

    /// Returns how often each value occurs, if this is a `y` or a `label` with at most 1,000
    /// different finite values that are all whole numbers.
    pub fn label_counts(&self) -> Option<&BTreeMap<i64, u64>> {
        self.label_counts.as_ref()
    }
}
