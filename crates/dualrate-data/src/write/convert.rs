//! Turns one scene file into its cache file.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use core_tensor::support::refuse_to_overwrite;
use core_tensor::{Error, Result};

use super::npz::write_whole;
use crate::read::{SceneReader, cache_name};
use crate::{CacheOptions, Precision, Scene};

/// A scene file that is due for conversion.
pub(super) struct Task {
    /// For a file of an archive, the archive's path and then its own.
    pub(super) path: PathBuf,
    pub(super) content: Result<Content>,
}

pub(super) enum Content {
    OnDisk,
    InMemory(Vec<u8>),
}

pub(super) enum Outcome {
    Written {
        frames: u64,
        text_mismatches: u64,
        /// Whether a file of that name held something else.
        has_replaced: bool,
    },
    Skipped,
    /// The input is at fault, so the other inputs may still be converted.
    Failed(Error),
}

impl Task {
    pub(super) fn bytes_held(&self) -> usize {
        match &self.content {
            Ok(Content::InMemory(bytes)) => bytes.len(),
            _ => 0,
        }
    }

    /// An error is one of writing, such as a full disk, which the next scene would meet as well.
    pub(super) fn run(&self, out: &Path, options: &CacheOptions) -> Result<Outcome> {
        let failed = |error: Error| Outcome::Failed(error.with_path(&self.path));
        let content = match &self.content {
            Ok(content) => content,
            Err(error) => return Ok(failed(error.clone())),
        };
        let output = out.join(cache_name(&self.path));
        // A crash of the machine can leave an empty file, which is no scene.
        let old_len = fs::metadata(&output)
            .ok()
            .filter(|old| old.is_file())
            .map(|old| old.len());
        let old_len = old_len.filter(|&len| len > 0);
        if old_len.is_some() {
            refuse_to_overwrite(&output, [&self.path])?;
            if options.skip_existing {
                return Ok(Outcome::Skipped);
            }
        }
        let (scene, text_mismatches) = match self.read(content, options.precision) {
            Ok(read) => read,
            Err(error) => return Ok(failed(error)),
        };

        let frames = scene.frame_count() as u64;
        let bytes = scene.into_npz()?;
        let is_same =
            |len| len == bytes.len() as u64 && fs::read(&output).is_ok_and(|old| old == bytes);
        let has_replaced = old_len.is_some_and(|len| !is_same(len));
        write_whole(&output, &bytes)?;
        Ok(Outcome::Written {
            frames,
            text_mismatches,
            has_replaced,
        })
    }

    fn read(&self, content: &Content, precision: Precision) -> Result<(Scene, u64)> {
        match content {
            Content::OnDisk => read_sound(&mut File::open(&self.path)?, precision),
            Content::InMemory(bytes) => read_sound(&mut bytes.as_slice(), precision),
        }
    }
}

/// A scene whose values are fit for training, and its number of text mismatches.
fn read_sound(file: &mut dyn Read, precision: Precision) -> Result<(Scene, u64)> {
    let mut reader = SceneReader::new(file, precision)?;
    let header_check = reader.scene().require_sound(0);
    header_check.map_err(|error| error.with_position(reader.position()))?;

    let mut mismatches = 0;
    while reader.read_frame()? {
        let frame_check = reader.written_frame().require_finite();
        frame_check.map_err(|error| error.with_position(reader.position()))?;
        mismatches += u64::from(!reader.keeps_text());
    }
    Ok((reader.into_scene(), mismatches))
}
