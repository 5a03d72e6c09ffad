//! From the tensors of a column to its streams. Each packing gives back the very same bits.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use core_tensor::{DType, Tensor};
use foldhash::HashMap;

use crate::model::Reverses;
use crate::model::compact::block::{Packed, StreamWriter, word_size};
use crate::model::compact::packing::resize;

/// Fewer rows than this have codes of one byte, which need no trial of other ones.
const FEW_ROWS: usize = 256;
const TRIAL_CODES: usize = 1 << 15;
const MAX_TABLE_ROWS: usize = 1 << 22;
/// A table is given up if hardly any of this many rows, or single words, has come twice.
const TRIAL_ROWS: usize = 1 << 19;
const TRIAL_WORDS: usize = 1 << 14;
const TRIAL_EDGES: usize = 4096;

/// The tensors have one dtype and one rank. `are_indices` if they may be lists of edges.
pub(super) fn pack_column(
    tensors: &[&Tensor],
    are_indices: bool,
    out: &mut StreamWriter,
) -> Packed {
    let dtype = tensors[0].dtype();
    let are_edges = are_indices
        && dtype == DType::I64
        && tensors
            .iter()
            .all(|tensor| matches!(tensor.shape()[..], [2, _]));
    if are_edges && let Some(packed) = edges(tensors, out) {
        return packed;
    }
    let bytes = match tensors {
        [only] => only.bytes(),
        _ => Cow::Owned(
            tensors
                .iter()
                .map(|tensor| tensor.bytes())
                .collect::<Vec<_>>()
                .concat(),
        ),
    };
    let row_len = |tensor: &&Tensor| tensor.shape().iter().skip(1).product::<usize>();
    let common = Some(row_len(&tensors[0]))
        .filter(|&len| tensors.iter().all(|tensor| row_len(tensor) == len));
    let width = (common.unwrap_or(1) * dtype.size() / word_size(dtype)).max(1);
    let is_float = dtype.is_float() || dtype.is_complex();
    match word_size(dtype) {
        1 => words::<1>(bytes.as_chunks().0, width, is_float, out),
        2 => words::<2>(bytes.as_chunks().0, width, is_float, out),
        4 => words::<4>(bytes.as_chunks().0, width, is_float, out),
        _ => words::<8>(bytes.as_chunks().0, width, is_float, out),
    }
}

/// Features are mostly drawn from few rows, or else from few numbers.
fn words<const N: usize>(
    words: &[[u8; N]],
    width: usize,
    is_float: bool,
    out: &mut StreamWriter,
) -> Packed {
    let table = match width {
        1 if is_float && N > 1 => distinct(words.iter().copied(), TRIAL_WORDS),
        1 => None,
        _ => distinct(words.as_flattened().chunks(width * N), TRIAL_ROWS)
            .map(|(rows, codes)| (rows.concat().as_chunks().0.to_vec(), codes)),
    };
    let Some((table, mut codes)) = table else {
        return match width {
            1 if is_float => Packed::Planes(planes(words, out)),
            1 => integers(words, out),
            _ => self::words(words, 1, is_float, out),
        };
    };
    let rows = table.len() / width;
    let relative = rows >= FEW_ROWS && counts_back_better(&codes[..codes.len().min(TRIAL_CODES)]);
    if relative {
        count_back(&mut codes);
    }
    let table = Box::new(match width {
        1 => Packed::Planes(planes(&table, out)),
        _ => self::words(&table, 1, is_float, out),
    });
    let codes = Box::new(Packed::Planes(planes(&codes, out)));
    Packed::Table {
        width,
        rows,
        relative,
        table,
        codes,
    }
}

/// The distinct rows in the order of their first coming, and for each row 0 if it is new or else
/// its place among them from 1. `None` if that saves too little.
fn distinct<R: Copy + Eq + std::hash::Hash>(
    rows: impl ExactSizeIterator<Item = R>,
    trial: usize,
) -> Option<(Vec<R>, Vec<[u8; 4]>)> {
    let most = (rows.len() / 8 * 7).min(MAX_TABLE_ROWS);
    let mut codes = Vec::with_capacity(rows.len());
    let (mut table, mut places) = (Vec::new(), HashMap::default());
    for row in rows {
        let code = match places.entry(row) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let is_hopeless = table.len() == trial && codes.len() < trial + trial / 32;
                if is_hopeless || table.len() == most {
                    return None;
                }
                table.push(row);
                new.insert(table.len() as u32);
                0
            }
        };
        codes.push(code.to_le_bytes());
    }
    (!table.is_empty()).then_some((table, codes))
}

/// Categories keep their codes best. Other repeats are mostly of a recent row, such as the features
/// of the reverse edge.
fn counts_back_better(codes: &[[u8; 4]]) -> bool {
    let mut counted_back = codes.to_vec();
    count_back(&mut counted_back);
    let mut trial = StreamWriter::new();
    let mut size = |codes| planes(codes, &mut trial).iter().sum::<usize>();
    size(&counted_back) < size(codes)
}

