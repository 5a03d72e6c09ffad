//! Python's own numbers, and rectangular lists of them, as tensors.

use std::sync::Arc;

use super::{Value, ValueKind};
use crate::model::Layout;
use crate::read::{Decoding, Source, Storage};
use crate::{DType, Error, Result, Shape, StoredTensor};

/// Deeper lists are taken apart. The bound also ends a list that contains itself.
const MAX_AXES: usize = 8;
/// Lists that share their items can stand for any number of values.
const MAX_NUMBERS: usize = 1 << 24;

/// The numbers of a value, in row-major order.
pub(super) struct Numbers<'a> {
    shape: Vec<usize>,
    values: Vec<Value<'a>>,
}

impl<'a> Numbers<'a> {
    /// `None` unless the value is a number or a rectangular list of them. Adds its visits to `work`.
    pub(super) fn of(value: Value<'a>, work: &mut usize) -> Option<Self> {
        let (mut shape, mut first) = (Vec::new(), value);
        while let Some(mut items) = list_items(first).filter(|_| shape.len() < MAX_AXES) {
            shape.push(items.len());
            first = items.next()?;
        }
        if !is_number(first) || shape.iter().copied().fold(1, usize::saturating_mul) > MAX_NUMBERS {
            return None;
        }
        let mut values = vec![value];
        for &len in &shape {
            for list in std::mem::take(&mut values) {
                values.extend(list_items(list).filter(|items| items.len() == len)?);
                *work += len;
            }
        }
        let all_fit = values.iter().copied().all(is_number);
        all_fit.then_some(Self { shape, values })
    }

    pub(super) fn equals(&self, other: &Self) -> bool {
        self.shape == other.shape && self.packed() == other.packed()
    }

    /// The dtype that NumPy would choose, and the little-endian elements.
    fn packed(&self) -> (DType, Vec<u8>) {
        let has = |kind| self.values.iter().any(|value| value.kind() == kind);
        let integer = |value: &Value<'_>| {
            let number = value.as_i128().or(value.as_bool().map(i128::from));
            number.unwrap_or_default() as i64
        };
        let values = self.values.iter();
        if has(ValueKind::Float) {
            let floats = values.map(|value| value.as_f64().unwrap_or(integer(value) as f64));
            (DType::F64, floats.flat_map(f64::to_le_bytes).collect())
        } else if has(ValueKind::Int) {
            (
                DType::I64,
                values.map(integer).flat_map(i64::to_le_bytes).collect(),
            )
        } else {
            (
                DType::Bool,
                values.map(|value| integer(value) as u8).collect(),
            )
        }
    }
}

pub(super) fn tensor(value: Value<'_>, file: &Source) -> Result<StoredTensor> {
    let numbers = Numbers::of(value, &mut 0);
    let numbers = numbers.ok_or_else(|| Error::unsupported("the value is no list of numbers"))?;
    let (dtype, bytes) = numbers.packed();
    let layout = Layout::row_major(Shape::try_from(numbers.shape)?);
    let source = Source::from_bytes(bytes).with_path(file.path());
    let storage = Arc::new(Storage::whole(Arc::new(source)));
    Ok(StoredTensor::new(
        dtype,
        layout,
        storage,
        0,
        Decoding::default(),
    ))
}

fn list_items(value: Value<'_>) -> Option<impl ExactSizeIterator<Item = Value<'_>>> {
    let is_list = matches!(value.kind(), ValueKind::List | ValueKind::Tuple);
    value.items().filter(|_| is_list)
}

fn is_number(value: Value<'_>) -> bool {
    matches!(value.kind(), ValueKind::Bool | ValueKind::Float)
        || value
            .as_i128()
            .is_some_and(|number| i64::try_from(number).is_ok())
}
