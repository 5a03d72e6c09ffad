//! A MATLAB variable: its flags, shape and name, and then its values or its fields.

use std::ops::Range;
use std::sync::Arc;

use super::convert::Converted;
use super::element::{Element, MATRIX};
use super::{damaged, empty_array, refuse};
use crate::model::Layout;
use crate::read::{Decoding, Source, StoredTensor};
use crate::support::Limit;
use crate::{DType, Result, Shape};

const DEPTH: Limit = Limit::new(64, "levels of MATLAB structs");
const NAME_BYTES: Limit = Limit::new(16 << 20, "bytes in the names of one MATLAB struct");
const LOGICAL: u32 = 0x200;
const COMPLEX: u32 = 0x800;
/// The class of strings, tables and other new objects, which have no shape before their name.
const OPAQUE: u32 = 17;

pub(super) enum Found {
    Text,
    /// An array of numbers, or why what has the name is none.
    Array(Result<Array>),
}

pub(super) struct Array {
    /// Of the real part, if it is complex.
    dtype: DType,
    is_complex: bool,
    shape: Shape,
    /// The real part and the imaginary one, with their tags.
    parts: Range<u64>,
}

struct Header {
    flags: u32,
    shape: Shape,
    name: String,
    rest: Range<u64>,
}

/// The variable, or the fields of a struct with `/` before each.
pub(super) fn list(element: &Element) -> Result<Vec<(String, Found)>> {
    let header = Header::read(element, &mut (0..element.storage.len()))?;
    let mut listing = Listing {
        element,
        found: Vec::new(),
        name_bytes: 0,
    };
    // The variable without a name holds the insides of the file's objects.
    if !header.name.is_empty() {
        listing.visit(header.name.clone(), header, 0)?;
    }
    Ok(listing.found)
}

struct Listing<'a> {
    element: &'a Element,
    found: Vec<(String, Found)>,
    name_bytes: usize,
}

impl Listing<'_> {
    fn visit(&mut self, name: String, header: Header, depth: usize) -> Result<()> {
        self.name_bytes += name.len();
        NAME_BYTES.check(self.name_bytes)?;
        let refused = |what| Found::Array(Err(refuse(what)));
        let found = match header.flags & 0xff {
            1 => refused("cell array"),
            2 if header.shape.element_count() == 1 => {
                return self.visit_fields(&name, header.rest, depth + 1);
            }
            2 => refused("struct array"),
            4 => Found::Text,
            5 => refused("sparse matrix"),
            class @ 6..=15 => Found::Array(Ok(Array {
                dtype: dtype_of_class(class, header.flags),
                is_complex: header.flags & COMPLEX != 0,
                shape: header.shape,
                parts: header.rest,
            })),
            _ => refused("object"),
        };
        self.found.push((name, found));
        Ok(())
    }

    fn visit_fields(&mut self, parent: &str, mut rest: Range<u64>, depth: usize) -> Result<()> {
        DEPTH.check(depth)?;
        let &[width] = &self.element.next_words(&mut rest)?[..] else {
            return Err(damaged("struct"));
        };
        let fields = self.element.next_bytes(&mut rest)?;
        for field in fields.chunks(width.max(1) as usize) {
            let header = Header::read(self.element, &mut rest)?;
            self.visit(format!("{parent}/{}", text(field)), header, depth)?;
        }
        Ok(())
    }
}

impl Header {
    /// Takes a matrix off `outer`.
    fn read(element: &Element, outer: &mut Range<u64>) -> Result<Self> {
        let matrix = element.next(outer)?;
        let mut rest = matrix.data;
        if matrix.kind != MATRIX {
            return Err(damaged("variable"));
        }
        // A field that was never set has no parts, and is the double `[]`.
        let (flags, lengths, name) = if rest.is_empty() {
            (6, vec![0, 0], Vec::new())
        } else {
            let flags = element.next_words(&mut rest)?.first().copied();
            let flags = flags.ok_or_else(|| damaged("variable"))?;
            let lengths = match flags & 0xff {
                OPAQUE => Vec::new(),
                _ => element.next_words(&mut rest)?,
            };
            (flags, lengths, element.next_bytes(&mut rest)?)
        };
        Ok(Self {
            flags,
            shape: Shape::try_from(Vec::from_iter(lengths.iter().map(|&len| len as usize)))?,
            name: text(&name),
            rest,
        })
    }
}

impl Array {
    pub(super) fn open(&self, element: &Element, file: &Arc<Source>) -> Result<StoredTensor> {
        let dtype = match (self.dtype, self.is_complex) {
            (dtype, false) => dtype,
            (DType::F32, true) => DType::C64,
            (DType::F64, true) => DType::C128,
            _ => return Err(refuse("array of complex integers")),
        };
        if self.shape.element_count() == 0 {
            return empty_array(dtype, self.shape.clone(), file);
        }
        let mut rest = self.parts.clone();
        let mut parts = vec![self.next_part(element, &mut rest)?];
        if self.is_complex {
            parts.push(self.next_part(element, &mut rest)?);
        } else if parts[0].dtype() == dtype {
            return Ok(parts.remove(0));
        }
        let layout = parts[0].layout().clone();
        let converted = Converted {
            dtype: self.dtype,
            parts,
        };
        Ok(StoredTensor::assembled(
            dtype,
            layout,
            Arc::clone(file),
            converted,
        ))
    }

    /// The values as they are stored, which may be in a narrower type than the array has.
    fn next_part(&self, element: &Element, rest: &mut Range<u64>) -> Result<StoredTensor> {
        let part = element.next(rest)?;
        let stored = match part.kind {
            1 => DType::I8,
            2 if self.dtype == DType::Bool => DType::Bool,
            2 => DType::U8,
            3 => DType::I16,
            4 => DType::U16,
            5 => DType::I32,
            6 => DType::U32,
            7 => DType::F32,
            9 => DType::F64,
            12 => DType::I64,
            13 => DType::U64,
            _ => return Err(damaged("type of values")),
        };
        if part.data.end - part.data.start != self.shape.byte_len(stored)? as u64 {
            return Err(damaged("number of values"));
        }
        Ok(StoredTensor::new(
            stored,
            Layout::packed(self.shape.clone(), true),
            Arc::clone(&element.storage),
            part.data.start,
            Decoding::big_endian(element.is_big_endian),
        ))
    }
}

fn dtype_of_class(class: u32, flags: u32) -> DType {
    use DType::{F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};

    if flags & LOGICAL != 0 {
        return DType::Bool;
    }
    [F64, F32, I8, U8, I16, U16, I32, U32, I64, U64][class as usize - 6]
}

/// Text that is padded with zeros.
fn text(bytes: &[u8]) -> String {
    let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(text).into_owned()
}
