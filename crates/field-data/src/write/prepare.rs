//! A split, checked and packed into one file without being held in memory.

mod options;
mod report;
mod statistics;

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use core_tensor::Result;
use core_tensor::support::{InFile, refuse_to_overwrite};

pub use options::PrepareOptions;
pub use report::PrepareReport;

use super::saved::{record_shape, write_array};
use super::tensor_output::{Plan, Slot, TensorOutput};
use crate::analyse::{Inspection, scan};
use crate::model::{Geometry, Role, names};
use crate::read::SplitReader;
use crate::train::{Table, Tables};
use crate::{CheckReport, SplitOptions, SplitSpec, Unit};
use statistics::Statistics;

/// Checks a split and writes it, with its statistics, to the safetensors file `out`.
///
/// The file holds `inputs`, `targets` and `masks` (none of them normalised), their shapes and names,
/// the target transform and, on request, normalisers and `coordinates`.
/// [`Split::open`](crate::Split::open), [`TargetTransform::open`](crate::TargetTransform::open) and
/// [`Normaliser::open_targets`](crate::Normaliser::open_targets) read it. The split may be larger
/// than memory. If it has findings, the report lists them and nothing is written.
///
/// ```
/// use field_data::{Normalisation, PrepareOptions, Split, SplitOptions, SplitSpec, prepare};
///
/// # let folder = tempfile::tempdir()?;
/// # let out = folder.path().join("train.safetensors");
/// let files = SplitOptions::new().keys("u[:, 0]", "u[:, -1]", None).convert(true);
/// let options = PrepareOptions::new().split_options(files).normalise_inputs(Normalisation::Global);
/// let report = prepare("tests/fixtures/stacks", &SplitSpec::new("waves.npz"), &out, &options)?;
/// assert!(report.passed());
/// assert_eq!(Split::open(&out)?.fields(), 6);
/// # Ok::<(), field_data::Error>(())
/// ```
///
/// # Errors
/// `FailedCheck` if a transform must be fitted and all targets are equal.
///
/// It is also an error if the split is missing, the options are invalid, the given statistics are
/// for another grid, or `out` is one of the inputs or cannot be written. An earlier file at `out`
/// is then intact.
pub fn prepare(
    root: impl AsRef<Path>,
    split: &SplitSpec,
    out: impl AsRef<Path>,
    options: &PrepareOptions,
) -> crate::Result<PrepareReport> {
    let (root, out) = (root.as_ref(), out.as_ref());
    let reader = SplitReader::open(root, split, &options.split)?;
    refuse_to_overwrite(out, reader.paths().iter().chain(&options.transform_file))?;
    Ok(write_split(&reader, &root.join(&split.name), out, options)?)
}

fn write_split(
    reader: &SplitReader<'_>,
    path: &Path,
    out: &Path,
    options: &PrepareOptions,
) -> Result<PrepareReport> {
    let (count, geometry) = (reader.len(), &reader.geometry);
    // Without a field, the shapes are only guesses.
    if count == 0 {
        return Ok(PrepareReport::new(
            CheckReport::of(reader, Vec::new()),
            None,
        ));
    }
    let features = options.features(geometry)?;

    let mut plan = Plan::new(out).with_checksums();
    describe(&mut plan, &reader.names, geometry);
    let statistics = Statistics::plan(&mut plan, options, reader)?;
    let [input_size, size, _] = geometry.sizes();
    if input_size != size || !statistics.has_transform() {
        plan.require_version_2();
    }
    let slot = |role: Role| {
        let shape = [count, geometry.shape(role).values()];
        plan.tensor(names::ARRAYS[role as usize], &shape)
    };
    let [inputs, targets, masks] = Role::ALL.map(slot);
    let slots = [inputs?, targets?, masks?];
    let features = match features {
        Some(table) => Some((plan.tensor(names::COORDINATES, table.shape())?, table)),
        None => None,
    };
    let output = plan.create()?;

    let check = pack(reader, &options.split, &output, slots)?;
    if !check.passed() {
        return Ok(PrepareReport::new(check, None));
    }
    let written = slots.map(|slot| Written(&output, slot));
    let tables = Tables {
        arrays: written.each_ref(),
        fields: count,
        geometry,
    };
    let transform = statistics.write(&output, &tables).in_file(path)?;
    if let Some((slot, table)) = features {
        write_array(&output, slot, &table)?;
    }
    output.commit()?;
    Ok(PrepareReport::new(check, transform))
}

fn describe(plan: &mut Plan, field_names: &[String], geometry: &Geometry) {
    plan.metadata(names::NAMES_KEY, serde_json::json!(field_names).to_string());
    for role in [Role::Input, Role::Target] {
        record_shape(plan, role, geometry.known_shape(role));
    }
    if geometry.is_masked {
        plan.metadata(names::MASKED_KEY, "true".to_owned());
    }
}

/// Checks the fields, and moves each block of sound ones to its place in the output.
fn pack(
    reader: &SplitReader<'_>,
    options: &SplitOptions,
    output: &TensorOutput,
    slots: [Slot<f32>; 3],
) -> Result<CheckReport> {
    let tracker = options
        .monitor
        .start(Unit::Items, Some(reader.len() as u64));
    let sizes = reader.geometry.sizes();
    let inspections = scan(reader, options, &tracker, |fields, inspections, rows| {
        if inspections.iter().all(Inspection::passed) {
            for ((slot, values), size) in slots.into_iter().zip(rows).zip(sizes) {
                output.write(slot, fields.start * size, values)?;
            }
        }
        Ok(())
    })?;
    Ok(CheckReport::of(reader, inspections))
}

/// An array that comes back from the output, which the page cache usually still holds.
struct Written<'a>(&'a TensorOutput, Slot<f32>);

impl Table for Written<'_> {
    type Value = f32;

    fn fetch(&self, range: Range<usize>) -> Result<Cow<'_, [f32]>> {
        let mut values = vec![0.0; range.len()];
        self.0.read(self.1, range.start, &mut values)?;
        Ok(Cow::Owned(values))
    }
}
