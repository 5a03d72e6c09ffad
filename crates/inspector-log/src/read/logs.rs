//! The files and streams of one run.

use std::fmt;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use core_tensor::io::Shard;
use core_tensor::support::{InFile, refuse_to_overwrite, search_folder};
use core_tensor::{Error, Result};

use super::pieces::{self, Pieces};

const STDIN_NAME: &str = "-";

/// The log files and streams of one run.
///
/// Creating it only lists them. They are read by [`validate`](crate::validate),
/// [`count`](crate::count), [`export`](crate::export) or [`Job::read`](crate::Job::read). Files can
/// be read any number of times, and a stream only once.
///
/// Each may hold the lines of any number of processes. It may be compressed with gzip, or with zstd
/// if the feature `zstd` is on.
#[derive(Debug)]
pub struct Logs {
    inputs: Vec<Input>,
    warnings: Vec<String>,
}

pub(crate) struct Input {
    pub(crate) path: PathBuf,
    source: Source,
}

enum Source {
    /// The length is unknown for a named pipe or a device.
    File {
        len: Option<u64>,
    },
    Stream(Mutex<Option<Box<dyn Read + Send>>>),
}

impl Logs {
    /// Lists one log file, or the logs in one folder, by the rules of [`find`](Self::find).
    ///
    /// ```
    /// let logs = inspector_log::Logs::open("tests/fixtures/jobs/healthy")?;
    /// assert_eq!(logs.paths().len(), 2);
    /// # Ok::<(), inspector_log::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if the path does not exist, or if the folder cannot be listed or holds no log.
    pub fn open(path: impl AsRef<Path>) -> crate::Result<Self> {
        Self::find([path])
    }

    /// Lists the logs at several paths, in the order given. The path `-` means standard input.
    ///
    /// A folder is searched at any depth, in path order, for names that end in `.log` or `.jsonl`,
    /// perhaps followed by `.gz` or `.zst`, in any letter case. Hidden folders below it, such as
    /// `.snapshot`, are left out.
    ///
    /// ```
    /// use inspector_log::Logs;
    ///
    /// let logs = Logs::find(["tests/fixtures/jobs/healthy", "tests/fixtures/v1/v4.0.log"])?;
    /// let names: Vec<_> = logs.paths().filter_map(|path| path.file_name()).collect();
    /// assert_eq!(names, ["node-a.log.gz", "node-b.log.gz", "v4.0.log"]);
    /// # Ok::<(), inspector_log::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if there is no path, if one does not exist, or if a folder cannot be listed or holds
    /// no log.
    pub fn find(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> crate::Result<Self> {
        let (mut inputs, mut warnings) = (Vec::new(), Vec::new());
        for path in paths {
            inputs.extend(inputs_at(path.as_ref(), &mut warnings)?);
        }
        if inputs.is_empty() {
            return Err(Error::invalid_argument("no log was given").into());
        }
        Ok(Self { inputs, warnings })
    }

    /// Takes one stream as the only log. Messages call it `<stream>`, and it can be read only once.
    ///
    /// ```
    /// use inspector_log::{Logs, ReadOptions, count};
    ///
    /// let logs = Logs::from_reader(std::fs::File::open("tests/fixtures/v1/v4.0.log.gz")?);
    /// assert_eq!(count(&logs, &ReadOptions::new())?.count(), 3);
    /// # Ok::<(), inspector_log::Error>(())
    /// ```
    pub fn from_reader(reader: impl Read + Send + 'static) -> Self {
        Self {
            inputs: vec![Input::stream("<stream>", Box::new(reader))],
            warnings: Vec::new(),
        }
    }

    /// Returns the paths of the files and the names of the streams, in input order.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.inputs.iter().map(|input| input.path.as_path())
    }

    /// Returns a sentence for each symbolic link in the folders that leads nowhere. Such a link may
    /// stand for a folder of logs that is not mounted.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Checks that writing to `path` would replace none of these logs, nor a file that is being
    /// read as standard input.
    ///
    /// [`export_to_file`](crate::export_to_file) does this by itself. Call it before you write any
    /// other result.
    ///
    /// ```
    /// let logs = inspector_log::Logs::open("tests/fixtures/jobs/healthy")?;
    /// logs.check_output("report.html")?;
    /// assert!(logs.check_output("tests/fixtures/jobs/healthy/node-a.log.gz").is_err());
    /// # Ok::<(), inspector_log::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails with [`InvalidArgument`](crate::ErrorKind::InvalidArgument) if `path` is one of the
    /// inputs, under any name.
    pub fn check_output(&self, path: impl AsRef<Path>) -> crate::Result<()> {
        let files = self.inputs.iter().filter_map(Input::file_path);
        Ok(refuse_to_overwrite(path, files)?)
    }

