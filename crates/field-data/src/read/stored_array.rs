//! A chosen part of an array that is still in its file.

mod blocks;

use std::ops::Range;
use std::sync::Arc;

use core_tensor::support::reserve;
use core_tensor::{DType, Error, Result, Shape, StoredTensor, Tensor, TensorFile};

pub(crate) use blocks::BLOCK;

use super::checksums::Checksum;
use super::slices::{self, Pick};
use super::strided::{interleave, push_strided};

/// An array of which only dtype and shape have been read. It is cheap to clone and to narrow.
#[derive(Clone, Debug)]
pub(crate) struct StoredArray {
    source: Arc<Source>,
    dtype: DType,
    /// One for each axis of the source.
    picks: Vec<Pick>,
    shape: Vec<usize>,
    /// Among the axes of the source.
    channel_axis: Option<usize>,
}

#[derive(Debug)]
pub(super) enum Source {
    /// A tensor of a file.
    Tensor(StoredTensor, Option<Checksum>),
    /// An array of a prepared split, whose last axis stands for these axes of a field.
    Flat(StoredArray, Vec<usize>),
    /// The named tensors of a file, along a new first axis. Each is opened only while it is read,
    /// since it keeps what it has inflated.
    Members(Arc<TensorFile>, Vec<String>),
    /// One array, many times along a new first axis.
    Repeated(StoredArray),
    /// An array with its axes in reverse order.
    Transposed(StoredArray),
    /// Arrays on one grid, whose other values become the channels of a last axis.
    Joined(Vec<StoredArray>),
}

impl StoredArray {
    pub(super) fn new(source: Source, dtype: DType, shape: &[usize]) -> Self {
        Self {
            channel_axis: matches!(source, Source::Joined(_)).then(|| shape.len() - 1),
            source: Arc::new(source),
            dtype,
            picks: shape.iter().copied().map(Pick::all).collect(),
            shape: shape.to_vec(),
        }
    }

    pub(super) fn of_tensor(tensor: StoredTensor, checksum: Option<Checksum>) -> Self {
        let (dtype, shape) = (tensor.dtype(), tensor.shape().clone());
        Self::new(Source::Tensor(tensor, checksum), dtype, &shape)
    }

    pub(super) fn with_channel_axis(mut self, channel_axis: Option<usize>) -> Self {
        self.channel_axis = channel_axis;
        self
    }

    pub(crate) fn dtype(&self) -> DType {
        self.dtype
    }

    pub(crate) fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// Whether a prepared split recorded the shape, so that a single axis is no flattened square.
    pub(crate) fn has_recorded_shape(&self) -> bool {
        matches!(*self.source, Source::Flat(..))
    }

    /// The axis of channels, if the array was joined or a prepared split recorded one.
    pub(crate) fn channel_axis(&self) -> Option<usize> {
        let channel_axis = self.channel_axis?;
        self.axes().position(|axis| axis == channel_axis)
    }

    /// The part that NumPy gives for `array[indices]`.
    pub(super) fn slice(&self, indices: &str) -> Result<Self> {
        if indices.trim() == "None" {
            return self.repeated(1);
        }
        let mut picks = self.picks.clone();
        slices::apply(indices, &mut picks).map_err(|error| {
            error.context(format_args!("[{indices}] of the shape {:?}", self.shape))
        })?;
        Ok(self.with_picks(picks))
    }

    pub(crate) fn narrow(&self, axis: usize, range: Range<usize>) -> Result<Self> {
        let is_inside = |_: &usize| range.start <= range.end && range.end <= self.shape[axis];
        let Some(source_axis) = self.axes().nth(axis).filter(is_inside) else {
            return Err(Error::invalid_argument(format_args!(
                "the shape {:?} has no range {range:?} on axis {axis}",
                self.shape
            )));
        };
        let mut picks = self.picks.clone();
        picks[source_axis] = picks[source_axis].within(range, 1);
        Ok(self.with_picks(picks))
    }

    /// This array `count` times, along a new first axis.
    pub(super) fn repeated(&self, count: usize) -> Result<Self> {
        let shape = Shape::new([&[count], self.shape()].concat())?;
        Ok(Self::new(
            Source::Repeated(self.clone()),
            self.dtype,
            &shape,
        ))
    }

    /// NumPy's `array.T`.
    pub(super) fn transposed(self) -> Self {
        let (dtype, mut shape) = (self.dtype, self.shape.clone());
        shape.reverse();
        Self::new(Source::Transposed(self), dtype, &shape)
    }

    /// What the file calls row `index`: its array's name, or `noun` and its number before slicing.
    pub(super) fn row_name(&self, index: usize, noun: &str) -> String {
        let axis = self.axes().next().unwrap_or(0);
        let position = self.picks[axis].within(index..index + 1, 1).start;
        match &*self.source {
            Source::Members(_, names) if axis == 0 => names[position].clone(),
            _ => format!("{noun} {position}"),
        }
    }

