//! Where the bytes for an output path really go.

use std::fs::{self, File, Permissions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use super::identity::is_same_file;

const STANDARD_OUTPUT: &str = "/dev/stdout";
const STANDARD_ERROR: &str = "/dev/stderr";

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

static STANDARD_OUTPUT_IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub(super) enum Destination {
    /// A device, a pipe or a file that the process was given open. It cannot be replaced.
    Stream(File),
    /// An ordinary file, with its permissions if it exists.
    File(PathBuf, Option<Permissions>),
}

impl Destination {
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        if let Some(stream) = standard_stream(path)? {
            return Ok(Self::Stream(stream));
        }
        let existing = match fs::metadata(path) {
            Ok(metadata) if !metadata.is_file() => return File::create(path).map(Self::Stream),
            Ok(metadata) => Some(metadata.permissions()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        // `canonicalize` would fail on a link whose target is not there yet.
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            if is_same_file(folder_of(&path), "/dev/fd") {
                return File::options().append(true).open(path).map(Self::Stream);
            }
            match fs::read_link(&path) {
                Ok(target) => path = folder_of(&path).join(target),
                Err(_) => break,
            }
        }
        Ok(Self::File(path, existing))
    }
}

/// Whether `path` leads to the file or pipe that is this process's standard output.
pub fn is_standard_output(path: &Path) -> bool {
    is_same_file(path, STANDARD_OUTPUT)
}

/// Whether an output file was sent to standard output, which then must carry nothing else.
pub fn standard_output_is_taken() -> bool {
    STANDARD_OUTPUT_IS_TAKEN.load(Ordering::Relaxed)
}

/// A job's log keeps its earlier and later lines only if we write through the same descriptor.
#[cfg(unix)]
fn standard_stream(path: &Path) -> io::Result<Option<File>> {
    use std::os::fd::AsFd;

    let descriptor = if is_same_file(path, "/dev/null") {
        return Ok(None);
    } else if is_standard_output(path) {
        STANDARD_OUTPUT_IS_TAKEN.store(true, Ordering::Relaxed);
        io::stdout().as_fd().try_clone_to_owned()?
    } else if is_same_file(path, STANDARD_ERROR) {
        io::stderr().as_fd().try_clone_to_owned()?
    } else {
        return Ok(None);
    };
    Ok(Some(descriptor.into()))
}

#[cfg(not(unix))]
fn standard_stream(_: &Path) -> io::Result<Option<File>> {
    Ok(None)
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
