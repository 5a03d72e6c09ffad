//! The members of a zip archive, which any number of threads can read.

mod directory;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use directory::{Directory, Member};

use super::deflated::MAX_DEFLATE_RATIO;
use super::{Source, Storage};
use crate::{Error, Position, Result};

/// The part of a member's header that comes before its name.
const FIXED_HEADER_LEN: u64 = 30;

pub(crate) struct Archive {
    directory: Directory,
    /// Each name's position in the directory. Of two members with one name, the last.
    positions: HashMap<Arc<str>, usize>,
    verdict_on_names: OnceLock<Result<()>>,
}

/// What a CRC-32 of 0 means.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ZeroCrc {
    IsChecked,
    MeansNone,
}

impl Archive {
    pub(super) fn open(source: Arc<Source>) -> Result<Self> {
        let directory = Directory::read(source)?;
        let names = directory.members.iter().map(|member| member.name.clone());
        Ok(Self {
            positions: names.zip(0..).collect(),
            directory,
            verdict_on_names: OnceLock::new(),
        })
    }

    pub(super) fn source(&self) -> &Arc<Source> {
        self.directory.source()
    }

    /// In the directory's order, and without macOS metadata.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let members = &self.directory.members;
        let all_differ = members.len() == self.positions.len();
        let names = members.iter().enumerate().filter_map(move |(at, member)| {
            (all_differ || self.positions[&member.name] == at).then_some(&*member.name)
        });
        names.filter(|name| !name.starts_with("__MACOSX/"))
    }

    pub(super) fn contains(&self, name: &str) -> bool {
        self.positions.contains_key(name)
    }

    /// The directory's place, if it has a checksum of every member and so stands for them all.
    pub(super) fn directory_with_checksums(&self) -> Option<Range<u64>> {
        let members = self.positions.values();
        members
            .map(|&position| &self.directory.members[position])
            .all(|member| member.crc != 0 || member.len == 0)
            .then(|| self.directory.range.clone())
    }

    /// Finds a member's data, and reads none of it.
    pub(super) fn storage(&self, name: &str, zero_crc: ZeroCrc) -> Result<Storage> {
        let Some(&position) = self.positions.get(name) else {
            return Err(Error::malformed(format_args!(
                "the archive has no member `{name}`"
            )));
        };
        let member = &self.directory.members[position];
        let data = self.directory.data(member)?;
        self.check_name(member)?;
        let source = Arc::clone(self.source());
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

    /// Tells an archive that lacks a member from one in whose directory a name is damaged.
    pub(super) fn check_names(&self) -> Result<()> {
        let mut members = self.directory.members.iter();
        let check = || members.try_for_each(|member| self.check_name(member));
        self.verdict_on_names.get_or_init(check).clone()
    }

    /// No checksum covers a name, but each member's header repeats it.
    fn check_name(&self, member: &Member) -> Result<()> {
        let start = member.header_start.saturating_add(FIXED_HEADER_LEN);
        let repeated = self.source().bytes(start, member.stored_name_len)?;
        let repeated = String::from_utf8_lossy(&repeated);
        if repeated == *member.name {
            return Ok(());
        }
        let error = Error::malformed(format_args!(
            "the zip archive is damaged: its directory says `{}`, and the member `{repeated}`",
            member.name
        ));
        Err(error.with_position(Position::Byte(start)))
    }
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