    /// Checks the file's checksums for the whole array, which reading a part of it does not.
    pub(crate) fn verify(&self) -> Result<()> {
        match &*self.source {
            Source::Tensor(tensor, None) => tensor.verify(),
            Source::Tensor(tensor, Some(checksum)) => checksum.verify(tensor),
            Source::Members(file, names) => names[self.picks[0].span()]
                .iter()
                .try_for_each(|name| file.get(name)?.verify()),
            Source::Flat(array, _) | Source::Repeated(array) | Source::Transposed(array) => {
                array.verify()
            }
            Source::Joined(parts) => parts.iter().try_for_each(Self::verify),
        }
    }

    /// Reads the elements into a contiguous tensor.
    pub(crate) fn read(&self) -> Result<Tensor> {
        if self.shape.contains(&0) {
            return Tensor::from_bytes(self.dtype, &self.shape, Vec::new());
        }
        if !self.has_steps() {
            return self.read_spans()?.reshape(&self.shape);
        }
        // What lies between the chosen elements is read too, so only a block of it at a time.
        let mut bytes = Vec::new();
        let len = self
            .shape
            .iter()
            .copied()
            .fold(self.dtype.size(), usize::saturating_mul);
        reserve(&mut bytes, len, "the array")?;
        let (rows, step) = (self.shape[0], self.block_rows());
        for first in (0..rows).step_by(step) {
            let block = self.narrow(0, first..rows.min(first + step))?;
            push_strided(&block.read_spans()?, &block.picks, &mut bytes);
        }
        Tensor::from_bytes(self.dtype, &self.shape, bytes)
    }

    /// Reads float32 elements straight into `out`.
    pub(super) fn read_into(&self, out: &mut [f32]) -> Result<()> {
        match &*self.source {
            Source::Tensor(tensor, _) if !self.has_steps() => self.narrowed(tensor)?.read_into(out),
            _ => {
                out.copy_from_slice(&self.read()?.values()?);
                Ok(())
            }
        }
    }

    /// The axes of the source that are axes of this array.
    fn axes(&self) -> impl Iterator<Item = usize> {
        (0..self.picks.len()).filter(|&axis| self.picks[axis].is_axis)
    }

    fn with_picks(&self, picks: Vec<Pick>) -> Self {
        let axes = picks.iter().filter(|pick| pick.is_axis);
        Self {
            source: Arc::clone(&self.source),
            shape: axes.map(|pick| pick.len).collect(),
            picks,
            ..*self
        }
    }

    fn has_steps(&self) -> bool {
        self.picks.iter().any(|pick| pick.step > 1)
    }

    /// `tensor`, cut to the spans of the picks.
    fn narrowed(&self, tensor: &StoredTensor) -> Result<StoredTensor> {
        let mut part = tensor.clone();
        for (axis, pick) in self.picks.iter().enumerate() {
            if pick.span().len() < tensor.shape()[axis] {
                part = part.narrow(axis, pick.span())?;
            }
        }
        Ok(part)
    }

    /// Reads all that lies between the first and the last chosen element of each axis.
    fn read_spans(&self) -> Result<Tensor> {
        let spans: Vec<_> = self.picks.iter().map(|pick| pick.span()).collect();
        let lengths: Vec<_> = spans.iter().map(Range::len).collect();
        let bytes = match &*self.source {
            Source::Tensor(tensor, _) => return self.narrowed(tensor)?.read(),
            Source::Flat(array, field) => {
                let lead = spans.len() - field.len();
                let rows = array.cropped(&spans[..lead])?.read()?;
                let fields = rows.reshape([&lengths[..lead], field].concat())?;
                let mut spans = spans.into_iter().enumerate().skip(lead);
                return spans.try_fold(fields, |part, (axis, span)| part.narrow(axis, span));
            }
            Source::Members(file, names) => {
                let mut bytes = Vec::new();
                for name in &names[spans[0].clone()] {
                    let member = Self::of_tensor(file.get(name)?, None);
                    bytes.extend_from_slice(&member.cropped(&spans[1..])?.read()?.bytes());
                }
                bytes
            }
            Source::Repeated(array) => array
                .cropped(&spans[1..])?
                .read()?
                .bytes()
                .repeat(lengths[0]),
            Source::Transposed(array) => {
                let reversed: Vec<_> = spans.into_iter().rev().collect();
                return Ok(array.cropped(&reversed)?.read()?.transpose());
            }
            Source::Joined(parts) => {
                let last = spans.len() - 1;
                let read = |part: &Self| part.cropped(&spans[..last])?.read();
                let parts = parts.iter().map(read).collect::<Result<Vec<_>>>()?;
                return interleave(&parts, &lengths[..last], self.dtype)?
                    .narrow(last, spans[last].clone());
            }
        };
        Tensor::from_bytes(self.dtype, lengths, bytes)
    }

    /// The part within these ranges of the first axes.
    fn cropped(&self, spans: &[Range<usize>]) -> Result<Self> {
        let mut spans = spans.iter().cloned().enumerate();
        spans.try_fold(self.clone(), |part, (axis, span)| part.narrow(axis, span))
    }
}
