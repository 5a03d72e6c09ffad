//! The dtype that h5py gives each of HDF5's datatypes.

use hdf5_pure::{
    CompoundMember, Dataset, Datatype, DatatypeByteOrder, EnumMember, FloatingPointLayout,
    StringPadding,
};

use super::library::translate;
use crate::read::npy::Descr;
use crate::{DType, Error, Result};

/// Whether the dataset holds strings other than NumPy's, which are padded with zeros to one width.
pub(super) fn is_text(dataset: &Dataset) -> bool {
    match dataset.datatype() {
        Ok(Datatype::String { padding, .. }) => padding != StringPadding::NullPad,
        Ok(Datatype::VariableLength { is_string, .. }) => is_string,
        _ => false,
    }
}

pub(super) fn descr(dataset: &Dataset) -> Result<Descr> {
    let datatype = dataset.datatype().map_err(translate)?;
    describe(&datatype).ok_or_else(|| {
        let what = match datatype {
            Datatype::FixedPoint { .. } => "an integer of an unusual width",
            Datatype::FloatingPoint { .. } => "a float of an unusual form, such as long double",
            Datatype::Compound { .. } => "a compound (record) type",
            Datatype::VariableLength { .. } => "a sequence of variable length",
            Datatype::Reference { .. } => "a reference",
            Datatype::Array { .. } => "an array type",
            Datatype::Opaque { .. } => "an opaque type",
            _ => "an unusual type",
        };
        Error::unsupported_dtype(format_args!("the HDF5 datatype is not supported: {what}"))
    })
}

fn describe(datatype: &Datatype) -> Option<Descr> {
    let (dtype, byte_order) = match *datatype {
        Datatype::FixedPoint {
            size,
            byte_order,
            layout,
        } if fills(size, layout.bit_offset, layout.bit_precision) => {
            (integer(size, layout.signed)?, byte_order)
        }
        Datatype::BitField {
            size,
            byte_order,
            bit_offset,
            bit_precision,
        } if fills(size, bit_offset, bit_precision) => (integer(size, false)?, byte_order),
        Datatype::FloatingPoint {
            size,
            byte_order,
            layout,
        } if fills(size, layout.bit_offset, layout.bit_precision) => (float(layout)?, byte_order),
        Datatype::String { size, .. } => {
            (DType::Bytes(size as usize), DatatypeByteOrder::LittleEndian)
        }
        Datatype::Enumeration {
            size: 1,
            ref members,
            ..
        } if is_boolean(members) => (DType::Bool, DatatypeByteOrder::LittleEndian),
        Datatype::Enumeration { ref base_type, .. } => return describe(base_type),
        Datatype::Compound { size, ref members } => return complex(size, members),
        _ => return None,
    };
    (byte_order != DatatypeByteOrder::Vax).then_some(Descr {
        dtype,
        is_big_endian: byte_order == DatatypeByteOrder::BigEndian,
    })
}

fn fills(size: u32, bit_offset: u16, bit_precision: u16) -> bool {
    bit_offset == 0 && u64::from(bit_precision) == 8 * u64::from(size)
}

fn integer(size: u32, is_signed: bool) -> Option<DType> {
    let kind = if is_signed { 'i' } else { 'u' };
    Some(Descr::parse(&format!("{kind}{size}")).ok()?.dtype)
}

fn float(layout: FloatingPointLayout) -> Option<DType> {
    let (exponent, fraction) = (layout.exponent_size, layout.mantissa_size);
    let dtype = match (
        layout.bit_precision,
        exponent,
        fraction,
        layout.exponent_bias,
    ) {
        (16, 5, 10, 15) => DType::F16,
        (16, 8, 7, 127) => DType::BF16,
        (32, 8, 23, 127) => DType::F32,
        (64, 11, 52, 1023) => DType::F64,
        _ => return None,
    };
    (layout.mantissa_location == 0 && layout.exponent_location == fraction).then_some(dtype)
}

fn is_boolean(members: &[EnumMember]) -> bool {
    let found = members.iter().map(|one| (&one.name[..], &one.value[..]));
    found.eq([("FALSE", &[0][..]), ("TRUE", &[1][..])])
}

/// h5py calls the parts `r` and `i`, and MATLAB `real` and `imag`.
fn complex(size: u32, members: &[CompoundMember]) -> Option<Descr> {
    let [real, imaginary] = members else {
        return None;
    };
    let part = describe(&real.datatype)?;
    let dtype = match (part.dtype, size, real.byte_offset, imaginary.byte_offset) {
        (DType::F32, 8, 0, 4) => DType::C64,
        (DType::F64, 16, 0, 8) => DType::C128,
        _ => return None,
    };
    let names = (&real.name[..], &imaginary.name[..]);
    let is_complex = matches!(names, ("r", "i") | ("real", "imag"));
    (is_complex && real.datatype == imaginary.datatype).then_some(Descr { dtype, ..part })
}
