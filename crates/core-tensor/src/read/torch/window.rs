//! The bytes that a reference to a storage stands for.

use std::sync::Arc;

use super::Checkpoint;
use super::persistent_id::StorageId;
use super::pickle::NodeId;
use crate::model::Layout;
use crate::read::{Decoding, Storage};
use crate::{DType, Error, Result, StoredTensor};

pub(super) struct Window<'a> {
    checkpoint: &'a Checkpoint,
    key: &'a str,
    storage: Storage,
    start: u64,
    pub(super) len: usize,
    pub(super) dtype: DType,
}

impl<'a> Window<'a> {
    pub(super) fn open(checkpoint: &'a Checkpoint, id: NodeId) -> Result<Self> {
        let id = StorageId::parse(checkpoint.pickle(), id)?;
        let dtype = id.dtype()?;
        let storage = checkpoint.storage(id.key)?;
        if id.count.checked_mul(dtype.size()).map(|len| len as u64) != Some(storage.len()) {
            return Err(Error::malformed(format_args!(
                "storage {} should hold {} elements of {dtype}, but has {} bytes",
                id.key,
                id.count,
                storage.len()
            )));
        }
        let (first, count) = id.view.unwrap_or((0, id.count));
        if first.checked_add(count).is_none_or(|end| end > id.count) {
            return Err(Error::malformed(format_args!(
                "a view leaves storage {}",
                id.key
            )));
        }
        Ok(Self {
            checkpoint,
            key: id.key,
            storage,
            start: (first * dtype.size()) as u64,
            len: count * dtype.size(),
            dtype,
        })
    }

    /// The layout must stay inside the window.
    pub(super) fn into_tensor(
        self,
        dtype: DType,
        layout: Layout,
        decoding: Decoding,
    ) -> Result<StoredTensor> {
        let mut storage = Arc::new(self.storage);
        if (layout.shape().byte_len(dtype)? as u64) < storage.len() {
            storage = self.checkpoint.shared_storages().share(self.key, storage);
        }
        Ok(StoredTensor::new(
            dtype, layout, storage, self.start, decoding,
        ))
    }
}
