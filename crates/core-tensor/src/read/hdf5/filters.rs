//! Undoes the filters that a chunk went through.

use super::library::damaged;
use crate::model::zeroed;
use crate::read::deflated::MAX_DEFLATE_RATIO;
use crate::{Error, Result};

/// The format's own limit.
const MAX_FILTERS: usize = 32;
const CHECKSUM_LEN: usize = 4;

/// The filters in the order in which the writer applied them.
#[derive(Default)]
pub(super) struct Pipeline(Vec<Filter>);

#[derive(Clone, Copy, PartialEq)]
enum Filter {
    Deflate,
    Lzf,
    Shuffle { element_size: usize },
    Fletcher32,
}

impl Pipeline {
    pub(super) fn of(filters: &[hdf5_pure::Filter]) -> Result<Self> {
        let filters: Vec<_> = filters.iter().map(Filter::of).collect::<Result<_>>()?;
        let compresses = |filter: &&Filter| matches!(filter, Filter::Deflate | Filter::Lzf);
        if filters.len() > MAX_FILTERS || filters.iter().filter(compresses).count() > 1 {
            return Err(Error::unsupported(
                "an HDF5 dataset that is compressed twice is not supported",
            ));
        }
        Ok(Self(filters))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives a chunk of exactly `len` bytes. `skipped` has a bit for each filter not applied.
    pub(super) fn undo(&self, mut bytes: Vec<u8>, skipped: u32, len: usize) -> Result<Vec<u8>> {
        let positions = (0..self.0.len()).filter(|position| skipped >> position & 1 == 0);
        let mut applied: Vec<_> = positions.map(|position| self.0[position]).collect();
        while let Some(filter) = applied.pop() {
            let checksums = applied.iter().filter(|&&one| one == Filter::Fletcher32);
            let len = len + CHECKSUM_LEN * checksums.count();
            if (len as u64) / MAX_DEFLATE_RATIO > bytes.len() as u64 {
                return Err(damaged("chunk"));
            }
            bytes = filter.undo(bytes, len)?;
        }
        if bytes.len() != len {
            return Err(damaged("chunk"));
        }
        Ok(bytes)
    }
}

impl Filter {
    fn of(filter: &hdf5_pure::Filter) -> Result<Self> {
        let name = match (filter.id, &filter.client_data[..]) {
            (1, _) => return Ok(Self::Deflate),
            (2, &[size, ..]) if size > 0 => {
                let element_size = size as usize;
                return Ok(Self::Shuffle { element_size });
            }
            (2, _) => return Err(damaged("shuffle filter")),
            (3, _) => return Ok(Self::Fletcher32),
            (32000, _) => return Ok(Self::Lzf),
            (4, _) => "szip",
            (5, _) => "nbit",
            (6, _) => "scaleoffset",
            _ => filter.name.as_deref().unwrap_or("without a name"),
        };
        Err(Error::unsupported(format_args!(
            "the HDF5 filter {name} ({}) is not supported, only gzip, lzf, shuffle and fletcher32",
            filter.id
        )))
    }

    /// `len` is the number of bytes that went into the filter.
    fn undo(self, mut bytes: Vec<u8>, len: usize) -> Result<Vec<u8>> {
        if self == Self::Fletcher32 {
            check_fletcher32(&bytes)?;
            bytes.truncate(bytes.len() - CHECKSUM_LEN);
            return Ok(bytes);
        }
        let is_shuffle = matches!(self, Self::Shuffle { .. });
        let mut out = zeroed(if is_shuffle { bytes.len() } else { len })?;
        let written = match self {
            Self::Shuffle { element_size } => Some(unshuffle(&bytes, element_size, &mut out)),
            Self::Lzf => expand_lzf(&bytes, &mut out),
            _ => libdeflater::Decompressor::new()
                .zlib_decompress(&bytes, &mut out)
                .ok(),
        };
        if written != Some(out.len()) {
            return Err(damaged("chunk"));
        }
        Ok(out)
    }
}

/// Shuffling puts the first bytes of all elements first, then their second bytes, and so on.
fn unshuffle(planes: &[u8], element_size: usize, out: &mut [u8]) -> usize {
    // With a constant size, the loop is vectorised.
    fn interleave<const N: usize>(planes: &[u8], out: &mut [u8]) {
        let elements = out.as_chunks_mut::<N>().0;
        let count = elements.len();
        let planes: [&[u8]; N] = std::array::from_fn(|byte| &planes[byte * count..][..count]);
        for (position, element) in elements.iter_mut().enumerate() {
            *element = std::array::from_fn(|byte| planes[byte][position]);
        }
    }

    let count = planes.len() / element_size;
    let whole = count * element_size;
    match element_size {
        2 => interleave::<2>(planes, out),
        4 => interleave::<4>(planes, out),
        8 => interleave::<8>(planes, out),
        _ => {
            for (at, byte) in out[..whole].iter_mut().enumerate() {
                *byte = planes[at % element_size * count + at / element_size];
            }
        }
    }
    out[whole..].copy_from_slice(&planes[whole..]);
    out.len()
}

/// LZF is a series of literal runs and of copies from earlier output. Returns the length written.
fn expand_lzf(mut input: &[u8], out: &mut [u8]) -> Option<usize> {
    let mut end = 0;
    while let Some(&control) = input.split_off_first() {
        let (mut len, low_bits) = (usize::from(control >> 5), usize::from(control & 31));
        if len == 0 {
            let literal = input.split_off(..=low_bits)?;
            out.get_mut(end..end + literal.len())?
                .copy_from_slice(literal);
            end += literal.len();
            continue;
        }
        if len == 7 {
            len += usize::from(*input.split_off_first()?);
        }
        let distance = (low_bits << 8 | usize::from(*input.split_off_first()?)) + 1;
        let (from, goal) = (end.checked_sub(distance)?, end + len + 2);
        if goal > out.len() {
            return None;
        }
        // A copy may overlap its own output, and then repeats it.
        while end < goal {
            let step = (goal - end).min(end - from);
            out.copy_within(from..from + step, end);
            end += step;
        }
    }
    Some(end)
}

/// The last four bytes are two running sums, modulo 65,535, of the big-endian words before them.
fn check_fletcher32(bytes: &[u8]) -> Result<()> {
    const MODULUS: u64 = 65_535;

    let (data, &[a, b, c, d]) = bytes.split_last_chunk().ok_or_else(|| damaged("chunk"))?;
    let (mut sum, mut sum_of_sums) = (0_u64, 0_u64);
    for block in data.chunks(1 << 16) {
        for word in block.chunks(2) {
            sum += u64::from(u16::from_be_bytes([word[0], *word.get(1).unwrap_or(&0)]));
            sum_of_sums += sum;
        }
        (sum, sum_of_sums) = (sum % MODULUS, sum_of_sums % MODULUS);
    }
    let stored = [[a, b], [c, d]].map(|half| u64::from(u16::from_le_bytes(half)) % MODULUS);
    if stored != [sum, sum_of_sums] {
        return Err(Error::malformed(
            "the HDF5 chunk is damaged: its Fletcher-32 checksum is wrong",
        ));
    }
    Ok(())
}
