//! Turns stored bytes into little-endian values.

use crate::DType;

/// How the stored bytes differ from the values.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Decoding {
    pub(crate) is_big_endian: bool,
    pub(crate) is_negated: bool,
    pub(crate) is_conjugated: bool,
}

impl Decoding {
    pub(crate) fn big_endian(is_big_endian: bool) -> Self {
        Self {
            is_big_endian,
            ..Self::default()
        }
    }

    pub(super) fn changes(self, dtype: DType) -> bool {
        self.is_big_endian || self.is_negated || self.is_conjugated || dtype == DType::Bool
    }

    pub(crate) fn apply(self, dtype: DType, bytes: &mut [u8]) {
        let word_len = match dtype {
            DType::Bytes(_) => 1,
            DType::Unicode(_) | DType::C64 => 4,
            DType::C128 => 8,
            _ => dtype.size(),
        };
        if self.is_big_endian {
            swap_bytes(bytes, word_len);
        }
        if self.is_negated {
            let negate = if dtype.is_integer() {
                negate_integer
            } else {
                negate_float
            };
            bytes.chunks_exact_mut(word_len).for_each(negate);
        }
        if self.is_conjugated && dtype.is_complex() {
            // The last byte of an element holds the sign of its imaginary part.
            bytes.chunks_exact_mut(dtype.size()).for_each(negate_float);
        }
        if dtype == DType::Bool {
            bytes.iter_mut().for_each(|byte| *byte = (*byte).min(1));
        }
    }
}

fn swap_bytes(bytes: &mut [u8], word_len: usize) {
    fn swap<const N: usize>(bytes: &mut [u8]) {
        bytes
            .as_chunks_mut::<N>()
            .0
            .iter_mut()
            .for_each(|word| word.reverse());
    }
    match word_len {
        2 => swap::<2>(bytes),
        4 => swap::<4>(bytes),
        8 => swap::<8>(bytes),
        _ => {}
    }
}

fn negate_float(word: &mut [u8]) {
    if let Some(top) = word.last_mut() {
        *top ^= 0x80;
    }
}

fn negate_integer(word: &mut [u8]) {
    let mut carry = true;
    for byte in word {
        (*byte, carry) = (!*byte).overflowing_add(carry.into());
    }
}
