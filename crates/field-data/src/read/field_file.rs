//! One `.npz` file, read into the caller's rows.

use core_tensor::{DType, Format, StoredTensor, TensorFile};

use super::Folder;
use super::array_path::contents;
use crate::memory::zeros;
use crate::{Error, ErrorKind, Result, SplitOptions};

/// An array with more elements that is refused anyway is not worth reading for its checksum.
const MAX_MISFIT_VERIFIED: usize = 1 << 22;

/// The three arrays of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Input,
    Target,
    Mask,
}

impl Role {
    pub(crate) const ALL: [Self; 3] = [Self::Input, Self::Target, Self::Mask];
}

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
pub(crate) enum Misfit {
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
) -> Result<[Option<Misfit>; 3]> {
    let file = TensorFile::open(folder.file(index)?)?;
    if file.format() != Format::Npz {
        return Err(Error::malformed(
            "this is a tensor file, but no .npz archive",
        ));
    }
    let mut misfits = [None, None, None];
    for ((role, row), misfit) in Role::ALL.into_iter().zip(rows).zip(&mut misfits) {
        match options.key(role) {
            Some(key) => *misfit = read_array(&file, key, options, row)?,
            None => row.fill(1.0),
        }
    }
    Ok(misfits)
}

fn read_array(
    file: &TensorFile,
    key: &str,
    options: &SplitOptions,
    row: &mut [f32],
) -> Result<Option<Misfit>> {
    if !file.contains(key) {
        return Ok(Some(Misfit::Missing(format!(
            "no such array; {}",
            contents(file)
        ))));
    }
    let array = match file.get(key) {
        Err(error) if error.kind() == ErrorKind::UnsupportedDType => {
            return Ok(Some(Misfit::DType(error.message().to_owned())));
        }
        array => array?,
    };
    if let Some(misfit) = misfit(&array, options) {
        // Damage to a header can look like a wrong dtype or shape.
        if array.shape().element_count() <= MAX_MISFIT_VERIFIED {
            array.verify()?;
        }
        return Ok(Some(misfit));
    }
    match array.dtype() {
        DType::F32 => array.read_into(row)?,
        _ => row.copy_from_slice(&array.read()?.to_f32()?),
    }
    Ok(None)
}

fn misfit(array: &StoredTensor, options: &SplitOptions) -> Option<Misfit> {
    let (dtype, shape, points) = (array.dtype(), array.shape(), options.points);
    if options.convert {
        if !dtype.is_real() {
            return Some(Misfit::DType(format!(
                "{dtype} cannot be converted to float32"
            )));
        }
        if shape.element_count() != points {
            return Some(Misfit::Shape(format!(
                "the shape {shape} does not have {points} elements"
            )));
        }
    } else {
        if dtype != DType::F32 {
            return Some(Misfit::DType(format!(
                "the dtype is {dtype}, expected float32"
            )));
        }
        if shape[..] != [points] {
            return Some(Misfit::Shape(format!(
                "the shape is {shape}, expected [{points}]"
            )));
        }
    }
    None
}
