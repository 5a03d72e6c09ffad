//! A checkpoint in several files, as Hugging Face stores large models.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::open_files::OpenFiles;
use super::{Contents, Format, LeftOut, Reader, Source, StoredTensor, single};
use crate::io::TextReader;
use crate::support::{Limit, natural_key, parse_json};
use crate::{Error, Result};

const INDEX_BYTES: Limit = Limit::new(100_000_000, "bytes in a checkpoint index");

#[derive(Deserialize)]
struct Index {
    weight_map: BTreeMap<String, PathBuf>,
}

/// The tensors of several files.
struct Shards {
    shards: Vec<Contents>,
    /// For each tensor, its shard and its position there.
    places: Vec<(usize, usize)>,
}

/// The contents, and the files that they come from.
pub(super) fn open(index: &Source) -> Result<(Contents, Vec<PathBuf>)> {
    let shards = open_shards(index)?;
    let paths = shards
        .iter()
        .filter_map(|shard| shard.path.clone())
        .collect();
    let contents = Contents {
        path: index.path().map(Path::to_owned),
        ..Shards::join(shards)?
    };
    Ok((contents, paths))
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
    let shard = single::open(Source::open_inside(folder, file, pool)?)?;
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
    Err(Error::malformed(fault).with_path(folder.join(file)))
}
