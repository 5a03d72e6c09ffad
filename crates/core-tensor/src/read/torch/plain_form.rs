//! What `pickle.dump` writes: one pickle, in which each storage is a call of `_load_from_bytes` on
//! a whole file of the older form.

use std::sync::Arc;

use super::older_form::OlderForm;
use super::pickle::{self, Input, NodeId, Pickle};
use crate::read::Source;
use crate::{Error, Position, Result};

/// The five pickles before a storage's elements take about 250 bytes.
const MAX_HEADER_LEN: u64 = 1 << 10;

pub(super) fn load(source: &Arc<Source>) -> Result<Pickle> {
    let mut input = Input::with_spans(Arc::clone(source));
    let pickle = pickle::load(&mut input)?;
    if input.position() < source.len() {
        let error = Error::malformed(
            "more data follows the pickle, as after several dumps into one file; \
             dump one list instead",
        );
        return Err(error.with_position(Position::Byte(input.position())));
    }
    Ok(pickle)
}

/// A storage inside a pickle, which is a file of its own.
pub(super) struct PickledStorage(NodeId);

impl PickledStorage {
    pub(super) fn at(pickle: &Pickle, id: NodeId) -> Option<Self> {
        match pickle.call(id)? {
            ("torch.storage._load_from_bytes", &[bytes]) => Some(Self(bytes)),
            _ => None,
        }
    }

    /// Gives `read` the storage's file, and the pickle whose root refers to the storage.
    pub(super) fn open<T>(
        &self,
        pickle: &Pickle,
        read: impl FnOnce(&OlderForm, &Pickle) -> Result<T>,
    ) -> Result<T> {
        let span = pickle.span(self.0);
        let span = span.ok_or_else(|| Error::malformed("a pickled storage is damaged"))?;
        span.open()
            .and_then(|file| OlderForm::open(Arc::new(file), MAX_HEADER_LEN))
            .and_then(|(form, inner)| read(&form, &inner))
            .map_err(|error| error.context(format_args!("in the storage at byte {}", span.start())))
    }
}
