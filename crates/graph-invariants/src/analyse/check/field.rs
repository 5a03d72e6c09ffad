//! What a schema says of one tensor.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use core_tensor::DType;

/// The length of one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dim {
    /// N, the graph's [node count](crate::Graph::num_nodes).
    Nodes,
    /// E, the number of columns of `edge_index`.
    Edges,
    /// The same length in every graph.
    Fixed(usize),
    /// Any length.
    Any,
}

/// What a [`Schema`](crate::Schema) requires of one tensor. Each requirement becomes a check with a
/// name of its own.
///
/// ```
/// use graph_invariants::{DType, Dim, Field, Schema};
///
/// let charge = Field::new("charge").shape([Dim::Nodes, Dim::Fixed(1)]).dtype(DType::F32).finite();
/// let schema = Schema::new().field(charge);
/// assert!(schema.check_names().eq(["charge_Nx1", "charge_float32", "finite_values"]));
/// ```
#[derive(Clone, Debug)]
pub struct Field {
    pub(super) name: String,
    pub(super) extent: Extent,
    pub(super) dtype: Option<DType>,
    pub(super) dtype_group: Option<String>,
    pub(super) is_finite: bool,
    pub(super) is_optional: bool,
    pub(super) range: Option<RangeInclusive<f64>>,
}

#[derive(Clone, Debug)]
pub(super) enum Extent {
    Any,
    Rows(Dim),
    Shape(Vec<Dim>),
}

impl Field {
    /// Creates a field that every graph must have as a tensor, of any shape and dtype and with any
    /// values.
    ///
    /// Unless you require a shape or a number of rows, the check for its presence is called
    /// `NAME_is_tensor`.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            extent: Extent::Any,
            dtype: None,
            dtype_group: None,
            is_finite: false,
            is_optional: false,
            range: None,
        }
    }

    /// Requires this shape, in a check named like `pos_Nx3`. By default any shape passes.
    #[must_use]
    pub fn shape(mut self, shape: impl Into<Vec<Dim>>) -> Self {
        self.extent = Extent::Shape(shape.into());
        self
    }

    /// Requires this length of the first axis, in place of a whole shape. By default any length
    /// passes.
    ///
    /// All fields with N rows share the check `node_rows`, and all with E rows share `edge_rows`.
    #[must_use]
    pub fn rows(mut self, rows: Dim) -> Self {
        self.extent = Extent::Rows(rows);
        self
    }

    /// Requires this dtype, in a check named like `pos_float32`. By default any dtype passes.
    #[must_use]
    pub fn dtype(mut self, dtype: DType) -> Self {
        self.dtype = Some(dtype);
        self
    }

    /// Names the dtype check after a group of fields, as in `coordinates_float32`. By default it is
    /// named after the field.
    #[must_use]
    pub fn dtype_group(mut self, group: impl Into<String>) -> Self {
        self.dtype_group = Some(group.into());
        self
    }

    /// Forbids NaN and infinity, which pass by default. All such fields share the check
    /// `finite_values`.
    #[must_use]
    pub fn finite(mut self) -> Self {
        self.is_finite = true;
        self
    }

    /// Requires every value to lie in this range, in a check named like `y_in_range`. By default
    /// there are no bounds.
    ///
    /// Either bound may be infinite. A NaN passes, unless the field is also
    /// [`finite`](Self::finite).
    #[must_use]
    pub fn range(mut self, range: RangeInclusive<f64>) -> Self {
        self.range = Some(range);
        self
    }

    /// Lets a graph lack the field, which is required by default.
    ///
    /// In a heterogeneous graph, an optional field such as `x` applies to the `x` of every type.
    #[must_use]
    pub fn optional(mut self) -> Self {
        self.is_optional = true;
        self
    }

    /// The axes that are stated, from the first on.
    pub(super) fn dims(&self) -> &[Dim] {
        match &self.extent {
            Extent::Any => &[],
            Extent::Rows(rows) => std::slice::from_ref(rows),
            Extent::Shape(dims) => dims,
        }
    }

    pub(super) fn shape_check_name(&self) -> String {
        let name = &self.name;
        match &self.extent {
            Extent::Any | Extent::Rows(Dim::Any) => format!("{name}_is_tensor"),
            Extent::Rows(Dim::Nodes) => "node_rows".to_owned(),
            Extent::Rows(Dim::Edges) => "edge_rows".to_owned(),
            Extent::Rows(Dim::Fixed(rows)) => format!("{name}_{rows}_rows"),
            Extent::Shape(dims) if dims.is_empty() => format!("{name}_is_scalar"),
            Extent::Shape(dims) => {
                let dims: Vec<_> = dims.iter().map(Dim::to_string).collect();
                format!("{name}_{}", dims.join("x"))
            }
        }
    }

    pub(super) fn dtype_check_name(&self) -> Option<String> {
        let subject = self.dtype_group.as_ref().unwrap_or(&self.name);
        Some(format!("{subject}_{}", self.dtype?))
    }
}

/// Prints `N`, `E`, `*` or the number.
impl Display for Dim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nodes => f.write_str("N"),
            Self::Edges => f.write_str("E"),
            Self::Any => f.write_str("*"),
            Self::Fixed(length) => length.fmt(f),
        }
    }
}
