//! One row in SQLite's record format: a header that gives each value's type, and then the values.

use rusqlite::types::ValueRef;

/// The length of a value for each serial type that takes one byte. Those from 12 on are blobs and
/// texts in turn.
const LENGTHS: [u8; 128] = {
    let of_numbers = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0];
    let mut lengths = [0; 128];
    let mut serial_type = 0;
    while serial_type < lengths.len() {
        lengths[serial_type] = match serial_type {
            0..12 => of_numbers[serial_type],
            _ => (serial_type as u8 - 12) / 2,
        };
        serial_type += 1;
    }
    lengths
};

/// Where the values of the row that was parsed last lie in its page.
pub(super) struct Record {
    fields: Vec<Field>,
    /// A long record goes on in overflow pages from here.
    end_on_page: usize,
}

#[derive(Clone, Copy, Default)]
struct Field {
    serial_type: usize,
    end: usize,
}

impl Record {
    pub(super) fn new(columns: usize) -> Self {
        Self {
            fields: vec![Field::default(); columns],
            end_on_page: 0,
        }
    }

    /// Parses the cell at `offset`, which must have a value for each column. Gives the row's id.
    #[inline]
    pub(super) fn parse(&mut self, page: &[u8], offset: usize) -> Option<i64> {
        let mut rest = page.get(offset..)?;
        let length = size(&mut rest)?;
        let row_id = varint(&mut rest)?.cast_signed();
        let start = page.len() - rest.len();
        self.end_on_page = start + length_on_page(length, page.len());

        let mut end = start + size(&mut rest)?;
        let on_page = page.get(..self.end_on_page)?;
        let mut types = on_page.get(page.len() - rest.len()..end)?;
        for field in &mut self.fields {
            let mut serial_type = usize::from(*types.first()?);
            if let Some(&length) = LENGTHS.get(serial_type) {
                types = &types[1..];
                end += usize::from(length);
            } else {
                serial_type = size(&mut types).filter(|&long| long >= LENGTHS.len())?;
                end += (serial_type - 12) / 2;
            }
            *field = Field { serial_type, end };
        }
        (types.is_empty() && end == start + length).then_some(row_id)
    }

    /// The value at `position`, if it is a number or null and lies on the page.
    #[inline(always)]
    pub(super) fn number(&self, position: usize, page: &[u8]) -> Option<ValueRef<'static>> {
        let Field { serial_type, end } = self.fields[position];
        // Values are big-endian, so the word that ends with one has it in its low bytes.
        let word = i64::from_be_bytes(*page[..self.end_on_page].get(..end)?.last_chunk()?);
        match serial_type {
            0 => Some(ValueRef::Null),
            7 => {
                let value = f64::from_bits(word.cast_unsigned());
                (!value.is_nan()).then_some(ValueRef::Real(value))
            }
            1..=9 => {
                // Types 8 and 9 have no bytes, and stand for 0 and 1.
                let unused_bits = 64 - 8 * u32::from(LENGTHS[serial_type]);
                let value = word.unbounded_shl(unused_bits).wrapping_shr(unused_bits);
                Some(ValueRef::Integer(value + i64::from(serial_type == 9)))
            }
            _ => None,
        }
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

/// No record is near 4 GiB, so sums of sizes cannot overflow.
#[inline(always)]
fn size(bytes: &mut &[u8]) -> Option<usize> {
    u32::try_from(varint(bytes)?).ok()?.try_into().ok()
}

/// Takes a big-endian integer of up to nine bytes. The ninth has no bit that marks the end.
#[inline(always)]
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
