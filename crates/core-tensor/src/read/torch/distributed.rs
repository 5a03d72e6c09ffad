//! What `torch.distributed.checkpoint` writes: a pickle that describes each tensor as boxes, and
//! files in which each box is a whole `torch.save` archive.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Checkpoint;
use super::pickle::{self, Input, NodeId, Pickle};
use crate::model::Layout;
use crate::read::open_files::OpenFiles;
use crate::read::pieces::Pieces;
use crate::read::{Container, Contents, Format, LeftOut, Reader, Source, StoredTensor};
use crate::support::in_file;
use crate::{DType, Error, Result, Shape};

pub(crate) const METADATA: &str = ".metadata";

struct Distributed {
    metadata: Arc<Source>,
    pickle: Pickle,
    /// Each tensor's name and description.
    tensors: Vec<(String, NodeId)>,
    /// Where each box lies, by the tensor's name and the index of the box's first element.
    places: HashMap<(String, Vec<usize>), NodeId>,
    files: HashMap<String, Result<Arc<Source>>>,
    left_out: LeftOut,
}

/// The contents, and the files that they come from.
pub(crate) fn open(folder: &Path) -> Result<(Contents, Vec<PathBuf>)> {
    let path = folder.join(METADATA);
    let checkpoint = in_file(&path, || Distributed::read(Source::open(&path)?, folder))?;
    let paths = checkpoint
        .files
        .keys()
        .map(|file| folder.join(file))
        .collect();
    let stored_len = checkpoint
        .files
        .values()
        .flatten()
        .map(|file| file.len())
        .sum();
    let names = Vec::from_iter(checkpoint.tensors.iter().map(|(name, _)| name.clone()));
    let contents = Contents::new(Format::Distributed, names, checkpoint)?;
    Ok((contents.found_at(Some(folder), stored_len), paths))
}

impl Distributed {
    fn read(metadata: Source, folder: &Path) -> Result<Self> {
        let len = metadata.len();
        let mut input = Input::new(Box::new(metadata.stream(0..len)), len, len);
        let pickle = pickle::load(&mut input)?;
        let table = |name| {
            let entries = attribute(&pickle, pickle.root, name).and_then(|id| pickle.entries(id));
            entries.ok_or_else(damaged)
        };
        // One long name or shape may be referred to any number of times.
        let mut copy_of = |text: Option<&str>| {
            let text = text.ok_or_else(damaged)?;
            input
                .charge_bytes(text.len() as u64)
                .map(|()| text.to_owned())
        };

        let (mut tensors, mut left_out) = (Vec::new(), Vec::new());
        for &[name, description] in table("state_dict_metadata")? {
            let name = copy_of(pickle.text(name))?;
            match attribute(&pickle, description, "chunks") {
                Some(_) => tensors.push((name, description)),
                None => left_out.push((name, "a pickled value".to_owned())),
            }
        }
        let (mut places, mut files, pool) = (HashMap::new(), HashMap::new(), OpenFiles::new());
        for &[index, place] in table("storage_data")? {
            let file = copy_of(text(&pickle, place, "relative_path"))?;
            files.entry(file).or_insert_with_key(|file| {
                Source::open_inside(folder, Path::new(file), &pool).map(Arc::new)
            });
            if let Some(origin) = sizes(&pickle, index, "offset") {
                places.insert((copy_of(text(&pickle, index, "fqn"))?, origin), place);
            }
        }
        drop(input);
        Ok(Self {
            metadata: Arc::new(metadata),
            pickle,
            tensors,
            places,
            files,
            left_out,
        })
    }

    fn dtype(&self, description: NodeId) -> Option<Result<DType>> {
        let pickle = &self.pickle;
        let properties = attribute(pickle, description, "properties")?;
        // Its state is a tuple since PyTorch 2.2, and a dict before.
        let first = || {
            pickle
                .sequence(pickle.object(properties)?.state?)?
                .first()
                .copied()
        };
        let dtype = attribute(pickle, properties, "dtype").or_else(first)?;
        Some(pickle.global(dtype)?.parse())
    }

