//! Streams the scene files out of a tar archive, which may be compressed.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::iter;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use core_tensor::io::decompress;
use core_tensor::support::reserve;
use core_tensor::{Error, ErrorKind, Result};

use super::scene_names::is_scene_name;
use crate::limits;

const BLOCK_LEN: u64 = 512;
const BUFFER_LEN: usize = 64 << 10;

pub(crate) struct Archive {
    tar: tar::Archive<Metered>,
    meter: Rc<Meter>,
}

/// A scene file of an archive.
pub(crate) struct Member {
    /// Relative to the archive.
    pub(crate) path: PathBuf,
    /// An error here concerns this file alone.
    pub(crate) bytes: Result<Vec<u8>>,
}

/// Places in the uncompressed archive.
#[derive(Default)]
struct Meter {
    read: Cell<u64>,
    /// Where the latest file ends.
    file_end: Cell<u64>,
}

/// Bounds what lies between two files, since the tar crate keeps a long name whole in memory.
struct Metered {
    reader: Box<dyn Read>,
    meter: Rc<Meter>,
}

impl Archive {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let file = BufReader::with_capacity(BUFFER_LEN, File::open(path)?);
        let (reader, meter) = (Box::new(decompress(file)?), Rc::<Meter>::default());
        let mut tar = tar::Archive::new(Metered {
            reader,
            meter: Rc::clone(&meter),
        });
        // This reads archives that were joined, and reaches the checksum at the end of the stream.
        tar.set_ignore_zeros(true);
        Ok(Self { tar, meter })
    }

    /// The scene files in the archive's order. Nothing can be read after an error.
    pub(crate) fn members(&mut self) -> Result<impl Iterator<Item = Result<Member>>> {
        let (mut entries, meter) = (self.tar.entries()?, &*self.meter);
        Ok(iter::from_fn(move || {
            next_member(&mut entries, meter).transpose()
        }))
    }
}

/// Whether a file is an archive by its content. Whoever reads it tells of any error.
pub(super) fn starts_as_archive(path: &Path) -> bool {
    let read_header = || -> Result<tar::Header> {
        let mut header = tar::Header::new_old();
        decompress(File::open(path)?)?.read_exact(header.as_mut_bytes())?;
        Ok(header)
    };
    read_header().is_ok_and(|header| header.as_ustar().is_some() || header.as_gnu().is_some())
}

fn next_member(entries: &mut tar::Entries<'_, Metered>, meter: &Meter) -> Result<Option<Member>> {
    for entry in entries {
        let mut entry = entry.map_err(damaged)?;
        meter
            .file_end
            .set(entry.raw_file_position().saturating_add(entry.size()));
        let (path, kind) = (entry.path().map_err(damaged)?, entry.header().entry_type());
        if kind.is_dir() || !is_scene(&path) {
            continue;
        }
        let path = path
            .components()
            .filter(|part| matches!(part, Component::Normal(_)))
            .collect();
        let bytes = match room_for(&entry) {
            Ok(room) => Ok(read_whole(&mut entry, room)?),
            refused => refused,
        };
        return Ok(Some(Member { path, bytes }));
    }
    // A whole archive ends with blocks of zeros.
    if meter.read.get() < meter.file_end.get().saturating_add(BLOCK_LEN) {
        return Err(cut_short());
    }
    Ok(None)
}

/// As in a folder, hidden folders and macOS metadata are not data.
fn is_scene(path: &Path) -> bool {
    let is_hidden =
        |part| matches!(part, Component::Normal(name) if name.as_encoded_bytes().starts_with(b"."));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut folders = path.components().rev().skip(1);
    is_scene_name(&name) && !name.starts_with("._") && !folders.any(is_hidden)
}

fn room_for(entry: &tar::Entry<'_, Metered>) -> Result<Vec<u8>> {
    if !entry.header().entry_type().is_file() {
        let message = "this is a link or another special file; unpack the archive to read it";
        return Err(Error::unsupported(message));
    }
    let len = usize::try_from(entry.size()).unwrap_or(usize::MAX);
    limits::MEMBER_BYTES.check(len)?;
    let mut room = Vec::new();
    reserve(&mut room, len, "a scene file")?;
    Ok(room)
}

fn read_whole(entry: &mut tar::Entry<'_, Metered>, mut bytes: Vec<u8>) -> Result<Vec<u8>> {
    if entry.read_to_end(&mut bytes).map_err(damaged)? as u64 != entry.size() {
        return Err(cut_short());
    }
    Ok(bytes)
}

fn cut_short() -> Error {
    Error::malformed("the archive is cut short")
}

/// The tar crate reports a damaged archive as an I/O error.
fn damaged(error: io::Error) -> Error {
    let is_from_system = error.raw_os_error().is_some();
    let error = Error::from(error);
    if is_from_system || error.kind() != ErrorKind::Io {
        return error;
    }
    Error::malformed(format_args!(
        "this is no tar archive, or a damaged one ({:.60})",
        error.message()
    ))
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.reader.read(buffer)?;
        let Meter { read, file_end } = &*self.meter;
        read.set(read.get() + len as u64);
        limits::GAP_BYTES.check(read.get().saturating_sub(file_end.get()) as usize)?;
        Ok(len)
    }
}
