//! The fields of a split, wherever they are, in blocks.

use std::ops::Range;
use std::path::{Path, PathBuf};

use core_tensor::Result;

use super::folder::Folder;
use super::stack::Stack;
use super::stored_array::BLOCK;
use super::{Flaws, RowsMut, take_fields};
use crate::model::{Geometry, names};
use crate::{Finding, FindingKind, Split, SplitOptions, SplitSpec};

pub(crate) struct SplitReader<'a> {
    pub(crate) spec: SplitSpec,
    /// One for each field.
    pub(crate) names: Vec<String>,
    /// The names of input, target and mask.
    pub(crate) keys: [Option<String>; 3],
    pub(crate) geometry: Geometry,
    /// What is wrong before any value has been read.
    pub(crate) findings: Vec<Finding>,
    pub(crate) warnings: Vec<Finding>,
    storage: Storage<'a>,
}

enum Storage<'a> {
    Folder(Folder),
    Stack(Stack),
    Memory(&'a Split),
}

impl<'a> SplitReader<'a> {
    pub(crate) fn open(root: &Path, spec: &SplitSpec, options: &SplitOptions) -> Result<Self> {
        options.validate()?;
        let path = root.join(&spec.name);
        if path.is_dir() {
            return Ok(Self::of_folder(spec, Folder::open(&path, options)?));
        }
        let mut stack = Stack::open(root, &spec.name, options)?;
        Ok(Self {
            spec: spec.clone(),
            names: std::mem::take(&mut stack.names),
            keys: stack.keys(),
            geometry: stack.schema.geometry.clone(),
            findings: std::mem::take(&mut stack.findings),
            warnings: Vec::new(),
            storage: Storage::Stack(stack),
        })
    }

    pub(crate) fn in_memory(name: &str, split: &'a Split) -> Self {
        Self {
            spec: SplitSpec::new(name),
            names: split.names().to_vec(),
            keys: names::ARRAYS.map(|name| Some(name.to_owned())),
            geometry: split.geometry.clone(),
            findings: Vec::new(),
            warnings: Vec::new(),
            storage: Storage::Memory(split),
        }
    }

    fn of_folder(spec: &SplitSpec, mut folder: Folder) -> Self {
        let stacked = folder.stacked.take().map(|(file, reason)| {
            Finding::new(FindingKind::Stacked, &spec.name, reason).in_file(file)
        });
        Self {
            spec: spec.clone(),
            names: folder.names(),
            keys: folder.keys.clone(),
            geometry: folder.schema.geometry.clone(),
            findings: Vec::new(),
            warnings: stacked.into_iter().collect(),
            storage: Storage::Folder(folder),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.names.len()
    }

    pub(crate) fn is_folder(&self) -> bool {
        matches!(self.storage, Storage::Folder(_))
    }

    /// The files that are read.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        match &self.storage {
            Storage::Folder(folder) => folder.paths(),
            Storage::Stack(stack) => stack.paths(),
            Storage::Memory(_) => Vec::new(),
        }
    }

    /// A finding in one field.
    pub(crate) fn finding(&self, kind: FindingKind, field: usize, message: &str) -> Finding {
        Finding::new(kind, &self.spec.name, message).in_file(self.names[field].clone())
    }

    /// All fields in order, in parts that are each worth a task and small enough for a core's cache.
    pub(crate) fn blocks(&self) -> Vec<Range<usize>> {
        /// Opening a file costs as much as reading thousands of values.
        const MAX_FILES: usize = 64;
        if let Storage::Stack(stack) = &self.storage {
            return stack.blocks();
        }
        let [input_size, size, _] = self.geometry.sizes();
        let step = BLOCK.div_ceil(size.max(input_size)).min(MAX_FILES);
        let firsts = (0..self.len()).step_by(step);
        firsts
            .map(|first| first..self.len().min(first + step))
            .collect()
    }

    /// Reads one of the [`blocks`](Self::blocks). An error means that its field is unreadable.
    pub(crate) fn read(&self, fields: Range<usize>, mut rows: RowsMut<'_>) -> Vec<Result<Flaws>> {
        let sizes = self.geometry.sizes();
        match &self.storage {
            Storage::Folder(folder) => {
                let read = |field| folder.read(field, take_fields(&mut rows, 1, sizes));
                fields.map(read).collect()
            }
            Storage::Stack(stack) => match stack.read(fields.clone(), rows) {
                Ok(flaws) => flaws.into_iter().map(Ok).collect(),
                Err(error) => vec![Err(error); fields.len()],
            },
            Storage::Memory(split) => {
                for ((out, values), size) in rows.into_iter().zip(split.values()).zip(sizes) {
                    out.copy_from_slice(&values[fields.start * size..fields.end * size]);
                }
                vec![Ok(Flaws::default()); fields.len()]
            }
        }
    }
}
