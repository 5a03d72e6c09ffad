//! The values of hardware counters, which hang on the events of dispatches.

use core_tensor::{Error, Result};
use foldhash::HashMap;

use super::dispatches::TABLE;
use super::tables::Tables;
use crate::model::{Cell, Counter};
use crate::read::counters::{Counters, unnamed};

pub(super) fn read(tables: &Tables<'_>) -> Result<Vec<Counter>> {
    let columns = ["event_id", "pmc_id", "value"];
    if !tables.has("pmc_event", &columns) {
        return Ok(Vec::new());
    }
    let mut by_event = Counters::default();
    tables.scan_numbers("pmc_event", columns, |[event, counter, value]| {
        match (event.reference(), counter.reference(), value.float()) {
            (Some(event), Some(counter), Some(value)) => by_event.add(&counter, event, value),
            // SQLite stores NaN as NULL.
            (Some(event), Some(counter), None) if value.cell == Cell::Missing => {
                by_event.add(&counter, event, f64::NAN)
            }
            (Some(_), Some(_), None) => Err(Error::malformed("the value is not a number")),
            _ => Ok(()),
        }
    })?;
    if by_event.keys().next().is_none() {
        return Ok(Vec::new());
    }

    let ids = by_event.keys().copied().map(Some);
    let names = tables.look_up("info_pmc", ["name"], ids, |[name]| Ok(name.text()))?;
    let name_of = |id| {
        names
            .get(&id)
            .cloned()
            .flatten()
            .unwrap_or_else(|| unnamed(id))
    };
    let mut counters = by_event.finish(name_of);
    let dispatch_ids = dispatch_ids(tables)?;
    for Counter { values, .. } in &mut counters {
        // Other events, such as samples of a GPU's temperature, have values as well.
        let of_dispatch = |&(event, value): &(u64, f64)| Some((*dispatch_ids.get(&event)?, value));
        *values = values.iter().filter_map(of_dispatch).collect();
        values.sort_by_key(|&(id, _)| id);
    }
    Ok(counters)
}

/// The id of each event's dispatch.
fn dispatch_ids(tables: &Tables<'_>) -> Result<HashMap<u64, u64>> {
    let mut ids = HashMap::default();
    tables.scan_numbers(TABLE, ["event_id", "dispatch_id"], |[event, dispatch]| {
        ids.extend(event.reference().zip(dispatch.reference()));
        Ok(())
    })?;
    Ok(ids)
}
