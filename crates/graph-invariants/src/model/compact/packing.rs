//! Shorter encodings of a tensor's elements. Each gives back the very same bits.

use core_tensor::{DType, Error, Result};
use serde::{Deserialize, Serialize};

use super::codes;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Packing {
    Raw,
    /// The low bytes of each integer, when all the others are zero.
    Low8,
    Low16,
    Low32,
    /// Two bits for each float32, and in full only those that the bits cannot name.
    Coded,
}

/// Appends the shortest encoding of `elements` to `out`. `lengths` has a guess for the first
/// element of each row, or is empty.
pub(crate) fn pack(dtype: DType, elements: &[u8], lengths: &[f32], out: &mut Vec<u8>) -> Packing {
    let packing = match dtype {
        DType::F32 => codes::pack(elements, lengths, out).then_some(Packing::Coded),
        DType::I64 | DType::U64 => narrow::<8>(elements, out),
        DType::I32 | DType::U32 => narrow::<4>(elements, out),
        _ => None,
    };
    packing.unwrap_or_else(|| {
        out.extend_from_slice(elements);
        Packing::Raw
    })
}

/// Gives back `count` elements. Memory is taken only once `packed` is known to hold that many.
pub(crate) fn unpack(
    packing: Packing,
    dtype: DType,
    count: usize,
    packed: &[u8],
    lengths: &[f32],
) -> Result<Vec<u8>> {
    let holds = |width: usize| count.checked_mul(width) == Some(packed.len());
    match (packing, dtype.size()) {
        (Packing::Raw, size) if holds(size) => Ok(packed.to_vec()),
        (Packing::Low8, 4) if holds(1) => Ok(resized::<1, 4>(packed).into_flattened()),
        (Packing::Low8, 8) if holds(1) => Ok(resized::<1, 8>(packed).into_flattened()),
        (Packing::Low16, 4) if holds(2) => Ok(resized::<2, 4>(packed).into_flattened()),
        (Packing::Low16, 8) if holds(2) => Ok(resized::<2, 8>(packed).into_flattened()),
        (Packing::Low32, 8) if holds(4) => Ok(resized::<4, 8>(packed).into_flattened()),
        (Packing::Coded, _) if dtype == DType::F32 => codes::unpack(count, packed, lengths),
        _ => Err(Error::malformed(format_args!(
            "{} packed bytes do not fit {count} elements of {dtype}",
            packed.len()
        ))),
    }
}

fn narrow<const SIZE: usize>(elements: &[u8], out: &mut Vec<u8>) -> Option<Packing> {
    let (integers, _) = elements.as_chunks::<SIZE>();
    let used_bits = integers.iter().fold(0, |bits, integer| {
        bits | u64::from_le_bytes(resize(integer))
    });
    let (packing, packed) = match used_bits {
        0..=0xFF => (Packing::Low8, resized::<SIZE, 1>(elements).into_flattened()),
        0x100..=0xFFFF => (
            Packing::Low16,
            resized::<SIZE, 2>(elements).into_flattened(),
        ),
        0x1_0000..=0xFFFF_FFFF if SIZE == 8 => (
            Packing::Low32,
            resized::<SIZE, 4>(elements).into_flattened(),
        ),
        _ => return None,
    };
    out.extend(packed);
    Some(packing)
}

fn resized<const FROM: usize, const TO: usize>(elements: &[u8]) -> Vec<[u8; TO]> {
    elements.as_chunks::<FROM>().0.iter().map(resize).collect()
}

/// Cuts a little-endian integer short, or extends it with zeros.
#[inline]
pub(crate) fn resize<const FROM: usize, const TO: usize>(integer: &[u8; FROM]) -> [u8; TO] {
    let mut resized = [0; TO];
    resized[..FROM.min(TO)].copy_from_slice(&integer[..FROM.min(TO)]);
    resized
}
