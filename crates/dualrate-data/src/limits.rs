//! Every limit of size. All lie far above real data.

use core_tensor::support::Limit;

pub(crate) const LINE_BYTES: usize = 8 << 20;
pub(crate) const FRAMES: Limit = Limit::new(1 << 20, "frames in one scene");
pub(crate) const OBJECTS: Limit = Limit::new(1 << 16, "objects in one scene");
pub(crate) const ARRAY_VALUES: Limit = Limit::new(1 << 23, "numbers in one array of a scene");
pub(crate) const HEADER_BYTES: Limit = Limit::new(1 << 20, "bytes of header text");
pub(crate) const CACHE_FILE_BYTES: Limit =
    Limit::new(128 << 20, "bytes in a cache file read whole");
pub(crate) const MEMBER_BYTES: Limit = Limit::new(512 << 20, "bytes in a scene file of an archive");
pub(crate) const GAP_BYTES: Limit = Limit::new(16 << 20, "bytes between two files of an archive");
pub(crate) const DOCUMENT_BYTES: Limit = Limit::new(1 << 20, "bytes in a document of this kind");
pub(crate) const NAME_LIST_BYTES: Limit = Limit::new(192 << 20, "bytes in a list of scenes");
pub(crate) const NAME_LIST_LINES: Limit = Limit::new(1 << 22, "names in a list of scenes");
pub(crate) const TOKENIZER_BYTES: Limit = Limit::new(128 << 20, "bytes in a tokenizer file");
pub(crate) const SCENE_SAMPLES: Limit = Limit::new(1 << 12, "samples from one scene");
pub(crate) const BATCH_VALUES: Limit = Limit::new(1 << 28, "values in one tensor of a batch");
