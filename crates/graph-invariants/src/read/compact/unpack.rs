//! From the streams of a column to its elements.

use core_tensor::support::reserve;
use core_tensor::{DType, Error, Result};

use crate::model::Reverses;
use crate::model::compact::block::{Packed, StreamReader, word_size};
use crate::model::compact::packing::resize;

/// The bytes of tensors with these numbers of elements, whose sum is within the limit.
pub(super) fn unpack_column(
    packed: &Packed,
    dtype: DType,
    sizes: &[usize],
    streams: &mut StreamReader<'_>,
) -> Result<Vec<u8>> {
    let count = sizes.iter().sum::<usize>() * dtype.size() / word_size(dtype);
    if let Packed::Edges {
        from_source,
        reverses,
        ref sources,
        ref targets,
    } = *packed
    {
        let per_edge = if reverses.is_some() { 4 } else { 2 };
        if dtype != DType::I64 || sizes.iter().any(|size| size % per_edge != 0) {
            return Err(mismatch());
        }
        let mut ends = [
            words(sources, count / per_edge, streams)?,
            words(targets, count / per_edge, streams)?,
        ];
        sum_steps(&mut ends, from_source);
        let counts = sizes.iter().map(|size| size / per_edge);
        return Ok(edge_lists(&ends, reverses, counts, with_room(count)?).into_flattened());
    }
    Ok(match word_size(dtype) {
        1 => words::<1>(packed, count, streams)?.into_flattened(),
        2 => words::<2>(packed, count, streams)?.into_flattened(),
        4 => words::<4>(packed, count, streams)?.into_flattened(),
        _ => words::<8>(packed, count, streams)?.into_flattened(),
    })
}

fn words<const N: usize>(
    packed: &Packed,
    count: usize,
    streams: &mut StreamReader<'_>,
) -> Result<Vec<[u8; N]>> {
    match *packed {
        Packed::Planes(ref planes) => join_planes(planes, count, streams),
        Packed::Zigzag(ref planes) => {
            let mut words = join_planes(planes, count, streams)?;
            for word in &mut words {
                let folded = u64::from_le_bytes(resize(word));
                *word = resize(&(folded >> 1 ^ (folded & 1).wrapping_neg()).to_le_bytes());
            }
            Ok(words)
        }
        // Each table is shorter than what it stands for, which bounds tables within tables.
        Packed::Table {
            width,
            rows,
            relative,
            ref table,
            ref codes,
        } if width > 0 && count.is_multiple_of(width) && rows < count / width => {
            let table = words(table, rows * width, streams)?;
            look_up(
                &table,
                width,
                &words(codes, count / width, streams)?,
                relative,
            )
        }
        _ => Err(mismatch()),
    }
}

fn join_planes<const N: usize>(
    planes: &[usize],
    count: usize,
    streams: &mut StreamReader<'_>,
) -> Result<Vec<[u8; N]>> {
    let Some((&lowest, higher)) = planes.split_first().filter(|_| planes.len() <= N) else {
        return Err(mismatch());
    };
    let lowest = streams.next(lowest, count)?;
    let mut words: Vec<[u8; N]> = with_room(count)?;
    words.extend(lowest.iter().map(|&byte| resize(&[byte])));
    for (&plane, place) in higher.iter().zip(1..N) {
        for (word, &byte) in words.iter_mut().zip(&*streams.next(plane, count)?) {
            word[place] = byte;
        }
    }
    Ok(words)
}

fn look_up<T: Copy>(
    table: &[T],
    width: usize,
    codes: &[[u8; 4]],
    is_relative: bool,
) -> Result<Vec<T>> {
    let mut words = with_room(codes.len() * width)?;
    let (rows, mut seen) = (table.len() / width, 0_usize);
    for &code in codes {
        let code = u32::from_le_bytes(code) as usize;
        seen += usize::from(code == 0);
        let row = match code {
            0 => seen - 1,
            _ if is_relative => seen.wrapping_sub(code),
            _ => code - 1,
        };
        if row >= rows {
            return Err(Error::malformed("a code leads out of its table"));
        }
        match width {
            1 => words.push(table[row]),
            _ => words.extend_from_slice(&table[row * width..][..width]),
        }
    }
    Ok(words)
}

fn sum_steps([sources, targets]: &mut [Vec<[u8; 8]>; 2], from_source: bool) {
    let (mut source, mut target) = (0_i64, 0_i64);
    for (from, to) in sources.iter_mut().zip(targets) {
        source = source.wrapping_add(i64::from_le_bytes(*from));
        let origin = if from_source { source } else { target };
        target = origin.wrapping_add(i64::from_le_bytes(*to));
        (*from, *to) = (source.to_le_bytes(), target.to_le_bytes());
    }
}

/// Appends each tensor's sources and then its targets. `counts` are their stored edges.
fn edge_lists<T: Copy>(
    ends: &[Vec<T>; 2],
    reverses: Option<Reverses>,
    counts: impl Iterator<Item = usize>,
    mut words: Vec<T>,
) -> Vec<T> {
    let mut start = 0;
    for count in counts {
        let [sources, targets] = ends.each_ref().map(|ends| &ends[start..][..count]);
        for (own, other) in [(sources, targets), (targets, sources)] {
            match reverses {
                None => words.extend_from_slice(own),
                Some(Reverses::Next) => words.extend(
                    own.iter()
                        .zip(other)
                        .flat_map(|(&own, &other)| [own, other]),
                ),
                Some(Reverses::SecondHalf) => words.extend(own.iter().chain(other)),
            }
        }
        start += count;
    }
    words
}

fn with_room<T>(count: usize) -> Result<Vec<T>> {
    let mut words = Vec::new();
    reserve(&mut words, count, "a column")?;
    Ok(words)
}

fn mismatch() -> Error {
    Error::malformed("the packing of a column does not fit its tensors")
}
