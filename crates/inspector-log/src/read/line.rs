//! The full checks of one line, which define what is valid.
//!
//! The Python script's checks come first, in its order and its words. Ours follow.

mod json;
mod schema;
mod section;
mod trace;

use self::json::Json;
use self::schema::Schema;
use self::section::Section;
use super::role::{DumpStats, Kind, Role};
use crate::model::{Measurement, Operation, Origin, Process, TimingSource};

/// A value, or the message for the line's first fault.
type Checked<T> = Result<T, String>;

pub(super) const MISSING_HEADER: &str = "Missing top-level section: 'header'";

#[derive(Debug)]
pub(super) struct Line {
    pub(super) role: Role,
    pub(super) content: Checked<Content>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Content {
    /// Without an origin, the line needs a batch to inherit from, and its timestamp is 0.
    Record(Option<Origin>, Operation, Measurement),
    Stats(Origin, DumpStats),
    Proxy {
        has_header: bool,
    },
}

/// Checks a line that has no line break. A blank one gives `None`.
pub(super) fn check(bytes: &[u8], require_trace: bool) -> Option<Line> {
    let line = match str::from_utf8(bytes).map(strip) {
        Ok("") => return None,
        Ok(text) => read_line(text, require_trace),
        Err(error) => Err(format!("Invalid UTF-8 at byte {}", error.valid_up_to() + 1)),
    };
    Some(line.unwrap_or_else(|message| Line {
        role: Role::Unknown,
        content: Err(message),
    }))
}

/// Whether the line is one complete JSON value, apart from the encoding of its strings.
pub(super) fn is_json(bytes: &[u8]) -> bool {
    Json::parse(strip(&String::from_utf8_lossy(bytes))).is_ok()
}

/// Python's `str.strip`, to which the four ASCII separators are white space too.
fn strip(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\x1c'..='\x1f'))
}

/// Fails if not even the line's role can be told.
fn read_line(text: &str, require_trace: bool) -> Checked<Line> {
    let json = Json::parse(text).map_err(|message| explain_prometheus(text, message))?;
    let infinite = json.survey()?.map(json::excerpt);
    let top = Section::read(&schema::TOP, json)?;
    let body = schema::BODIES.into_iter().find(|body| top.has(body.name));
    let role = role_of(&top, body);
    let mut content = read_content(&top, body.unwrap_or(&schema::COLL), role, require_trace);
    if let (Ok(_), Some(number)) = (&content, infinite) {
        content = Err(format!("Invalid JSON: {number} is not finite"));
    }
    Ok(Line { role, content })
}

fn explain_prometheus(text: &str, message: String) -> String {
    let starts = ["nccl_", "# HELP ", "# TYPE "];
    if !starts.iter().any(|start| text.starts_with(start)) {
        return message;
    }
    "Invalid JSON: this is the plugin's Prometheus output, which keeps averages without ranks; \
     run it with JSON output"
        .to_owned()
}

fn role_of(top: &Section, body: Option<&Schema>) -> Role {
    let has_header = top.has("header") || top.has("metadata");
    match body.map(|body| body.kind) {
        None => Role::Unknown,
        Some(None) => Role::Opener,
        Some(Some(kind)) => Role::Member { kind, has_header },
    }
}

fn read_content(
    top: &Section,
    schema: &'static Schema,
    role: Role,
    require_trace: bool,
) -> Checked<Content> {
    let inherits = matches!(role, Role::Member { has_header, .. } if !has_header);
    let (head, body) = read_sections(top, schema, inherits)?;
    let is_record = matches!(schema.kind, Some(Kind::Coll | Kind::P2p));
    if is_record {
        check_values(&body)?;
    }
    for section in [top]
        .into_iter()
        .chain(head.iter().flatten())
        .chain([&body])
    {
        section.check_repeats()?;
        section.check_ranges()?;
    }

    let origin = head.as_ref().map(read_origin).transpose()?;
    let timestamp_us = head.map_or(0, |[_, metadata]| metadata.integer("dump_timestamp_us"));
    match origin {
        origin if is_record => read_record(origin, timestamp_us, &body, require_trace),
        Some(origin) if role == Role::Opener => read_stats(origin, timestamp_us, &body),
        _ => Ok(Content::Proxy {
            has_header: !inherits,
        }),
    }
}

/// The `header` and `metadata`, unless they are inherited, and the body, all with their types.
fn read_sections<'a>(
    top: &Section<'a>,
    body: &'static Schema,
    inherits: bool,
) -> Checked<(Option<[Section<'a>; 2]>, Section<'a>)> {
    let find = |name| {
        let missing = || format!("Missing top-level section: '{name}'");
        top.get(name).ok_or_else(missing)
    };
    if inherits {
        return Ok((None, Section::read(body, find(body.name)?)?));
    }
    let (header, metadata, rest) = (find("header")?, find("metadata")?, find(body.name)?);
    let head = [
        Section::read(&schema::HEADER, header)?,
        Section::read(&schema::METADATA, metadata)?,
    ];
    Ok((Some(head), Section::read(body, rest)?))
}

fn check_values(perf: &Section) -> Checked<()> {
    for key in [
        "_exec_time_us",
        "_msg_size_bytes",
        "_algobw_gbs",
        "_busbw_gbs",
    ] {
        if perf.get(key).is_some_and(Json::is_negative) {
            return Err(format!("{} is negative", perf.path(key)));
        }
    }
    timing_source(perf).map(drop)
}

fn timing_source(perf: &Section) -> Checked<TimingSource> {
    let name = perf.text("_timing_source").unwrap_or_default();
    TimingSource::from_name(&name).ok_or_else(|| {
        let (path, name) = (perf.path("_timing_source"), json::excerpt(&name));
        format!("{path} has unexpected value: '{name}'")
    })
}

fn read_origin([header, metadata]: &[Section; 2]) -> Checked<Origin> {
    let required = |key| metadata.text(key).unwrap_or_default();
    let origin = Origin {
        comm: header.text("id").unwrap_or_default(),
        comm_name: header.text("comm_name"),
        rank: header.integer("rank"),
        n_ranks: header.integer("n_ranks"),
        nnodes: header.integer("nnodes"),
        format_version: required("inspector_output_format_version"),
        git_rev: metadata.text("git_rev"),
        rec_mechanism: required("rec_mechanism"),
        process: Process {
            host: required("hostname"),
            pid: metadata.integer("pid"),
        },
    };
    origin.check()?;
    Ok(origin)
}

fn read_record(
    origin: Option<Origin>,
    timestamp_us: u64,
    perf: &Section,
    require_trace: bool,
) -> Checked<Content> {
    let peer = perf.has("_peer").then(|| perf.integer("_peer"));
    if let Some(origin) = &origin {
        origin.check_peer(peer)?;
    }
    if require_trace {
        trace::check(perf)?;
    }
    let name = perf.text("").unwrap_or_default();
    let operation = Operation::new(name, perf.text("_algo"), perf.text("_proto"));
    let measurement = Measurement {
        sn: perf.integer("_sn"),
        size: perf.integer("_msg_size_bytes"),
        time_us: perf.integer("_exec_time_us"),
        algobw_gbs: perf.float("_algobw_gbs"),
        busbw_gbs: perf.float("_busbw_gbs"),
        timestamp_us,
        kernel_start_us: trace::first_kernel_start(perf)?,
        peer,
        timing_source: timing_source(perf)?,
    };
    Ok(Content::Record(origin, operation, measurement))
}

fn read_stats(origin: Origin, timestamp_us: u64, stats: &Section) -> Checked<Content> {
    let announced = ["coll_records", "p2p_records", "proxy_records"];
    let stats = DumpStats {
        timestamp_us,
        announced: announced.map(|key| stats.integer(key)),
        dropped: ["coll_dropped_total", "p2p_dropped_total"].map(|key| stats.integer(key)),
    };
    Ok(Content::Stats(origin, stats))
}
