//! What the reader of each format makes of a file.

use std::collections::{BTreeMap, HashMap};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Format, Source, StoredTensor};
use crate::support::natural_key;
use crate::{Error, Result};

/// The name of a tensor that is all that its file holds.
pub(super) const ONLY_NAME: &str = "array";

/// The names of what is no tensor, each with a few words on what it is.
pub(crate) type LeftOut = Vec<(String, String)>;

/// Opens the tensors of one file. It does so only on request, so that one that cannot be read does
/// no harm to the others.
pub(crate) trait Reader: Send + Sync + RefUnwindSafe + UnwindSafe {
    /// The tensor whose name had this position in [`Contents::new`].
    fn open(&self, position: usize) -> Result<StoredTensor>;

    fn left_out(&self) -> Result<LeftOut> {
        Ok(Vec::new())
    }

    /// The contents with plain numbers as tensors, if the format has any.
    fn with_plain_numbers(&self) -> Result<Option<Contents>> {
        Ok(None)
    }

    /// Fails if there is more to say about a name than that no tensor has it.
    fn explain_absence(&self, _name: &str) -> Result<()> {
        Ok(())
    }
}

/// Tensors that cost nothing to keep open, or why each cannot be read.
impl Reader for Vec<Result<StoredTensor>> {
    fn open(&self, position: usize) -> Result<StoredTensor> {
        self[position].clone()
    }
}

#[derive(Clone)]
pub(crate) struct Contents {
    pub(super) format: Format,
    pub(super) path: Option<PathBuf>,
    /// The bytes of the file, or of all its parts.
    pub(super) stored_len: u64,
    pub(super) positions: BTreeMap<String, usize>,
    /// Whether the positions are the order in which the tensors were saved.
    pub(super) is_ordered: bool,
    pub(super) metadata: HashMap<String, String>,
    pub(super) reader: Arc<dyn Reader>,
}

impl Contents {
    pub(super) fn new(
        format: Format,
        names: impl IntoIterator<Item = String>,
        reader: impl Reader + 'static,
    ) -> Result<Self> {
        let mut positions = BTreeMap::new();
        for (position, name) in names.into_iter().enumerate() {
            if positions.contains_key(&name) {
                return Err(Error::unsupported(format_args!(
                    "two tensors have the name `{name}`"
                )));
            }
            positions.insert(name, position);
        }
        Ok(Self {
            format,
            path: None,
            stored_len: 0,
            positions,
            is_ordered: true,
            metadata: HashMap::new(),
            reader: Arc::new(reader),
        })
    }

    /// For a format that keeps no order.
    pub(super) fn unordered(mut self) -> Self {
        self.is_ordered = false;
        self
    }

    pub(super) fn found_in(self, source: &Source) -> Self {
        self.found_at(source.path(), source.len())
    }

    pub(super) fn found_at(mut self, path: Option<&Path>, stored_len: u64) -> Self {
        self.path = path.map(Path::to_owned);
        self.stored_len = stored_len;
        self
    }

    /// Each name with its position: in the order of saving, or else with digits as numbers.
    pub(super) fn in_order(&self) -> Vec<(&str, usize)> {
        let entries = self.positions.iter();
        let mut entries: Vec<_> = entries.map(|(name, &at)| (name.as_str(), at)).collect();
        if self.is_ordered {
            entries.sort_unstable_by_key(|&(_, position)| position);
        } else {
            entries.sort_by_cached_key(|(name, _)| natural_key(name.as_bytes()));
        }
        entries
    }

    pub(super) fn open(&self, position: usize) -> Result<StoredTensor> {
        let tensor = self.reader.open(position);
        tensor.map_err(|error| self.locate(error))
    }

    pub(super) fn left_out(&self) -> Result<LeftOut> {
        self.reader.left_out().map_err(|error| self.locate(error))
    }

    pub(super) fn with_plain_numbers(&self) -> Result<Self> {
        match self.reader.with_plain_numbers() {
            Ok(Some(more)) => Ok(more.found_at(self.path.as_deref(), self.stored_len)),
            Ok(None) => Ok(self.clone()),
            Err(error) => Err(self.locate(error)),
        }
    }

    pub(super) fn locate(&self, error: Error) -> Error {
        match &self.path {
            Some(path) => error.with_path(path),
            None => error,
        }
    }
}
