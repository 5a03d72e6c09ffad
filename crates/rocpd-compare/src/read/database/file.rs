//! Opens a database so that SQLite can neither change it nor create anything beside it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use core_tensor::support::{InFile, Scratch, copy_to_temporary, temporary_error};
use core_tensor::{Error, Result};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, OpenFlags};

use super::error::from_sqlite;
use crate::read::progress::FileProgress;

/// A compressed database may unpack to this size, or to `MAX_EXPANSION` times its own.
const ANY_EXPANSION_BYTES: u64 = 128 << 20;
const MAX_EXPANSION: u64 = 200;

/// A database file that is complete by itself, and so can be opened as immutable.
pub(in crate::read) struct DatabaseFile {
    path: PathBuf,
    geometry: Geometry,
    /// Holds the private copy, if one was needed.
    _folder: Option<Scratch>,
}

struct Geometry {
    size: u64,
    page_size: u64,
    /// An extension, such as one for checksums, may keep the end of each page for itself.
    reserved_bytes: u8,
}

impl DatabaseFile {
    pub(in crate::read) fn at(path: &Path) -> Result<Self> {
        // SQLite keeps its journal and log beside the file itself, not beside a link to it.
        let path = path.canonicalize()?;
        refuse_unfinished_write(&path)?;
        match write_ahead_log(&path)? {
            None => Self::checked(path, None),
            log => Self::private_copy(log, |copy| copy_to_temporary(File::open(&path)?, copy)),
        }
    }

    /// Saves a database that is compressed or comes through a pipe.
    pub(in crate::read) fn from_stream(
        source: &mut dyn Read,
        path: Option<&Path>,
        progress: &FileProgress<'_>,
    ) -> Result<Self> {
        let mut log = None;
        if let Some(path) = path.map(name_before_compression) {
            refuse_unfinished_write(&path)?;
            log = write_ahead_log(&path)?;
        }
        Self::private_copy(log, |copy| unpack(source, copy, progress))
    }

    pub(super) fn connect(&self) -> Result<Connection> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
            | OpenFlags::SQLITE_OPEN_URI
            | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let path = percent_encode(self.path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
        let uri = format!("file:{path}?immutable=1");
        let connection = Connection::open_with_flags(uri, flags).map_err(from_sqlite)?;
        // Each page is read once, so a small cache that stays in the processor's is fastest.
        let settings = "PRAGMA cache_size = 64; PRAGMA trusted_schema = OFF;
            PRAGMA ignore_check_constraints = ON";
        connection.execute_batch(settings).map_err(from_sqlite)?;
        Ok(connection)
    }

    pub(super) fn size(&self) -> u64 {
        self.geometry.size
    }

    pub(super) fn page_size(&self) -> u64 {
        self.geometry.page_size
    }

    /// Whether every page is SQLite's own from start to end.
    pub(super) fn has_plain_pages(&self) -> bool {
        self.geometry.reserved_bytes == 0
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    fn private_copy(log: Option<File>, fill: impl FnOnce(&File) -> Result<u64>) -> Result<Self> {
        let folder = Scratch::private_folder().map_err(temporary_error)?;
        let path = folder.path().join("copy.db");
        fill(&File::create(&path).map_err(temporary_error)?)?;
        if let Some(log) = log {
            Geometry::read(&path)?;
            let copy = File::create(beside(&path, "-wal"));
            copy_to_temporary(log, &copy.map_err(temporary_error)?)?;
            let connection = Connection::open(&path).map_err(from_sqlite)?;
            let checkpoint = "PRAGMA synchronous = OFF; PRAGMA wal_checkpoint(TRUNCATE)";
            connection.execute_batch(checkpoint).map_err(from_sqlite)?;
        }
        Self::checked(path, Some(folder))
    }

    fn checked(path: PathBuf, folder: Option<Scratch>) -> Result<Self> {
        Ok(Self {
            geometry: Geometry::read(&path)?,
            path,
            _folder: folder,
        })
    }
}

impl Geometry {
    /// SQLite takes the missing end of a last page for zeros, so the length is checked here.
    fn read(path: &Path) -> Result<Self> {
        let mut file = File::open(path)?;
        let size = file.metadata()?.len();
        let mut header = [0; 21];
        let (page_size, reserved_bytes) = match file.read_exact(&mut header).map(|()| header) {
            Ok([.., 0, 1, _, _, reserved]) => (1 << 16, reserved),
            Ok([.., high, low, _, _, reserved]) => {
                (u16::from_be_bytes([high, low]).into(), reserved)
            }
            Err(_) => (0, 0),
        };
        if !size.is_multiple_of(page_size) {
            return Err(Error::malformed(format_args!(
                "the database is damaged or cut short: its {size} bytes end inside a page"
            )));
        }
        Ok(Self {
            size,
            page_size,
            reserved_bytes,
        })
    }
}

/// `gzip x.db` removes `x.db`, and leaves the journal and log under their old names.
fn name_before_compression(path: &Path) -> PathBuf {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let is_gz = path
        .extension()
        .is_some_and(|e| e.eq_ignore_ascii_case("gz"));
    let original = path.with_extension("");
    if is_gz && !original.exists() {
        original
    } else {
        path
    }
}

fn refuse_unfinished_write(database: &Path) -> Result<()> {
    let path = beside(database, "-journal");
    let mut first = [0];
    if let Some(mut journal) = open_if_there(&path)?
        && journal.read(&mut first)? > 0
        && first != [0]
    {
        return Err(Error::malformed(format_args!(
            "a write to the database is unfinished, as its journal {} shows: the profiler is still \
             running or was killed",
            path.display()
        )));
    }
    Ok(())
}

fn write_ahead_log(database: &Path) -> Result<Option<File>> {
    match open_if_there(&beside(database, "-wal"))? {
        Some(log) if log.metadata()?.len() > 0 => Ok(Some(log)),
        _ => Ok(None),
    }
}

fn open_if_there(path: &Path) -> Result<Option<File>> {
    let file = path.is_file().then(|| File::open(path)).transpose();
    file.in_file(path)
}

fn beside(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn unpack(source: &mut dyn Read, copy: &File, progress: &FileProgress<'_>) -> Result<u64> {
    let (mut block, mut size) = (Vec::new(), 0);
    while source.take(1 << 20).read_to_end(&mut block)? > 0 {
        size += block.len() as u64;
        if size > ANY_EXPANSION_BYTES.max(progress.done().saturating_mul(MAX_EXPANSION)) {
            return Err(Error::limit_exceeded(format_args!(
                "the database unpacks to over {MAX_EXPANSION} times its size; decompress it first"
            )));
        }
        copy_to_temporary(block.as_slice(), copy)?;
        block.clear();
    }
    Ok(size)
}
