//! From files and folders to a [`Profile`].

mod collector;
mod companions;
mod counters;
mod csv;
mod database;
mod file;
mod file_names;
mod folder;
mod foreign;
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
use self::file_names::Kind;
use self::inputs::{Inputs, Source};
pub use self::options::ReadOptions;
use crate::{Process, Profile, Result};

impl Profile {
    /// Reads one file or folder with the default options. [`open_all`](Self::open_all) gives the
    /// rules.
    ///
    /// ```
    /// let profile = rocpd_compare::Profile::open("tests/fixtures/results.db")?;
    /// assert_eq!(profile.dispatches().count(), 15);
    /// # Ok::<(), rocpd_compare::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if the path cannot be read, is damaged, or holds no rocprofv3 profile.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_all([path], &ReadOptions::new())
    }

    /// Reads the files and folders of one run, in parallel. A file's format is told from its
    /// content, and it may be gzipped.
    ///
    /// A folder stands for the processes in the files below it. Each process is read once: from its
    /// database, or else its JSON, or else its kernel trace. Counter collections are used only if
    /// the folder has none of those, and `kernel_stats.csv` only if it has nothing else.
    /// [`warnings`](Self::warnings) names the files that were skipped. No input is changed, and
    /// nothing is created beside it.
    ///
    /// ```
    /// use rocpd_compare::{Profile, ReadOptions};
    ///
    /// let options = ReadOptions::new().timings_only(true);
    /// let profile = Profile::open_all(["tests/fixtures/merged.db"], &options)?;
    /// assert_eq!((profile.processes().len(), profile.dispatches().count()), (3, 45));
    /// # Ok::<(), rocpd_compare::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if a file cannot be read, is damaged or is not a rocprofv3 profile, and if a folder
    /// holds no profile. It also fails if the files differ in format, if a file or a process is
    /// there twice, or if the monitor cancels.
    pub fn open_all(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        options: &ReadOptions,
    ) -> Result<Self> {
        let inputs = Inputs::find(owned(paths))?;
        let tracker = options.monitor.start(Unit::Bytes, inputs.size());
        Ok(read_side(inputs, options, &tracker)?)
    }

    /// Reads two profiles at the same time, for [`check`](crate::check), [`diff`](crate::diff) or
    /// [`gate`](crate::gate).
    ///
    /// ```
    /// use rocpd_compare::{Profile, ReadOptions};
    ///
    /// let (json, csv) = (["tests/fixtures/results.json"], ["tests/fixtures/kernel_trace.csv"]);
    /// let (left, right) = Profile::open_pair(json, csv, &ReadOptions::new())?;
    /// assert_eq!(left.dispatches().count(), right.dispatches().count());
    /// # Ok::<(), rocpd_compare::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if either profile cannot be read, for a reason that [`open_all`](Self::open_all)
    /// lists.
    pub fn open_pair(
        left: impl IntoIterator<Item = impl AsRef<Path>>,
        right: impl IntoIterator<Item = impl AsRef<Path>>,
        options: &ReadOptions,
    ) -> Result<(Self, Self)> {
        let left = Inputs::find(owned(left))?;
        Ok(read_sides(left, Inputs::find(owned(right))?, options)?)
    }

    /// Reads the JSON files below a folder as one profile and its databases as another, and returns
    /// them in that order for a [`check`](crate::check).
    ///
    /// ```
    /// use rocpd_compare::{CheckOptions, Profile, ReadOptions, check};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # for name in ["results.json", "results.db"] {
    /// #     std::fs::copy(format!("tests/fixtures/{name}"), folder.path().join(name))?;
    /// # }
    /// // The folder holds `results.json` and `results.db`.
    /// let (json, databases) = Profile::open_json_and_databases(&folder, &ReadOptions::new())?;
    /// assert!(check(&json, &databases, &CheckOptions::new())?.passed());
    /// # Ok::<(), rocpd_compare::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if a file cannot be read or is damaged, or if the folder lacks one of the two kinds.
    pub fn open_json_and_databases(
        folder: impl AsRef<Path>,
        options: &ReadOptions,
    ) -> Result<(Self, Self)> {
        let json = Inputs::find_below(folder.as_ref(), &[Kind::Json])?;
        let databases = Inputs::find_below(folder.as_ref(), &[Kind::Database])?;
        Ok(read_sides(json, databases, options)?)
    }

    /// Reads the content of one file from any source. A database is copied to a temporary file
    /// first, because SQLite needs one.
    ///
    /// ```
    /// let csv = "Kernel_Name,Start_Timestamp,End_Timestamp\ngemm,1000,1600\n";
    /// let profile = rocpd_compare::Profile::from_reader(csv.as_bytes())?;
    /// assert_eq!(profile.processes()[0].dispatches()[0].duration_ns(), Some(600));
    /// # Ok::<(), rocpd_compare::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if the content cannot be read, is damaged or is not a rocprofv3 profile.
    pub fn from_reader(mut reader: impl Read) -> Result<Self> {
        let tracker = Monitor::default().start(Unit::Bytes, None);
        let options = ReadOptions::new();
        let reading = Reading::new(&options, &tracker, None);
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
    let parts = try_map(&inputs.sources, |source| match source {
        Source::File(input) => {
            let content = Reading::new(options, tracker, input.size).file(&input.path)?;
            Ok((content.processes, Vec::new()))
        }
        Source::Folder(folder) => folder::read(folder, options, tracker),
    })?;
    let (processes, warnings): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    require_one_format(&processes)?;

    let mut profile = Profile::from_processes(processes.into_iter().flatten())?;
    profile.paths = inputs.given;
    profile.warnings.splice(0..0, warnings.concat());
    Ok(profile)
}

/// Paths of several formats, as `profile/*` gives them, would count each process several times.
fn require_one_format(parts: &[Vec<Process>]) -> core_tensor::Result<()> {
    let mut formats = parts.iter().filter_map(|processes| {
        let process = processes.iter().find(|process| !process.is_idle())?;
        process.path().zip(process.format())
    });
    let Some((first_path, format)) = formats.next() else {
        return Ok(());
    };
    match formats.find(|&(_, other)| other != format) {
        None => Ok(()),
        Some((path, other)) => Err(core_tensor::Error::invalid_argument(format_args!(
            "the files of one run must have one format, but this is {other} and {} is {format}",
            first_path.display(),
        ))
        .with_path(path)),
    }
}
