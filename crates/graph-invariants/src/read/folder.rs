//! A folder of `.pt` files or of pickles: one for each graph, as PyG's `Dataset` writes it, or one
//! for each split.

mod splits;

use std::borrow::Cow;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use core_tensor::support::{InFile, list_folder, natural_key, strip_suffix_in_any_case, words};
use core_tensor::torch::Checkpoint;
use core_tensor::{Error, Result};

use self::splits::SplitFiles;
use super::pt_file::PtFile;
use super::source::{Reading, Source};
use crate::Graph;

/// PyG stores these beside the graphs.
const NOT_GRAPHS: [&str; 2] = ["pre_filter.pt", "pre_transform.pt"];
const PICKLE_ENDINGS: [&str; 2] = [".pkl", ".pickle"];

/// The files of a folder that are taken for graphs, in order.
struct Listing {
    folder: PathBuf,
    files: Vec<PathBuf>,
    warnings: Vec<String>,
}

#[derive(Debug)]
struct GraphFiles {
    files: Vec<PathBuf>,
    /// Those of the first file, which stands for all.
    warnings: Vec<String>,
}

/// Opens a folder, or else its `processed`.
pub(super) fn open_folder(folder: &Path) -> Result<Arc<dyn Source>> {
    let (own, processed) = (Listing::of(folder)?, folder.join("processed"));
    if !processed.is_dir() {
        return own.open();
    }
    // Pickles beside `processed` are more likely what it was made from.
    if own.has_pt_files()
        && let Ok(opened) = own.open()
    {
        return Ok(opened);
    }
    Listing::of(&processed)?.open()
}

impl Listing {
    /// Pickles count only where there is no `.pt` file, so that they shift no index among those.
    fn of(folder: &Path) -> Result<Self> {
        let listed = list_folder(folder, |name| is_graph_file(name) || is_pickle(name))?;
        let paths = listed.iter().map(|file| folder.join(&file.name));
        let (mut pickles, mut files): (Vec<_>, Vec<_>) =
            paths.partition(|path| is_pickle(&name_of(path)));
        if files.is_empty() {
            files = std::mem::take(&mut pickles);
        }
        // The sort is stable, so `01.pt` stays before `1.pt`.
        files.sort_by_cached_key(|path| natural_key(file_name(path)));

        let names = pickles.iter().map(|path| name_of(path));
        let warning = (!pickles.is_empty()).then(|| {
            format!(
                "left out {}: a folder's pickles are read only if it has no .pt file",
                words::listed(names, pickles.len())
            )
        });
        Ok(Self {
            folder: folder.to_owned(),
            files,
            warnings: Vec::from_iter(warning),
        })
    }

    fn has_pt_files(&self) -> bool {
        self.files
            .first()
            .is_some_and(|path| !is_pickle(&name_of(path)))
    }

    /// The first file that opens tells what kind of folder this is.
    fn open(self) -> Result<Arc<dyn Source>> {
        let Self {
            folder,
            files,
            mut warnings,
        } = self;
        let mut first_error = None;
        for path in &files {
            match open(path) {
                Ok(file) if file.len() == 1 => {
                    warnings.extend(warnings_of(path, &file));
                    return Ok(Arc::new(GraphFiles { files, warnings }));
                }
                Ok(file) => {
                    // It is opened again with the others, and may be large.
                    drop(file);
                    return Ok(Arc::new(SplitFiles::open(files, warnings)?));
                }
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        let cause =
            "found no graphs: the folder has neither a manifest.json nor .pt files nor pickles";
        Err(first_error.unwrap_or_else(|| Error::not_found(cause).with_path(folder)))
    }
}

impl Source for GraphFiles {
    fn len(&self) -> usize {
        self.files.len()
    }

    fn read(&self, wanted: Range<usize>, reading: Reading<'_>) -> Result<Vec<Graph>> {
        let path = &self.files[wanted.start];
        let file = open(path)?;
        if file.len() != 1 {
            let error = Error::malformed(format_args!(
                "found {} graphs, but the other files of the folder hold one each; \
                 open this file itself instead of its folder",
                file.len()
            ));
            return Err(error.with_path(path));
        }
        let graph = file.read(0..1, reading).in_file(path)?.swap_remove(0);
        Ok(vec![graph.with_source(self.own_file(wanted.start))])
    }

    /// Covers names, sizes and times: opening each file would have every job read the whole folder.
    fn fingerprint(&self) -> Result<u64> {
        let mut digest = crc32fast::Hasher::new();
        for path in &self.files {
            digest.update(file_name(path));
            // A link to nowhere is reported when its graph is read.
            if let Ok(metadata) = fs::metadata(path) {
                let modified = metadata.modified()?.duration_since(UNIX_EPOCH);
                digest.update(&metadata.len().to_le_bytes());
                digest.update(&modified.unwrap_or_default().as_secs().to_le_bytes());
            }
        }
        Ok(digest.finalize().into())
    }

    fn files(&self) -> Vec<PathBuf> {
        self.files.clone()
    }

    fn own_file(&self, index: usize) -> Option<String> {
        Some(name_of(self.files.get(index)?).into_owned())
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

fn open(path: &Path) -> Result<PtFile> {
    Checkpoint::open(path)
        .and_then(|file| PtFile::new(file, None))
        .in_file(path)
}

fn warnings_of(path: &Path, file: &PtFile) -> impl Iterator<Item = String> {
    let name = name_of(path);
    file.warnings()
        .iter()
        .map(move |warning| format!("{name}: {warning}"))
}

fn is_graph_file(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with(".pt") && !NOT_GRAPHS.contains(&name.as_str())
}

fn is_pickle(name: &str) -> bool {
    let has = |ending: &&str| strip_suffix_in_any_case(name, ending).is_some();
    PICKLE_ENDINGS.iter().any(has)
}

fn name_of(path: &Path) -> Cow<'_, str> {
    String::from_utf8_lossy(file_name(path))
}

fn file_name(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}
