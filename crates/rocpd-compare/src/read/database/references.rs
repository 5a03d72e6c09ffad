//! Follows the references of dispatches. A join would drop those that lead nowhere.

use std::collections::BTreeMap;
use std::sync::Arc;

use core_tensor::Result;
use foldhash::HashMap;

use super::tables::Tables;
use crate::model::{Launch, Reference, Symbol};
use crate::read::collector::{Collector, StoredLaunch};

/// The rows that launches refer to, by id.
pub(super) struct Targets {
    symbols: HashMap<u64, Arc<Symbol>>,
    pub(super) agents: HashMap<u64, Agent>,
    threads: HashMap<u64, Option<u64>>,
    queues: HashMap<u64, ()>,
    region_names: HashMap<u64, Option<Arc<str>>>,
}

#[derive(Clone, Default)]
pub(super) struct Agent {
    pub(super) absolute_index: Option<u64>,
    pub(super) logical_index: Option<u64>,
    name: Option<String>,
}

impl Targets {
    pub(super) fn read(tables: &Tables<'_>, collector: &Collector<StoredLaunch>) -> Result<Self> {
        let ids = |id: fn(&StoredLaunch) -> Option<u64>| collector.launches().map(id);
        Ok(Self {
            symbols: symbols(tables, ids(|stored| stored.launch.kernel_id))?,
            agents: agents(tables, ids(|stored| stored.launch.agent))?,
            threads: tables.look_up(
                "info_thread",
                ["tid"],
                ids(|stored| stored.launch.thread),
                |[tid]| tid.integer(),
            )?,
            queues: tables.look_up("info_queue", [], ids(|s| s.launch.queue), |_| Ok(()))?,
            region_names: tables.look_up("string", ["string"], ids(|s| s.range), |[name]| {
                Ok(name.text().filter(|name| !name.is_empty()).map(Arc::from))
            })?,
        })
    }

    pub(super) fn resolve(&self, stored: StoredLaunch) -> Launch {
        let mut launch = stored.launch;
        launch.symbol = launch.follow(Reference::Symbol, find(&self.symbols, launch.kernel_id));
        let agent = launch.follow(Reference::Agent, find(&self.agents, launch.agent));
        let agent = agent.unwrap_or_default();
        (launch.agent, launch.logical_agent) = (agent.absolute_index, agent.logical_index);
        let thread = launch.follow(Reference::Thread, find(&self.threads, launch.thread));
        launch.thread = thread.flatten();
        launch.follow(Reference::Queue, find(&self.queues, launch.queue));
        let region_name = find(&self.region_names, stored.range);
        // Outside any range, the profiler writes no name or the kernel's own.
        let range = launch.follow(Reference::RegionName, region_name).flatten();
        let name = launch
            .symbol
            .as_ref()
            .and_then(|symbol| symbol.name.as_deref());
        launch.range = range.filter(|range| Some(&**range) != name);
        launch
    }
}

pub(super) fn find<T: Clone>(rows: &HashMap<u64, T>, id: Option<u64>) -> Option<T> {
    rows.get(&id?).cloned()
}

pub(super) fn symbols(
    tables: &Tables<'_>,
    ids: impl Iterator<Item = Option<u64>>,
) -> Result<HashMap<u64, Arc<Symbol>>> {
    let columns = [
        "display_name",
        "arch_vgpr_count",
        "accum_vgpr_count",
        "sgpr_count",
    ];
    tables.look_up(
        "info_kernel_symbol",
        columns,
        ids,
        |[name, vgprs, accum_vgprs, sgprs]| {
            Ok(Arc::new(Symbol {
                name: name.text(),
                vgpr_count: vgprs.integer()?,
                accum_vgpr_count: accum_vgprs.integer()?,
                sgpr_count: sgprs.integer()?,
            }))
        },
    )
}

pub(super) fn agents(
    tables: &Tables<'_>,
    ids: impl Iterator<Item = Option<u64>>,
) -> Result<HashMap<u64, Agent>> {
    let columns = [
        "absolute_index",
        "logical_index",
        tables.optional("info_agent", "name"),
    ];
    tables.look_up("info_agent", columns, ids, |[absolute, logical, name]| {
        Ok(Agent {
            absolute_index: absolute.integer()?,
            logical_index: logical.integer()?,
            name: name.text(),
        })
    })
}

pub(super) fn gpu_names(agents: &HashMap<u64, Agent>) -> BTreeMap<u64, String> {
    let named = |agent: &Agent| {
        agent
            .logical_index
            .or(agent.absolute_index)
            .zip(agent.name.clone())
    };
    agents.values().filter_map(named).collect()
}
