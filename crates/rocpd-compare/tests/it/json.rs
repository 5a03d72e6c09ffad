//! Reading `results.json`.

use rocpd_compare::{CopyDirection, ErrorKind, FindingKind, Flaw, Position};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn key_order_changes_no_record() {
    let (usual, sorted) = (open("results.json"), json_with(|_| {}).unwrap());
    assert!(usual.dispatches().eq(sorted.dispatches()));
    assert!(usual.dispatches().eq(open("results.db").dispatches()));
}

#[test]
fn encodings_and_layouts_give_the_same_run() {
    let plain = text("results.json");
    let pretty = format!("{:#}", plain.parse::<Value>().unwrap()).replace('\n', "\r\n");
    let utf16: Vec<_> = format!("\u{feff}{pretty}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let escaped_key = plain.replace("start_timestamp", r"start\u005ftimestamp");
    let marked = format!("\u{feff}\n\n{plain}\n");
    for content in [
        utf16,
        gzip(pretty.as_bytes()),
        escaped_key.into(),
        marked.into(),
    ] {
        assert_is_the_run(&read(content).unwrap());
    }
}

#[test]
fn invalid_utf8_and_bare_nan_are_read() {
    let content = text("results.json")
        .replace(
            r#""hip_api":[]"#,
            r#""hip_api":["~",NaN,Infinity,-Infinity]"#,
        )
        .replace("attention_", "attention~");
    let content: Vec<_> = content
        .bytes()
        .map(|b| if b == b'~' { 0xff } else { b })
        .collect();
    let profile = read(content).unwrap();
    assert_eq!(
        profile.dispatches().nth(1).unwrap().name(),
        Some("attention\u{fffd}forward")
    );
}

#[test]
fn the_last_of_a_repeated_key_wins() {
    let earlier = [
        ("\"group_segment_size\"", "\"junk\""),
        ("\"dispatch_info\"", r#"{"dispatch_id":99}"#),
        ("\"kernel_dispatch\"", "[{}]"),
        ("\"kernel_symbols\"", "[]"),
    ];
    for (key, value) in earlier {
        let content = text("results.json").replace(key, &format!("{key}:{value},{key}"));
        assert_is_the_run(&read(content).unwrap());
    }
}

#[test]
fn ids_and_times_alone_are_enough_for_a_check() {
    let records: Vec<_> = open("results.db")
        .dispatches()
        .map(|d| {
            let id = d.id().unwrap();
            let id = if id % 2 == 0 {
                json!(id as f64)
            } else {
                json!({"internal": id})
            };
            let start = d.start().unwrap().to_string();
            json!({"correlation_id": id, "start_timestamp": start, "end_timestamp": d.end()})
        })
        .collect();
    let lists =
        json!({"kernel_dispatch": [], "kernel_trace": records, "kernel_dispatch_trace": [{}]});
    let document = json!({"rocprofiler-sdk-tool": {"buffer_records": lists}});
    assert_is_the_run(&read(document.to_string()).unwrap());
}

#[test]
fn counter_records_stand_in_only_when_there_is_no_dispatch() {
    let counters_only = json_with(|process| {
        let records = process["buffer_records"]["kernel_dispatch"].take();
        let pass = records.as_array().unwrap().iter().cloned().map(|mut data| {
            let (thread, stream) = (data["thread_id"].take(), data["stream_id"].take());
            json!({"thread_id": thread, "stream_id": stream, "dispatch_data": data})
        });
        let mut passes: Vec<_> = pass.clone().chain(pass).collect();
        passes[15]["dispatch_data"]["end_timestamp"] = json!(1);
        process["callback_records"]["counter_collection"] = passes.into();
    });
    assert!(
        counters_only
            .unwrap()
            .dispatches()
            .eq(open("results.db").dispatches())
    );

    let unused = json_with(|p| p["callback_records"]["counter_collection"] = json!([{}]));
    assert_is_the_run(&unused.unwrap());
}

#[test]
fn each_kind_of_bad_timestamp_is_a_flaw() {
    let too_large_for_a_float = json!(2_f64.powi(54));
    let bad = [
        json!(0),
        json!(-5),
        json!(123.5),
        json!(1_u64 << 63),
        json!("1e3"),
        json!(true),
    ];
    let bad = bad
        .into_iter()
        .chain([too_large_for_a_float])
        .map(|v| (v, Flaw::BadTimestamp));
    let others = [
        (Value::Null, Flaw::MissingTimestamp),
        (json!(7), Flaw::EndBeforeStart),
    ];
    for (end, flaw) in bad.chain(others) {
        let profile = json_with(|p| record(p, 1)["end_timestamp"] = end).unwrap();
        assert_eq!(profile.dispatches().next().unwrap().flaw(), Some(flaw));
    }
}

#[test]
fn a_reference_dangles_only_if_its_list_is_there() {
    let broken = |process: &mut Value| {
        record(process, 2)["dispatch_info"]["kernel_id"] = json!(0);
        record(process, 3)["dispatch_info"]["agent_id"]["handle"] = json!(1);
    };
    let profile = json_with(broken).unwrap();
    let dangling = [2, 3].map(|id| (FindingKind::Dangling, Some(id)));
    assert_eq!(faults(&profile, &open("results.db"))[..2], dangling);

    let without_lists = json_with(|process| {
        broken(process);
        process
            .as_object_mut()
            .unwrap()
            .retain(|key, _| key == "buffer_records");
    });
    assert!(
        !without_lists
            .unwrap()
            .dispatches()
            .any(|d| d.is_dangling() || d.agent().is_some())
    );
}

#[test]
fn copies_keep_direction_and_size() {
    let profile = json_with(|p| p["buffer_records"]["memory_copy"][1]["operation"] = json!(9));
    let profile = profile.unwrap();
    let [first, second] = profile.processes()[0].copies().unwrap() else {
        panic!("expected two copies");
    };
    assert_eq!(first.direction(), Some(&CopyDirection::HostToDevice));
    assert_eq!(
        (first.size(), first.duration_ns()),
        (Some(1 << 20), Some(60_000))
    );
    assert_eq!(second.direction().unwrap().to_string(), "operation 9");
}

#[test]
fn a_record_without_an_id_is_an_error() {
    let outcome = json_with(|p| *record(p, 4) = json!({"start_timestamp": 1, "end_timestamp": 2}));
    assert_refused(outcome, ErrorKind::Malformed, "neither a dispatch_id nor");
}

#[test]
fn nonsense_in_another_field_is_an_error() {
    let outcome = json_with(|p| record(p, 4)["dispatch_info"]["grid_size"]["y"] = json!(-1));
    assert_refused(
        outcome,
        ErrorKind::Malformed,
        "dispatch 4: grid_size is not",
    );
}

#[test]
fn a_syntax_error_is_located_also_in_what_is_skipped() {
    let error = read(r#"{"notes":[1,2,,3],"rocprofiler-sdk-tool":[]}"#).unwrap_err();
    assert_eq!(error.position(), Some(Position::Byte(14)));
}

#[test]
fn a_second_document_is_an_error() {
    let outcome = read(text("results.json").repeat(2));
    assert_refused(
        outcome,
        ErrorKind::Malformed,
        "expected the end of the file",
    );
}

#[test]
fn other_json_is_refused() {
    for content in [r#"{"traceEvents":[]}"#, "[1, 2]"] {
        assert_refused(read(content), ErrorKind::Malformed, "rocprofiler-sdk-tool");
    }
}
