//! One process of the JSON. Its parts may come in any order, so references are followed last.

use std::sync::Arc;

use core_tensor::Result;
use foldhash::HashMap;

use super::dispatches::{self, DispatchList};
use super::keys;
use super::names::{self, Names};
use super::scanner::Scanner;
use crate::memory::try_push;
use crate::model::{Launch, Reference, Symbol};
use crate::read::collector::StoredLaunch;
use crate::read::counters::{Counters, unnamed};
use crate::read::options::ReadOptions;
use crate::{MemoryCopy, Process};

/// The names that the dispatch list has had. The first list that is not empty is used.
const DISPATCH_KEYS: [&[u8]; 3] = [
    b"kernel_dispatch",
    b"kernel_trace",
    b"kernel_dispatch_trace",
];

/// The `kernel_id` of the placeholders in `kernel_symbols`.
const NO_KERNEL: u64 = 0;

#[derive(Default)]
struct Buffers {
    dispatches: [Option<DispatchList>; DISPATCH_KEYS.len()],
    copies: Option<Vec<MemoryCopy>>,
}

/// What dispatches refer to. Without a list, nothing can be missing from it.
#[derive(Default)]
struct Lists {
    symbols: Option<HashMap<u64, Arc<Symbol>>>,
    agents: Option<HashMap<u64, Agent>>,
    ranges: Option<Names>,
    counters: Names,
}

#[derive(Default)]
struct Agent {
    node: Option<u64>,
    logical_node: Option<u64>,
    name: Option<String>,
}

pub(super) fn read(json: &mut Scanner<'_>, options: &ReadOptions) -> Result<Process> {
    let mut values = Counters::default();
    let mut process = Process::default();
    let (mut lists, mut buffers, mut counters) = (Lists::default(), Buffers::default(), None);
    json.enter_object()?;
    while let Some(key) = json.next_key()? {
        match key {
            b"metadata" => process = nullable(json, metadata)?.unwrap_or_default(),
            b"agents" => lists.agents = nullable(json, |json| by_id(json, agent))?,
            b"kernel_symbols" => lists.symbols = nullable(json, |json| by_id(json, symbol))?,
            b"strings" => lists.ranges = Some(names::ranges(json)?),
            b"counters" if options.counters => lists.counters = names::counters(json)?,
            b"buffer_records" => {
                let read = |json: &mut Scanner<'_>| buffer_records(json, lists.ranges.as_ref());
                buffers = nullable(json, read)?.unwrap_or_default();
            }
            b"callback_records" => {
                values = Counters::default();
                let values = options.counters.then_some(&mut values);
                let read =
                    |json: &mut Scanner<'_>| callback_records(json, lists.ranges.as_ref(), values);
                counters = nullable(json, read)?.flatten();
            }
            _ => json.skip()?,
        }
    }

    let candidates = buffers.dispatches.into_iter().chain([counters]);
    let is_empty = |list: &DispatchList| list.as_ref().is_ok_and(|list| list.is_empty());
    if let Some(list) = candidates.flatten().find(|list| !is_empty(list)) {
        process.dispatches = list?.finish(|launch| lists.resolve(launch));
    }
    process.copies = buffers.copies;
    process.counters = values.finish(|id| {
        lists
            .counters
            .get(&id)
            .cloned()
            .unwrap_or_else(|| unnamed(id))
    });
    let agents = lists.agents.into_iter().flat_map(HashMap::into_values);
    process.gpu_names = agents
        .filter_map(|agent| agent.logical_node.or(agent.node).zip(agent.name))
        .collect();
    Ok(process)
}

/// Reads a process only as far as its pid and the time when its profiler started.
pub(super) fn birth(json: &mut Scanner<'_>) -> Result<Option<(u64, u64)>> {
    json.enter_object()?;
    while let Some(key) = json.next_key()? {
        if key == b"metadata" {
            return Ok(nullable(json, metadata)?.and_then(|process| process.birth()));
        }
        json.skip()?;
    }
    Ok(None)
}

impl Lists {
    fn resolve(&self, StoredLaunch { mut launch, range }: StoredLaunch) -> Launch {
        if let (Some(ranges), Some(id)) = (&self.ranges, range) {
            launch.range = ranges.get(&id).map(|name| name.as_str().into());
        }
        if let (Some(symbols), Some(id)) = (&self.symbols, launch.kernel_id) {
            launch.symbol = launch.follow(Reference::Symbol, symbols.get(&id)).cloned();
        }
        if let (Some(agents), Some(handle)) = (&self.agents, launch.agent.take())
            && let Some(agent) = launch.follow(Reference::Agent, agents.get(&handle))
        {
            (launch.agent, launch.logical_agent) = (agent.node, agent.logical_node);
        }
        launch
    }
}

