//! Turns the simulator's scene files into a cache.

use std::fmt::{self, Display};
use std::fs::File;
use std::path::Path;

use core_tensor::Result;
use core_tensor::io::{Monitor, Shard};
use core_tensor::support::{for_each_in_order, in_file, refuse_to_overwrite, words};
use serde::Serialize;

use crate::read::{SceneFiles, SceneReader, cache_name};
use crate::{Precision, Scene};

/// How [`build_cache`] runs.
#[derive(Clone, Debug, Default)]
pub struct CacheOptions {
    precision: Precision,
    shard: Shard,
    monitor: Monitor,
}

/// What [`build_cache`] wrote.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct CacheReport {
    scenes: u64,
    frames: u64,
    text_mismatches: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

impl CacheOptions {
    /// The defaults: every input, in float64.
    pub fn new() -> Self {
        Self::default()
    }

    /// The float type of the states.
    #[must_use]
    pub fn precision(mut self, precision: Precision) -> Self {
        self.precision = precision;
        self
    }

    /// Builds only part K of N: of the sorted inputs, those whose place is K modulo N. Name
    /// clashes are still looked for among all of them.
    #[must_use]
    pub fn shard(mut self, shard: Shard) -> Self {
        self.shard = shard;
        self
    }

    /// Receives the number of scenes done, and can cancel.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }
}

impl CacheReport {
    /// The number of files written.
    pub fn scenes(&self) -> u64 {
        self.scenes
    }

    /// The number of frames in them.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The number of frames whose text from the cache is not the simulator's own, which it makes
    /// from float64 and the record's `description`.
    pub fn text_mismatches(&self) -> u64 {
        self.text_mismatches
    }

    /// A sentence for each thing that the user should look into, such as a link that leads nowhere.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// The totals in one line, such as `Cached 6 scenes with 96 frames`.
impl Display for CacheReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scenes = words::counted(self.scenes, "scene");
        write!(
            f,
            "Cached {scenes} with {}",
            words::counted(self.frames, "frame")
        )
    }
}

/// Writes `out/STEM.npz` for each scene file. A path is such a file, or a folder that is searched
/// at any depth for `.jsonl` and `.jsonl.gz`. Hidden folders below it are passed over.
///
/// No file is ever partial, and those that were finished stay when another fails.
///
/// # Errors
/// There are no inputs, two of them have one output name, or the work is cancelled. Otherwise the
/// error is that of the first input, in sorted order, that cannot be read or written, or that
/// fails a check: its frames are misnumbered or have other ids than the header, or it has no
/// objects, a number that is not finite, an id twice or a time step that is not positive.
pub fn build_cache<P: AsRef<Path>>(
    paths: impl IntoIterator<Item = P>,
    out: impl AsRef<Path>,
    options: &CacheOptions,
) -> crate::Result<CacheReport> {
    let paths: Vec<_> = paths.into_iter().map(|p| p.as_ref().to_owned()).collect();
    Ok(convert_all(
        SceneFiles::find(&paths)?,
        out.as_ref(),
        options,
    )?)
}

fn convert_all(found: SceneFiles, out: &Path, options: &CacheOptions) -> Result<CacheReport> {
    let numbered = found.files.into_iter().enumerate();
    let share = numbered.filter(|&(place, _)| options.shard.deals(place));
    let inputs: Vec<_> = share.map(|(_, input)| input).collect();

    let convert = |index: usize| -> Result<_> {
        let input = &inputs[index];
        let output = out.join(cache_name(input));
        refuse_to_overwrite(&output, [input])?;
        let (scene, mismatches) = in_file(input, || read_sound(input, options.precision))?;
        scene.save(output)?;
        Ok((scene.frame_count() as u64, mismatches))
    };
    let mut report = CacheReport {
        warnings: found.warnings,
        ..CacheReport::default()
    };
    for_each_in_order(inputs.len(), &options.monitor, convert, |_, converted| {
        let (frames, mismatches) = converted?;
        report.scenes += 1;
        report.frames += frames;
        report.text_mismatches += mismatches;
        Ok(())
    })?;
    Ok(report)
}

/// A scene whose values are fit for training, and its number of text mismatches.
fn read_sound(input: &Path, precision: Precision) -> Result<(Scene, u64)> {
    let mut file = File::open(input)?;
    let mut reader = SceneReader::new(&mut file, precision)?;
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
