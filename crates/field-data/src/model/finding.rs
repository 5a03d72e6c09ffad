//! One thing that is wrong, or suspicious.

use std::fmt::{self, Display};

use core_tensor::escape_controls;
use serde::{Serialize, Serializer};

/// The kinds of [`Finding`]. `Duplicate` and those after it are warnings, and do not fail a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FindingKind {
    /// The split is empty, or does not have the required number of fields.
    Count,
    /// The file is damaged or in no known format, or a file in a folder is not an `.npz`.
    Unreadable,
    /// The file lacks an array.
    MissingArray,
    /// An array is not float32, or cannot be converted to it.
    DType,
    /// An array does not have the required shape, or the split's grid.
    Shape,
    /// An array holds a NaN, an infinity, or a value beyond float32.
    NonFinite,
    /// A mask holds something other than 0 and 1.
    MaskValues,
    /// Input and target equal those of a field in an earlier split.
    Leak,
    /// Input and target equal those of an earlier field in the same split.
    Duplicate,
    /// A target is all zero, which makes its relative error meaningless.
    ZeroTarget,
    /// A mask is all zero.
    EmptyMask,
    /// The files are not in the order of the numbers in their names.
    NameOrder,
    /// The input equals that of a field in an earlier split, though the target does not.
    SameInput,
    /// Every target of the split equals its input.
    TargetIsInput,
    /// A file in a folder counts as one field, but seems to be a stack of many.
    Stacked,
    /// The fields have other shapes than an earlier split's, so no leak from it can be found.
    OtherGrid,
    /// Targets were NaN outside their masks, as the options allow, and are read as 0 there.
    MaskedNan,
}

impl FindingKind {
    /// Returns the kind's name in JSON, such as `non_finite`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::Unreadable => "unreadable",
            Self::MissingArray => "missing_array",
            Self::DType => "dtype",
            Self::Shape => "shape",
            Self::NonFinite => "non_finite",
            Self::MaskValues => "mask_values",
            Self::Leak => "leak",
            Self::Duplicate => "duplicate",
            Self::ZeroTarget => "zero_target",
            Self::EmptyMask => "empty_mask",
            Self::NameOrder => "name_order",
            Self::SameInput => "same_input",
            Self::TargetIsInput => "target_is_input",
            Self::Stacked => "stacked",
            Self::OtherGrid => "other_grid",
            Self::MaskedNan => "masked_nan",
        }
    }
}

impl Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for FindingKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// Something wrong or suspicious in a split. It prints as `split/file: array[index]: message`.
///
/// ```
/// use field_data::{FindingKind, SplitOptions, SplitSpec, check};
///
/// let splits = [SplitSpec::new("bad")];
/// let report = check("tests/fixtures/splits", &splits, &SplitOptions::new().points(9))?;
/// let nan = report.findings().iter().find(|found| found.kind() == FindingKind::NonFinite).unwrap();
/// assert_eq!((nan.file(), nan.array()), (Some("nan.npz"), Some("init_value")));
/// assert_eq!(nan.index(), Some(8));
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    kind: FindingKind,
    split: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    array: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    same_as: Option<String>,
    message: String,
}

impl Finding {
    /// Returns the kind of fault or warning.
    pub fn kind(&self) -> FindingKind {
        self.kind
    }

    /// Returns the split's name.
    pub fn split(&self) -> &str {
        &self.split
    }

    /// Returns the field's name, unless the finding concerns the whole split. It is the name of the
    /// field's file, without the folder, or in a stack a name such as `row 17`.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// Returns the array's name in the file.
    pub fn array(&self) -> Option<&str> {
        self.array.as_deref()
    }

    /// Returns the position of the first bad element in the field's array, in row-major order.
    pub fn index(&self) -> Option<usize> {
        self.index
    }

    /// Returns, for a leak or a duplicate, the earliest field with the same values, as
    /// `split/file`.
    pub fn same_as(&self) -> Option<&str> {
        self.same_as.as_deref()
    }

    /// Returns what was found, in words that may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn new(kind: FindingKind, split: &str, message: impl Into<String>) -> Self {
        Self {
            kind,
            split: split.to_owned(),
            file: None,
            array: None,
            index: None,
            same_as: None,
            message: message.into(),
        }
    }

    pub(crate) fn in_file(mut self, file: String) -> Self {
        self.file = Some(file);
        self
    }

    pub(crate) fn in_array(mut self, array: &str, index: Option<usize>) -> Self {
        self.array = Some(array.to_owned());
        self.index = index;
        self
    }

    pub(crate) fn with_same_as(mut self, original: String) -> Self {
        self.same_as = Some(original);
        self
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escape_controls(&self.split))?;
        if let Some(file) = &self.file {
            write!(f, "/{}", escape_controls(file))?;
        }
        if let Some(array) = &self.array {
            write!(f, ": {}", escape_controls(array))?;
        }
        if let Some(index) = self.index {
            write!(f, "[{index}]")?;
        }
        write!(f, ": {}", escape_controls(&self.message))
    }
}