    pub(crate) fn inputs(&self) -> Vec<&Input> {
        self.inputs.iter().collect()
    }

    /// The shard's inputs. They are dealt out in path order, so the order of arguments is free.
    pub(crate) fn shard(&self, shard: Shard) -> Vec<&Input> {
        let mut by_path: Vec<_> = (0..self.inputs.len()).collect();
        by_path.sort_by_key(|&index| &self.inputs[index].path);
        let dealt = by_path.into_iter().enumerate();
        let mut own: Vec<_> = dealt.filter(|&(turn, _)| shard.deals(turn)).collect();
        own.sort_unstable_by_key(|&(_, index)| index);
        own.iter().map(|&(_, index)| &self.inputs[index]).collect()
    }
}

fn inputs_at(path: &Path, warnings: &mut Vec<String>) -> Result<Vec<Input>> {
    if path == Path::new(STDIN_NAME) {
        return Ok(vec![Input::stream(STDIN_NAME, Box::new(io::stdin()))]);
    }
    if !path.is_dir() {
        return Ok(vec![Input::file(path.to_owned())?]);
    }
    let mut has_prometheus = false;
    let found = search_folder(path, |name| {
        let name = name.to_ascii_lowercase();
        has_prometheus |= name.ends_with(".prom");
        let stem = name.strip_suffix(".gz").or(name.strip_suffix(".zst"));
        let stem = stem.unwrap_or(&name);
        stem.ends_with(".log") || stem.ends_with(".jsonl")
    })?;
    if found.files.is_empty() {
        let error = no_logs(has_prometheus).with_path(path);
        return Err(match found.warnings.first() {
            Some(dangling_link) => error.context(dangling_link),
            None => error,
        });
    }
    warnings.extend(found.warnings);
    found.files.into_iter().map(Input::file).collect()
}

fn no_logs(has_prometheus: bool) -> Error {
    if has_prometheus {
        let message = "the folder holds no log, only .prom files: the plugin ran in Prometheus \
                       mode, which keeps averages without ranks; run it with JSON output";
        return Error::unsupported(message);
    }
    Error::not_found(
        "the folder holds no log (.log or .jsonl, also with .gz or .zst). NCCL 2.30 writes none \
         unless NCCL_INSPECTOR_DUMP_THREAD_INTERVAL_MICROSECONDS is set, and RCCL may need \
         RCCL_DDA_ENABLE=0",
    )
}

impl Input {
    fn file(path: PathBuf) -> Result<Self> {
        let metadata = fs::metadata(&path).in_file(&path)?;
        let len = metadata.is_file().then_some(metadata.len());
        let source = Source::File { len };
        Ok(Self { path, source })
    }

    fn stream(name: &str, reader: Box<dyn Read + Send>) -> Self {
        Self {
            path: name.into(),
            source: Source::Stream(Mutex::new(Some(reader))),
        }
    }

    /// Where the file behind this input is, if there can be one.
    fn file_path(&self) -> Option<&Path> {
        match self.source {
            Source::File { .. } => Some(&self.path),
            Source::Stream(_) if self.path == Path::new(STDIN_NAME) => {
                Some(Path::new("/dev/stdin"))
            }
            Source::Stream(_) => None,
        }
    }

    /// The size on disk, for a file that can be read more than once.
    pub(super) fn len(&self) -> Option<u64> {
        match self.source {
            Source::File { len } => len,
            Source::Stream(_) => None,
        }
    }

    pub(super) fn is_file(&self) -> bool {
        self.len().is_some()
    }

    pub(super) fn open(&self) -> Result<Pieces> {
        match &self.source {
            Source::File { .. } => pieces::of_file(&self.path),
            Source::Stream(slot) => {
                let reader = slot.lock().unwrap_or_else(PoisonError::into_inner).take();
                let used_up = || Error::invalid_argument("a stream can be read only once");
                pieces::of_reader(reader.ok_or_else(used_up)?)
            }
        }
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}
