//! One row in SQLite's record format: a header that gives each value's type, and then the values.

use rusqlite::types::ValueRef;

/// Where the values of the row that was parsed last lie.
#[derive(Default)]
pub(super) struct Record {
    fields: Vec<Field>,
}

#[derive(Clone, Copy)]
struct Field {
    serial_type: usize,
    start: usize,
}

impl Record {
    /// Parses the cell at the start of `bytes`. Gives the row's id, and as much of its record as
    /// lies on this page.
    #[inline]
    pub(super) fn parse<'a>(
        &mut self,
        mut bytes: &'a [u8],
        page_size: usize,
    ) -> Option<(i64, &'a [u8])> {
        let length = size(&mut bytes)?;
        let row_id = varint(&mut bytes)?.cast_signed();
        let payload = bytes.get(..length_on_page(length, page_size))?;

        let mut rest = payload;
        let header_length = size(&mut rest)?;
        let mut types = payload.get(payload.len() - rest.len()..header_length)?;
        let mut start = header_length;
        self.fields.clear();
        while !types.is_empty() {
            let serial_type = size(&mut types)?;
            self.fields.push(Field { serial_type, start });
            start = start.checked_add(value_length(serial_type))?;
        }
        (start == length).then_some((row_id, payload))
    }

    /// The value at `position`, if it is a number or null and lies in `payload`.
    #[inline]
    pub(super) fn number(&self, position: usize, payload: &[u8]) -> Option<ValueRef<'static>> {
        let &Field { serial_type, start } = self.fields.get(position)?;
        let bytes = payload.get(start..start + value_length(serial_type))?;
        match serial_type {
            0 => Some(ValueRef::Null),
            1..=6 => {
                let sign = i64::from(bytes[0].cast_signed() >> 7);
                let append = |value: i64, &byte| value << 8 | i64::from(byte);
                Some(ValueRef::Integer(bytes.iter().fold(sign, append)))
            }
            7 => {
                let value = f64::from_be_bytes(bytes.try_into().ok()?);
                (!value.is_nan()).then_some(ValueRef::Real(value))
            }
            8 => Some(ValueRef::Integer(0)),
            9 => Some(ValueRef::Integer(1)),
            _ => None,
        }
    }
}

#[inline]
fn value_length(serial_type: usize) -> usize {
    const OF_NUMBERS: [usize; 12] = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0];
    match OF_NUMBERS.get(serial_type) {
        Some(&length) => length,
        None => (serial_type - 12) / 2,
    }
}

/// A long record goes on in overflow pages. This is the file format's rule for where it is cut.
#[inline]
fn length_on_page(length: usize, page_size: usize) -> usize {
    let most = page_size - 35;
    if length <= most {
        return length;
    }
    let least = (page_size - 12) * 32 / 255 - 23;
    let filling_whole_pages = least + (length - least) % (page_size - 4);
    if filling_whole_pages <= most {
        filling_whole_pages
    } else {
        least
    }
}

#[inline]
fn size(bytes: &mut &[u8]) -> Option<usize> {
    varint(bytes)?.try_into().ok()
}

/// Takes a big-endian integer of up to nine bytes. The ninth has no bit that marks the end.
#[inline]
fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for _ in 0..8 {
        let byte = *bytes.split_off_first()?;
        value = value << 7 | u64::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(value);
        }
    }
    Some(value << 8 | u64::from(*bytes.split_off_first()?))
}
