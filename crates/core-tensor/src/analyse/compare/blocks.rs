//! Walks two tensors of one shape block by block, so that neither need be in memory.

use std::ops::Range;

use super::pair::Rule;
use crate::model::Layout;
use crate::{DType, Result, Scalar, Shape, Tensor, TensorView, ToTensor};

/// Two such blocks stay in the second-level cache between being read and being compared.
const CONTIGUOUS_BLOCK_BYTES: usize = 128 << 10;
/// A block of a transposed tensor is scattered over its file, and is cheaper per byte if large.
const SCATTERED_BLOCK_BYTES: usize = 8 << 20;
/// What one thread does at a time. Results depend on this, and not on the number of threads.
const TASK_BYTES: usize = 4 << 20;

/// A tensor in memory or in a file.
pub(crate) trait Operand: Sync {
    fn dtype(&self) -> DType;

    fn layout(&self) -> &Layout;

    /// The elements of a part of the layout, row-major and little-endian.
    fn read_part<'a>(&'a self, part: &Layout, buffer: &'a mut Vec<u8>) -> Result<&'a [u8]>;

    fn element(&self, index: &[usize]) -> Result<Scalar> {
        let mut buffer = Vec::new();
        let bytes = self.read_part(&self.layout().part(index, 0..1), &mut buffer)?;
        Ok(Scalar::from_bytes(self.dtype(), bytes))
    }
}

impl Operand for Tensor {
    fn dtype(&self) -> DType {
        self.dtype()
    }

    fn layout(&self) -> &Layout {
        self.layout()
    }

    fn read_part<'a>(&'a self, part: &Layout, buffer: &'a mut Vec<u8>) -> Result<&'a [u8]> {
        Ok(self.contiguous_bytes(part).unwrap_or_else(|| {
            self.gather(part, buffer);
            buffer
        }))
    }
}

impl Operand for TensorView<'_> {
    fn dtype(&self) -> DType {
        self.dtype
    }

    fn layout(&self) -> &Layout {
        &self.layout
    }

    /// A view is row-major, so each block of it is contiguous.
    fn read_part<'a>(&'a self, part: &Layout, _buffer: &'a mut Vec<u8>) -> Result<&'a [u8]> {
        let size = self.dtype.size();
        Ok(&self.bytes[part.offset() * size..][..part.shape().element_count() * size])
    }
}

/// Borrows the values where it can.
pub(super) fn operand_of<'a>(values: &'a (impl ToTensor + ?Sized)) -> Box<dyn Operand + 'a> {
    match values.as_tensor_view() {
        Some(view) => Box::new(view),
        None => Box::new(values.to_tensor()),
    }
}

/// What a pass gathers.
pub(super) trait Accumulator: Default + Send {
    /// Takes in the elements from row-major position `start` on.
    fn add_block(&mut self, rule: &Rule, start: usize, actual: &[u8], expected: &[u8]);

    fn merge(&mut self, later: Self);
}

/// The two sides of a comparison.
#[derive(Clone, Copy)]
pub(crate) struct Operands<'a> {
    pub(crate) actual: &'a dyn Operand,
    pub(crate) expected: &'a dyn Operand,
    /// Hears how many more of the expected bytes are done, and may cancel.
    pub(crate) advance: &'a (dyn Fn(u64) -> Result<()> + Sync),
    /// Whether tensors that pass get a relative L2 error too.
    pub(crate) measures_norms: bool,
}

impl<'a> Operands<'a> {
    pub(crate) fn new(actual: &'a dyn Operand, expected: &'a dyn Operand) -> Self {
        Self {
            actual,
            expected,
            advance: &|_| Ok(()),
            measures_norms: false,
        }
    }

    pub(super) fn scan<A: Accumulator>(&self, rule: &Rule) -> Result<A> {
        let (actual, expected) = (self.actual.layout(), self.expected.layout());
        let block_bytes = match (actual.contiguous_range(), expected.contiguous_range()) {
            (Some(_), Some(_)) => CONTIGUOUS_BLOCK_BYTES,
            _ => SCATTERED_BLOCK_BYTES,
        };
        let element_size = rule.actual.size().max(rule.expected.size());
        let blocks = Blocks::new(expected.shape(), block_bytes / element_size);
        let per_task = TASK_BYTES.div_ceil(block_bytes);

        let results = map_tasks(blocks.count.div_ceil(per_task), |task| {
            let end = blocks.count.min((task + 1) * per_task);
            self.scan_blocks::<A>(rule, &blocks, task * per_task..end)
        })?;
        let mut total = A::default();
        for result in results {
            total.merge(result);
        }
        Ok(total)
    }

    fn scan_blocks<A: Accumulator>(
        &self,
        rule: &Rule,
        blocks: &Blocks,
        numbers: Range<usize>,
    ) -> Result<A> {
        let (mut actual_buffer, mut expected_buffer) = (Vec::new(), Vec::new());
        let mut accumulator = A::default();
        for number in numbers {
            let block = blocks.get(number);
            let part = |side: &dyn Operand| side.layout().part(&block.index, block.rows.clone());
            let actual = self
                .actual
                .read_part(&part(self.actual), &mut actual_buffer)?;
            let expected = self
                .expected
                .read_part(&part(self.expected), &mut expected_buffer)?;
            accumulator.add_block(rule, block.start, actual, expected);
            (self.advance)(expected.len() as u64)?;
        }
        Ok(accumulator)
    }
}

#[cfg(feature = "files")]
fn map_tasks<A: Send>(count: usize, task: impl Fn(usize) -> Result<A> + Sync) -> Result<Vec<A>> {
    if count <= 1 {
        return (0..count).map(task).collect();
    }
    crate::support::try_map(0..count, task)
}

#[cfg(not(feature = "files"))]
fn map_tasks<A>(count: usize, task: impl Fn(usize) -> Result<A>) -> Result<Vec<A>> {
    (0..count).map(task).collect()
}

/// A shape cut into boxes that are consecutive in row-major order: each has one index on the outer
/// axes, some rows of the next axis, and the whole of the inner axes.
struct Blocks {
    outer: Shape,
    rows: usize,
    row_len: usize,
    rows_per_block: usize,
    count: usize,
}

struct Block {
    index: Vec<usize>,
    rows: Range<usize>,
    start: usize,
}

impl Blocks {
    fn new(shape: &Shape, max_elements: usize) -> Self {
        let max_elements = max_elements.max(1);
        let inner_len = |axis: usize| shape.iter().skip(axis + 1).product::<usize>();
        let axis = (0..shape.len())
            .find(|&axis| inner_len(axis) <= max_elements)
            .unwrap_or(0);
        let outer = Shape::of_existing(shape[..axis].to_vec());
        let rows = shape.get(axis).copied().unwrap_or(1);
        let row_len = inner_len(axis);
        let (rows_per_block, count) = match max_elements.checked_div(row_len) {
            Some(fitting) => (fitting, outer.element_count() * rows.div_ceil(fitting)),
            None => (0, 0),
        };
        Self {
            outer,
            rows,
            row_len,
            rows_per_block,
            count,
        }
    }

    fn get(&self, number: usize) -> Block {
        let per_index = self.rows.div_ceil(self.rows_per_block);
        let (outer, first_row) = (number / per_index, number % per_index * self.rows_per_block);
        Block {
            index: self.outer.unravel(outer).unwrap_or_default(),
            rows: first_row..self.rows.min(first_row + self.rows_per_block),
            start: (outer * self.rows + first_row) * self.row_len,
        }
    }
}
