//! An archive of NumPy arrays.

use super::zip::{Archive, ZeroCrc};
use super::{StoredTensor, npy};
use crate::Result;

pub(super) fn names(archive: &Archive) -> impl Iterator<Item = &str> {
    archive
        .names()
        .filter_map(|member| member.strip_suffix(".npy"))
}

pub(super) fn open(archive: &Archive, name: &str) -> Result<StoredTensor> {
    npy::open(archive.storage(&format!("{name}.npy"), ZeroCrc::IsChecked)?)
}
