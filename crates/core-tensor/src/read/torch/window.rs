//! The bytes that a reference to a storage stands for.

use std::sync::Arc;

use super::Checkpoint;
use super::persistent_id::StorageId;
use super::pickle::{NodeId, Pickle};
use super::plain_form::PickledStorage;
use crate::model::Layout;
use crate::read::{Decoding, Storage};
use crate::{DType, Error, Result, StoredTensor};

pub(super) fn is_storage(pickle: &Pickle, id: NodeId) -> bool {
    StorageId::is_at(pickle, id) || PickledStorage::at(pickle, id).is_some()
}

pub(super) struct Window<'a> {
    checkpoint: &'a Checkpoint,
    /// A pickled storage has none: its key is unique only within its own bytes.
    key: Option<&'a str>,
    storage: Storage,
    start: u64,
    pub(super) len: usize,
    pub(super) dtype: DType,
}

impl<'a> Window<'a> {
    pub(super) fn open(checkpoint: &'a Checkpoint, id: NodeId) -> Result<Self> {
        let pickle = checkpoint.pickle();
        if let Some(pickled) = PickledStorage::at(pickle, id) {
            return pickled.open(pickle, |form, inner| {
                let id = StorageId::parse(inner, inner.root)?;
                Self::new(checkpoint, &id, form.storage(id.key)?)
            });
        }
        let id = StorageId::parse(pickle, id)?;
        Ok(Self {
            key: Some(id.key),
            ..Self::new(checkpoint, &id, checkpoint.storage(id.key)?)?
        })
    }

    fn new(checkpoint: &'a Checkpoint, id: &StorageId<'_>, storage: Storage) -> Result<Self> {
        let dtype = id.dtype()?;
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
            key: None,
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
        if (layout.shape().byte_len(dtype)? as u64) < storage.len()
            && let Some(key) = self.key
        {
            storage = self.checkpoint.shared_storages().share(key, storage);
        }
        Ok(StoredTensor::new(
            dtype, layout, storage, self.start, decoding,
        ))
    }
}
