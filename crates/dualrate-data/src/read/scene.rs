//! Opens a scene of either format.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use core_tensor::io::decompress;
use core_tensor::support::in_file;
use core_tensor::{Result, TensorFile};

use super::{SceneReader, npz};
use crate::{Precision, Scene, limits};

const ZIP_MAGIC: &[u8] = b"PK";

impl Scene {
    /// Reads a cache file (`.npz`) or the simulator's JSON Lines. The content decides which it is.
    ///
    /// Values that are unfit for training, such as NaN, are kept, so that you can inspect them.
    ///
    /// ```
    /// use dualrate_data::Scene;
    ///
    /// let scene = Scene::open("tests/fixtures/scene.jsonl")?;
    /// assert_eq!((scene.frame_count(), scene.ids()), (2, &[3, 10][..]));
    /// assert_eq!(scene.scenario_type(), Some("drop"));
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be read, is damaged or exceeds a limit of size. Arrays of the wrong shape,
    /// and frames that are misnumbered or have other objects than the header, give
    /// [`ErrorKind::FailedCheck`](crate::ErrorKind::FailedCheck).
    pub fn open(path: impl AsRef<Path>) -> crate::Result<Self> {
        let path = path.as_ref();
        Ok(in_file(path, || read_either(&mut File::open(path)?))?)
    }

    /// Reads a cache file or JSON Lines from any source, gzipped or not.
    ///
    /// ```
    /// use dualrate_data::Scene;
    ///
    /// let bytes = std::fs::read("tests/fixtures/scene.jsonl.gz")?;
    /// assert_eq!(Scene::from_reader(bytes.as_slice())?.object_count(), 2);
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// Reading fails, or the bytes are damaged, exceed a limit of size or have the wrong arrays or
    /// frames.
    pub fn from_reader(mut reader: impl Read) -> crate::Result<Self> {
        Ok(read_either(&mut reader)?)
    }
}

fn read_either(reader: &mut dyn Read) -> Result<Scene> {
    let mut reader = decompress(reader)?;
    let mut start = Vec::new();
    let magic_len = ZIP_MAGIC.len() as u64;
    reader.by_ref().take(magic_len).read_to_end(&mut start)?;
    let mut whole = start.chain(reader);

    if start == ZIP_MAGIC {
        let bytes = limits::CACHE_FILE_BYTES.read_to_end(whole)?;
        return npz::read_scene(&TensorFile::from_bytes(bytes)?);
    }
    let mut scene = SceneReader::new(&mut whole, Precision::F64)?;
    while scene.read_frame()? {}
    Ok(scene.into_scene())
}
