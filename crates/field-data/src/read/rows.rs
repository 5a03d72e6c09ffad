//! Fields in memory, and what went wrong on their way there.

use core_tensor::{DType, Error, ErrorKind, Result};

use super::StoredArray;
use crate::FindingKind;
use crate::memory::zeros;
use crate::model::{Numbering, first_where};

/// Room for the inputs, targets and masks of one or more fields.
pub(crate) type RowsMut<'a> = [&'a mut [f32]; 3];

/// Owned [`RowsMut`].
pub(crate) struct Rows(pub(crate) [Vec<f32>; 3]);

impl Rows {
    pub(crate) fn new(fields: usize, sizes: [usize; 3]) -> Result<Self> {
        let [inputs, targets, masks] =
            sizes.map(|size| zeros(fields.saturating_mul(size), "points"));
        Ok(Self([inputs?, targets?, masks?]))
    }

    pub(crate) fn as_mut(&mut self) -> RowsMut<'_> {
        self.0.each_mut().map(Vec::as_mut_slice)
    }
}

/// Takes the first `fields` fields off `rows`.
pub(crate) fn take_fields<'a>(
    rows: &mut RowsMut<'a>,
    fields: usize,
    sizes: [usize; 3],
) -> RowsMut<'a> {
    std::array::from_fn(|role| {
        let (taken, rest) = std::mem::take(&mut rows[role]).split_at_mut(fields * sizes[role]);
        rows[role] = rest;
        taken
    })
}

/// A finding that does not know its split, field and array yet.
#[derive(Clone)]
pub(crate) struct Flaw {
    pub(crate) kind: FindingKind,
    pub(crate) index: Option<usize>,
    pub(crate) message: String,
}

/// Why each of a field's three arrays was not read, if it was not.
pub(crate) type Flaws = [Option<Flaw>; 3];

impl Flaw {
    pub(crate) fn new(kind: FindingKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            index: None,
            message: message.into(),
        }
    }

    pub(crate) fn at(mut self, index: usize) -> Self {
        self.index = Some(index);
        self
    }

    /// What a failure to find an array says about a sound file. Any other error stays one.
    pub(super) fn from_lookup(error: Error) -> Result<Self> {
        let kind = match error.kind() {
            ErrorKind::NotFound => FindingKind::MissingArray,
            ErrorKind::UnsupportedDType => FindingKind::DType,
            ErrorKind::FailedCheck => FindingKind::Shape,
            _ => return Err(error),
        };
        Ok(Self::new(kind, error.message()))
    }
}

/// Reads `fields` fields as float32 into `out`, and gives those that float32 cannot hold.
///
/// An array with fewer values than `out` has one for each point, which serves all its channels.
pub(super) fn read_values(
    array: &StoredArray,
    fields: usize,
    numbering: Numbering,
    out: &mut [f32],
) -> Result<Vec<(usize, Flaw)>> {
    let len: usize = array.shape().iter().product();
    let mut overflows = Vec::new();
    match array.dtype() {
        DType::F32 => array.read_into(&mut out[..len])?,
        DType::F64 => overflows = round(&array.read()?.values()?, len / fields, &mut out[..len]),
        _ => out[..len].copy_from_slice(&array.read()?.to_f32()?),
    }
    if len < out.len() {
        // From the end, no value is overwritten before it has been copied.
        for value in (0..out.len()).rev() {
            out[value] = out[numbering.point_of(value)];
        }
    }
    Ok(overflows)
}

fn round(values: &[f64], size: usize, out: &mut [f32]) -> Vec<(usize, Flaw)> {
    let mut overflows = Vec::new();
    for (field, (values, out)) in values.chunks(size).zip(out.chunks_mut(size)).enumerate() {
        for (slot, &value) in out.iter_mut().zip(values) {
            *slot = value as f32;
        }
        if let Some(index) = first_where(out, f32::is_infinite)
            && values[index].is_finite()
        {
            let message = format!("{:e} is beyond the range of float32", values[index]);
            overflows.push((field, Flaw::new(FindingKind::NonFinite, message).at(index)));
        }
    }
    overflows
}
