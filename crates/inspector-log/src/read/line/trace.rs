//! The event traces that verbose mode adds to a record.

use std::fmt::Display;
use std::num::NonZeroU64;

use super::Checked;
use super::json::{Json, Member};
use super::schema::Rule;
use super::section::{Section, check_type, out_of_range};

/// One of the two traces, which hold sequence numbers and times for the same events.
struct Layout {
    name: &'static str,
    /// The keys of the enqueueing's start and stop, without `coll` or `p2p`.
    enqueueing: [&'static str; 2],
    /// The keys of a kernel event. The last is optional.
    kernel: [&'static str; 4],
}

const SEQUENCE_NUMBERS: Layout = Layout {
    name: "event_trace_sn",
    enqueueing: ["_start_sn", "_stop_sn"],
    kernel: [
        "channel_id",
        "kernel_start_sn",
        "kernel_stop_sn",
        "kernel_record_sn",
    ],
};

const TIMES: Layout = Layout {
    name: "event_trace_ts",
    enqueueing: ["_start_ts", "_stop_ts"],
    kernel: [
        "channel_id",
        "kernel_start_ts",
        "kernel_stop_ts",
        "kernel_record_ts",
    ],
};

const KERNEL_EVENTS: &str = "kernel_events";

struct Trace<'a> {
    layout: &'static Layout,
    prefix: &'static str,
    enqueueing: [Member<'a>; 2],
    kernel_events: Member<'a>,
}

/// Requires both traces: first their keys, as the Python script does, then their values.
pub(super) fn check(perf: &Section) -> Checked<()> {
    let traces = [
        Trace::require(perf, &SEQUENCE_NUMBERS)?,
        Trace::require(perf, &TIMES)?,
    ];
    traces.iter().try_for_each(Trace::check_kernel_keys)?;
    traces.iter().try_for_each(Trace::check_values)
}

/// The earliest start of a kernel. Whatever is not a time counts as not seen, like 0.
pub(super) fn first_kernel_start(perf: &Section) -> Checked<Option<NonZeroU64>> {
    let Some(json) = perf.get(TIMES.name) else {
        return Ok(None);
    };
    let trace = Trace::new(perf, &TIMES, json);
    trace.kernel_events.check_once(TIMES.name, KERNEL_EVENTS)?;
    let mut first = None;
    trace.check_kernels(|path, _, [_, start, ..]| {
        start.check_once(path, TIMES.kernel[1])?;
        let start = start
            .value
            .and_then(Json::integer)
            .and_then(NonZeroU64::new);
        first = first.into_iter().chain(start).min();
        Ok(())
    })?;
    Ok(first)
}

impl<'a> Trace<'a> {
    fn new(perf: &Section, layout: &'static Layout, json: Json<'a>) -> Self {
        let prefix = perf.schema.prefix;
        let [start, stop, kernel_events] = json.members(|key| match key.strip_prefix(prefix) {
            Some(rest) => layout.enqueueing.iter().position(|&known| known == rest),
            None => (key == KERNEL_EVENTS).then_some(2),
        });
        Self {
            layout,
            prefix,
            enqueueing: [start, stop],
            kernel_events,
        }
    }

    fn require(perf: &Section<'a>, layout: &'static Layout) -> Checked<Self> {
        let (section, name) = (perf.schema.name, layout.name);
        let json = perf
            .get(name)
            .ok_or_else(|| format!("Missing {section}.{name}"))?;
        if !json.is_object() {
            return Err(format!("{section}.{name} is not a dict"));
        }
        let trace = Self::new(perf, layout, json);
        for (key, member) in layout.enqueueing.iter().zip(trace.enqueueing) {
            if member.value.is_none() {
                return Err(format!("Missing {name}.{}{key}", trace.prefix));
            }
        }
        Ok(trace)
    }

    fn check_kernel_keys(&self) -> Checked<()> {
        if self.kernel_events.value.is_some_and(|json| !json.is_list()) {
            return Err(format!(
                "{}.{KERNEL_EVENTS} is not a list",
                self.layout.name
            ));
        }
        self.check_kernels(|path, event, members| {
            // Python's `in` also searches a string or a list. On other values it raises.
            let lacks = |(key, member): &(&&str, Member)| match event.type_name() {
                "dict" => member.value.is_none(),
                "str" | "list" => !event.source().contains(**key),
                _ => false,
            };
            match self.layout.kernel[..3].iter().zip(members).find(lacks) {
                Some((key, _)) => Err(format!("Missing {path}.{key}")),
                None => Ok(()),
            }
        })
    }

    fn check_values(&self) -> Checked<()> {
        let name = self.layout.name;
        for (key, member) in self.layout.enqueueing.iter().zip(self.enqueueing) {
            check_integer(&name, &format!("{}{key}", self.prefix), member)?;
        }
        self.kernel_events.check_once(name, KERNEL_EVENTS)?;
        self.check_kernels(|path, event, members| {
            if !event.is_object() {
                return Err(format!(
                    "{path} is not an object: got {}",
                    event.type_name()
                ));
            }
            let mut fields = self.layout.kernel.iter().zip(members);
            fields.try_for_each(|(key, member)| check_integer(path, key, member))
        })
    }

    /// Checks each kernel event, given its name for messages, itself and its members.
    fn check_kernels(
        &self,
        mut check: impl FnMut(&dyn Display, Json<'a>, [Member<'a>; 4]) -> Checked<()>,
    ) -> Checked<()> {
        let Layout { name, kernel, .. } = self.layout;
        let Some(events) = self.kernel_events.value else {
            return Ok(());
        };
        events.check_items(|index, event| {
            let members = event.members(|key| kernel.iter().position(|&known| known == key));
            check(
                &format_args!("{name}.{KERNEL_EVENTS}[{index}]"),
                event,
                members,
            )
        })
    }
}

fn check_integer(object: &dyn Display, key: &str, member: Member) -> Checked<()> {
    member.check_once(object, key)?;
    let Some(value) = member.value else {
        return Ok(());
    };
    check_type(Rule::Integer, value)
        .and_then(|()| value.integer().map(drop).ok_or_else(|| out_of_range(value)))
        .map_err(|cause| format!("{object}.{key} {cause}"))
}
