//! A tensor as runs of rows that are copied from its base, and rows of its own between them.

use std::ops::Range;

use core_tensor::{DType, Error, Result};

/// A stored run is three little-endian `u32`.
pub(crate) const RUN_BYTES: usize = 12;

/// `len` rows from `start` on that equal the base's from `base_start` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub(crate) start: usize,
    pub(crate) base_start: usize,
    pub(crate) len: usize,
}

/// A tensor's bytes as `planes` blocks of `rows` rows each: `edge_index` has two planes whose rows
/// are single numbers, and most tensors have one plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) planes: usize,
    pub(crate) rows: usize,
    pub(crate) row_bytes: usize,
}

impl Run {
    pub(crate) fn to_bytes(self) -> [[u8; 4]; 3] {
        [self.start, self.base_start, self.len].map(|number| (number as u32).to_le_bytes())
    }

    /// Parses runs, which must rise without overlap in the tensor and in its base.
    pub(crate) fn parse_all(bytes: &[u8], rows: usize, base_rows: usize) -> Result<Vec<Self>> {
        let (mut row, mut base_row) = (0, 0);
        let parse = |numbers: &[[u8; 4]; 3]| {
            let [start, base_start, len] = numbers.map(|n| u32::from_le_bytes(n) as usize);
            let is_later = start >= row && base_start >= base_row;
            (row, base_row) = (start.saturating_add(len), base_start.saturating_add(len));
            if !is_later || row > rows || base_row > base_rows {
                return Err(Error::malformed("a run of copied rows is out of place"));
            }
            Ok(Self {
                start,
                base_start,
                len,
            })
        };
        let (numbers, _) = bytes.as_chunks();
        numbers.as_chunks().0.iter().map(parse).collect()
    }
}

impl Layout {
    /// `None` for a scalar, an empty tensor, or more rows than a run can count.
    pub(crate) fn new(dtype: DType, shape: &[usize], axis: usize) -> Option<Self> {
        let rows = *shape.get(axis)?;
        if shape.contains(&0) || dtype.size() == 0 || u32::try_from(rows).is_err() {
            return None;
        }
        Some(Self {
            planes: shape[..axis].iter().product(),
            rows,
            row_bytes: shape[axis + 1..].iter().product::<usize>() * dtype.size(),
        })
    }

    /// Whether rows of one can stand for rows of the other.
    pub(crate) fn fits(&self, other: &Self) -> bool {
        (self.planes, self.row_bytes) == (other.planes, other.row_bytes)
    }

    /// The size of one row in all planes together.
    pub(crate) fn bytes_per_row(&self) -> usize {
        self.planes * self.row_bytes
    }

    pub(crate) fn slice<'a>(&self, data: &'a [u8], plane: usize, rows: Range<usize>) -> &'a [u8] {
        let offset = |row: usize| (plane * self.rows + row) * self.row_bytes;
        &data[offset(rows.start)..offset(rows.end)]
    }

    /// The rows in `ranges`, plane by plane.
    pub(crate) fn gather(&self, data: &[u8], ranges: &[Range<usize>]) -> Vec<u8> {
        let mut gathered = Vec::with_capacity(row_count(ranges) * self.bytes_per_row());
        for plane in 0..self.planes {
            for range in ranges {
                gathered.extend_from_slice(self.slice(data, plane, range.clone()));
            }
        }
        gathered
    }

    /// The reverse of gathering the [`gaps`]: puts the base's runs between the `own` rows.
    pub(crate) fn join(&self, runs: &[Run], mut own: &[u8], base: (&Self, &[u8])) -> Vec<u8> {
        let (base_layout, base_data) = base;
        let gaps = gaps(runs, self.rows);
        let mut joined = Vec::with_capacity(self.rows * self.bytes_per_row());
        for plane in 0..self.planes {
            for (number, gap) in gaps.iter().enumerate() {
                let (next, rest) = own.split_at(gap.len() * self.row_bytes);
                joined.extend_from_slice(next);
                own = rest;
                if let Some(run) = runs.get(number) {
                    let rows = run.base_start..run.base_start + run.len;
                    joined.extend_from_slice(base_layout.slice(base_data, plane, rows));
                }
            }
        }
        joined
    }
}

/// The rows before each run and after the last one. Some of these ranges may be empty.
pub(crate) fn gaps(runs: &[Run], rows: usize) -> Vec<Range<usize>> {
    let starts = [0]
        .into_iter()
        .chain(runs.iter().map(|run| run.start + run.len));
    let ends = runs.iter().map(|run| run.start).chain([rows]);
    starts.zip(ends).map(|(start, end)| start..end).collect()
}

pub(crate) fn row_count(ranges: &[Range<usize>]) -> usize {
    ranges.iter().map(Range::len).sum()
}
