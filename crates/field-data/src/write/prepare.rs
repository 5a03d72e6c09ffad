//! A split, checked and packed into one file without being held in memory.

mod options;
mod report;

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use core_tensor::Result;
use core_tensor::io::Tracker;
use core_tensor::support::{InFile, refuse_to_overwrite};
use rayon::prelude::*;

pub use options::PrepareOptions;
pub use report::PrepareReport;

use super::saved::{TransformSlots, write_table};
use super::tensor_output::{Plan, Slot, TensorOutput};
use crate::analyse::{Inspection, inspect};
use crate::model::{Role, names};
use crate::read::{Folder, Rows};
use crate::train::{Targets, fit};
use crate::{CheckReport, SplitOptions, SplitSpec, Unit};

/// A thread writes about this many values of each array at a time, while they are in its cache.
const BLOCK: usize = 1 << 16;

/// Checks a split and writes it, with its target transform, to the safetensors file `out`.
///
/// The file holds `inputs`, `targets` (not normalised), `masks`, `target_mean`, `target_std`, the
/// names and, on request, `coordinates`. [`Split::open`](crate::Split::open) and
/// [`TargetTransform::open`](crate::TargetTransform::open) read it. The split may be larger than
/// memory. If it has findings, the report lists them and nothing is written.
///
/// # Errors
/// `FailedCheck` if a transform is to be fitted and all targets are equal. Otherwise: the folder
/// is missing, the options are impossible, `out` is one of the split's files, or it cannot be
/// written. An earlier file is then intact.
pub fn prepare(
    root: impl AsRef<Path>,
    split: &SplitSpec,
    out: impl AsRef<Path>,
    options: &PrepareOptions,
) -> crate::Result<PrepareReport> {
    options.validate()?;
    let folder = Folder::list(root.as_ref(), split)?;
    Ok(prepare_folder(&folder, out.as_ref(), options)?)
}

fn prepare_folder(folder: &Folder, out: &Path, options: &PrepareOptions) -> Result<PrepareReport> {
    let (count, points) = (folder.len(), options.split.points);
    let features = options.features()?;
    refuse_to_overwrite(out, folder.paths().chain(options.transform_file.clone()))?;

    let mut plan = Plan::new(out).with_checksums();
    let listed = serde_json::json!(folder.names());
    plan.metadata(names::NAMES_KEY, listed.to_string());
    let transform_slots = TransformSlots::new(&mut plan, points)?;
    let [inputs, targets, masks] = names::ARRAYS.map(|name| plan.tensor(name, &[count, points]));
    let arrays = [inputs?, targets?, masks?];
    let features = match features {
        Some(table) => Some((plan.tensor(names::COORDINATES, table.shape())?, table)),
        None => None,
    };
    let output = plan.create()?;

    let packer = Packer {
        folder,
        options: &options.split,
        output: &output,
        arrays,
    };
    let check = packer.pack()?;
    if !check.passed() {
        return Ok(PrepareReport::new(check, None));
    }
    let transform = match &options.transform {
        Some(transform) => transform.clone(),
        None => fit(&packer, count, points).in_file(&folder.path)?,
    };
    transform_slots.write(&output, &transform)?;
    if let Some((slot, table)) = features {
        write_table(&output, slot, &table)?;
    }
    output.commit()?;
    Ok(PrepareReport::new(check, Some(transform)))
}

/// Moves a folder's fields to their places in the output.
struct Packer<'a> {
    folder: &'a Folder,
    options: &'a SplitOptions,
    output: &'a TensorOutput,
    arrays: [Slot<f32>; 3],
}

impl Packer<'_> {
    fn pack(&self) -> Result<CheckReport> {
        let (count, points) = (self.folder.len(), self.options.points);
        let tracker = self.options.monitor.start(Unit::Items, Some(count as u64));
        let step = BLOCK.div_ceil(points).min(count.max(1));
        let pack_from = |rows: &mut Result<Rows>, first: usize| {
            let rows = rows.as_mut().map_err(|error| error.clone())?;
            self.pack_block(first..count.min(first + step), rows, &tracker)
        };
        let blocks = (0..count)
            .into_par_iter()
            .step_by(step)
            .map_init(|| Rows::new(step, points), pack_from)
            .collect::<Result<Vec<_>>>()?;

        let mut report = CheckReport::new();
        report.add_split(self.folder, blocks.into_iter().flatten());
        Ok(report)
    }

    fn pack_block(
        &self,
        files: Range<usize>,
        rows: &mut Rows,
        tracker: &Tracker,
    ) -> Result<Vec<Inspection>> {
        let points = self.options.points;
        let mut inspections = Vec::with_capacity(files.len());
        for (row, file) in files.clone().enumerate() {
            let row = rows
                .as_mut()
                .map(|array| &mut array[row * points..][..points]);
            inspections.push(inspect(self.folder, file, self.options, row));
            tracker.advance(1)?;
        }
        if inspections.iter().all(Inspection::passed) {
            for (slot, values) in self.arrays.into_iter().zip(&rows.0) {
                self.output
                    .write(slot, files.start * points, &values[..files.len() * points])?;
            }
        }
        Ok(inspections)
    }
}

/// The targets come back from the output, which the page cache usually still holds.
impl Targets for Packer<'_> {
    type Value = f32;

    fn fetch(&self, range: Range<usize>) -> Result<Cow<'_, [f32]>> {
        let mut values = vec![0.0; range.len()];
        self.output
            .read(self.arrays[Role::Target as usize], range.start, &mut values)?;
        Ok(Cow::Owned(values))
    }
}
