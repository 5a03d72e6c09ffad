//! MATLAB files of versions 5 to 7: a header, and then one element for each variable.

mod convert;
mod element;
mod matrix;

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

use element::{Element, Place};
use matrix::{Array, Found};

use super::shared_storages::SharedStorages;
use super::{Contents, Decoding, Format, LeftOut, Reader, Source, Storage, StoredTensor};
use crate::model::Layout;
use crate::{DType, Error, Position, Result, Shape};

const HEADER_LEN: u64 = 128;

struct Mat {
    source: Arc<Source>,
    /// Each array with the variable that it is, or is a field of.
    arrays: Vec<(Place, Result<Array>)>,
    left_out: LeftOut,
    /// The fields of a struct are compressed together.
    shared: SharedStorages,
}

pub(super) fn open(source: Arc<Source>) -> Result<Contents> {
    let is_big_endian = match &*source.bytes(HEADER_LEN - 4, 4)? {
        b"\x00\x01IM" => false,
        b"\x01\x00MI" => true,
        _ => return Err(damaged("header")),
    };
    let mut mat = Mat {
        source: Arc::clone(&source),
        arrays: Vec::new(),
        left_out: Vec::new(),
        shared: SharedStorages::new(),
    };
    let (mut names, mut positions) = (Vec::new(), HashMap::<String, usize>::new());
    let mut start = HEADER_LEN;
    while start < source.len() {
        let locate = |error: Error| error.with_position(Position::Byte(start));
        let place = Place::at(&source, start, is_big_endian).map_err(locate)?;
        let found = mat.element(&place).and_then(|one| matrix::list(&one));
        for (name, found) in found.map_err(locate)? {
            match found {
                Found::Text => mat.left_out.push((name, "text".to_owned())),
                Found::Array(array) => match positions.get(&name) {
                    Some(&earlier) => mat.arrays[earlier] = (place.clone(), Err(repeated())),
                    None => {
                        positions.insert(name.clone(), names.len());
                        names.push(name);
                        mat.arrays.push((place.clone(), array));
                    }
                },
            }
        }
        start = place.end();
    }
    Ok(Contents::new(Format::Mat, names, mat)?.found_in(&source))
}

impl Mat {
    fn element(&self, place: &Place) -> Result<Element> {
        let storage = Arc::new(place.storage(&self.source));
        let storage = self.shared.share(&place.end().to_string(), storage);
        Element::new(storage, place.is_big_endian)
    }
}

impl Reader for Mat {
    fn open(&self, position: usize) -> Result<StoredTensor> {
        let (place, array) = &self.arrays[position];
        let array = array.as_ref().map_err(Error::clone)?;
        array.open(&self.element(place)?, &self.source)
    }

    fn left_out(&self) -> Result<LeftOut> {
        Ok(self.left_out.clone())
    }

    fn explain_absence(&self, name: &str) -> Result<()> {
        explain_absence(&self.left_out, name)
    }
}

pub(super) fn explain_absence(left_out: &LeftOut, name: &str) -> Result<()> {
    match left_out.iter().find(|(other, _)| other == name) {
        Some((_, what)) => Err(Error::not_found(format_args!(
            "this is {what}, not an array"
        ))),
        None => Ok(()),
    }
}

/// The error for a variable that is no array of numbers.
pub(super) fn refuse(what: impl Display) -> Error {
    Error::unsupported_dtype(format_args!("a MATLAB {what} is not supported"))
}

pub(super) fn empty_array(dtype: DType, shape: Shape, file: &Arc<Source>) -> Result<StoredTensor> {
    let storage = Arc::new(Storage::plain(Arc::clone(file), 0..0, None));
    let layout = Layout::row_major(shape);
    Ok(StoredTensor::new(
        dtype,
        layout,
        storage,
        0,
        Decoding::default(),
    ))
}

fn repeated() -> Error {
    Error::unsupported("several variables or fields have this name")
}

fn damaged(part: &str) -> Error {
    Error::malformed(format_args!("the MATLAB file's {part} is damaged"))
}
