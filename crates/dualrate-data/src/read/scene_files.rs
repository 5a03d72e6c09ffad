//! Finds the scene files and archives from which a cache is built.

use std::fs;
use std::path::{Path, PathBuf};

use core_tensor::support::{InFile, search_folder, strip_suffix_in_any_case};
use core_tensor::{Error, Result, escape_controls};

use super::archive::starts_as_archive;
use super::scene_names::is_scene_name;

const ARCHIVE_SUFFIXES: [&str; 3] = [".tar.gz", ".tgz", ".tar"];

/// A scene file, or an archive of them.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Input {
    pub(crate) path: PathBuf,
    pub(crate) is_archive: bool,
}

/// All the inputs that some paths name or hold.
#[derive(Debug, Default)]
pub(crate) struct SceneFiles {
    /// Sorted.
    pub(crate) inputs: Vec<Input>,
    pub(crate) warnings: Vec<String>,
}

impl SceneFiles {
    pub(crate) fn find(paths: &[PathBuf]) -> Result<Self> {
        if paths.is_empty() {
            return Err(Error::invalid_argument("no scene files were given"));
        }
        let mut found = Self::default();
        for path in paths {
            found.add(path).in_file(path)?;
        }
        found.inputs.sort_unstable();
        Ok(found)
    }

    fn add(&mut self, path: &Path) -> Result<()> {
        let metadata = fs::metadata(path)?;
        if metadata.is_dir() {
            return self.add_folder(path);
        }
        let name = path.to_string_lossy();
        // A pipe cannot be looked into and then read again.
        let is_in_doubt = metadata.is_file() && !is_scene_name(&name);
        self.inputs.push(Input {
            path: path.to_owned(),
            is_archive: is_archive_name(&name) || is_in_doubt && starts_as_archive(path),
        });
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let found = search_folder(folder, |name| is_scene_name(name) || is_archive_name(name))?;
        if found.files.is_empty() {
            let message = "the folder holds no .jsonl or .jsonl.gz files, and no .tar.gz archives";
            return Err(Error::not_found(message));
        }
        self.warnings.extend(found.warnings);
        for path in &found.files {
            let name = path.to_string_lossy();
            let stem = archive_stem(&name);
            if stem.is_some_and(|stem| is_unpacked(Path::new(stem), &found.files)) {
                self.warnings.push(format!(
                    "{} was not read, since the folder of its name beside it holds scenes",
                    escape_controls(&name)
                ));
                continue;
            }
            let (path, is_archive) = (path.clone(), stem.is_some());
            self.inputs.push(Input { path, is_archive });
        }
        Ok(())
    }
}

fn archive_stem(name: &str) -> Option<&str> {
    let mut suffixes = ARCHIVE_SUFFIXES.into_iter();
    suffixes.find_map(|suffix| strip_suffix_in_any_case(name, suffix))
}

fn is_archive_name(name: &str) -> bool {
    archive_stem(name).is_some()
}

/// Whether some of the sorted `files` are scenes below `folder`.
fn is_unpacked(folder: &Path, files: &[PathBuf]) -> bool {
    let later = &files[files.partition_point(|file| file.as_path() < folder)..];
    let mut below = later.iter().take_while(|file| file.starts_with(folder));
    below.any(|file| is_scene_name(&file.to_string_lossy()))
}
