//! Gathers the elements of any layout into row-major order.

use std::mem::replace;

use super::Layout;

/// A box of elements to copy. All positions and strides count bytes.
#[derive(Clone, Debug)]
pub(crate) struct StridedCopy {
    /// Outermost first, none of length 1.
    axes: Vec<Axis>,
    /// The bytes that are consecutive on both sides, at each index of `axes`.
    run: usize,
    from: usize,
    to: usize,
}

#[derive(Clone, Copy, Debug)]
struct Axis {
    len: usize,
    from_stride: usize,
    to_stride: usize,
}

impl StridedCopy {
    pub(crate) fn new(layout: &Layout, element_size: usize) -> Self {
        let lengths = layout.shape().iter().rev();
        let packed = lengths.scan(1, |stride, len| Some(replace(stride, *stride * len)));
        Self::with_target(layout, packed, 0, element_size)
    }

    /// `to_strides` begins with that of the last axis.
    fn with_target(
        layout: &Layout,
        to_strides: impl Iterator<Item = usize>,
        to: usize,
        element_size: usize,
    ) -> Self {
        let mut copy = Self {
            axes: Vec::new(),
            run: element_size,
            from: layout.offset() * element_size,
            to: to * element_size,
        };
        if layout.shape().element_count() == 0 {
            return Self {
                run: 0,
                from: 0,
                ..copy
            };
        }
        let axes = layout.shape().iter().zip(layout.strides()).rev();
        for ((&len, &from), to) in axes.zip(to_strides).filter(|&((&len, _), _)| len > 1) {
            let (from_stride, to_stride) = (from * element_size, to * element_size);
            if copy.axes.is_empty() && from_stride == copy.run && to_stride == copy.run {
                copy.run *= len;
            } else {
                copy.axes.insert(
                    0,
                    Axis {
                        len,
                        from_stride,
                        to_stride,
                    },
                );
            }
        }
        copy
    }

    /// Copies from the whole storage.
    pub(crate) fn apply(&self, storage: &[u8], target: &mut [u8]) {
        copy_axes(
            &self.axes,
            self.run,
            &storage[self.from..],
            &mut target[self.to..],
        );
    }
}

#[cfg(feature = "files")]
impl StridedCopy {
    /// The most that is read at once in order to pick elements from it.
    const MAX_WINDOW: usize = 1 << 20;
    /// Below this, reading the gaps costs less than another system call.
    const SMALL_WINDOW: usize = 16 << 10;

    /// Copies between two layouts of one shape, neither of which need be packed.
    pub(crate) fn between(from: &Layout, to: &Layout, element_size: usize) -> Self {
        let to_strides = to.strides().iter().rev().copied();
        Self::with_target(from, to_strides, to.offset(), element_size)
    }

    /// Copies from a storage that is read in windows, skipping wide gaps.
    pub(crate) fn apply_in_windows(
        mut self,
        read_at: &dyn Fn(usize, &mut [u8]) -> crate::Result<()>,
        target: &mut [u8],
        window: &mut Vec<u8>,
    ) -> crate::Result<()> {
        self.axes.retain(|axis| axis.len > 1);
        let Some(widest) = (0..self.axes.len()).max_by_key(|&i| self.axes[i].from_stride) else {
            return read_at(self.from, &mut target[self.to..][..self.run]);
        };
        let reach = |axis: &Axis| (axis.len - 1) * axis.from_stride;
        let span = self.run + self.axes.iter().map(reach).sum::<usize>();
        let wanted = self.run * self.axes.iter().map(|axis| axis.len).product::<usize>();
        let is_dense = span <= Self::MAX_WINDOW && span / 4 <= wanted;
        if is_dense || span <= Self::SMALL_WINDOW {
            window.resize(span, 0);
            read_at(self.from, window)?;
            copy_axes(&self.axes, self.run, window, &mut target[self.to..]);
            return Ok(());
        }
        let second_half = self.split_off(widest);
        self.apply_in_windows(read_at, target, window)?;
        second_half.apply_in_windows(read_at, target, window)
    }

    fn split_off(&mut self, axis: usize) -> Self {
        let mut rest = self.clone();
        let kept = &mut self.axes[axis];
        kept.len /= 2;
        rest.axes[axis].len -= kept.len;
        rest.from += kept.len * kept.from_stride;
        rest.to += kept.len * kept.to_stride;
        rest
    }
}

fn copy_axes(axes: &[Axis], run: usize, source: &[u8], target: &mut [u8]) {
    match axes {
        [] => target[..run].copy_from_slice(&source[..run]),
        // With a constant length, each copy is one move and no call.
        [axis] => match run {
            1 => copy_runs(*axis, 1, source, target),
            2 => copy_runs(*axis, 2, source, target),
            4 => copy_runs(*axis, 4, source, target),
            8 => copy_runs(*axis, 8, source, target),
            _ => copy_runs(*axis, run, source, target),
        },
        [outer, inner @ ..] => {
            for i in 0..outer.len {
                let source = &source[i * outer.from_stride..];
                copy_axes(inner, run, source, &mut target[i * outer.to_stride..]);
            }
        }
    }
}

#[inline(always)]
fn copy_runs(axis: Axis, run: usize, source: &[u8], target: &mut [u8]) {
    for i in 0..axis.len {
        target[i * axis.to_stride..][..run].copy_from_slice(&source[i * axis.from_stride..][..run]);
    }
}
