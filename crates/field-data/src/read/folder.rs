//! A split that is a folder, with one `.npz` file for each field.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use core_tensor::support::{Listed, list_folder, strip_suffix_in_any_case};
use core_tensor::{Error, ErrorKind, Format, Result, TensorFile};

use super::lookup::lookup_key;
use super::rows::read_values;
use super::schema::{Example, Schema};
use super::{Flaw, Flaws, RowsMut, StoredArray};
use crate::model::Role;
use crate::{FindingKind, SplitOptions};

/// The grid is the most common one among this many files, spread evenly over the folder.
const SAMPLED_FILES: usize = 31;
/// An array with more elements that is refused anyway is not worth reading for its checksum.
const MAX_MISMATCH_VERIFIED: usize = 1 << 22;

pub(super) struct Folder {
    /// In byte order, never a "natural" one: the query schedule depends on Python's.
    files: Vec<Listed>,
    path: PathBuf,
    pub(super) keys: [Option<String>; 3],
    pub(super) schema: Schema,
    /// The first file, if it seems to hold many fields, with the reason.
    pub(super) stacked: Option<(String, String)>,
}

impl Folder {
    pub(super) fn open(path: &Path, options: &SplitOptions) -> Result<Self> {
        if options.steps_as_fields {
            let message = "only the steps of a stack can be fields, and this is a folder";
            return Err(Error::invalid_argument(message).with_path(path));
        }
        let is_field = |name: &str| strip_suffix_in_any_case(name, ".npz").is_some();
        let mut folder = Self {
            files: list_folder(path, is_field)?,
            path: path.to_owned(),
            keys: Role::ALL.map(|role| options.key(role).map(str::to_owned)),
            schema: Schema::of_folder(options, [None, None])?,
            stacked: None,
        };
        if options.convert {
            folder.schema = Schema::of_folder(options, folder.common_shapes(options)?)?;
        }
        folder.stacked = folder.first_if_stacked(options);
        Ok(folder)
    }

    pub(super) fn names(&self) -> Vec<String> {
        let names = self.files.iter().map(|file| file.name.to_string_lossy());
        names.map(String::from).collect()
    }

    pub(super) fn paths(&self) -> Vec<PathBuf> {
        self.files
            .iter()
            .map(|file| self.path.join(&file.name))
            .collect()
    }

    /// Reads each array that fits the schema. An error means that the file is unreadable.
    pub(super) fn read(&self, index: usize, rows: RowsMut<'_>) -> Result<Flaws> {
        let file = self.file(index)?;
        let mut flaws = Flaws::default();
        for (role, row) in Role::ALL.into_iter().zip(rows) {
            match &self.keys[role as usize] {
                Some(key) => flaws[role as usize] = self.read_array(&file, key, role, row)?,
                None => row.fill(1.0),
            }
        }
        Ok(flaws)
    }

    fn read_array(
        &self,
        file: &Arc<TensorFile>,
        key: &str,
        role: Role,
        row: &mut [f32],
    ) -> Result<Option<Flaw>> {
        let array = match lookup_key(file, key) {
            Ok(array) => array,
            // Slices may fit one file and not the next.
            Err(error) if error.kind() == ErrorKind::InvalidArgument => {
                return Ok(Some(Flaw::new(FindingKind::Shape, error.message())));
            }
            Err(error) => return Flaw::from_lookup(error).map(Some),
        };
        if let Some(flaw) = self.schema.mismatch(role, array.dtype(), array.shape()) {
            // Damage to a header can look like a wrong dtype or shape.
            if array.shape().iter().product::<usize>() <= MAX_MISMATCH_VERIFIED {
                array.verify()?;
            }
            return Ok(Some(flaw));
        }
        let mut overflows = read_values(&array, 1, self.schema.geometry.target.numbering(), row)?;
        array.verify()?;
        Ok(overflows.pop().map(|(_, flaw)| flaw))
    }

    fn file(&self, index: usize) -> Result<Arc<TensorFile>> {
        let listed = &self.files[index];
        let path = self.path.join(&listed.name);
        // Opening anything else, such as a pipe, could block for ever.
        if !listed.is_file && !path.metadata()?.is_file() {
            return Err(Error::malformed("not a regular file"));
        }
        let file = TensorFile::open(path)?;
        if file.format() != Format::Npz {
            return Err(Error::malformed(
                "this is a tensor file, but no .npz archive",
            ));
        }
        Ok(Arc::new(file))
    }

    /// The arrays of a file that can be found. What is wrong with the others shows when it is read.
    fn arrays(&self, index: usize) -> [Option<StoredArray>; 3] {
        let file = self.file(index).ok();
        self.keys
            .each_ref()
            .map(|key| lookup_key(file.as_ref()?, key.as_ref()?).ok())
    }

    /// The most common shapes of inputs and of targets. Any grid counts for more than flat arrays.
    fn common_shapes(&self, options: &SplitOptions) -> Result<[Option<Example>; 2]> {
        let step = self.files.len().div_ceil(SAMPLED_FILES).max(1);
        let sample: Vec<_> = (0..self.files.len())
            .step_by(step)
            .map(|index| self.arrays(index).map(|array| Example::of(&array?, 0)))
            .collect();
        let sizes = Schema::folder_sizes(options)?;
        Ok([0, 1].map(|role| {
            let found = sample.iter().filter_map(|examples| examples[role].as_ref());
            let found = found.filter(|example| example.values() == sizes[role]);
            let votes = |example: &Example| found.clone().filter(|&other| other == example).count();
            // Of equal maxima the last is taken, hence the reversal.
            let common = found
                .clone()
                .rev()
                .max_by_key(|example| (!example.is_flat(), votes(example)));
            common.cloned()
        }))
    }

    fn first_if_stacked(&self, options: &SplitOptions) -> Option<(String, String)> {
        let name = self.files.first()?.name.to_string_lossy();
        let [_, target, _] = self.arrays(0);
        let target = target?;
        let [count @ (2..), field @ ..] = target.shape() else {
            return None;
        };
        let has_fields_of_the_size =
            field.iter().product::<usize>() == self.schema.geometry.target.values();
        let is_explained = options.shape.is_some() || options.channel_axis.is_some();
        let is_alone = self.files.len() == 1 && !field.is_empty() && !is_explained;
        let reason = format!(
            "this looks like a stack of {count} fields of shape {field:?}, but counts as one"
        );
        (has_fields_of_the_size || is_alone).then(|| (name.into_owned(), reason))
    }
}
