//! The files and arrays that the name of a stack stands for.

use std::path::{Path, PathBuf};

use core_tensor::support::list_folder;
use core_tensor::{Error, ErrorKind, Result};

use crate::model::Role;
use crate::read::lookup::matches;
use crate::read::slices::{in_parentheses, split_list, split_slices};
use crate::{ArrayPath, SplitOptions};

pub(super) struct Location {
    /// For each file that matches a `*`, or else just once.
    pub(super) pieces: Vec<Piece>,
    /// They apply to each array, after its own.
    pub(super) slices: Vec<String>,
}

pub(super) struct Piece {
    /// The file's name, if a `*` matched it.
    pub(super) label: Option<String>,
    /// Input, target and mask.
    pub(super) arrays: [Option<Place>; 3],
}

pub(super) struct Place {
    pub(super) file: PathBuf,
    pub(super) name: String,
}

impl Place {
    /// What findings call the array. One that has no name goes by its file's.
    pub(super) fn key(&self) -> String {
        if !split_slices(&self.name).0.is_empty() {
            return self.name.clone();
        }
        let file = self.file.file_name().unwrap_or_default();
        format!("{}{}", file.display(), self.name)
    }
}

impl Location {
    pub(super) fn parse(root: &Path, text: &str, options: &SplitOptions) -> Result<Self> {
        let in_one_file = |file: PathBuf, label| Piece {
            label,
            arrays: Role::ALL.map(|role| {
                let (file, name) = (file.clone(), options.key(role)?.to_owned());
                Some(Place { file, name })
            }),
        };
        let (base, slices) = if root.join(text).exists() {
            (text, Vec::new())
        } else {
            split_slices(text)
        };
        let path = root.join(base);
        if path.is_dir() {
            let message = "slices choose the rows of a stack, and this is a folder";
            return Err(Error::invalid_argument(message).with_path(path));
        }
        let (pieces, slices) = if path.exists() {
            (vec![in_one_file(path, None)], slices)
        } else if let Some(list) = in_parentheses(base) {
            (vec![listed(root, list, options)?], slices)
        } else if split_list(text, ',').len() > 1
            || ArrayPath::locate_in(root, text).file().exists()
        {
            (vec![listed(root, text, options)?], Vec::new())
        } else {
            let files = matching_files(&path)?.into_iter();
            let piece = |(name, file)| in_one_file(file, Some(name));
            (files.map(piece).collect(), slices)
        };
        let slices = slices.into_iter().map(str::to_owned).collect();
        Ok(Self { pieces, slices })
    }
}

/// `INPUT,TARGET` or `INPUT,TARGET,MASK`.
fn listed(root: &Path, list: &str, options: &SplitOptions) -> Result<Piece> {
    let parts = split_list(list, ',');
    if !(2..=3).contains(&parts.len()) {
        return Err(Error::invalid_argument(format_args!(
            "{list}: a split that names arrays is INPUT,TARGET or INPUT,TARGET,MASK"
        )));
    }
    let mut arrays: [Option<Place>; 3] = Default::default();
    // The file of the part before, if that part named an array in it.
    let mut named_file: Option<PathBuf> = None;
    for (role, part) in Role::ALL.into_iter().zip(parts) {
        let path = ArrayPath::locate_in(root, part);
        let (file, name) = match named_file.take() {
            _ if path.file().exists() => (path.file().to_owned(), path.full_name()),
            Some(file) if !split_slices(part).0.contains(':') => (file, part),
            _ => return Err(missing(path.file())),
        };
        let mut name = name.to_owned();
        if !split_slices(&name).0.is_empty() {
            named_file = Some(file.clone());
        } else if options.has_own_keys() {
            name.insert_str(0, options.key(role).unwrap_or_default());
        }
        arrays[role as usize] = Some(Place { file, name });
    }
    if let [_, Some(target), mask @ None] = &mut arrays
        && let Some(key) = options.key(Role::Mask).filter(|_| options.has_own_keys())
    {
        let (file, name) = (target.file.clone(), key.to_owned());
        *mask = Some(Place { file, name });
    }
    Ok(Piece {
        label: None,
        arrays,
    })
}

/// The names and paths of the files that match the last part of `pattern`, in byte order.
fn matching_files(pattern: &Path) -> Result<Vec<(String, PathBuf)>> {
    let wanted = pattern.file_name().unwrap_or_default().to_string_lossy();
    let Some(folder) = pattern.parent().filter(|_| wanted.contains('*')) else {
        return Err(missing(pattern));
    };
    let is_wanted = |name: &str| !name.starts_with('.') && matches(&wanted, name);
    let files = list_folder(&Path::new(".").join(folder), is_wanted)?;
    if files.is_empty() {
        return Err(Error::new(ErrorKind::Io, "no file matches").with_path(pattern));
    }
    let names = files.into_iter().map(|file| file.name);
    Ok(names
        .map(|name| (name.to_string_lossy().into_owned(), folder.join(name)))
        .collect())
}

fn missing(path: &Path) -> Error {
    Error::new(
        ErrorKind::Io,
        "the split is missing: no such folder or file",
    )
    .with_path(path)
}
