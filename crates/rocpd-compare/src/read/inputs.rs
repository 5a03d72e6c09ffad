//! The files that some paths stand for.

use std::path::{Path, PathBuf};

use core_tensor::support::{InFile, file_id, search_folder};
use core_tensor::{Error, Result};
use foldhash::HashMap;

use super::file_names::{self, Kind};

/// A folder stands for its files of the first of these classes that has kernels. Collecting
/// counters changes the timings, and statistics repeat what a trace has.
const CLASSES: [&[Kind]; 3] = [
    &[Kind::Database, Kind::Json, Kind::Trace],
    &[Kind::Counters],
    &[Kind::Stats],
];

/// The paths of one side.
pub(super) struct Inputs {
    pub(super) given: Vec<PathBuf>,
    pub(super) sources: Vec<Source>,
}

pub(super) enum Source {
    File(Input),
    Folder(Folder),
}

pub(super) struct Input {
    pub(super) path: PathBuf,
    /// `None` for a pipe.
    pub(super) size: Option<u64>,
}

pub(super) struct Folder {
    /// The classes that it has files of. There is at least one.
    pub(super) classes: Vec<&'static [Kind]>,
    pub(super) stems: Vec<Stem>,
    pub(super) warnings: Vec<String>,
}

/// The files whose names share a stem, which are the outputs of one process.
#[derive(Default)]
pub(super) struct Stem(Vec<(Kind, Input)>);

impl Inputs {
    pub(super) fn find(given: Vec<PathBuf>) -> Result<Self> {
        if given.is_empty() {
            return Err(Error::invalid_argument("no file or folder was given"));
        }
        let source = |path: &PathBuf| {
            if path.is_dir() {
                Folder::search(path, &CLASSES, |_| true).map(Source::Folder)
            } else {
                Input::at(path.clone()).map(Source::File)
            }
        };
        let sources = given.iter().map(source).collect::<Result<_>>()?;
        Self { given, sources }.without_repeated_file()
    }

    /// Finds a folder's files of one kind, which is the only member of `class`.
    pub(super) fn find_below(folder: &Path, class: &'static [Kind]) -> Result<Self> {
        if folder.is_file() {
            let message = "expected a folder with JSON files and databases, or a second side";
            return Err(Error::invalid_argument(message).with_path(folder));
        }
        let found = Folder::search(folder, &[class], |kind| class.contains(&kind))?;
        let (given, sources) = (vec![folder.to_owned()], vec![Source::Folder(found)]);
        Self { given, sources }.without_repeated_file()
    }

    pub(super) fn size(&self) -> Option<u64> {
        self.first_choices()
            .into_iter()
            .map(|input| input.size)
            .sum()
    }

    /// The files that are read unless one turns out to hold no kernel.
    fn first_choices(&self) -> Vec<&Input> {
        let mut files = Vec::new();
        for source in &self.sources {
            match source {
                Source::File(input) => files.push(input),
                Source::Folder(folder) => {
                    let stems = folder.stems.iter();
                    files.extend(stems.flat_map(|stem| stem.first_choice(folder.classes[0])));
                }
            }
        }
        files
    }

    fn without_repeated_file(self) -> Result<Self> {
        let mut seen = HashMap::default();
        for Input { path, .. } in self.first_choices() {
            if let Some(earlier) = seen.insert(file_id(path).in_file(path)?, path) {
                let message = format!("the same file is given twice (as {})", earlier.display());
                return Err(Error::invalid_argument(message).with_path(path));
            }
        }
        Ok(self)
    }
}

impl Input {
    fn at(path: PathBuf) -> Result<Self> {
        let metadata = path.metadata().in_file(&path)?;
        Ok(Self {
            size: metadata.is_file().then_some(metadata.len()),
            path,
        })
    }
}

impl Folder {
    fn search(
        folder: &Path,
        classes: &[&'static [Kind]],
        is_wanted: impl Fn(Kind) -> bool,
    ) -> Result<Self> {
        let found = search_folder(folder, |name| {
            file_names::parse(name).is_some_and(|(_, kind)| is_wanted(kind))
        })?;
        let mut indices = HashMap::default();
        let mut stems: Vec<Stem> = Vec::new();
        for path in found.files {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let Some((stem, kind)) = file_names::parse(&name) else {
                continue;
            };
            let key = (path.parent().map(Path::to_owned), stem.to_owned());
            let index = *indices.entry(key).or_insert(stems.len());
            if index == stems.len() {
                stems.push(Stem::default());
            }
            stems[index].0.push((kind, Input::at(path)?));
        }

        let is_there = |class: &&[Kind]| {
            stems
                .iter()
                .any(|stem| stem.first_choice(class).next().is_some())
        };
        let present: Vec<_> = classes.iter().copied().filter(is_there).collect();
        if present.is_empty() {
            let endings: Vec<_> = classes.concat().into_iter().map(Kind::ending).collect();
            let message = format!("the folder holds no *{} file", endings.join(" or *"));
            return Err(Error::not_found(message).with_path(folder));
        }
        Ok(Self {
            classes: present,
            stems,
            warnings: found.warnings,
        })
    }
}

impl Stem {
    /// There are several only if a file is there both compressed and not, or the like.
    pub(super) fn files(&self, wanted: Kind) -> impl Iterator<Item = &Input> {
        let files = self.0.iter().filter(move |(kind, _)| *kind == wanted);
        files.map(|(_, input)| input)
    }

    /// The files of the first kind in `class` that the stem has.
    pub(super) fn first_choice(&self, class: &[Kind]) -> impl Iterator<Item = &Input> + use<'_> {
        let kinds = self.0.iter().map(|&(kind, _)| kind);
        let first = kinds.filter(|kind| class.contains(kind)).min();
        first.into_iter().flat_map(|kind| self.files(kind))
    }
}
