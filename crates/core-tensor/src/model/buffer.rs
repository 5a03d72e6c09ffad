//! The memory that tensors share.

use std::any::Any;
use std::sync::Arc;

use crate::{Element, Error, Result};

/// Shared bytes, aligned for the elements that they hold.
#[derive(Clone)]
pub(super) struct Buffer(Arc<dyn Owner>);

/// A vector of any element type, which need not be copied to become a buffer.
trait Owner: Any + Send + Sync + std::panic::RefUnwindSafe {
    fn bytes(&self) -> &[u8];
}

impl<T: Element> Owner for Vec<T> {
    fn bytes(&self) -> &[u8] {
        T::slice_as_bytes(self)
    }
}

impl Buffer {
    pub(super) fn from_vec<T: Element>(values: Vec<T>) -> Self {
        Self(Arc::new(values))
    }

    /// Allocators align bytes for any element in practice, but need not.
    pub(super) fn from_bytes(bytes: Vec<u8>) -> Self {
        if bytes.as_ptr().cast::<u64>().is_aligned() {
            Self::from_vec(bytes)
        } else {
            Self::from_vec(bytemuck::pod_collect_to_vec::<u8, u64>(&bytes))
        }
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.0.bytes()
    }

    /// Takes the vector, if it holds `len` elements of type `T` and nothing else shares it.
    pub(super) fn take<T: Element>(&mut self, len: usize) -> Option<Vec<T>> {
        let owner: &mut dyn Any = Arc::get_mut(&mut self.0)?;
        let values: &mut Vec<T> = owner.downcast_mut()?;
        (values.len() == len).then(|| std::mem::take(values))
    }
}

/// Like `vec![0; len]`, which would abort the process if memory ran out.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len).map_err(|()| {
        Error::limit_exceeded(format_args!(
            "there is not enough memory for {} bytes",
            len.saturating_mul(size_of::<T>())
        ))
    })
}
