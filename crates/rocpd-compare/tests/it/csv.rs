//! Reading and writing the kernel trace CSV.

use rocpd_compare::{
    CheckOptions, Dispatch, ErrorKind, Flaw, KernelsOptions, Process, Profile, check, kernels,
};

use crate::support::*;

const OWN_HEADER: &str = r#""Dispatch_Id","Kernel_Name","Start_Timestamp","End_Timestamp""#;
const SAVED_HEADER: &str = "Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp";

fn only_dispatch(content: &str) -> Dispatch {
    let profile = read(content).unwrap();
    assert_eq!(profile.dispatches().count(), 1, "{content}");
    profile.dispatches().next().unwrap().clone()
}

fn exported(profile: &Profile) -> String {
    let mut csv = Vec::new();
    let report = kernels(profile, &KernelsOptions::new()).unwrap();
    report.write_csv(&mut csv).unwrap();
    String::from_utf8(csv).unwrap()
}

#[test]
fn the_profilers_own_trace_agrees_with_the_database() {
    let profile = open("kernel_trace.csv");
    assert_is_the_run(&profile);
    assert!(
        profile
            .dispatches()
            .all(|d| d.lds().is_none() && d.logical_agent().is_none())
    );
}

#[test]
fn the_export_equals_that_of_pythons_csv_module() {
    assert_eq!(exported(&open("merged.db")), text("v1/kernels.csv"));
}

#[test]
fn an_export_of_version_1_opens_and_exports_as_itself() {
    let profile = open("v1/kernels.csv");
    assert!(checked(&profile, &open("merged.db")).passed());
    assert_eq!(exported(&profile), text("v1/kernels.csv"));
}

#[test]
fn rows_are_exported_by_start_then_end_descending_then_id() {
    let times = [(4, 20, 30), (3, 10, 15), (2, 10, 15), (5, 10, 40)];
    let run = profile([Process::new(
        times.map(|(id, s, e)| Dispatch::new(id, "k", s, e)),
    )]);
    let ids: Vec<_> = read(exported(&run))
        .unwrap()
        .dispatches()
        .flat_map(Dispatch::id)
        .collect();
    assert_eq!(ids, [5, 2, 3, 4]);
}

#[test]
fn awkward_names_survive_an_export() {
    for name in [
        "=SUM(A1)",
        "'quoted'",
        "a\r\nb\n\n",
        "\"",
        "a\",\"b",
        " padded ",
        "é;\t",
    ] {
        let csv = exported(&run_of(&[(name, &[5])]));
        assert!(!csv.contains("\"="));
        assert_eq!(only_dispatch(&csv).name(), Some(name));
    }
}

#[test]
fn rocprofv3s_unescaped_quotes_are_kept() {
    for name in [
        r#"f<"a">(x, y)"#,
        r#"operator""_k"#,
        r#"f<"a","b">"#,
        r#"ends""#,
        r#"x",7,y"#,
    ] {
        let dispatch = only_dispatch(&format!("{OWN_HEADER}\n1,\"{name}\",10,25\n"));
        assert_eq!(
            (dispatch.name(), dispatch.duration_ns()),
            (Some(name), Some(15))
        );
    }
}

#[test]
fn a_spreadsheets_forms_give_the_same_dispatch() {
    let row = r#"1,"f<""a"", 4>",10,25"#;
    let with = |delimiter: &str| {
        format!("{SAVED_HEADER}\r\n{row}")
            .replace(',', delimiter)
            .replace(&format!("{delimiter} "), ", ")
    };
    let forms = [
        with(";"),
        with("\t"),
        format!("sep=:\n{}", with(":")),
        format!("\u{feff}\"Run, nightly\",,,\n,,,\n\n{SAVED_HEADER}\n\n{row}\n,,,\n\"\",,\n"),
        format!("{}\r{row}\r", SAVED_HEADER.to_uppercase()),
        format!("{SAVED_HEADER},Note\n{row},\"two, or\nthree\""),
        format!("{SAVED_HEADER},\n{row},,\n"),
        format!("{OWN_HEADER}\n\"1\",\"f<\"\"a\"\", 4>\",\"10\",\"25\""),
        format!(
            "{}\n1, \"f<\"\"a\"\", 4>\" , 10, 25 ",
            SAVED_HEADER.replace(',', ", ")
        ),
    ];
    for form in forms {
        assert_eq!(
            only_dispatch(&form),
            Dispatch::new(1, "f<\"a\", 4>", 10, 25),
            "{form}"
        );
    }
}

