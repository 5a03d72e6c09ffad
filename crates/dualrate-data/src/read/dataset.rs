//! The numbered scenes that a loader draws from.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use core_tensor::TensorFile;
use core_tensor::random::Generator;

use super::npz;
use crate::error::{in_file, require_positive};
use crate::{Error, Result, Scene};

/// Named scenes, numbered from 0: the files of a cache folder, or scenes in memory.
///
/// It is never empty, and cheap to clone. No file is opened until its scene is asked for.
#[derive(Clone, Debug)]
pub struct Dataset {
    folder: PathBuf,
    entries: Arc<Vec<Entry>>,
}

#[derive(Clone, Debug)]
struct Entry {
    name: Box<OsStr>,
    in_memory: Option<Arc<Scene>>,
}

impl Dataset {
    /// Lists the `.npz` files of a folder, in the byte order of their names. Subfolders and
    /// macOS metadata (`._*`) are skipped.
    ///
    /// # Errors
    /// The folder cannot be listed, or holds no such file.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        in_file(folder, || {
            let entries = list_cache_files(folder)?;
            Self::new(folder.into(), entries, "the folder holds no .npz files")
        })
    }

    /// Takes scenes from memory, in the given order. Their names stand where file names would.
    ///
    /// # Errors
    /// There are no scenes.
    pub fn from_scenes<N: AsRef<str>>(
        scenes: impl IntoIterator<Item = (N, Scene)>,
    ) -> Result<Self> {
        let entries = scenes.into_iter().map(|(name, scene)| Entry {
            name: OsStr::new(name.as_ref()).into(),
            in_memory: Some(Arc::new(scene)),
        });
        Self::new(PathBuf::new(), entries.collect(), "there are no scenes")
    }

    /// Leaves out the named scenes and renumbers the rest. A name that matches none is ignored.
    ///
    /// # Errors
    /// No scene is left.
    pub fn without<N: AsRef<str>>(self, names: impl IntoIterator<Item = N>) -> Result<Self> {
        let names: Vec<N> = names.into_iter().collect();
        let names: HashSet<&str> = names.iter().map(AsRef::as_ref).collect();
        let mut entries = Arc::unwrap_or_clone(self.entries);
        entries.retain(|entry| !names.contains(&*entry.name.to_string_lossy()));
        Self::new(self.folder, entries, "every scene is left out")
    }

    /// Keeps at most `max_scenes` scenes, in their order: those that come first in NumPy's
    /// `default_rng(seed).permutation`.
    ///
    /// # Errors
    /// `max_scenes` is 0.
    pub fn subset(self, max_scenes: usize, seed: u64) -> Result<Self> {
        require_positive("max_scenes", max_scenes)?;
        let mut kept = Generator::new(seed.into()).permutation(self.scene_count());
        kept.truncate(max_scenes);
        kept.sort_unstable();
        let entries = kept.into_iter().map(|index| self.entries[index].clone());
        Ok(Self {
            entries: Arc::new(entries.collect()),
            folder: self.folder,
        })
    }

    /// The number of scenes.
    pub fn scene_count(&self) -> usize {
        self.entries.len()
    }

    /// The scenes' names, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = Cow<'_, str>> {
        (0..self.scene_count()).map(|index| self.name(index))
    }

    /// Reads one scene.
    ///
    /// # Errors
    /// The index is out of range, or as for [`Scene::open`].
    pub fn scene(&self, index: usize) -> Result<Arc<Scene>> {
        let entry = self.entries.get(index).ok_or_else(|| {
            Error::invalid_argument(format_args!(
                "index {index} is out of range: there are {} scenes, indexed from 0",
                self.scene_count()
            ))
        })?;
        if let Some(scene) = &entry.in_memory {
            return Ok(Arc::clone(scene));
        }
        let path = self.path(index);
        in_file(&path, || npz::read_scene(&TensorFile::open(&path)?)).map(Arc::new)
    }

    pub(crate) fn name(&self, index: usize) -> Cow<'_, str> {
        self.entries[index].name.to_string_lossy()
    }

    /// What an error about this scene should name.
    pub(crate) fn path(&self, index: usize) -> PathBuf {
        self.folder.join(&*self.entries[index].name)
    }

    fn new(folder: PathBuf, entries: Vec<Entry>, why_empty: &str) -> Result<Self> {
        if entries.is_empty() {
            return Err(core_tensor::Error::not_found(why_empty).into());
        }
        let entries = Arc::new(entries);
        Ok(Self { folder, entries })
    }
}

fn list_cache_files(folder: &Path) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for file in fs::read_dir(folder)? {
        let file = file?;
        let name = file.file_name();
        let text = name.to_string_lossy();
        let is_named_as_scene =
            strip_suffix_in_any_case(&text, ".npz").is_some() && !text.starts_with("._");
        if is_named_as_scene && !is_folder(&file)? {
            entries.push(Entry {
                name: name.into(),
                in_memory: None,
            });
        }
    }
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

/// Only a link costs a `stat`, which matters for a million files on a network file system.
fn is_folder(file: &DirEntry) -> Result<bool> {
    let kind = file.file_type()?;
    Ok(kind.is_dir() || kind.is_symlink() && file.path().is_dir())
}

pub(crate) fn strip_suffix_in_any_case<'a>(name: &'a str, suffix: &str) -> Option<&'a str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then_some(stem)
}
