//! A split that is a stack: arrays whose first axis counts the fields.

mod arrays;
mod location;

use std::ops::Range;
use std::path::{Path, PathBuf};

use core_tensor::Result;
use core_tensor::support::{Limit, try_map};

use super::rows::read_values;
use super::schema::{Example, Schema};
use super::{Flaw, Flaws, RowsMut, StoredArray};
use crate::model::Role;
use crate::{Finding, FindingKind, SplitOptions};
use arrays::Found;
use location::{Location, Piece};

/// Each field has a name and a verdict in memory, and a header can declare any number of them.
const FIELDS: Limit = Limit::new(1 << 24, "fields in a stack");

pub(super) struct Stack {
    runs: Vec<Run>,
    pub(super) names: Vec<String>,
    pub(super) paths: Vec<PathBuf>,
    pub(super) keys: [Option<String>; 3],
    pub(super) schema: Schema,
    /// What keeps whole arrays from being read. Their fields are not among the names.
    pub(super) findings: Vec<Finding>,
}

/// Consecutive fields that are the rows of the same arrays.
struct Run {
    fields: Range<usize>,
    arrays: [Option<StoredArray>; 3],
}

impl Stack {
    pub(super) fn open(root: &Path, name: &str, options: &SplitOptions) -> Result<Self> {
        let Location { pieces, slices } = Location::parse(root, name, options)?;
        let lead = 1 + usize::from(options.steps_as_fields);
        let found = try_map(&pieces, |piece| arrays::find(piece, &slices, lead))?;
        let examples = [0, 1].map(|role| {
            let mut arrays = found
                .iter()
                .filter_map(|arrays| arrays[role].as_ref()?.as_ref().ok());
            arrays.find_map(|array| Example::of(array, lead))
        });
        let places = pieces
            .iter()
            .flat_map(|piece| piece.arrays.iter().flatten());
        let mut stack = Self {
            runs: Vec::new(),
            names: Vec::new(),
            paths: places.map(|place| place.file.clone()).collect(),
            keys: pieces[0]
                .arrays
                .each_ref()
                .map(|place| Some(place.as_ref()?.key())),
            schema: Schema::of_stack(options, examples)?,
            findings: Vec::new(),
        };
        for (piece, found) in pieces.iter().zip(found) {
            let admitted = stack.admit(found, lead);
            stack.add(name, piece, admitted, lead)?;
        }
        Ok(stack)
    }

    /// The fields in parts that are each worth a task.
    pub(super) fn blocks(&self) -> Vec<Range<usize>> {
        let blocks_of = |run: &Run| {
            let rows = run.arrays.iter().flatten().map(StoredArray::block_rows);
            let (step, end) = (rows.min().unwrap_or(1), run.fields.end);
            run.fields
                .clone()
                .step_by(step)
                .map(move |first| first..end.min(first + step))
        };
        self.runs.iter().flat_map(blocks_of).collect()
    }

    /// Reads one of the [`blocks`](Self::blocks). An error means that its fields are unreadable.
    pub(super) fn read(&self, fields: Range<usize>, rows: RowsMut<'_>) -> Result<Vec<Flaws>> {
        let run = &self.runs[self
            .runs
            .partition_point(|run| run.fields.end <= fields.start)];
        let within = fields.start - run.fields.start..fields.end - run.fields.start;
        let numbering = self.schema.geometry.target.numbering();
        let mut flaws = vec![Flaws::default(); fields.len()];
        for (role, (array, out)) in run.arrays.iter().zip(rows).enumerate() {
            let Some(array) = array else {
                out.fill(1.0);
                continue;
            };
            let block = array.narrow(0, within.clone())?;
            for (field, flaw) in read_values(&block, fields.len(), numbering, out)? {
                flaws[field][role] = Some(flaw);
            }
        }
        Ok(flaws)
    }

