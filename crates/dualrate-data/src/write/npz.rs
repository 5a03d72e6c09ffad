//! Writes a scene as a cache file that NumPy reads.

use std::io::Write;
use std::path::Path;

use core_tensor::io::AtomicFile;
use core_tensor::support::InFile;
use core_tensor::{DType, Error, NpzWriter, Result, Tensor};

use crate::Scene;
use crate::model::{FORMAT_VERSION, States};

impl Scene {
    /// Writes the scene as a cache file (`.npz`), whole or not at all.
    ///
    /// ```
    /// use dualrate_data::Scene;
    ///
    /// # let scratch = tempfile::tempdir()?;
    /// # let path = scratch.path().join("scene.npz");
    /// let scene = Scene::open("tests/fixtures/scene.jsonl")?;
    /// scene.save(&path)?;
    /// assert_eq!(Scene::open(&path)?, scene);
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be written, or an id does not fit int64.
    pub fn save(&self, path: impl AsRef<Path>) -> crate::Result<()> {
        let path = path.as_ref();
        let bytes = self.clone().into_npz().in_file(path)?;
        Ok(write_whole(path, &bytes)?)
    }

    pub(super) fn into_npz(self) -> Result<Vec<u8>> {
        let ids: Result<Vec<i64>, _> = self.ids.iter().map(|&id| id.try_into()).collect();
        let ids = ids.map_err(|_| Error::unsupported("an id does not fit int64"))?;
        let (frames, objects) = (self.frame_count, ids.len());
        let states = match self.states {
            States::F32(values) => Tensor::from_vec([frames, objects, 6], values)?,
            States::F64(values) => Tensor::from_vec([frames, objects, 6], values)?,
        };
        let features = Tensor::from_vec([objects, self.static_width], self.static_features)?;

        let mut bytes = Vec::new();
        NpzWriter::new()
            .tensor("states", states)
            .tensor("static", features)
            .tensor("ids", Tensor::from_vec([objects], ids)?)
            .tensor("header_text", text_scalar(&self.header_text)?)
            .tensor("gravity", Tensor::from_vec([2], self.gravity.to_vec())?)
            .tensor("dt", Tensor::scalar(self.dt))
            .tensor("version", Tensor::scalar(i64::from(FORMAT_VERSION)))
            .write_to(&mut bytes)?;
        Ok(bytes)
    }
}

pub(super) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes)?;
    file.commit()
}

fn text_scalar(text: &str) -> Result<Tensor> {
    // NumPy stores the empty string as one padding character.
    let text = if text.is_empty() { "\0" } else { text };
    let units: Vec<_> = text.chars().map(|c| u32::from(c).to_le_bytes()).collect();
    Tensor::from_bytes(DType::Unicode(units.len()), [], units.concat())
}
