//! The JSON's lists of dispatches.

use core_tensor::Result;
use foldhash::HashSet;

use super::names::Names;
use super::record::Record;
use super::scanner::Scanner;
use super::{keys, usual_layout};
use crate::model::Cell;
use crate::read::collector::{Collector, StoredLaunch};
use crate::read::counters::Counters;

/// The dispatches of one list, whose launches have an agent's handle as their `agent`. A bad record
/// is an error only if its list turns out to be the one that is used.
pub(super) type DispatchList = Result<Collector<StoredLaunch>>;

/// Reads `buffer_records.kernel_dispatch` or one of its other names.
pub(super) fn dispatch_list(
    json: &mut Scanner<'_>,
    ranges: Option<&Names>,
) -> Result<DispatchList> {
    let read = |json: &mut Scanner<'_>| match json.try_template(usual_layout::dispatch) {
        Some(record) => Ok(record),
        None => keys::dispatch(json),
    };
    list(json, ranges, read, |_| true)
}

/// Reads `callback_records.counter_collection`, which has a record per dispatch and pass.
pub(super) fn counter_list(
    json: &mut Scanner<'_>,
    ranges: Option<&Names>,
    mut counters: Option<&mut Counters<u64>>,
) -> Result<DispatchList> {
    let (mut seen, mut values) = (HashSet::default(), Vec::new());
    let read = |json: &mut Scanner<'_>| {
        values.clear();
        let record = keys::counter_record(json, counters.is_some().then_some(&mut values))?;
        if let (Some(counters), Cell::Integer(id)) = (&mut counters, record.info.id) {
            for (counter, value) in &values {
                counters.add(counter, id, *value)?;
            }
        }
        Ok(record)
    };
    list(json, ranges, read, |id| seen.insert(id))
}

/// `ranges` is `None` if the names of the ranges have not come yet.
fn list(
    json: &mut Scanner<'_>,
    ranges: Option<&Names>,
    mut read: impl FnMut(&mut Scanner<'_>) -> Result<Record>,
    mut is_wanted: impl FnMut(u64) -> bool,
) -> Result<DispatchList> {
    let mut list = Ok(Collector::default());
    if json.peek()? != b'[' {
        return json.skip().map(|()| list);
    }
    json.each_item(|json| {
        let position = json.position();
        let mut record = read(json)?;
        // An external id that names no range may differ for each dispatch, and split the launches.
        if let (Some(ranges), Cell::Integer(id)) = (ranges, record.range)
            && !ranges.contains_key(&id)
        {
            record.range = Cell::Missing;
        }
        if let Ok(collector) = &mut list
            && let Err(error) = record.add_to(collector, &mut is_wanted)
        {
            list = Err(error.with_position(position));
        }
        Ok(())
    })?;
    Ok(list)
}
