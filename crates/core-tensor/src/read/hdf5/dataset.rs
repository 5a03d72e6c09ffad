//! Where the elements of one dataset lie.

use std::sync::Arc;

use hdf5_pure::{ChunkIndex, Dataset};

use super::chunked::Chunked;
use super::filters::Pipeline;
use super::library::{damaged, translate};
use crate::model::Layout;
use crate::read::npy::Descr;
use crate::read::{Decoding, Source, Storage, StoredTensor};
use crate::{DType, Error, Result, Shape};

pub(super) fn open(dataset: &Dataset, descr: Descr, source: &Arc<Source>) -> Result<StoredTensor> {
    let shape = shape(&dataset.shape().map_err(translate)?)?;
    let len = shape.byte_len(descr.dtype)? as u64;
    let layout = Layout::row_major(shape.clone());
    let decoding = Decoding::big_endian(descr.is_big_endian);
    let in_storage = |storage: Storage| {
        if storage.len() != len {
            return Err(damaged("dataset's size"));
        }
        let storage = Arc::new(storage);
        Ok(StoredTensor::new(
            descr.dtype,
            layout.clone(),
            storage,
            0,
            decoding,
        ))
    };

    let mut chunked = match dataset.layout().map_err(translate)? {
        hdf5_pure::Layout::Compact { .. } => {
            let bytes = Source::from_bytes(dataset.read_raw().map_err(translate)?);
            return in_storage(Storage::whole(Arc::new(bytes.with_path(source.path()))));
        }
        hdf5_pure::Layout::Contiguous {
            address: Some(address),
            size,
        } => {
            let stored = source.range(address, size)?;
            return in_storage(Storage::plain(Arc::clone(source), stored, None));
        }
        hdf5_pure::Layout::Contiguous { size: 0, .. } if shape.is_empty() => {
            return Err(Error::unsupported(
                "the dataset has neither a shape nor a value (h5py.Empty)",
            ));
        }
        // It was never written, and so is like one chunk that is absent.
        hdf5_pure::Layout::Contiguous { .. } => {
            // Only a read tells that from a dataset whose values lie in other files.
            dataset.read_raw_rows(0, 0).map_err(translate)?;
            let whole = Shape::new(Vec::from_iter(shape.iter().map(|&len| len.max(1))))?;
            Chunked::new(Arc::clone(source), descr, shape, whole, Pipeline::default())?
        }
        hdf5_pure::Layout::Chunked {
            index: ChunkIndex::BTreeV2,
            ..
        } => {
            return Err(Error::unsupported(
                "a dataset that can grow along several axes is not supported under \
                 libver=\"latest\"; save the file without that option",
            ));
        }
        hdf5_pure::Layout::Chunked { chunk_shape, .. } => {
            let pipeline = Pipeline::of(&dataset.filter_pipeline())?;
            let chunk = self::shape(&chunk_shape)?;
            let mut chunked = Chunked::new(Arc::clone(source), descr, shape, chunk, pipeline)?;
            chunked.place(&dataset.chunks().map_err(translate)?)?;
            chunked
        }
        _ => {
            return Err(Error::unsupported(
                "a virtual dataset is not supported; open the files that it maps",
            ));
        }
    };
    if chunked.has_gaps() {
        chunked.fill_gaps(fill_value(dataset, descr.dtype)?)?;
    }
    let source = Arc::clone(source);
    Ok(StoredTensor::assembled(
        descr.dtype,
        layout,
        source,
        chunked,
    ))
}

pub(super) fn shape(lengths: &[u64]) -> Result<Shape> {
    let narrowed = |&len: &u64| usize::try_from(len).unwrap_or(usize::MAX);
    Shape::try_from(Vec::from_iter(lengths.iter().map(narrowed)))
}

/// The little-endian value of elements that were never written, or `None` for zeros.
fn fill_value(dataset: &Dataset, dtype: DType) -> Result<Option<Vec<u8>>> {
    let low_bytes = |bytes: [u8; 8]| bytes[..dtype.size()].to_vec();
    let value = match dtype {
        DType::F32 => {
            let value = dataset.fill_value::<f32>().map_err(translate)?;
            value.map(|value| value.to_le_bytes().to_vec())
        }
        DType::F64 => {
            let value = dataset.fill_value::<f64>().map_err(translate)?;
            value.map(f64::to_le_bytes).map(low_bytes)
        }
        DType::Bool | DType::U8 => {
            let value = dataset.fill_value::<u8>().map_err(translate)?;
            value.map(|byte| {
                vec![if dtype == DType::Bool {
                    byte.min(1)
                } else {
                    byte
                }]
            })
        }
        DType::U64 => {
            let value = dataset.fill_value::<u64>().map_err(translate)?;
            value.map(u64::to_le_bytes).map(low_bytes)
        }
        _ if dtype.is_integer() => {
            let value = dataset.fill_value::<i64>().map_err(translate)?;
            value.map(i64::to_le_bytes).map(low_bytes)
        }
        // The library reads the fill value of any other dtype wrongly, or not at all. As `u8` it
        // gives the first stored byte, which tells whether there is one.
        _ if matches!(dataset.fill_value::<u8>(), Ok(None)) => None,
        _ => {
            return Err(Error::unsupported(format_args!(
                "parts of the dataset were never written, \
                 and a fill value of dtype {dtype} is not supported"
            )));
        }
    };
    Ok(value)
}
