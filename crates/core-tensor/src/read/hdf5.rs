//! HDF5 files, and MATLAB 7.3 files, which are HDF5 inside.
//!
//! hdf5-pure reads the structure: groups, types, and where each chunk lies. The elements are read
//! here, so that any box of them can be read, in parallel and within limits.

mod chunked;
mod dataset;
mod datatype;
mod filters;
mod library;
mod links;
mod matlab;
mod metadata;
mod walk;

use std::sync::{Arc, Mutex, PoisonError};

use library::Library;
use walk::Tree;

use super::{Contents, Format, LeftOut, Reader, Source, StoredTensor};
use crate::{Error, Result};

struct Hdf5 {
    source: Arc<Source>,
    /// Threads take turns at the library, which is quick and reads no elements.
    structure: Mutex<(Library, Tree)>,
}

pub(super) fn open(source: Arc<Source>, format: Format) -> Result<Contents> {
    let library = Library::new(Arc::clone(&source));
    let (names, tree) = library.run(|| walk::list(&library, format == Format::Mat))?;
    let reader = Hdf5 {
        source: Arc::clone(&source),
        structure: Mutex::new((library, tree)),
    };
    let contents = Contents::new(format, names, reader)?;
    Ok(contents.unordered().found_in(&source))
}

impl Hdf5 {
    fn with_tree<T>(&self, work: impl FnOnce(&Tree) -> Result<T>) -> Result<T> {
        let structure = self.structure.lock();
        let (library, tree) = &*structure.unwrap_or_else(PoisonError::into_inner);
        library.run(|| work(tree))
    }
}

impl Reader for Hdf5 {
    fn open(&self, position: usize) -> Result<StoredTensor> {
        self.with_tree(|tree| {
            let array = tree.arrays[position].as_ref().map_err(Error::clone)?;
            if tree.is_matlab {
                matlab::open(array, &self.source)
            } else {
                dataset::open(array, datatype::descr(array)?, &self.source)
            }
        })
    }

    fn left_out(&self) -> Result<LeftOut> {
        self.with_tree(|tree| Ok([tree.left_out.clone(), tree.attributes()].concat()))
    }

    fn explain_absence(&self, name: &str) -> Result<()> {
        self.with_tree(|tree| super::mat::explain_absence(&tree.left_out, name))
    }
}
