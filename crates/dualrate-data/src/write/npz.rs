//! Writes a scene as a cache file that NumPy reads.

use std::io::{Cursor, Write};
use std::path::Path;

use core_tensor::io::AtomicFile;
use core_tensor::ndarray::ArrayViewD;
use core_tensor::support::InFile;
use core_tensor::{Error, Result};
use ndarray_npy::npy::header::{Header, Layout};
use ndarray_npy::{WritableElement, WriteNpyExt};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use crate::Scene;
use crate::model::{FORMAT_VERSION, States};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// The archive is built in memory, where a write cannot fail: a `ZipWriter` that is dropped after
/// a failure prints to standard error.
struct Archive(ZipWriter<Cursor<Vec<u8>>>);

impl Scene {
    /// Writes the scene as a cache file (`.npz`), whole or not at all.
    ///
    /// # Errors
    /// The file cannot be written, or an id does not fit int64.
    pub fn save(&self, path: impl AsRef<Path>) -> crate::Result<()> {
        let path = path.as_ref();
        Ok(write_whole(path, &self.npz_bytes().in_file(path)?)?)
    }

    pub(super) fn npz_bytes(&self) -> Result<Vec<u8>> {
        self.to_npz().map_err(Error::unsupported)
    }

    fn to_npz(&self) -> Outcome<Vec<u8>> {
        let ids: Result<Vec<i64>, _> = self.ids.iter().map(|&id| id.try_into()).collect();
        let ids = ids.map_err(|_| "an id does not fit int64")?;
        let (frames, objects) = (self.frame_count, ids.len());

        // Room for the states and for what little else a usual scene has.
        let room = frames * objects * 6 * size_of::<f64>() + (16 << 10);
        let mut archive = Archive(ZipWriter::new(Cursor::new(Vec::with_capacity(room))));
        match &self.states {
            States::F32(values) => archive.add("states", &[frames, objects, 6], values)?,
            States::F64(values) => archive.add("states", &[frames, objects, 6], values)?,
        }
        let static_shape = [objects, self.static_width];
        archive.add("static", &static_shape, &self.static_features)?;
        archive.add("ids", &[objects], &ids)?;
        archive.add_text("header_text", &self.header_text)?;
        archive.add("gravity", &[2], &self.gravity)?;
        archive.add("dt", &[], &[self.dt])?;
        archive.add("version", &[], &[i64::from(FORMAT_VERSION)])?;
        Ok(archive.0.finish()?.into_inner())
    }
}

pub(super) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes)?;
    file.commit()
}

impl Archive {
    fn add<T: WritableElement>(&mut self, name: &str, shape: &[usize], values: &[T]) -> Outcome {
        self.start_member(name)?;
        Ok(ArrayViewD::from_shape(shape, values)?.write_npy(&mut self.0)?)
    }

    /// ndarray-npy has no element type for text, so it writes only the header.
    fn add_text(&mut self, name: &str, text: &str) -> Outcome {
        // NumPy stores the empty string as one padding character.
        let text = if text.is_empty() { "\0" } else { text };
        let units: Vec<_> = text.chars().map(|c| u32::from(c).to_le_bytes()).collect();
        let header = Header {
            type_descriptor: format!("'<U{}'", units.len()).parse()?,
            layout: Layout::Standard,
            shape: Vec::new(),
        };
        self.start_member(name)?;
        header.write(&mut self.0)?;
        Ok(self.0.write_all(units.as_flattened())?)
    }

    fn start_member(&mut self, name: &str) -> Outcome {
        // A fixed date makes the bytes repeatable.
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Stored)
            .last_modified_time(DateTime::DEFAULT);
        Ok(self.0.start_file(format!("{name}.npy"), options)?)
    }
}