    fn open_box(&self, name: &str, origin: &[usize]) -> Result<StoredTensor> {
        let pickle = &self.pickle;
        let place = self.places.get(&(name.to_owned(), origin.to_vec()));
        let place = *place.ok_or_else(damaged)?;
        let transforms = attribute(pickle, place, "transform_descriptors");
        if transforms
            .and_then(|id| pickle.sequence(id))
            .is_some_and(|all| !all.is_empty())
        {
            return Err(Error::unsupported(
                "a distributed checkpoint that is compressed or otherwise transformed \
                 (transform_descriptors) is not supported",
            ));
        }
        let number = |key| attribute(pickle, place, key).and_then(|id| pickle.size(id));
        let (start, len) = number("offset").zip(number("length")).ok_or_else(damaged)?;
        let file = text(pickle, place, "relative_path").and_then(|file| self.files.get(file));
        let file = file.ok_or_else(damaged)?.clone()?;
        let open = || {
            let archive = Source::part_of(Arc::clone(&file), start as u64, len as u64)?;
            let archive = Checkpoint::from_container(Container::identify(Arc::new(archive))?)?;
            archive.root().tensor()?.ok_or_else(damaged)
        };
        open().map_err(|error| file.locate(error))
    }
}

impl Reader for Distributed {
    fn open(&self, position: usize) -> Result<StoredTensor> {
        let (pickle, (name, description)) = (&self.pickle, &self.tensors[position]);
        let shape = Shape::try_from(sizes(pickle, *description, "size").ok_or_else(damaged)?)?;
        let dtype = self.dtype(*description).ok_or_else(damaged)??;
        shape.byte_len(dtype)?;
        let boxes = attribute(pickle, *description, "chunks").and_then(|id| pickle.sequence(id));

        let mut pieces = Vec::new();
        for &one in boxes.ok_or_else(damaged)? {
            let place = sizes(pickle, one, "offsets").zip(sizes(pickle, one, "sizes"));
            let (origin, lengths) = place.ok_or_else(damaged)?;
            // A rank that has nothing of a tensor still describes a box.
            if lengths.contains(&0) {
                continue;
            }
            let piece = self.open_box(name, &origin)?;
            if piece.dtype() != dtype || *piece.shape() != lengths[..] {
                return Err(Error::malformed(format_args!(
                    "a part is {} {}, where .metadata says {dtype} {lengths:?}",
                    piece.dtype(),
                    piece.shape()
                )));
            }
            pieces.push((origin, piece));
        }
        let layout = Layout::row_major(shape.clone());
        let pieces = Pieces { shape, pieces };
        if !pieces.cover_the_array() {
            return Err(Error::malformed(
                "the parts in .metadata do not cover the tensor, each element once",
            ));
        }
        let file = Arc::clone(&self.metadata);
        Ok(StoredTensor::assembled(dtype, layout, file, pieces))
    }

    fn left_out(&self) -> Result<LeftOut> {
        Ok(self.left_out.clone())
    }
}

fn attribute(pickle: &Pickle, object: NodeId, name: &str) -> Option<NodeId> {
    pickle.get(pickle.object(object)?.state?, name)
}

fn text<'a>(pickle: &'a Pickle, object: NodeId, name: &str) -> Option<&'a str> {
    pickle.text(attribute(pickle, object, name)?)
}

fn sizes(pickle: &Pickle, object: NodeId, name: &str) -> Option<Vec<usize>> {
    const MAX_AXES: usize = 64;

    let list = attribute(pickle, object, name)?;
    (pickle.sequence(list)?.len() <= MAX_AXES).then(|| pickle.sizes(list))?
}

fn damaged() -> Error {
    Error::malformed("the .metadata of the distributed checkpoint is damaged")
}