/// Makes the code of the latest new row 1, that of the one before it 2, and so on.
fn count_back(codes: &mut [[u8; 4]]) {
    let mut seen = 0;
    for code in codes {
        match u32::from_le_bytes(*code) {
            0 => seen += 1,
            place => *code = (seen + 1 - place).to_le_bytes(),
        }
    }
}

/// The sources and the targets of all tensors, without the reverses if all list them alike.
fn stored_edges(tensors: &[&Tensor]) -> ([Vec<[u8; 8]>; 2], Option<Reverses>) {
    let bytes: Vec<_> = tensors.iter().map(|tensor| tensor.bytes()).collect();
    let rows = || {
        bytes
            .iter()
            .map(|bytes| bytes.as_chunks::<8>().0.split_at(bytes.len() / 16))
    };
    let fits =
        |reverses: &Reverses| rows().all(|(sources, targets)| reverses.fits(sources, targets));
    let reverses = Reverses::ALL.into_iter().find(fits);
    let mut ends = [Vec::new(), Vec::new()];
    for (sources, targets) in rows() {
        for (ends, own) in ends.iter_mut().zip([sources, targets]) {
            match reverses {
                None => ends.extend_from_slice(own),
                Some(Reverses::Next) => ends.extend(own.iter().step_by(2)),
                Some(Reverses::SecondHalf) => ends.extend_from_slice(&own[..own.len() / 2]),
            }
        }
    }
    (ends, reverses)
}

/// Neighbours in a list of edges are mostly near each other. `None` if there is nothing to gain.
fn edges(tensors: &[&Tensor], out: &mut StreamWriter) -> Option<Packed> {
    let ([mut sources, mut targets], reverses) = stored_edges(tensors);
    let trial = |ends: &[[u8; 8]]| -> Vec<i64> {
        ends.iter()
            .take(TRIAL_EDGES)
            .copied()
            .map(i64::from_le_bytes)
            .collect()
    };
    let bits = |values: &[i64], origins: &[i64]| -> u32 {
        let steps = values
            .iter()
            .zip(origins)
            .map(|(value, origin)| value.abs_diff(*origin));
        steps.map(|step| u64::BITS - step.leading_zeros()).sum()
    };
    let (from, to, zeros) = (trial(&sources), trial(&targets), [0; TRIAL_EDGES]);
    let (after_source, after_target) = (bits(&to, &from), bits(to.get(1..)?, &to));
    let stepped = bits(&from[1..], &from) + after_source.min(after_target);
    // A step also needs a sign.
    if reverses.is_none() && stepped + from.len() as u32 > bits(&from, &zeros) + bits(&to, &zeros) {
        return None;
    }

    let from_source = after_source <= after_target;
    let mut before = (0_i64, 0_i64);
    for (from, to) in sources.iter_mut().zip(&mut targets) {
        let (source, target) = (i64::from_le_bytes(*from), i64::from_le_bytes(*to));
        *from = source.wrapping_sub(before.0).to_le_bytes();
        *to = target
            .wrapping_sub(if from_source { source } else { before.1 })
            .to_le_bytes();
        before = (source, target);
    }
    Some(Packed::Edges {
        from_source,
        reverses,
        sources: Box::new(integers(&sources, out)),
        targets: Box::new(integers(&targets, out)),
    })
}

fn integers<const N: usize>(words: &[[u8; N]], out: &mut StreamWriter) -> Packed {
    let sign_bit = 8 * N as u32 - 1;
    if N == 1 || used_bits(words) >> sign_bit == 0 {
        return Packed::Planes(planes(words, out));
    }
    let fold = |word: &[u8; N]| {
        let bits = u64::from_le_bytes(resize(word));
        resize(&(bits << 1 ^ (bits >> sign_bit).wrapping_neg()).to_le_bytes())
    };
    Packed::Zigzag(planes::<N>(
        &words.iter().map(fold).collect::<Vec<_>>(),
        out,
    ))
}

/// Bytes of the same weight are alike: the exponents of floats, or the high bytes of small integers.
fn planes<const N: usize>(words: &[[u8; N]], out: &mut StreamWriter) -> Vec<usize> {
    let count = used_bits(words).checked_ilog2().unwrap_or(0) / 8 + 1;
    let plane = |place: u32| {
        let byte = |word: &[u8; N]| (u64::from_le_bytes(resize(word)) >> (8 * place)) as u8;
        out.push(&words.iter().map(byte).collect::<Vec<_>>())
    };
    (0..count).map(plane).collect()
}

fn used_bits<const N: usize>(words: &[[u8; N]]) -> u64 {
    words
        .iter()
        .fold(0, |bits, word| bits | u64::from_le_bytes(resize(word)))
}
