//! A split that is a stack: arrays whose first axis counts the fields.

mod arrays;
mod location;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use core_tensor::support::Limit;
use core_tensor::{ErrorKind, Result};

use super::rows::read_values;
use super::schema::{Example, Schema};
use super::{Flaws, RowsMut, StoredArray};
use crate::model::Role;
use crate::{Finding, FindingKind, SplitOptions};
use arrays::Found;
use location::Location;

/// Each field has a name and a verdict in memory, and a header can declare any number of them.
const FIELDS: Limit = Limit::new(1 << 24, "fields in a stack");
/// Further files are closed until they are read, since each holds a descriptor and inflated data.
const FILES_KEPT_OPEN: usize = 4;

/// Input, target and mask.
type Arrays = [Option<StoredArray>; 3];

pub(super) struct Stack {
    location: Location,
    /// How many axes count fields.
    lead: usize,
    /// One for each piece of the location.
    states: Vec<Mutex<State>>,
    runs: Vec<Run>,
    pub(super) names: Vec<String>,
    pub(super) schema: Schema,
    /// What keeps whole arrays from being read. Their fields are not among the names.
    pub(super) findings: Vec<Finding>,
}

#[derive(Default)]
struct State {
    open: Option<Arrays>,
    unread_fields: usize,
}

/// Consecutive fields that are the rows of one piece, or the steps of one of its rows.
struct Run {
    fields: Range<usize>,
    piece: usize,
    row: Option<usize>,
    block_len: usize,
}

impl Stack {
    pub(super) fn open(root: &Path, name: &str, options: &SplitOptions) -> Result<Self> {
        let location = Location::parse(root, name, options)?;
        let lead = 1 + usize::from(options.steps_as_fields);
        let first_pieces = location.pieces.iter().take(FILES_KEPT_OPEN);
        let first = first_pieces.map(|piece| arrays::find(piece, &location.slices, lead));
        let first = first.collect::<Result<Vec<_>>>()?;
        let examples = [0, 1].map(|role| {
            let mut arrays = first
                .iter()
                .filter_map(|found| found[role].as_ref()?.as_ref().ok());
            arrays.find_map(|array| Example::of(array, lead))
        });
        let mut stack = Self {
            location,
            lead,
            states: Vec::new(),
            runs: Vec::new(),
            names: Vec::new(),
            schema: Schema::of_stack(options, examples)?,
            findings: Vec::new(),
        };
        let mut first = first.into_iter();
        for piece in 0..stack.location.pieces.len() {
            let found = first.next().map_or_else(|| stack.find(piece), Ok)?;
            let state = stack.add_piece(name, piece, found)?;
            stack.states.push(Mutex::new(state));
        }
        Ok(stack)
    }

    /// What findings call input, target and mask.
    pub(super) fn keys(&self) -> [Option<String>; 3] {
        let places = self.location.pieces[0].arrays.each_ref();
        places.map(|place| Some(place.as_ref()?.key()))
    }

    pub(super) fn paths(&self) -> Vec<PathBuf> {
        let places = self.location.pieces.iter().flat_map(|piece| &piece.arrays);
        places.flatten().map(|place| place.file.clone()).collect()
    }

    /// The fields in parts that are each worth a task.
    pub(super) fn blocks(&self) -> Vec<Range<usize>> {
        let blocks_of = |run: &Run| {
            let (step, end) = (run.block_len, run.fields.end);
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
        let arrays = at_row(&self.borrow(run.piece, fields.len())?, run.row)?;
        let within = fields.start - run.fields.start..fields.end - run.fields.start;
        let numbering = self.schema.geometry.target.numbering();
        let mut flaws = vec![Flaws::default(); fields.len()];
        for (role, (array, out)) in arrays.iter().zip(rows).enumerate() {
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

    fn find(&self, piece: usize) -> Result<[Option<Found>; 3]> {
        arrays::find(
            &self.location.pieces[piece],
            &self.location.slices,
            self.lead,
        )
    }

    /// Adds the fields of a piece, or else its findings.
    fn add_piece(&mut self, split: &str, piece: usize, found: [Option<Found>; 3]) -> Result<State> {
        let admitted = arrays::admit(&self.schema, found, self.lead);
        let findings = arrays::findings(split, &self.location.pieces[piece], &admitted);
        let input = admitted[Role::Input as usize].clone();
        let Some(Ok(input)) = input.filter(|_| findings.is_empty()) else {
            self.findings.extend(findings);
            return Ok(State::default());
        };
        let unread_fields = input.shape()[..self.lead].iter().product();
        FIELDS.check(self.names.len().saturating_add(unread_fields))?;
        if unread_fields == 0 {
            return Ok(State::default());
        }
        let arrays = match arrays::for_rows(admitted) {
            Ok(arrays) => arrays,
            // Rearranging an array reads it, and may be the first to meet its damage.
            Err(error) if error.kind() == ErrorKind::Malformed => {
                self.findings.push(Finding::new(
                    FindingKind::Unreadable,
                    split,
                    error.to_string(),
                ));
                return Ok(State::default());
            }
            Err(error) => return Err(error),
        };

        let label = self.location.pieces[piece].label.as_ref();
        let prefix = label.map(|label| format!("{label} ")).unwrap_or_default();
        let rows =
            (0..input.shape()[0]).map(|row| format!("{prefix}{}", input.row_name(row, "row")));
        if self.lead == 1 {
            self.add_run(piece, None, &arrays, rows)?;
        } else {
            for (row, name) in rows.enumerate() {
                let steps = input.slice(&row.to_string())?;
                let names = (0..steps.shape()[0])
                    .map(|step| format!("{name} {}", steps.row_name(step, "step")));
                self.add_run(piece, Some(row), &arrays, names)?;
            }
        }
        Ok(State {
            open: (piece < FILES_KEPT_OPEN).then_some(arrays),
            unread_fields,
        })
    }

    fn add_run(
        &mut self,
        piece: usize,
        row: Option<usize>,
        arrays: &Arrays,
        names: impl Iterator<Item = String>,
    ) -> Result<()> {
        let arrays = at_row(arrays, row)?;
        let fitting = arrays.iter().flatten().map(StoredArray::block_rows).min();
        let chunk = arrays.iter().flatten().map(StoredArray::chunk_rows).max();
        let first = self.names.len();
        self.names.extend(names);
        self.runs.push(Run {
            fields: first..self.names.len(),
            piece,
            row,
            block_len: fitting.unwrap_or(1).next_multiple_of(chunk.unwrap_or(1)),
        });
        Ok(())
    }

    /// The arrays of a piece, for reading this many of its fields. After the last, it is closed.
    fn borrow(&self, piece: usize, fields: usize) -> Result<Arrays> {
        // Opening may run other blocks on this thread, so the lock is not held meanwhile.
        let open = self.state(piece).open.clone();
        let arrays = match open {
            Some(arrays) => arrays,
            None => arrays::for_rows(arrays::admit(&self.schema, self.find(piece)?, self.lead))?,
        };
        let mut state = self.state(piece);
        state.unread_fields = state.unread_fields.saturating_sub(fields);
        state.open = (state.unread_fields > 0).then(|| arrays.clone());
        Ok(arrays)
    }

    fn state(&self, piece: usize) -> MutexGuard<'_, State> {
        self.states[piece]
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

fn at_row(arrays: &Arrays, row: Option<usize>) -> Result<Arrays> {
    let [input, target, mask] = arrays.each_ref().map(|array| match (array, row) {
        (Some(array), Some(row)) => array.slice(&row.to_string()).map(Some),
        _ => Ok(array.clone()),
    });
    Ok([input?, target?, mask?])
}
