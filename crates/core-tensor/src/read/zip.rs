//! The directory of a zip archive, whose members any number of threads can then read.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::{Source, Storage};
use crate::{Error, Position, Result};

const END_LEN: usize = 22;
const LOCATOR_LEN: usize = 20;
const END64_LEN: u64 = 56;
const ENTRY_LEN: usize = 46;
const LOCAL_HEADER_LEN: u64 = 30;
/// A 32-bit field with this value stands for one in the zip64 extra field.
const IN_EXTRA: u64 = 0xffff_ffff;
/// Deflate cannot shrink data by more.
const MAX_DEFLATE_RATIO: u64 = 1032;

pub(crate) struct Archive {
    source: Arc<Source>,
    /// Of two members with one name, the last.
    members: HashMap<Box<str>, Member>,
    directory: Range<u64>,
}

#[derive(Clone, Copy)]
struct Member {
    is_encrypted: bool,
    method: u16,
    crc: u32,
    stored_len: u64,
    len: u64,
    header_start: u64,
}

/// What a CRC-32 of 0 means.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ZeroCrc {
    IsChecked,
    MeansNone,
}

impl Archive {
    pub(super) fn open(source: Arc<Source>) -> Result<Self> {
        let end = End::find(&source)?;
        let directory = source.bytes(end.directory_start, end.directory_len)?;
        let mut members =
            HashMap::with_capacity((end.entries as usize).min(directory.len() / ENTRY_LEN));
        let (mut rest, mut entries, mut stored_total) = (&directory[..], 0_u64, 0_u64);
        while !rest.is_empty() {
            let at = end.directory_start + (directory.len() - rest.len()) as u64;
            let (name, member) = read_entry(&mut rest).ok_or_else(|| damaged("directory", at))?;
            members.insert(String::from_utf8_lossy(name).into(), member);
            entries += 1;
            stored_total = stored_total.saturating_add(member.stored_len);
        }
        // Writers without zip64 let the count wrap. Members that overlap would multiply the data.
        if entries as u16 != end.entries as u16 || stored_total > source.len() {
            return Err(damaged("directory", end.directory_start));
        }
        drop(directory);
        let directory = source.range(end.directory_start, end.directory_len)?;
        Ok(Self {
            source,
            members,
            directory,
        })
    }

    pub(crate) fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// In no particular order, and without macOS metadata.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let names = self.members.keys().map(AsRef::as_ref);
        names.filter(|name: &&str| !name.starts_with("__MACOSX/"))
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.members.contains_key(name)
    }

    /// The directory's place, if it has a checksum of every member and so stands for them all.
    pub(crate) fn directory_with_checksums(&self) -> Option<Range<u64>> {
        let has_checksum = |member: &Member| member.crc != 0 || member.len == 0;
        self.members
            .values()
            .all(has_checksum)
            .then(|| self.directory.clone())
    }

    /// Finds a member's data, and reads none of it.
    pub(crate) fn storage(&self, name: &str, zero_crc: ZeroCrc) -> Result<Storage> {
        let member = self
            .members
            .get(name)
            .ok_or_else(|| Error::malformed(format_args!("the archive has no member `{name}`")))?;
        let data = self
            .source
            .range(self.data_start(member)?, member.stored_len)?;
        let source = Arc::clone(&self.source);
        let crc = (member.crc != 0 || zero_crc == ZeroCrc::IsChecked).then_some(member.crc);
        match member.method {
            _ if member.is_encrypted => Err(Error::unsupported("the archive is encrypted")),
            0 if member.len == member.stored_len => Ok(Storage::plain(source, data, crc)),
            8 if member.len / MAX_DEFLATE_RATIO <= member.stored_len => {
                Ok(Storage::deflated(source, data, member.len, crc))
            }
            0 | 8 => Err(Error::malformed(format_args!(
                "member `{name}` claims to hold {} bytes in {}",
                member.len, member.stored_len
            ))),
            method => Err(Error::unsupported(format_args!(
                "member `{name}` is compressed with {}; only deflate is supported",
                method_name(method)
            ))),
        }
    }

    fn data_start(&self, member: &Member) -> Result<u64> {
        let header = self.source.bytes(member.header_start, LOCAL_HEADER_LEN)?;
        if !header.starts_with(b"PK\x03\x04") {
            return Err(damaged("member header", member.header_start));
        }
        Ok(member.header_start + LOCAL_HEADER_LEN + field(&header, 26, 2) + field(&header, 28, 2))
    }
}

