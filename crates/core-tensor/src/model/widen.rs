//! Decodes little-endian elements into the widest type of their kind.

use half::f16;

use crate::DType;

/// Fills `out` from as many elements of a real dtype. Any other dtype gives NaN.
#[inline]
pub(crate) fn floats(dtype: DType, bytes: &[u8], out: &mut [f64]) {
    match dtype {
        DType::Bool | DType::U8 => fill(bytes, out, |[byte]| byte.into()),
        DType::U16 => fill(bytes, out, |b| u16::from_le_bytes(b).into()),
        DType::U32 => fill(bytes, out, |b| u32::from_le_bytes(b).into()),
        DType::U64 => fill(bytes, out, |b| u64::from_le_bytes(b) as f64),
        DType::I8 => fill(bytes, out, |b| i8::from_le_bytes(b).into()),
        DType::I16 => fill(bytes, out, |b| i16::from_le_bytes(b).into()),
        DType::I32 => fill(bytes, out, |b| i32::from_le_bytes(b).into()),
        DType::I64 => fill(bytes, out, |b| i64::from_le_bytes(b) as f64),
        DType::F8E4M3 => fill(bytes, out, |[byte]| F8_E4M3[usize::from(byte)]),
        DType::F8E5M2 => fill(bytes, out, |[byte]| from_f16([0, byte])),
        DType::F8E8M0 => fill(bytes, out, from_e8m0),
        DType::F8E4M3Fnuz => fill(bytes, out, |[byte]| F8_E4M3_FNUZ[usize::from(byte)]),
        DType::F8E5M2Fnuz => fill(bytes, out, |[byte]| F8_E5M2_FNUZ[usize::from(byte)]),
        DType::F16 => fill(bytes, out, from_f16),
        DType::BF16 => fill(bytes, out, from_bf16),
        DType::F32 => fill(bytes, out, from_f32),
        DType::F64 => fill(bytes, out, f64::from_le_bytes),
        DType::C64 | DType::C128 | DType::Bytes(_) | DType::Unicode(_) => out.fill(f64::NAN),
    }
}

#[inline(always)]
fn fill<const N: usize>(bytes: &[u8], out: &mut [f64], decode: impl Fn([u8; N]) -> f64) {
    for (slot, &element) in out.iter_mut().zip(bytes.as_chunks().0) {
        *slot = decode(element);
    }
}

#[inline(always)]
pub(crate) fn from_f32(bytes: [u8; 4]) -> f64 {
    f32::from_le_bytes(bytes).into()
}

#[inline(always)]
pub(crate) fn from_bf16(bytes: [u8; 2]) -> f64 {
    f32::from_bits(u32::from(u16::from_le_bytes(bytes)) << 16).into()
}

#[inline(always)]
fn from_f16(bytes: [u8; 2]) -> f64 {
    f16::from_le_bytes(bytes).to_f64()
}

#[inline(always)]
fn from_e8m0([byte]: [u8; 1]) -> f64 {
    match byte {
        0xff => f64::NAN,
        _ => f64::from_bits((u64::from(byte) + 1023 - 127) << 52),
    }
}

static F8_E4M3: [f64; 256] = finite_floats(3, 7, 0x7f);
static F8_E4M3_FNUZ: [f64; 256] = finite_floats(3, 8, 0x80);
static F8_E5M2_FNUZ: [f64; 256] = finite_floats(2, 16, 0x80);

/// The values of an 8-bit float without infinities, whose NaN is `nan` with or without the sign.
const fn finite_floats(fraction_bits: usize, bias: usize, nan: usize) -> [f64; 256] {
    let mut table = [0.0; 256];
    let mut bits = 0;
    while bits < 128 {
        let (exponent, fraction) = (bits >> fraction_bits, bits as u64 % (1 << fraction_bits));
        // In units of the smallest subnormal.
        let units = match exponent {
            0 => fraction,
            _ => ((1 << fraction_bits) + fraction) << (exponent - 1),
        };
        table[bits] = units as f64 / (1_u64 << (bias - 1 + fraction_bits)) as f64;
        table[bits | 0x80] = -table[bits];
        bits += 1;
    }
    table[nan | 0x80] = -f64::NAN;
    table[nan] = f64::NAN;
    table
}

/// One element of a boolean or integer dtype.
pub(crate) fn integer(dtype: DType, element: &[u8]) -> i128 {
    let is_signed = matches!(dtype, DType::I8 | DType::I16 | DType::I32 | DType::I64);
    let is_negative = is_signed && element.last().is_some_and(|&top| top >= 0x80);
    let sign = -i128::from(is_negative);
    let shift_in = |value: i128, &byte: &u8| value << 8 | i128::from(byte);
    element.iter().rev().fold(sign, shift_in)
}

/// One element of a complex or real dtype.
pub(crate) fn complex(dtype: DType, element: &[u8]) -> (f64, f64) {
    let mut parts = [0.0; 2];
    match dtype {
        DType::C64 => floats(DType::F32, element, &mut parts),
        DType::C128 => floats(DType::F64, element, &mut parts),
        _ => floats(dtype, element, &mut parts[..1]),
    }
    parts.into()
}

/// One element of a text dtype, without its trailing zeros.
pub(crate) fn unpadded(dtype: DType, element: &[u8]) -> &[u8] {
    let len = element
        .iter()
        .rposition(|&byte| byte != 0)
        .map_or(0, |last| last + 1);
    match dtype {
        DType::Unicode(_) => &element[..len.next_multiple_of(4)],
        _ => &element[..len],
    }
}

/// One element of a text dtype. If it is not valid Unicode, the error is a lossy reading.
pub(crate) fn text(dtype: DType, element: &[u8]) -> Result<String, String> {
    let bytes = unpadded(dtype, element);
    if let DType::Bytes(_) = dtype {
        let lossy = |_| String::from_utf8_lossy(bytes).into_owned();
        return str::from_utf8(bytes).map(str::to_owned).map_err(lossy);
    }
    let units = bytes.as_chunks().0.iter();
    let characters = units.map(|&unit| char::from_u32(u32::from_le_bytes(unit)));
    characters
        .clone()
        .collect::<Option<String>>()
        .ok_or_else(|| {
            characters
                .map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER))
                .collect()
        })
}
