//! An archive of NumPy arrays.

use std::io::Read;
use std::sync::Arc;

use super::signature::NPY_MAGIC;
use super::zip::{Archive, ZeroCrc};
use super::{Contents, Format, LeftOut, Reader, StoredTensor, npy};
use crate::Result;

const ENDING: &str = ".npy";

struct Npz {
    archive: Archive,
    /// The members that are arrays.
    arrays: Vec<String>,
    left_out: LeftOut,
}

pub(super) fn open(archive: Archive) -> Result<Contents> {
    let (mut arrays, mut left_out) = (Vec::new(), Vec::new());
    for member in archive.names().filter(|name| !name.ends_with('/')) {
        match why_left_out(&archive, member) {
            None => arrays.push(member.to_owned()),
            Some(what) => left_out.push((member.to_owned(), what.to_owned())),
        }
    }
    let name = |member: &String| member.strip_suffix(ENDING).unwrap_or(member).to_owned();
    let names: Vec<_> = arrays.iter().map(name).collect();
    let source = Arc::clone(archive.source());
    let reader = Npz {
        archive,
        arrays,
        left_out,
    };
    Ok(Contents::new(Format::Npz, names, reader)?.found_in(&source))
}

/// NumPy tells an array by its first bytes. A member that cannot be looked into may be one.
fn why_left_out(archive: &Archive, member: &str) -> Option<&'static str> {
    if member.ends_with(ENDING) {
        None
    } else if !starts_an_array(archive, member).unwrap_or(true) {
        Some("a member that is no array")
    } else if archive.contains(&format!("{member}{ENDING}")) {
        Some("a second array of this name")
    } else {
        None
    }
}

fn starts_an_array(archive: &Archive, member: &str) -> Result<bool> {
    let storage = archive.storage(member, ZeroCrc::IsChecked)?;
    let mut start = Vec::new();
    let mut stream = storage.stream().take(NPY_MAGIC.len() as u64);
    stream.read_to_end(&mut start)?;
    Ok(start == NPY_MAGIC)
}

impl Reader for Npz {
    fn open(&self, position: usize) -> Result<StoredTensor> {
        let member = &self.arrays[position];
        npy::open(self.archive.storage(member, ZeroCrc::IsChecked)?)
    }

    fn left_out(&self) -> Result<LeftOut> {
        Ok(self.left_out.clone())
    }

    fn explain_absence(&self, _name: &str) -> Result<()> {
        self.archive.check_names()
    }
}
