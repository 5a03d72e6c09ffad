//! NumPy's codes for element types, such as `<f4`.

use crate::{DType, Error, Result};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Descr {
    pub(crate) dtype: DType,
    pub(crate) is_big_endian: bool,
}

impl Descr {
    pub(crate) fn parse(descr: &str) -> Result<Self> {
        let code = descr.strip_prefix(['<', '>', '=', '|']).unwrap_or(descr);
        if code.starts_with('O') {
            return Err(Error::unsupported_dtype(
                "an object array holds a pickle, which is never interpreted",
            ));
        }
        let dtype = dtype(code).or_else(|| named(code)).ok_or_else(|| {
            Error::unsupported_dtype(format_args!(
                "the dtype with descr '{descr}' is not supported"
            ))
        })?;
        Ok(Self {
            dtype,
            is_big_endian: descr.starts_with('>'),
        })
    }
}

/// The spellings that NumPy reads but does not write: a letter, or a name such as `float32`.
fn named(code: &str) -> Option<DType> {
    let name = match code {
        "?" => "bool",
        "b" => "int8",
        "B" => "uint8",
        "h" => "int16",
        "H" => "uint16",
        "i" => "int32",
        "I" => "uint32",
        "q" => "int64",
        "Q" => "uint64",
        "e" => "float16",
        "f" => "float32",
        "d" => "float64",
        "F" => "complex64",
        "D" => "complex128",
        name => name,
    };
    name.parse().ok()
}

fn dtype(code: &str) -> Option<DType> {
    let (kind, size) = code.split_at_checked(1)?;
    Some(match (kind, size.parse().ok()?) {
        ("b", 1) => DType::Bool,
        ("u", 1) => DType::U8,
        ("u", 2) => DType::U16,
        ("u", 4) => DType::U32,
        ("u", 8) => DType::U64,
        ("i", 1) => DType::I8,
        ("i", 2) => DType::I16,
        ("i", 4) => DType::I32,
        ("i", 8) => DType::I64,
        ("f", 2) => DType::F16,
        ("f", 4) => DType::F32,
        ("f", 8) => DType::F64,
        ("c", 8) => DType::C64,
        ("c", 16) => DType::C128,
        ("S", width) => DType::Bytes(width),
        ("U", width) => DType::Unicode(width),
        _ => return None,
    })
}
