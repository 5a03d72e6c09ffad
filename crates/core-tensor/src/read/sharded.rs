//! A checkpoint in several files, as Hugging Face stores large models.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

use super::{Source, TensorFile};
use crate::io::TextReader;
use crate::{Error, Position, Result};

const MAX_INDEX_LEN: u64 = 100_000_000;

#[derive(Deserialize)]
struct Index {
    weight_map: BTreeMap<String, PathBuf>,
}

/// The index in a model's folder. Where the model is there in two formats, that of safetensors.
pub(super) fn find_index(folder: &Path) -> Result<PathBuf> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        names.extend(entry?.file_name().into_string());
    }
    let ends_with = |name: &String, end: &str| name.to_ascii_lowercase().ends_with(end);
    names.retain(|name| ends_with(name, ".index.json") && !name.starts_with("._"));
    if names
        .iter()
        .any(|name| ends_with(name, ".safetensors.index.json"))
    {
        names.retain(|name| ends_with(name, ".safetensors.index.json"));
    }
    names.sort_unstable();
    match &names[..] {
        [name] => Ok(folder.join(name)),
        [] => Err(Error::not_found(
            "the folder has no *.index.json; name one tensor file",
        )),
        _ => Err(Error::invalid_argument(format_args!(
            "the folder has several indexes; name one of {}",
            names.join(", ")
        ))),
    }
}

/// Opens the shards, and checks that they hold exactly what the index says.
pub(super) fn open_shards(source: &Source) -> Result<Vec<TensorFile>> {
    let index = read_index(source)?;
    let folder = source
        .path()
        .and_then(Path::parent)
        .ok_or_else(|| Error::unsupported("a sharded checkpoint can only be opened by its path"))?;
    let mut names_by_file = BTreeMap::<&Path, Vec<&str>>::new();
    for (name, file) in &index.weight_map {
        names_by_file.entry(file).or_default().push(name);
    }
    let open = |(file, names): (&Path, Vec<&str>)| open_shard(folder, file, &names);
    names_by_file.into_iter().map(open).collect()
}

fn read_index(source: &Source) -> Result<Index> {
    let mut text = Vec::new();
    let reader = TextReader::new(source.stream(0..source.len()))?;
    if reader.take(MAX_INDEX_LEN + 1).read_to_end(&mut text)? as u64 > MAX_INDEX_LEN {
        return Err(Error::limit_exceeded(format_args!(
            "the checkpoint index is above the limit of {MAX_INDEX_LEN} bytes"
        )));
    }
    serde_json::from_slice(&text).map_err(|error| {
        Error::malformed(&error)
            .context("this is neither a tensor file nor a checkpoint index")
            .with_position(Position::Line(error.line() as u64))
    })
}

/// `names` is sorted.
fn open_shard(folder: &Path, file: &Path, names: &[&str]) -> Result<TensorFile> {
    let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if !file.components().all(stays_inside) {
        return Err(Error::malformed(format_args!(
            "the shard {} lies outside the index's folder",
            file.display()
        )));
    }
    let path = folder.join(file);
    let shard = TensorFile::open_shard(&path)?;
    let fault = if let Some(name) = names.iter().find(|name| !shard.contains(name)) {
        format!("the shard lacks tensor `{name}`, which the index puts here")
    } else if let Some(name) = shard
        .names()
        .find(|name| names.binary_search(name).is_err())
    {
        format!("the shard holds tensor `{name}`, which the index does not put here")
    } else {
        return Ok(shard);
    };
    Err(Error::malformed(fault).with_path(path))
}
