//! The numbered scenes that a loader draws from.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use core_tensor::random::Generator;
use core_tensor::support::{
    in_file, list_folder, refuse_to_overwrite, require_positive, strip_suffix_in_any_case, words,
};
use core_tensor::{Error, Result, TensorFile};

use super::npz;
use crate::Scene;

/// Named scenes, numbered from 0: the files of a cache folder, or scenes in memory.
///
/// It is never empty, and cheap to clone. No file is opened until its scene is asked for.
///
/// Get one from [`open`](Self::open) or [`from_scenes`](Self::from_scenes), which have examples.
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
    /// Opens a cache folder. It lists the `.npz` files in the byte order of their names, and skips
    /// subfolders and macOS metadata (`._*`).
    ///
    /// ```
    /// use dualrate_data::Dataset;
    ///
    /// let dataset = Dataset::open("tests/fixtures/cache")?;
    /// assert!(dataset.names().eq(["Z.npz", "a10.npz", "a9.npz", "b.npz", "c.npz"]));
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The folder cannot be listed, or holds no such file.
    pub fn open(folder: impl AsRef<Path>) -> crate::Result<Self> {
        let folder = folder.as_ref();
        let is_scene = |name: &str| strip_suffix_in_any_case(name, ".npz").is_some();
        let entries = list_folder(folder, is_scene)?
            .into_iter()
            .map(|file| Entry {
                name: file.name.into(),
                in_memory: None,
            });
        let entries: Vec<_> = entries.collect();
        if entries.is_empty() {
            return Err(no_cache_files(folder).into());
        }
        Ok(Self {
            folder: folder.into(),
            entries: Arc::new(entries),
        })
    }

    /// Creates a dataset of scenes in memory, in the given order. Reports and errors use each name
    /// in place of a file name.
    ///
    /// ```
    /// use dualrate_data::{Dataset, Scene};
    ///
    /// let scene = Scene::open("tests/fixtures/scene.jsonl")?;
    /// let dataset = Dataset::from_scenes([("start", scene.prefix(1)?), ("whole", scene)])?;
    /// assert_eq!(dataset.scene(1)?.frame_count(), 2);
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// There are no scenes.
    pub fn from_scenes<N: AsRef<str>>(
        scenes: impl IntoIterator<Item = (N, Scene)>,
    ) -> crate::Result<Self> {
        let entries = scenes.into_iter().map(|(name, scene)| Entry {
            name: OsStr::new(name.as_ref()).into(),
            in_memory: Some(Arc::new(scene)),
        });
        let dataset = Self::new(PathBuf::new(), entries.collect(), "there are no scenes");
        Ok(dataset?)
    }

    /// Leaves out the named scenes and renumbers the rest. A name that matches no scene is ignored.
    /// If you give a path, only its file name is compared.
    ///
    /// ```
    /// use dualrate_data::Dataset;
    ///
    /// let dataset = Dataset::open("tests/fixtures/cache")?.without(["a10.npz", "old/b.npz"])?;
    /// assert!(dataset.names().eq(["Z.npz", "a9.npz", "c.npz"]));
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// No scene is left.
    pub fn without<N: AsRef<str>>(self, names: impl IntoIterator<Item = N>) -> crate::Result<Self> {
        let names = self.name_set(names);
        Ok(self.retain(|_, name| !names.contains(name))?)
    }

    /// Keeps only the named scenes, in the dataset's order, and renumbers them. A name that matches
    /// no scene is ignored. If you give a path, only its file name is compared.
    ///
    /// ```
    /// use dualrate_data::Dataset;
    ///
    /// let dataset = Dataset::open("tests/fixtures/cache")?.only(["c.npz", "b.npz"])?;
    /// assert!(dataset.names().eq(["b.npz", "c.npz"]));
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// No scene is left.
    pub fn only<N: AsRef<str>>(self, names: impl IntoIterator<Item = N>) -> crate::Result<Self> {
        let names = self.name_set(names);
        Ok(self.retain(|_, name| names.contains(name))?)
    }

    /// Keeps a random choice of at most `max_scenes` scenes, in the dataset's order. They are those
    /// that come first in NumPy's `default_rng(seed).permutation`.
    ///
    /// ```
    /// use dualrate_data::Dataset;
    ///
    /// assert_eq!(Dataset::open("tests/fixtures/cache")?.subset(2, 7)?.len(), 2);
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// `max_scenes` is 0.
    pub fn subset(self, max_scenes: usize, seed: u64) -> crate::Result<Self> {
        require_positive("max_scenes", max_scenes)?;
        let mut kept = Generator::new(seed.into()).permutation(self.len());
        kept.truncate(max_scenes);
        kept.sort_unstable();
        let entries = kept.into_iter().map(|index| self.entries[index].clone());
        Ok(Self {
            entries: Arc::new(entries.collect()),
            folder: self.folder,
        })
    }

    /// Returns the number of scenes, which is at least 1.
    #[expect(clippy::len_without_is_empty, reason = "a dataset is never empty")]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Returns the number of scenes, as [`len`](Self::len) does.
    pub fn scene_count(&self) -> usize {
        self.len()
    }

    /// Reads the scenes one after another, in the order of their [names](Self::names). A scene that
    /// cannot be read gives an error, and the others still follow.
    ///
    /// ```
    /// use dualrate_data::Dataset;
    ///
    /// let mut objects = Vec::new();
    /// for scene in Dataset::open("tests/fixtures/cache")?.iter() {
    ///     objects.push(scene?.object_count());
    /// }
    /// assert_eq!(objects, [3, 1, 4, 2, 5]);
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    pub fn iter(&self) -> impl ExactSizeIterator<Item = crate::Result<Arc<Scene>>> {
        (0..self.len()).map(|index| self.scene(index))
    }

    /// Returns the scenes' names, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = Cow<'_, str>> {
        (0..self.len()).map(|index| self.name(index))
    }

    /// Reads the scene at `index`, counted from 0.
    ///
    /// # Errors
    /// The index is out of range, or the file cannot be read, is damaged or has the wrong arrays.
    pub fn scene(&self, index: usize) -> crate::Result<Arc<Scene>> {
        let entry = self.entries.get(index).ok_or_else(|| {
            Error::invalid_argument(format_args!(
                "index {index} is out of range: there are {} scenes, indexed from 0",
                self.len()
            ))
        })?;
        if let Some(scene) = &entry.in_memory {
            return Ok(Arc::clone(scene));
        }
        let path = self.path(index);
        let scene = in_file(&path, || npz::read_scene(&TensorFile::open(&path)?))?;
        Ok(Arc::new(scene))
    }

    /// Fails if writing to `output` would replace one of the scenes' files.
    ///
    /// ```
    /// use dualrate_data::Dataset;
    ///
    /// let dataset = Dataset::open("tests/fixtures/cache")?;
    /// assert!(dataset.check_output("tests/fixtures/cache/b.npz").is_err());
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// `output` is a scene's file, under any name.
    pub fn check_output(&self, output: impl AsRef<Path>) -> crate::Result<()> {
        let on_disk = (0..self.len()).filter(|&index| self.entries[index].in_memory.is_none());
        let files = on_disk.map(|index| self.path(index));
        Ok(refuse_to_overwrite(output, files)?)
    }

    pub(crate) fn name(&self, index: usize) -> Cow<'_, str> {
        self.entries[index].name.to_string_lossy()
    }

    /// What an error about this scene should name.
    pub(crate) fn path(&self, index: usize) -> PathBuf {
        self.folder.join(&*self.entries[index].name)
    }

    /// A scene's header text and its number of objects, without its states.
    pub(super) fn header(&self, index: usize) -> Result<(String, usize)> {
        if let Some(scene) = &self.entries[index].in_memory {
            return Ok((scene.header_text().to_owned(), scene.object_count()));
        }
        let path = self.path(index);
        in_file(&path, || {
            let file = TensorFile::open(&path)?;
            Ok((npz::read_header_text(&file)?, npz::read_ids(&file)?.len()))
        })
    }

    /// Keeps the scenes whose index and name pass a test.
    pub(super) fn retain(self, is_kept: impl Fn(usize, &str) -> bool) -> Result<Self> {
        let numbered = Arc::unwrap_or_clone(self.entries).into_iter().enumerate();
        let kept = numbered.filter(|(index, entry)| is_kept(*index, &entry.name.to_string_lossy()));
        let entries = kept.map(|(_, entry)| entry).collect();
        Self::new(self.folder, entries, "every scene is left out")
    }

    fn name_set<N: AsRef<str>>(&self, names: impl IntoIterator<Item = N>) -> HashSet<String> {
        // The name of a scene in memory is no path, even if it looks like one.
        let has_files = self.entries[0].in_memory.is_none();
        let own_name = |name: N| match Path::new(name.as_ref()).file_name() {
            Some(file) if has_files => file.to_string_lossy().into_owned(),
            _ => name.as_ref().to_owned(),
        };
        names.into_iter().map(own_name).collect()
    }

    fn new(folder: PathBuf, entries: Vec<Entry>, why_empty: &str) -> Result<Self> {
        if entries.is_empty() {
            return Err(Error::not_found(why_empty));
        }
        let entries = Arc::new(entries);
        Ok(Self { folder, entries })
    }
}

/// The Python script takes the folder above the splits, so that is a likely mistake.
fn no_cache_files(folder: &Path) -> Error {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let subfolders = entries.filter(|entry| entry.path().is_dir());
    let mut names: Vec<_> = subfolders
        .map(|entry| entry.file_name().display().to_string())
        .collect();
    names.retain(|name| !name.starts_with('.'));
    names.sort_unstable();

    let mut message = "the folder holds no .npz files".to_owned();
    if !names.is_empty() {
        let names = words::listed(&names, names.len());
        message += &format!("; its subfolders are not searched, so give one of them: {names}");
    }
    Error::not_found(message).with_path(folder)
}
