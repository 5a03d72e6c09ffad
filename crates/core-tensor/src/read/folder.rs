//! Finds out what a folder holds: a model, a distributed checkpoint, or one `.npy` for each array.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Contents, Format, LeftOut, Reader, Source, Storage, StoredTensor};
use super::{npy, sharded, single, torch};
use crate::support::{in_file, list_folder, strip_suffix_in_any_case, words};
use crate::{Error, Result};

/// What transformers, diffusers and PEFT call a model's only file, in the order of preference.
const SAFETENSORS_MODELS: [&str; 3] = [
    "model.safetensors",
    "diffusion_pytorch_model.safetensors",
    "adapter_model.safetensors",
];
const TORCH_MODELS: [&str; 3] = [
    "pytorch_model.bin",
    "diffusion_pytorch_model.bin",
    "adapter_model.bin",
];
const INDEX: &str = ".index.json";
const NPY: &str = ".npy";
/// A file with such an ending is named when it is not read. Configurations and the like are not.
const TENSOR_ENDINGS: [&str; 18] = [
    ".bin",
    ".ckpt",
    ".distcp",
    ".gguf",
    ".gz",
    ".h5",
    ".hdf5",
    ".mat",
    ".msgpack",
    ".npy",
    ".npz",
    ".onnx",
    ".ot",
    ".pickle",
    ".pkl",
    ".pt",
    ".pth",
    ".safetensors",
];

pub(super) fn open(folder: &Path) -> Result<Contents> {
    in_file(folder, || {
        let listed = list_folder(folder, |_| true)?;
        let names = listed.iter().filter_map(|file| file.name.to_str());
        let has = |wanted| names.clone().any(|name| name == wanted);
        let visible = Vec::from_iter(names.clone().filter(|name| !name.starts_with('.')));

        if let Some(name) = find_model(&visible)? {
            let source = Source::open(&folder.join(name))?;
            if ends_with(name, INDEX) {
                return open_index(&source).map_err(|error| source.locate(error));
            }
            let used = vec![folder.join(name)];
            return Ok(InFolder::wrap(single::open(source)?, folder, used));
        }
        let (contents, used) = if has(torch::DISTRIBUTED_METADATA) {
            torch::open_distributed(folder)?
        } else {
            Arrays::open(folder, &visible)?
        };
        Ok(InFolder::wrap(contents, folder, used))
    })
}

/// Opens a sharded checkpoint by its index.
pub(super) fn open_index(index: &Source) -> Result<Contents> {
    let (contents, shards) = sharded::open(index)?;
    let folder = index.path().and_then(Path::parent).unwrap_or(Path::new(""));
    Ok(InFolder::wrap(contents, folder, shards))
}

/// The index or the only file of a model. Of a model in two formats, that of safetensors.
fn find_model<'a>(names: &[&'a str]) -> Result<Option<&'a str>> {
    for (models, index) in [
        (SAFETENSORS_MODELS, ".safetensors.index.json"),
        (TORCH_MODELS, INDEX),
    ] {
        let is_model = |name: &&str| models.contains(name) || ends_with(name, index);
        match Vec::from_iter(names.iter().copied().filter(is_model))[..] {
            [] => {}
            [name] => return Ok(Some(name)),
            // Saving twice leaves both, and libraries disagree on which of them to load.
            ref several => {
                return Err(Error::invalid_argument(format_args!(
                    "the folder has several models or indexes; name one of {}",
                    words::listed(several, several.len())
                )));
            }
        }
    }
    Ok(None)
}

fn ends_with(name: &str, ending: &str) -> bool {
    strip_suffix_in_any_case(name, ending).is_some()
}

fn may_hold_tensors(name: &str) -> bool {
    TENSOR_ENDINGS.iter().any(|ending| ends_with(name, ending))
}

/// A folder's `.npy` files. Each is opened when it is asked for, so any number needs no descriptor.
struct Arrays(Vec<PathBuf>);

impl Arrays {
    /// The contents, and the files that they come from.
    fn open(folder: &Path, names: &[&str]) -> Result<(Contents, Vec<PathBuf>)> {
        let (stems, paths): (Vec<_>, Vec<_>) = names
            .iter()
            .filter_map(|name| Some((strip_suffix_in_any_case(name, NPY)?, name)))
            .map(|(stem, name)| (stem.to_owned(), folder.join(name)))
            .unzip();
        if paths.is_empty() {
            let others = Vec::from_iter(names.iter().filter(|name| may_hold_tensors(name)));
            let such_as = match others.len() {
                0 => String::new(),
                count => format!(": {}", words::listed(others, count)),
            };
            return Err(Error::not_found(format_args!(
                "the folder has no model.safetensors, *.index.json, .metadata or *.npy; \
                 name one tensor file{such_as}"
            )));
        }
        let lens = paths.iter().flat_map(fs::metadata).map(|file| file.len());
        let contents = Contents::new(Format::NpyFolder, stems, Self(paths.clone()))?;
        Ok((
            contents.unordered().found_at(Some(folder), lens.sum()),
            paths,
        ))
    }
}

impl Reader for Arrays {
    fn open(&self, position: usize) -> Result<StoredTensor> {
        let path = &self.0[position];
        in_file(path, || {
            npy::open(Storage::whole(Source::open(path)?.into()))
        })
    }
}

/// Adds to some contents the files and folders beside them that were not read.
struct InFolder {
    inner: Contents,
    folder: PathBuf,
    /// Sorted.
    used: Vec<PathBuf>,
}

impl InFolder {
    fn wrap(inner: Contents, folder: &Path, mut used: Vec<PathBuf>) -> Contents {
        used.sort_unstable();
        Contents {
            reader: Arc::new(Self {
                inner: inner.clone(),
                folder: folder.to_owned(),
                used,
            }),
            ..inner
        }
    }

    fn unused(&self) -> Result<LeftOut> {
        let mut unused = Vec::new();
        // The folder of a bare file name is empty.
        for entry in fs::read_dir(Path::new(".").join(&self.folder))? {
            let name = entry?.file_name();
            let (path, name) = (self.folder.join(&name), name.to_string_lossy());
            // A shard may lie in a subfolder.
            let next = self
                .used
                .get(self.used.partition_point(|used| *used < path));
            if name.starts_with('.') || next.is_some_and(|used| used.starts_with(&path)) {
                continue;
            }
            if path.is_dir() {
                unused.push((format!("{name}/"), "a folder that is not read".to_owned()));
            } else if may_hold_tensors(&name) {
                unused.push((name.into_owned(), "a file that is not read".to_owned()));
            }
        }
        unused.sort_unstable();
        Ok(unused)
    }
}

impl Reader for InFolder {
    fn open(&self, position: usize) -> Result<StoredTensor> {
        self.inner.open(position)
    }

    fn left_out(&self) -> Result<LeftOut> {
        let unused = in_file(&self.folder, || self.unused())?;
        Ok([unused, self.inner.left_out()?].concat())
    }

    fn with_plain_numbers(&self) -> Result<Option<Contents>> {
        let inner = self.inner.with_plain_numbers()?;
        Ok(Some(Self::wrap(inner, &self.folder, self.used.clone())))
    }
}
