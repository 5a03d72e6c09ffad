//! The JSON's lists of dispatches.

use core_tensor::Result;
use foldhash::HashSet;

use super::record::Record;
use super::scanner::Scanner;
use super::{keys, usual_layout};
use crate::model::Launch;
use crate::read::collector::Collector;

/// The dispatches of one list, whose launches have an agent's handle as their `agent`. A bad record
/// is an error only if its list turns out to be the one that is used.
pub(super) type DispatchList = Result<Collector<Launch>>;

/// Reads `buffer_records.kernel_dispatch` or one of its other names.
pub(super) fn dispatch_list(json: &mut Scanner<'_>) -> Result<DispatchList> {
    let read = |json: &mut Scanner<'_>| match json.try_template(usual_layout::dispatch) {
        Some(record) => Ok(record),
        None => keys::dispatch(json),
    };
    list(json, read, |_| true)
}

/// Reads `callback_records.counter_collection`, which has a record per dispatch and pass.
pub(super) fn counter_list(json: &mut Scanner<'_>) -> Result<DispatchList> {
    let mut seen = HashSet::default();
    list(json, keys::counter_record, |id| seen.insert(id))
}

fn list(
    json: &mut Scanner<'_>,
    read: impl Fn(&mut Scanner<'_>) -> Result<Record>,
    mut is_wanted: impl FnMut(u64) -> bool,
) -> Result<DispatchList> {
    let mut list = Ok(Collector::default());
    if json.peek()? != b'[' {
        return json.skip().map(|()| list);
    }
    json.each_item(|json| {
        let position = json.position();
        let record = read(json)?;
        if let Ok(collector) = &mut list
            && let Err(error) = record.add_to(collector, &mut is_wanted)
        {
            list = Err(error.with_position(position));
        }
        Ok(())
    })?;
    Ok(list)
}
