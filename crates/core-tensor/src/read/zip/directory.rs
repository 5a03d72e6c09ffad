//! Reads a zip directory through rawzip, and makes sure that it stands for the whole file.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use memchr::memmem;
use rawzip::{
    ErrorKind, MAX_CENTRAL_DIRECTORY_RECORD_SIZE, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder,
    ZipFileHeaderRecord, ZipLocator,
};

use crate::read::Source;
use crate::{Error, Position, Result};

/// Holds any ordinary entry, and is cheap enough to allocate for each small archive.
const BUFFER_LEN: usize = 4096;
/// The part of an entry that comes before its name.
const FIXED_ENTRY_LEN: usize = 46;
const END_RECORD_LEN: usize = 22;
/// The end record, with the longest comment.
const MAX_TAIL_LEN: u64 = END_RECORD_LEN as u64 + u16::MAX as u64;
const MEMBER_MAGIC: &[u8] = b"PK\x03\x04";
const END_MAGIC: &[u8] = b"PK\x05\x06";

pub(super) struct Directory {
    zip: ZipArchive<Bytes>,
    pub(super) members: Vec<Member>,
    pub(super) range: Range<u64>,
}

pub(super) struct Member {
    pub(super) name: Arc<str>,
    /// Differs from that of `name` if the bytes are not UTF-8.
    pub(super) stored_name_len: u64,
    pub(super) is_encrypted: bool,
    pub(super) method: u16,
    pub(super) crc: u32,
    pub(super) stored_len: u64,
    pub(super) len: u64,
    pub(super) header_start: u64,
    place: ZipArchiveEntryWayfinder,
}

impl Directory {
    pub(super) fn read(source: Arc<Source>) -> Result<Self> {
        let len = source.len();
        let mut buffer = vec![0; BUFFER_LEN];
        let zip = ZipLocator::new()
            .max_search_space(MAX_TAIL_LEN)
            .locate_in_reader(Bytes(source), &mut buffer, len)
            .map_err(|(_, error)| {
                io_error(error).unwrap_or_else(|| {
                    Error::malformed(
                        "the zip archive has no directory: \
                         the file is cut short, or its writing was interrupted",
                    )
                })
            })?;
        let mut directory = Self {
            range: zip.directory_offset()..zip.directory_offset(),
            members: Vec::new(),
            zip,
        };
        let listed = match directory.list(&mut buffer) {
            Err(error) if matches!(error.kind(), ErrorKind::BufferTooSmall { .. }) => {
                directory.list(&mut vec![0; MAX_CENTRAL_DIRECTORY_RECORD_SIZE])
            }
            listed => listed,
        };
        let is_sound = match listed.map_err(io_error) {
            Ok(()) => directory.is_consistent(),
            Err(Some(error)) => return Err(error),
            Err(None) => false,
        };
        // The last of several archives either points into the first, or starts after it.
        if !(is_sound && directory.starts_the_file())
            && let Some(start) = second_archive(directory.source())?
        {
            return Err(several_archives(start));
        }
        if !is_sound {
            return Err(damaged("directory", directory.range.start));
        }
        directory.refuse_trailing_data()?;
        Ok(directory)
    }

    pub(super) fn source(&self) -> &Arc<Source> {
        &self.zip.get_ref().0
    }

    /// Where a member's stored bytes lie.
    pub(super) fn data(&self, member: &Member) -> Result<Range<u64>> {
        let entry = self.zip.get_entry(member.place).map_err(|error| {
            io_error(error).unwrap_or_else(|| damaged("member header", member.header_start))
        })?;
        let (start, _) = entry.compressed_data_range();
        self.source().range(start, member.stored_len)
    }

    fn list(&mut self, buffer: &mut [u8]) -> Result<(), rawzip::Error> {
        self.members.clear();
        let mut entries = self.zip.entries(buffer);
        while let Some(entry) = entries.next_entry()? {
            self.members.push(Member::of(&entry));
            self.range.end = entry.central_directory_offset() + entry_len(&entry) as u64;
        }
        Ok(())
    }

    fn is_consistent(&self) -> bool {
        // Writers without zip64 let the count wrap.
        let is_complete = self.members.len() as u16 == self.zip.entries_hint() as u16;
        // Members that overlap would multiply the data.
        let stored_lens = self.members.iter().map(|member| member.stored_len);
        is_complete && stored_lens.fold(0, u64::saturating_add) <= self.source().len()
    }

    fn starts_the_file(&self) -> bool {
        self.members.iter().any(|member| member.header_start == 0)
    }

    fn refuse_trailing_data(&self) -> Result<()> {
        let (source, end) = (self.source(), self.zip.end_offset());
        let rest = source.bytes(end, source.len().saturating_sub(end))?;
        if rest
            .iter()
            .all(|&byte| byte == 0 || byte.is_ascii_whitespace())
        {
            return Ok(());
        }
        let error = Error::malformed(
            "more data follows the zip archive, as after several saves into one file",
        );
        Err(error.with_position(Position::Byte(end)))
    }
}

impl Member {
    fn of(entry: &ZipFileHeaderRecord<'_>) -> Self {
        let path = entry.file_path();
        let name: &[u8] = path.as_ref();
        Self {
            name: String::from_utf8_lossy(name).into(),
            stored_name_len: name.len() as u64,
            is_encrypted: entry.flags().is_encrypted(),
            method: entry.compression_method().as_u16(),
            crc: entry.crc32(),
            stored_len: entry.compressed_size_hint(),
            len: entry.uncompressed_size_hint(),
            header_start: entry.local_header_offset(),
            place: entry.wayfinder(),
        }
    }
}

fn entry_len(entry: &ZipFileHeaderRecord<'_>) -> usize {
    FIXED_ENTRY_LEN
        + entry.file_path().as_ref().len()
        + entry.extra_fields().remaining_bytes().len()
        + entry.comment().as_bytes().len()
}

/// Where a member follows an end record, if one does.
fn second_archive(source: &Source) -> Result<Option<u64>> {
    const STEP: u64 = 1 << 20;
    const OVERLAP: u64 = (END_RECORD_LEN + MEMBER_MAGIC.len()) as u64;

    for start in (0..source.len()).step_by(STEP as usize) {
        let block = source.bytes(start, (source.len() - start).min(STEP + OVERLAP))?;
        let is_member = |&at: &usize| block.get(at..at + MEMBER_MAGIC.len()) == Some(MEMBER_MAGIC);
        let mut ends = memmem::find_iter(&block, END_MAGIC).map(|at| at + END_RECORD_LEN);
        if let Some(at) = ends.find(is_member) {
            return Ok(Some(start + at as u64));
        }
    }
    Ok(None)
}

fn several_archives(second: u64) -> Error {
    Error::unsupported(
        "the file holds several zip archives, as after several saves into one file; \
         of a distributed checkpoint, name the folder",
    )
    .with_position(Position::Byte(second))
}

fn damaged(part: &str, at: u64) -> Error {
    Error::malformed(format_args!("the zip archive's {part} is damaged"))
        .with_position(Position::Byte(at))
}

/// The failure of the [`Source`], if that is the cause.
fn io_error(error: rawzip::Error) -> Option<Error> {
    match error.into_kind() {
        ErrorKind::IO(error) => error.downcast().ok(),
        _ => None,
    }
}

/// Lets rawzip read a [`Source`].
struct Bytes(Arc<Source>);

impl ReaderAt for Bytes {
    fn read_at(&self, out: &mut [u8], start: u64) -> io::Result<usize> {
        let len = self.0.len();
        self.0.stream(start.min(len)..len).read(out)
    }
}
