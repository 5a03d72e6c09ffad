//! One NumPy array: a file of its own, or a member of an archive.

mod descr;
mod header;

use std::sync::Arc;

pub(crate) use descr::Descr;
use header::Header;

use super::signature::NPY_MAGIC;
use super::{Decoding, Storage, StoredTensor};
use crate::model::Layout;
use crate::{Error, Result};

/// NumPy's own default is 10,000, which only record arrays exceed.
const MAX_HEADER_LEN: usize = 65_535;
/// Enough for the whole header of an ordinary array.
const USUAL_START_LEN: usize = 128;

pub(super) fn open(storage: Storage) -> Result<StoredTensor> {
    let (header, data_start) = read_header(&storage)?;
    let Header {
        descr,
        is_column_major,
        shape,
    } = header;
    let (dtype, present) = (descr.dtype, storage.len() - data_start);
    let needed = shape.byte_len(dtype)? as u64;
    if present != needed {
        let cause = if present < needed {
            "the data is cut short"
        } else {
            "more data follows the array, as after several `np.save` calls into one file"
        };
        return Err(Error::malformed(format_args!(
            "{cause}: {dtype} of shape {shape} takes {needed} bytes, and there are {present}"
        )));
    }
    let layout = Layout::packed(shape, is_column_major);
    let decoding = Decoding::big_endian(descr.is_big_endian);
    Ok(StoredTensor::new(
        dtype,
        layout,
        Arc::new(storage),
        data_start,
        decoding,
    ))
}

fn read_header(storage: &Storage) -> Result<(Header, u64)> {
    let mut start = vec![0; storage.len().min(USUAL_START_LEN as u64) as usize];
    storage.read_start(&mut start)?;
    let cut_short = || Error::malformed("the .npy header is cut short");

    let (text_start, text_len) = match start.strip_prefix(NPY_MAGIC) {
        None => {
            return Err(Error::malformed(
                "the data does not start as a .npy array does",
            ));
        }
        Some(&[1, 0, a, b, ..]) => (10, u16::from_le_bytes([a, b]).into()),
        Some(&[2 | 3, 0, a, b, c, d, ..]) => (12, u32::from_le_bytes([a, b, c, d]) as usize),
        Some([] | [_] | [1..=3, 0, ..]) => return Err(cut_short()),
        Some([major, minor, ..]) => {
            return Err(Error::unsupported(format_args!(
                ".npy version {major}.{minor} is not supported"
            )));
        }
    };
    if text_len > MAX_HEADER_LEN {
        return Err(Error::limit_exceeded(format_args!(
            "the .npy header claims {text_len} bytes, above the limit of {MAX_HEADER_LEN}"
        )));
    }
    let end = text_start + text_len;
    if end as u64 > storage.len() {
        return Err(cut_short());
    }
    if end > start.len() {
        start.resize(end, 0);
        storage.read_start(&mut start)?;
    }
    Ok((Header::parse(&start[text_start..end])?, end as u64))
}