fn metadata(json: &mut Scanner<'_>) -> Result<Process> {
    let mut process = Process::default();
    json.enter_object()?;
    while let Some(key) = json.next_key()? {
        match key {
            b"pid" => process.pid = integer(json, "pid")?,
            b"init_time" => process.init_time = integer(json, "init_time")?,
            b"fini_time" => process.end_time = json.integer()?.if_integer(),
            b"node" => process.host = nullable(json, hostname)?.flatten(),
            _ => json.skip()?,
        }
    }
    Ok(process)
}

fn hostname(json: &mut Scanner<'_>) -> Result<Option<String>> {
    let mut host = None;
    json.enter_object()?;
    while let Some(key) = json.next_key()? {
        match key {
            b"hostname" => host = nullable(json, Scanner::string)?,
            _ => json.skip()?,
        }
    }
    Ok(host.filter(|host| !host.is_empty()))
}

fn agent(json: &mut Scanner<'_>) -> Result<(Option<u64>, Agent)> {
    let (mut handle, mut agent) = (None, Agent::default());
    json.enter_object()?;
    while let Some(key) = json.next_key()? {
        match key {
            b"id" => handle = integer(json, "an agent's id")?,
            b"name" => agent.name = names::name(json)?,
            b"node_id" => agent.node = integer(json, "node_id")?,
            b"logical_node_id" => agent.logical_node = integer(json, "logical_node_id")?,
            _ => json.skip()?,
        }
    }
    Ok((handle, agent))
}

fn symbol(json: &mut Scanner<'_>) -> Result<(Option<u64>, Arc<Symbol>)> {
    let (mut id, mut symbol) = (None, Symbol::default());
    json.enter_object()?;
    while let Some(key) = json.next_key()? {
        match key {
            b"kernel_id" => id = integer(json, "kernel_id")?,
            b"formatted_kernel_name" => symbol.name = nullable(json, Scanner::string)?,
            b"arch_vgpr_count" => symbol.vgpr_count = integer(json, "arch_vgpr_count")?,
            b"accum_vgpr_count" => symbol.accum_vgpr_count = integer(json, "accum_vgpr_count")?,
            b"sgpr_count" => symbol.sgpr_count = integer(json, "sgpr_count")?,
            _ => json.skip()?,
        }
    }
    Ok((id.filter(|&id| id != NO_KERNEL), Arc::new(symbol)))
}

fn buffer_records(json: &mut Scanner<'_>, ranges: Option<&Names>) -> Result<Buffers> {
    let mut buffers = Buffers::default();
    json.enter_object()?;
    while let Some(key) = json.next_key()? {
        match DISPATCH_KEYS.iter().position(|&known| known == key) {
            Some(index) => {
                buffers.dispatches[index] = Some(dispatches::dispatch_list(json, ranges)?)
            }
            None if key == b"memory_copy" => buffers.copies = nullable(json, copies)?,
            None => json.skip()?,
        }
    }
    Ok(buffers)
}

fn copies(json: &mut Scanner<'_>) -> Result<Vec<MemoryCopy>> {
    let mut copies = Vec::new();
    json.each_item(|json| try_push(&mut copies, keys::memory_copy(json)?))?;
    Ok(copies)
}

fn callback_records(
    json: &mut Scanner<'_>,
    ranges: Option<&Names>,
    mut values: Option<&mut Counters<u64>>,
) -> Result<Option<DispatchList>> {
    let mut counters = None;
    json.enter_object()?;
    while let Some(key) = json.next_key()? {
        match key {
            b"counter_collection" => {
                counters = Some(dispatches::counter_list(
                    json,
                    ranges,
                    values.as_deref_mut(),
                )?)
            }
            _ => json.skip()?,
        }
    }
    Ok(counters)
}

/// Reads a list whose items `read` gives with their ids.
fn by_id<T>(
    json: &mut Scanner<'_>,
    read: impl Fn(&mut Scanner<'_>) -> Result<(Option<u64>, T)>,
) -> Result<HashMap<u64, T>> {
    let mut items = HashMap::default();
    json.each_item(|json| {
        if let (Some(id), item) = read(json)? {
            items.insert(id, item);
        }
        Ok(())
    })?;
    Ok(items)
}

fn nullable<'a, T>(
    json: &mut Scanner<'a>,
    read: impl FnOnce(&mut Scanner<'a>) -> Result<T>,
) -> Result<Option<T>> {
    if json.skip_null()? {
        return Ok(None);
    }
    read(json).map(Some)
}

fn integer(json: &mut Scanner<'_>, field: &str) -> Result<Option<u64>> {
    let position = json.position();
    let value = keys::wrapped(json, b"handle")?.optional(field);
    value.map_err(|error| error.with_position(position))
}