#[test]
fn rounded_timestamps_and_wrong_durations_are_flaws() {
    let flaw = |times| only_dispatch(&format!("{SAVED_HEADER},Duration\n1,k,{times}")).flaw();
    assert_eq!(flaw("10,25,15"), None);
    assert_eq!(flaw("10,25,16"), Some(Flaw::WrongDuration));
    assert_eq!(flaw("10,25,"), Some(Flaw::WrongDuration));
    assert_eq!(flaw("10,,15"), Some(Flaw::MissingTimestamp));
    assert_eq!(flaw("10,25.5,15"), Some(Flaw::BadTimestamp));
    assert_eq!(
        flaw("9.87654E+14,9.87654E+14,0"),
        Some(Flaw::RoundedTimestamp)
    );
    assert_eq!(flaw("10,\"9,87654E+14\",0"), Some(Flaw::RoundedTimestamp));
}

#[test]
fn a_short_row_is_an_error_even_if_its_name_has_commas() {
    for row in [
        "2,\"f<a, b, c>\",10",
        "2,\"f<\"a\", 1, 2>\"",
        "2,\"f<a, 1, 2",
        "2",
    ] {
        let outcome = read(format!(
            "{OWN_HEADER}\r\n1,\"k\",1,2\r\n\r\n{row}\r\n3,\"k\",1,2\r\n"
        ));
        assert_refused(outcome, ErrorKind::Malformed, "line 4: ");
    }
}

#[test]
fn a_long_row_is_an_error() {
    for row in [
        "1,f<a, b>,10,25",
        "1,\"k\",10,25,30",
        r#""1","k","10","25","30""#,
    ] {
        let outcome = read(format!("{SAVED_HEADER}\n{row}"));
        assert_refused(outcome, ErrorKind::Malformed, "line 2: too many fields");
    }
}

#[test]
fn a_name_that_a_spreadsheet_split_into_cells_is_an_error() {
    let outcome = read(format!("{SAVED_HEADER}\n1,\"f<a\"\"\",\" 4>\"\"\",10,25"));
    assert_refused(outcome, ErrorKind::Malformed, "line 2: too many fields");
}

#[test]
fn a_whole_float_is_an_integer_except_as_a_timestamp() {
    let dispatch = only_dispatch(&format!("{SAVED_HEADER},Queue_Id\n1.0,k,10,25.0,7.0"));
    assert_eq!((dispatch.id(), dispatch.queue()), (Some(1), Some(7)));
    assert_eq!(dispatch.flaw(), Some(Flaw::BadTimestamp));
}

#[test]
fn only_a_check_needs_ids() {
    let profile = read("Kernel_Name,Start_Timestamp,End_Timestamp\nk,1,2").unwrap();
    assert!(exported(&profile).contains(r#""","k","",1,2,1,"#));
    let outcome = check(&profile, &profile, &CheckOptions::new());
    assert_refused(
        outcome,
        ErrorKind::Malformed,
        "line 2: the row has no Dispatch_Id",
    );
}

#[test]
fn a_missing_or_repeated_column_is_named() {
    let outcome = read("Kernel_Name,Start_Timestamp\nk,1");
    assert_refused(outcome, ErrorKind::Malformed, "no column End_Timestamp");
    let outcome = read(format!("{SAVED_HEADER},end_timestamp\n"));
    assert_refused(
        outcome,
        ErrorKind::Malformed,
        "End_Timestamp is there twice",
    );
}

#[test]
fn files_that_were_joined_are_refused_at_the_second_header() {
    let outcome = read(text("kernel_trace.csv").repeat(2));
    assert_refused(
        outcome,
        ErrorKind::Malformed,
        "line 17: this is a second header",
    );
}

#[test]
fn a_grid_that_is_one_number_is_read() {
    let dispatch = only_dispatch(&format!(
        "{SAVED_HEADER},Grid_Size,Workgroup_Size\n1,k,1,2,4096,64"
    ));
    assert_eq!(
        [dispatch.grid(), dispatch.workgroup()],
        [[4096, 1, 1], [64, 1, 1]].map(Some)
    );
}