/// What the records at the end of the archive say.
struct End {
    entries: u64,
    directory_len: u64,
    directory_start: u64,
}

impl End {
    fn find(source: &Source) -> Result<Self> {
        // Hardly any archive has a comment, so look for one only afterwards.
        for comment_len in [0, u16::MAX.into()] {
            let tail_len = source
                .len()
                .min((LOCATOR_LEN + END_LEN) as u64 + comment_len);
            let tail = source.bytes(source.len() - tail_len, tail_len)?;
            let is_end = |record: &[u8]| record.starts_with(b"PK\x05\x06");
            if let Some(at) = tail.windows(END_LEN).rposition(is_end) {
                let locator = at.checked_sub(LOCATOR_LEN).map(|start| &tail[start..at]);
                match locator.filter(|locator| locator.starts_with(b"PK\x06\x07")) {
                    Some(locator) => return Self::of_zip64(source, field(locator, 8, 8)),
                    None if at >= LOCATOR_LEN || tail_len == source.len() => {
                        return Ok(Self::of_zip32(&tail[at..]));
                    }
                    None => {}
                }
            }
        }
        Err(Error::malformed(
            "the zip archive has no directory: the file is cut short, or its writing was interrupted",
        ))
    }

    fn of_zip32(record: &[u8]) -> Self {
        Self {
            entries: field(record, 10, 2),
            directory_len: field(record, 12, 4),
            directory_start: field(record, 16, 4),
        }
    }

    fn of_zip64(source: &Source, start: u64) -> Result<Self> {
        let record = source.bytes(start, END64_LEN)?;
        if !record.starts_with(b"PK\x06\x06") {
            return Err(damaged("end record", start));
        }
        Ok(Self {
            entries: field(&record, 32, 8),
            directory_len: field(&record, 40, 8),
            directory_start: field(&record, 48, 8),
        })
    }
}

fn read_entry<'a>(rest: &mut &'a [u8]) -> Option<(&'a [u8], Member)> {
    let entry = rest
        .split_off(..ENTRY_LEN)
        .filter(|entry| entry.starts_with(b"PK\x01\x02"))?;
    let name = rest.split_off(..field(entry, 28, 2) as usize)?;
    let extra = rest.split_off(..field(entry, 30, 2) as usize)?;
    let _comment = rest.split_off(..field(entry, 32, 2) as usize)?;

    let mut wide_fields = zip64_field(extra).unwrap_or_default();
    let mut widened = |at| match field(entry, at, 4) {
        IN_EXTRA => wide_fields.split_off(..8).map(|wide| field(wide, 0, 8)),
        value => Some(value),
    };
    let member = Member {
        is_encrypted: field(entry, 8, 2) & 1 == 1,
        method: field(entry, 10, 2) as u16,
        crc: field(entry, 16, 4) as u32,
        // In the order of the extra field.
        len: widened(24)?,
        stored_len: widened(20)?,
        header_start: widened(42)?,
    };
    Some((name, member))
}

fn zip64_field(mut extra: &[u8]) -> Option<&[u8]> {
    loop {
        let header = extra.split_off(..4)?;
        let data = extra.split_off(..field(header, 2, 2) as usize)?;
        if field(header, 0, 2) == 1 {
            return Some(data);
        }
    }
}

/// A little-endian integer in a record of known length.
fn field(record: &[u8], at: usize, len: usize) -> u64 {
    let mut bytes = [0; 8];
    bytes[..len].copy_from_slice(&record[at..at + len]);
    u64::from_le_bytes(bytes)
}

fn damaged(part: &str, at: u64) -> Error {
    Error::malformed(format_args!("the zip archive's {part} is damaged"))
        .with_position(Position::Byte(at))
}

fn method_name(method: u16) -> String {
    match method {
        9 => "deflate64".into(),
        12 => "bzip2".into(),
        14 => "lzma".into(),
        93 => "zstd".into(),
        95 => "xz".into(),
        _ => format!("method {method}"),
    }
}
