//! A checkpoint in several files, as Hugging Face stores large models.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

use super::open_files::OpenFiles;
use super::{Contents, Format, LeftOut, Reader, Source, StoredTensor, single};
use crate::io::TextReader;
use crate::support::{Limit, list_folder, natural_key, parse_json, strip_suffix_in_any_case};
use crate::{Error, Result};

const INDEX_BYTES: Limit = Limit::new(100_000_000, "bytes in a checkpoint index");

#[derive(Deserialize)]
struct Index {
    weight_map: BTreeMap<String, PathBuf>,
}

/// The index in a model's folder. Where the model is there in two formats, that of safetensors.
pub(super) fn find_index(folder: &Path) -> Result<PathBuf> {
    let ends_with = |name: &str, end| strip_suffix_in_any_case(name, end).is_some();
    let listed = list_folder(folder, |name| ends_with(name, ".index.json"))?;
    let mut names: Vec<_> = listed
        .into_iter()
        .filter_map(|file| file.name.into_string().ok())
        .collect();
    let is_preferred = |name: &String| ends_with(name, ".safetensors.index.json");
    if names.iter().any(is_preferred) {
        names.retain(is_preferred);
    }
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

/// The tensors of several files.
struct Shards {
    shards: Vec<Contents>,
    /// For each tensor, its shard and its position there.
    places: Vec<(usize, usize)>,
}

pub(super) fn open(index: &Source) -> Result<Contents> {
    let contents = Shards::join(open_shards(index)?)?;
    let stored_len = contents.stored_len;
    Ok(contents.found_at(index.path(), stored_len))
}

impl Shards {
    fn join(mut shards: Vec<Contents>) -> Result<Contents> {
        shards.sort_by_cached_key(|shard| {
            let path = shard.path.as_deref().unwrap_or(Path::new(""));
            natural_key(path.as_os_str().as_encoded_bytes())
        });
        let (mut names, mut places) = (Vec::new(), Vec::new());
        for (number, shard) in shards.iter().enumerate() {
            for (name, position) in shard.in_order() {
                names.push(name.to_owned());
                places.push((number, position));
            }
        }
        Ok(Contents {
            is_ordered: shards.iter().all(|shard| shard.is_ordered),
            stored_len: shards.iter().map(|shard| shard.stored_len).sum(),
            ..Contents::new(Format::Sharded, names, Self { shards, places })?
        })
    }
}

impl Reader for Shards {
    fn open(&self, position: usize) -> Result<StoredTensor> {
        let (shard, position) = self.places[position];
        self.shards[shard].open(position)
    }

    fn left_out(&self) -> Result<LeftOut> {
        let each: Result<Vec<_>> = self.shards.iter().map(Contents::left_out).collect();
        Ok(each?.concat())
    }

    fn with_plain_numbers(&self) -> Result<Option<Contents>> {
        let each = self.shards.iter().map(Contents::with_plain_numbers);
        Self::join(each.collect::<Result<_>>()?).map(Some)
    }
}

/// Opens the shards, and checks that they hold exactly what the index says.
fn open_shards(source: &Source) -> Result<Vec<Contents>> {
    let index = read_index(source)?;
    let folder = source
        .path()
        .and_then(Path::parent)
        .ok_or_else(|| Error::unsupported("a sharded checkpoint can only be opened by its path"))?;
    let mut names_by_file = BTreeMap::<&Path, Vec<&str>>::new();
    for (name, file) in &index.weight_map {
        names_by_file.entry(file).or_default().push(name);
    }
    let pool = OpenFiles::new();
    let open = |(file, names): (&Path, Vec<&str>)| open_shard(folder, file, &names, &pool);
    names_by_file.into_iter().map(open).collect()
}

fn read_index(source: &Source) -> Result<Index> {
    let text = INDEX_BYTES.read_to_end(TextReader::new(source.stream(0..source.len()))?)?;
    parse_json(&text, "tensor file or checkpoint index")
}

/// `names` is sorted.
fn open_shard(folder: &Path, file: &Path, names: &[&str], pool: &OpenFiles) -> Result<Contents> {
    let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if !file.components().all(stays_inside) {
        return Err(Error::malformed(format_args!(
            "the shard {} lies outside the index's folder",
            file.display()
        )));
    }
    let path = folder.join(file);
    let shard = single::open(Source::open_among(&path, pool)?)?;
    let fault = if let Some(name) = names
        .iter()
        .find(|name| !shard.positions.contains_key(**name))
    {
        format!("the shard lacks tensor `{name}`, which the index puts here")
    } else if let Some(name) = shard
        .positions
        .keys()
        .find(|name| names.binary_search(&name.as_str()).is_err())
    {
        format!("the shard holds tensor `{name}`, which the index does not put here")
    } else {
        return Ok(shard);
    };
    Err(Error::malformed(fault).with_path(path))
}
