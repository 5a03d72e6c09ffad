//! Keeps a part of a profile.

mod bound;
mod selection;

use std::mem;
use std::ops::RangeInclusive;
use std::sync::Arc;

use core_tensor::ErrorKind;
use core_tensor::support::words;
use foldhash::HashMap;
use rayon::prelude::*;

pub use self::bound::TimeBound;
pub use self::selection::Selection;
use crate::model::{Launch, Span, Symbol};
use crate::{Process, Profile, Result};

impl Profile {
    /// Keeps the dispatches and copies that `selection` asks for, and adds a
    /// [warning](Self::warnings) that says how many dispatches were left out.
    ///
    /// A dispatch without a name passes the filters on names, and one with invalid times passes the
    /// time window, so that the analyses still report them.
    ///
    /// ```
    /// use rocpd_compare::{Profile, Selection};
    ///
    /// // Five kernels ran three times each.
    /// let selection = Selection::new().exclude("^void ")?.skip_first(1);
    /// let profile = Profile::open("tests/fixtures/results.db")?.select(&selection)?;
    /// assert_eq!(profile.dispatches().count(), 4);
    /// # Ok::<(), rocpd_compare::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails with [`FailedCheck`](ErrorKind::FailedCheck) if no kernel is left. Fails with
    /// [`InvalidArgument`](ErrorKind::InvalidArgument) for a fraction outside 0 to 1, for warm-up
    /// or a time window on a `kernel_stats.csv`, and for renaming the kernels of a profile that was
    /// read [`timings_only`](crate::ReadOptions::timings_only).
    pub fn select(mut self, selection: &Selection) -> Result<Self> {
        self.validate(selection)?;
        if selection.kernel_rename {
            self.rename_kernels();
        }
        let before = self.calls();
        if selection.keeps_everything() || before == 0 {
            return Ok(self);
        }
        let first_range = self.processes.iter().find_map(Process::time_range);
        self.processes
            .par_iter_mut()
            .for_each(|process| select_in(process, selection));
        self.drop_idle_processes();

        let (left_out, all) = (words::count(before - self.calls()), words::count(before));
        if self.calls() == 0 {
            let mut message =
                format!("no kernel dispatch is left: the selection leaves out all {all}");
            if let Some(range) = first_range.filter(|_| selection.has_window()) {
                let length = words::nanoseconds((range.end - range.start) as f64);
                message += &format!("; they take {length} from the timestamp {}", range.start);
            }
            return Err(self.error(ErrorKind::FailedCheck, message).into());
        }
        self.warnings.push(format!(
            "the selection leaves out {left_out} of {all} dispatches"
        ));
        Ok(self)
    }

    fn validate(&self, selection: &Selection) -> core_tensor::Result<()> {
        if !selection
            .start
            .into_iter()
            .chain(selection.end)
            .all(TimeBound::is_valid)
        {
            let message = "a fraction of the time must lie between 0 and 1";
            return Err(core_tensor::Error::invalid_argument(message));
        }
        if selection.kernel_rename {
            self.require_all_fields("renaming kernels")?;
        }
        if selection.skip_first > 0 || selection.has_window() {
            self.require_dispatches("leaving out warm-up or a time")?;
        }
        Ok(())
    }

    fn calls(&self) -> u64 {
        let stated = self
            .processes
            .iter()
            .flat_map(|process| &process.kernel_stats);
        let traced = self
            .processes
            .iter()
            .map(|process| process.dispatches.len() as u64);
        stated
            .map(|stats| stats.calls)
            .chain(traced)
            .fold(0, u64::saturating_add)
    }

    fn rename_kernels(&mut self) {
        // The old launches are kept alive as well, so that no address is used twice.
        let mut renamed = HashMap::default();
        for dispatch in self
            .processes
            .iter_mut()
            .flat_map(|process| &mut process.dispatches)
        {
            if let Some(range) = &dispatch.launch.range {
                let (_, new) = renamed
                    .entry(Arc::as_ptr(&dispatch.launch))
                    .or_insert_with(|| {
                        (
                            Arc::clone(&dispatch.launch),
                            with_name(&dispatch.launch, range),
                        )
                    });
                dispatch.launch = Arc::clone(new);
            }
        }
        // A CSV file has the new names already.
        if renamed.is_empty() && !self.processes.iter().all(Process::is_csv) {
            let warning = "no kernel was renamed; was the run traced with --kernel-rename?";
            self.warnings.push(warning.to_owned());
        }
    }

    fn drop_idle_processes(&mut self) {
        let members = mem::take(&mut self.processes)
            .into_iter()
            .zip(mem::take(&mut self.runs.of_process));
        (self.processes, self.runs.of_process) =
            members.filter(|(process, _)| !process.is_idle()).unzip();
    }
}

fn with_name(launch: &Launch, name: &str) -> Arc<Launch> {
    let symbol = Symbol {
        name: Some(name.to_owned()),
        ..launch.symbol.as_deref().cloned().unwrap_or_default()
    };
    Arc::new(Launch {
        symbol: Some(Arc::new(symbol)),
        ..launch.clone()
    })
}

fn select_in(process: &mut Process, selection: &Selection) {
    let window = window(process, selection);
    let is_inside = |span: &Span| {
        let time = span.range();
        time.is_none_or(|time| window.contains(&time.start) && window.contains(&time.end))
    };
    let mut kept_by_name = kept_by_name(process, selection).into_iter();
    process
        .dispatches
        .retain(|d| kept_by_name.next() == Some(true) && is_inside(&d.span));
    process
        .kernel_stats
        .retain(|stats| selection.keeps_name(&stats.name));
    if let Some(copies) = &mut process.copies {
        copies.retain(|copy| is_inside(&copy.span));
    }
}

fn window(process: &Process, selection: &Selection) -> RangeInclusive<u64> {
    let whole = process.time_range();
    let timestamp = |bound: Option<TimeBound>| Some(bound?.within(whole.as_ref()?));
    timestamp(selection.start).unwrap_or(0)..=timestamp(selection.end).unwrap_or(u64::MAX)
}

/// For each dispatch, whether its name is wanted and its warm-up is over.
fn kept_by_name(process: &Process, selection: &Selection) -> Vec<bool> {
    let dispatches = process.dispatches();
    let mut order: Vec<_> = (0..dispatches.len()).collect();
    order.sort_by_key(|&index| dispatches[index].label);

    // For each name, how many calls are still to be left out. Dispatches share their launches, so
    // a long name is matched once and not for each call.
    let mut to_skip = Vec::new();
    let (mut slot_of_name, mut slot_of_launch) = (HashMap::default(), HashMap::default());
    let mut is_kept = vec![true; dispatches.len()];
    for index in order {
        let dispatch = &dispatches[index];
        let Some(name) = dispatch.name() else {
            continue;
        };
        let slot = *slot_of_launch
            .entry(Arc::as_ptr(&dispatch.launch))
            .or_insert_with(|| {
                *slot_of_name.entry(name).or_insert_with(|| {
                    let is_wanted = selection.keeps_name(name);
                    to_skip.push(if is_wanted {
                        selection.skip_first
                    } else {
                        u64::MAX
                    });
                    to_skip.len() - 1
                })
            });
        is_kept[index] = to_skip[slot] == 0;
        to_skip[slot] = to_skip[slot].saturating_sub(1);
    }
    is_kept
}
