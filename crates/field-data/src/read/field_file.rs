//! One `.npz` file, read into the caller's rows.

use core_tensor::{DType, Format, StoredTensor, TensorFile};
use core_tensor::{Error, ErrorKind, Result};

use super::Folder;
use super::array_path::contents;
use crate::SplitOptions;
use crate::memory::zeros;
use crate::model::Role;

/// An array with more elements that is refused anyway is not worth reading for its checksum.
const MAX_MISMATCH_VERIFIED: usize = 1 << 22;

/// Room for the inputs, targets and masks of one or more fields.
pub(crate) type RowsMut<'a> = [&'a mut [f32]; 3];

/// Owned [`RowsMut`].
pub(crate) struct Rows(pub(crate) [Vec<f32>; 3]);

impl Rows {
    pub(crate) fn new(fields: usize, points: usize) -> Result<Self> {
        let array = || zeros(fields.saturating_mul(points), "points");
        Ok(Self([array()?, array()?, array()?]))
    }

    pub(crate) fn as_mut(&mut self) -> RowsMut<'_> {
        self.0.each_mut().map(Vec::as_mut_slice)
    }
}

/// Why an array of a sound file was not read, in words.
pub(crate) enum Mismatch {
    Missing(String),
    DType(String),
    Shape(String),
}

/// Reads each array that fits the options. An error means that the file is unreadable.
pub(crate) fn read_field(
    folder: &Folder,
    index: usize,
    options: &SplitOptions,
    rows: &mut RowsMut<'_>,
) -> Result<[Option<Mismatch>; 3]> {
    let file = TensorFile::open(folder.file(index)?)?;
    if file.format() != Format::Npz {
        return Err(Error::malformed(
            "this is a tensor file, but no .npz archive",
        ));
    }
    let mut mismatches = [None, None, None];
    for ((role, row), mismatch) in Role::ALL.into_iter().zip(rows).zip(&mut mismatches) {
        match options.key(role) {
            Some(key) => *mismatch = read_array(&file, key, options, row)?,
            None => row.fill(1.0),
        }
    }
    Ok(mismatches)
}

fn read_array(
    file: &TensorFile,
    key: &str,
    options: &SplitOptions,
    row: &mut [f32],
) -> Result<Option<Mismatch>> {
    if !file.contains(key) {
        return Ok(Some(Mismatch::Missing(format!(
            "no such array; {}",
            contents(file)
        ))));
    }
    let array = match file.get(key) {
        Err(error) if error.kind() == ErrorKind::UnsupportedDType => {
            return Ok(Some(Mismatch::DType(error.message().to_owned())));
        }
        array => array?,
    };
    if let Some(mismatch) = mismatch(&array, options) {
        // Damage to a header can look like a wrong dtype or shape.
        if array.shape().element_count() <= MAX_MISMATCH_VERIFIED {
            array.verify()?;
        }
        return Ok(Some(mismatch));
    }
    match array.dtype() {
        DType::F32 => array.read_into(row)?,
        _ => row.copy_from_slice(&array.read()?.to_f32()?),
    }
    Ok(None)
}

fn mismatch(array: &StoredTensor, options: &SplitOptions) -> Option<Mismatch> {
    let (dtype, shape, points) = (array.dtype(), array.shape(), options.points);
    if options.convert {
        if !dtype.is_real() {
            return Some(Mismatch::DType(format!(
                "{dtype} cannot be converted to float32"
            )));
        }
        if shape.element_count() != points {
            return Some(Mismatch::Shape(format!(
                "the shape {shape} does not have {points} elements"
            )));
        }
    } else {
        if dtype != DType::F32 {
            return Some(Mismatch::DType(format!(
                "the dtype is {dtype}, expected float32"
            )));
        }
        if shape[..] != [points] {
            return Some(Mismatch::Shape(format!(
                "the shape is {shape}, expected [{points}]"
            )));
        }
    }
    None
}
