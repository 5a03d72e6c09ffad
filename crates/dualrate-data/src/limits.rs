//! Every limit of size. All lie far above real data.

use std::io::Read;

use crate::Result;

/// The most of something that is accepted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    pub(crate) most: usize,
    what: &'static str,
}

pub(crate) const LINE_BYTES: usize = 8 << 20;
pub(crate) const FRAMES: Limit = Limit::new(1 << 20, "frames in one scene");
pub(crate) const OBJECTS: Limit = Limit::new(1 << 16, "objects in one scene");
pub(crate) const ARRAY_VALUES: Limit = Limit::new(1 << 23, "numbers in one array of a scene");
pub(crate) const HEADER_BYTES: Limit = Limit::new(1 << 20, "bytes of header text");
pub(crate) const ARCHIVE_BYTES: Limit = Limit::new(128 << 20, "bytes in a cache file read whole");
pub(crate) const DOCUMENT_BYTES: Limit = Limit::new(1 << 20, "bytes in a document of this kind");
pub(crate) const NAME_LIST_BYTES: Limit = Limit::new(192 << 20, "bytes in a list of scenes");
pub(crate) const NAME_LIST_LINES: Limit = Limit::new(1 << 22, "names in a list of scenes");
pub(crate) const TOKENIZER_BYTES: Limit = Limit::new(128 << 20, "bytes in a tokenizer file");
pub(crate) const BATCH_VALUES: Limit = Limit::new(1 << 28, "values in one tensor of a batch");

impl Limit {
    const fn new(most: usize, what: &'static str) -> Self {
        Self { most, what }
    }

    pub(crate) fn check(self, count: usize) -> Result<()> {
        if count <= self.most {
            return Ok(());
        }
        let message = format!("more than the limit of {} {}", self.most, self.what);
        Err(core_tensor::Error::limit_exceeded(message).into())
    }

    /// All of a reader's bytes, if they are within the limit.
    pub(crate) fn read_to_end(self, reader: impl Read) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        reader.take(self.most as u64 + 1).read_to_end(&mut bytes)?;
        self.check(bytes.len())?;
        Ok(bytes)
    }
}
