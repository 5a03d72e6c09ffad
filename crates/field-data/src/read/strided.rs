//! Rearranges the elements of tensors that are in memory.

use core_tensor::{DType, Result, Tensor};

use super::slices::Pick;

/// Appends the bytes of every `step`th element along each axis of `tensor`.
pub(super) fn push_strided(tensor: &Tensor, picks: &[Pick], out: &mut Vec<u8>) {
    // Axes from which all is taken are copied in one run.
    let strided = picks.iter().rposition(|pick| pick.step > 1);
    let (outer, inner) = tensor.shape().split_at(strided.map_or(0, |axis| axis + 1));
    let run = tensor.dtype().size() * inner.iter().product::<usize>();
    push_runs(&tensor.bytes(), outer, picks, run, out);
}

fn push_runs(bytes: &[u8], lengths: &[usize], picks: &[Pick], run: usize, out: &mut Vec<u8>) {
    match (lengths, run) {
        ([], _) => out.extend_from_slice(bytes),
        // With a constant length, each copy is one move and no call.
        ([_], 4) => push_elements::<4>(bytes, picks[0].step, out),
        ([_], 8) => push_elements::<8>(bytes, picks[0].step, out),
        ([len, inner @ ..], _) => {
            for part in bytes.chunks_exact(bytes.len() / len).step_by(picks[0].step) {
                push_runs(part, inner, &picks[1..], run, out);
            }
        }
    }
}

fn push_elements<const N: usize>(bytes: &[u8], step: usize, out: &mut Vec<u8>) {
    for element in bytes.as_chunks::<N>().0.iter().step_by(step) {
        out.extend_from_slice(element);
    }
}

/// Joins tensors whose first axes are `grid` along a last axis. If they differ in dtype, `dtype` is
/// float64.
pub(super) fn interleave(parts: &[Tensor], grid: &[usize], dtype: DType) -> Result<Tensor> {
    let widen = |part: &Tensor| {
        if part.dtype() == dtype {
            return Ok(part.clone());
        }
        Ok(Tensor::from(part.to_f64()?.into_owned()))
    };
    let parts = parts.iter().map(widen).collect::<Result<Vec<_>>>()?;
    let points: usize = grid.iter().product();
    let channels: usize = parts.iter().map(|part| part.len() / points).sum();

    let mut bytes = vec![0; points * channels * dtype.size()];
    let mut start = 0;
    for part in &parts {
        let width = part.len() / points * dtype.size();
        let slots = bytes.chunks_exact_mut(channels * dtype.size());
        for (slot, values) in slots.zip(part.bytes().chunks_exact(width)) {
            slot[start..start + width].copy_from_slice(values);
        }
        start += width;
    }
    Tensor::from_bytes(dtype, [grid, &[channels]].concat(), bytes)
}
