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

/// The logs of one run: a list of files and streams, none of which has been read yet.
///
/// Each may be compressed with gzip, or with zstd given the feature `zstd`, and may hold the lines
/// of any number of processes. Files can be read again and again, a stream only once.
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
    /// One file, or the logs that [`find`](Self::find) finds in one folder.
    ///
    /// # Errors
    /// The path does not exist, or the folder cannot be listed or holds no log.
    pub fn open(path: impl AsRef<Path>) -> crate::Result<Self> {
        Self::find([path])
    }

    /// Several files and folders, in the order given. `-` is standard input.
    ///
    /// A folder is searched at any depth, in path order, for names that end in `.log` or `.jsonl`,
    /// perhaps followed by `.gz` or `.zst`, in any letter case. Hidden folders below it, such as
    /// `.snapshot`, are left out.
    ///
    /// # Errors
    /// There is no path, one does not exist, or a folder cannot be listed or holds no log.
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

    /// One stream, which messages call `<stream>`.
    pub fn from_reader(reader: impl Read + Send + 'static) -> Self {
        Self {
            inputs: vec![Input::stream("<stream>", Box::new(reader))],
            warnings: Vec::new(),
        }
    }

    /// The names of the files and streams, in the order in which they count.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.inputs.iter().map(|input| input.path.as_path())
    }

    /// A sentence for each symbolic link in the folders that leads nowhere. Such a link may stand
    /// for a folder of logs that is not mounted.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Makes sure that writing to `path` would replace none of these logs, nor a file that is
    /// being read as standard input.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) if it would.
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
