//! Finds a log that is there twice, such as beside its compressed copy.

use std::path::Path;

use core_tensor::{Error, Result};
use foldhash::HashMap;
use rayon::prelude::*;

use super::{Input, Reader};
use crate::{Process, Record};

/// The first record of each file so far.
#[derive(Debug, Default)]
pub(crate) struct FirstRecords<'a> {
    seen: HashMap<(Process, u64), Vec<(Record, &'a Path)>>,
}

impl<'a> FirstRecords<'a> {
    /// Looks at the start of each file, so that nothing is written before a duplicate is found.
    /// A file that cannot be read is left for whoever reads it in full.
    pub(crate) fn check_ahead(inputs: &[&'a Input]) -> Result<()> {
        let files = inputs.par_iter().filter(|input| input.is_file());
        let first_record = |input: &Input| Reader::open(&input.path).ok()?.flatten().next();
        let firsts: Vec<_> = files.map(|&input| (input, first_record(input))).collect();
        let mut known = Self::default();
        firsts
            .into_iter()
            .try_for_each(|(input, first)| known.add(input, first))
    }

    pub(crate) fn add(&mut self, input: &'a Input, first: Option<Record>) -> Result<()> {
        let Some(first) = first else {
            return Ok(());
        };
        let key = (first.process().clone(), first.timestamp_us());
        let alike = self.seen.entry(key).or_default();
        if let Some((_, original)) = alike.iter().find(|(record, _)| *record == first) {
            let message = format!(
                "this is a duplicate of {}, as both start with the same record; leave one out",
                original.display()
            );
            return Err(Error::invalid_argument(message).with_path(&input.path));
        }
        alike.push((first, &input.path));
        Ok(())
    }
}
