//! From files and folders to a [`Profile`].

mod collector;
mod csv;
mod database;
mod file;
mod inputs;
mod json;
mod limits;
mod options;
mod progress;

use std::io::Read;
use std::path::{Path, PathBuf};

use core_tensor::io::{Monitor, Tracker, Unit};
use core_tensor::support::try_map;

use self::file::Reading;
use self::inputs::Inputs;
pub use self::options::ReadOptions;
use crate::{Format, Profile, Result};

impl Profile {
    /// Reads a file or a folder, as [`open_all`](Self::open_all) does with default options.
    ///
    /// # Errors
    /// As for [`open_all`](Self::open_all).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_all([path], &ReadOptions::new())
    }

    /// Reads the files of one run in parallel. Each may be gzipped; its content tells its format.
    ///
    /// A folder stands for the files at any depth below it, of the first kind that it has: `*.db`,
    /// `*results.json`, `*kernel_trace.csv`. No input is changed, and nothing is created beside it.
    ///
    /// # Errors
    /// A file cannot be read, is damaged or is no rocprofv3 profile; a folder holds no profile; the
    /// files differ in format; a file or a process is there twice; or the monitor cancelled.
    pub fn open_all(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        options: &ReadOptions,
    ) -> Result<Self> {
        let inputs = Inputs::find(owned(paths))?;
        let tracker = options.monitor.start(Unit::Bytes, inputs.size());
        Ok(read_side(inputs, options, &tracker)?)
    }

    /// Reads two sides at once, for [`check`](crate::check) or [`diff`](crate::diff).
    ///
    /// # Errors
    /// As for [`open_all`](Self::open_all), on either side.
    pub fn open_pair(
        left: impl IntoIterator<Item = impl AsRef<Path>>,
        right: impl IntoIterator<Item = impl AsRef<Path>>,
        options: &ReadOptions,
    ) -> Result<(Self, Self)> {
        let left = Inputs::find(owned(left))?;
        Ok(read_sides(left, Inputs::find(owned(right))?, options)?)
    }

    /// Reads a folder's JSON files as one side, and its databases as the other.
    ///
    /// # Errors
    /// As for [`open_all`](Self::open_all), or the folder lacks one of the two kinds.
    pub fn open_json_and_databases(
        folder: impl AsRef<Path>,
        options: &ReadOptions,
    ) -> Result<(Self, Self)> {
        let json = Inputs::find_below(folder.as_ref(), Format::Json)?;
        let databases = Inputs::find_below(folder.as_ref(), Format::Database)?;
        Ok(read_sides(json, databases, options)?)
    }

    /// Reads one file's content. A database goes through a temporary file.
    ///
    /// # Errors
    /// The content cannot be read, is damaged or is no rocprofv3 profile.
    pub fn from_reader(mut reader: impl Read) -> Result<Self> {
        let tracker = Monitor::default().start(Unit::Bytes, None);
        let reading = Reading::new(&ReadOptions::new(), &tracker, None);
        Self::from_processes(reading.stream(&mut reader, None)?.processes)
    }
}

fn owned(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<PathBuf> {
    paths.into_iter().map(|p| p.as_ref().to_owned()).collect()
}

fn read_sides(
    left: Inputs,
    right: Inputs,
    options: &ReadOptions,
) -> core_tensor::Result<(Profile, Profile)> {
    let size = left.size().zip(right.size()).map(|(l, r)| l + r);
    let tracker = options.monitor.start(Unit::Bytes, size);
    let (left, right) = rayon::join(
        || read_side(left, options, &tracker),
        || read_side(right, options, &tracker),
    );
    Ok((left?, right?))
}

fn read_side(
    inputs: Inputs,
    options: &ReadOptions,
    tracker: &Tracker,
) -> core_tensor::Result<Profile> {
    let contents = try_map(&inputs.files, |input| {
        Reading::new(options, tracker, input.size).file(&input.path)
    })?;

    let mut processes = Vec::new();
    let mut first = None;
    for (input, content) in inputs.files.iter().zip(contents) {
        let (first_path, format) = *first.get_or_insert((&input.path, content.format));
        if content.format != format {
            let error = core_tensor::Error::invalid_argument(format_args!(
                "the files of one run must have one format, but this is {} and {} is {format}",
                content.format,
                first_path.display(),
            ));
            return Err(error.with_path(&input.path));
        }
        processes.extend(content.processes);
    }
    let mut profile = Profile::from_processes(processes)?;
    profile.paths = inputs.given;
    profile.warnings = inputs.warnings;
    Ok(profile)
}