    /// Keeps the arrays that fit the schema and each other, and that are not damaged.
    fn admit(&self, found: [Option<Found>; 3], lead: usize) -> [Option<Found>; 3] {
        let counts = match &found[Role::Target as usize] {
            Some(Ok(target)) => target.shape().get(..lead).map(<[usize]>::to_vec),
            _ => None,
        };
        let admit = |role: Role, array: StoredArray| {
            let shape = array.shape();
            let wrong_shape = |message: String| Flaw::new(FindingKind::Shape, message);
            let Some((own_counts, field)) = shape.split_at_checked(lead) else {
                return Err(wrong_shape(format!(
                    "the shape {shape:?} has too few axes for a stack"
                )));
            };
            if let Some(counts) = counts.as_ref().filter(|counts| *counts != own_counts) {
                let message =
                    format!("the shape {shape:?} must start with {counts:?}, as the target's does");
                return Err(wrong_shape(message));
            }
            // Damage to a header can look like a wrong dtype or shape, so this comes first.
            array.verify().map_err(arrays::flaw)?;
            match self.schema.mismatch(role, array.dtype(), field) {
                Some(flaw) => Err(flaw),
                None => Ok(array),
            }
        };
        let [input, target, mask] = found;
        let each = |role, found: Option<Found>| Some(found?.and_then(|array| admit(role, array)));
        let (input, (target, mask)) = rayon::join(
            || each(Role::Input, input),
            || (each(Role::Target, target), each(Role::Mask, mask)),
        );
        [input, target, mask]
    }

    fn add(
        &mut self,
        split: &str,
        piece: &Piece,
        found: [Option<Found>; 3],
        lead: usize,
    ) -> Result<()> {
        let mut findings: Vec<Finding> = Vec::new();
        for (found, place) in found.iter().zip(&piece.arrays) {
            let (Some(Err(flaw)), Some(place)) = (found, place) else {
                continue;
            };
            let mut finding = Finding::new(flaw.kind, split, &flaw.message);
            if let Some(label) = &piece.label {
                finding = finding.in_file(label.clone());
            }
            if flaw.kind != FindingKind::Unreadable {
                finding = finding.in_array(&place.key(), None);
            }
            // A file that does not open fails all three arrays alike.
            if !findings.contains(&finding) {
                findings.push(finding);
            }
        }
        if !findings.is_empty() {
            self.findings.append(&mut findings);
            return Ok(());
        }

        let arrays = found.map(|found| found?.ok());
        let prefix = piece
            .label
            .as_ref()
            .map(|label| format!("{label} "))
            .unwrap_or_default();
        self.add_rows(arrays, &prefix, &["row", "step"][..lead])
    }

    /// `nouns` name the axes that count fields.
    fn add_rows(
        &mut self,
        arrays: [Option<StoredArray>; 3],
        prefix: &str,
        nouns: &[&str],
    ) -> Result<()> {
        let (Some(input), Some((noun, inner))) =
            (&arrays[Role::Input as usize], nouns.split_first())
        else {
            return Ok(());
        };
        let (first, count) = (self.names.len(), input.shape()[0]);
        FIELDS.check(first.saturating_add(count))?;
        let names = (0..count).map(|row| format!("{prefix}{}", input.row_name(row, noun)));
        if inner.is_empty() {
            self.names.extend(names);
            let fields = first..first + count;
            let [input, target, mask] =
                arrays.map(|array| array.map(|array| array.for_rows()).transpose());
            let arrays = [input?, target?, mask?];
            self.runs.push(Run { fields, arrays });
            return Ok(());
        }
        for (row, name) in names.enumerate() {
            let at_row = |array: &StoredArray| array.slice(&row.to_string());
            let [input, target, mask] = arrays
                .each_ref()
                .map(|array| array.as_ref().map(at_row).transpose());
            self.add_rows([input?, target?, mask?], &format!("{name} "), inner)?;
        }
        Ok(())
    }
}
