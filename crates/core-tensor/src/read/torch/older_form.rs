//! What `torch.save` wrote before PyTorch 1.6: five pickles, and then the storages.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::persistent_id::StorageId;
use super::pickle::{self, Input, Pickle};
use crate::read::{Source, Storage};
use crate::{Error, Position, Result};

const VERSION: i128 = 1001;

pub(super) struct OlderForm {
    source: Arc<Source>,
    storages: HashMap<String, Range<u64>>,
}

impl OlderForm {
    /// The pickles must end within `max_header_len` bytes.
    pub(super) fn open(source: Arc<Source>, max_header_len: u64) -> Result<(Self, Pickle)> {
        let len = source.len().min(max_header_len);
        let mut input = Input::new(Box::new(source.stream(0..len)), len, len);
        let _magic_number = pickle::load(&mut input)?;
        let version = pickle::load(&mut input)?;
        if version.integer(version.root) != Some(VERSION) {
            return Err(Error::unsupported(format_args!(
                "the file's protocol version is not {VERSION}"
            )));
        }
        let _system = pickle::load(&mut input)?;
        let object = pickle::load(&mut input)?;
        let keys = pickle::load(&mut input)?;
        let storages = find_storages(&source, input.position(), &object, &keys)?;
        drop(input);
        Ok((Self { source, storages }, object))
    }

    pub(super) fn storage(&self, key: &str) -> Result<Storage> {
        let range = self.storages.get(key);
        let range =
            range.ok_or_else(|| Error::malformed(format_args!("storage {key} is missing")))?;
        Ok(Storage::plain(
            Arc::clone(&self.source),
            range.clone(),
            None,
        ))
    }
}

/// Each storage gives its length in elements, whose size only the references to it know.
fn find_storages(
    source: &Source,
    start: u64,
    object: &Pickle,
    keys: &Pickle,
) -> Result<HashMap<String, Range<u64>>> {
    let mut element_sizes = HashMap::new();
    for id in object.ids().filter(|&id| StorageId::is_at(object, id)) {
        let storage = StorageId::parse(object, id)?;
        element_sizes
            .entry(storage.key)
            .or_insert(storage.dtype()?.size() as u64);
    }

    let damaged = || Error::malformed("the list of storages is damaged");
    let mut storages = HashMap::new();
    let mut position = start;
    for &key in keys.sequence(keys.root).ok_or_else(damaged)? {
        let key = keys.text(key).ok_or_else(damaged)?;
        let element_size = element_sizes.remove(key).ok_or_else(damaged)?;
        let mut count = [0; 8];
        source.read_at(position, &mut count)?;
        let range = source.range(
            position + 8,
            u64::from_le_bytes(count).saturating_mul(element_size),
        )?;
        position = range.end;
        storages.insert(key.to_owned(), range);
    }
    if position < source.len() {
        let error = Error::malformed(
            "more data follows the last storage, as after several saves into one file",
        );
        return Err(error.with_position(Position::Byte(position)));
    }
    Ok(storages)
}
