//! Comparing files.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use core_tensor::io::Monitor;
use core_tensor::{
    DiffOptions, ErrorKind, Mismatch, Outcome, SafetensorsWriter, TensorFile, Tolerance, compare,
    diff,
};
use serde_json::Value;
use zip::CompressionMethod::Stored;

use super::craft::{npy, patch_directory, zip};
use super::{fixture_bytes, open};

fn bytes_of(names: &[&str], values: &[f32]) -> Vec<u8> {
    let add = |writer: SafetensorsWriter, name: &&str| writer.tensor(*name, values.to_vec());
    let mut bytes = Vec::new();
    names
        .iter()
        .fold(SafetensorsWriter::new(), add)
        .write_to(&mut bytes)
        .unwrap();
    bytes
}

fn file_of(names: &[&str], values: &[f32]) -> TensorFile {
    TensorFile::from_bytes(bytes_of(names, values)).unwrap()
}

#[test]
fn figures_and_verdicts_are_those_of_numpy_and_torch() {
    let file = open("noisy.safetensors");
    let all: serde_json::Map<_, _> = serde_json::from_slice(&fixture_bytes("noisy.json")).unwrap();
    for (name, figures) in &all {
        let [actual, expected] =
            ["actual", "expected"].map(|side| file.read(&format!("{name} {side}")).unwrap());
        let under = |tolerance| compare(&actual, &expected, &tolerance).unwrap();
        assert_eq!(
            figures["torch"],
            under(Tolerance::torch()).passed(),
            "{name}"
        );
        assert_eq!(
            figures["numpy"],
            under(Tolerance::numpy()).passed(),
            "{name}"
        );

        let comparison = under(Tolerance::new());
        let flat = |mismatch: Option<&Mismatch>| {
            mismatch.map(|m| (11 * m.index()[0] + m.index()[1]) as f64)
        };
        for (key, ours) in [
            ("max_abs", comparison.max_abs()),
            ("mean_abs", comparison.mean_abs()),
            (
                "mismatches",
                comparison.mismatches().map(|count| count as f64),
            ),
            ("first", flat(comparison.first_mismatches().first())),
            ("worst", flat(comparison.worst())),
            ("worst_relative", flat(comparison.worst_relative())),
            ("least_atol", comparison.least_atol()),
            ("relative_l2", comparison.relative_l2()),
            ("cosine", comparison.cosine()),
        ] {
            match (ours, figures.get(key).and_then(Value::as_f64)) {
                (Some(ours), Some(theirs)) => {
                    assert!((ours - theirs).abs() <= 1e-12 * theirs, "{name} {key}")
                }
                (ours, theirs) => assert_eq!(ours, theirs, "{name} {key}"),
            }
        }
    }
}

#[test]
fn a_name_on_one_side_fails() {
    let report = diff(
        &file_of(&["a", "b"], &[1.0]),
        &file_of(&["b", "c"], &[1.0]),
        &DiffOptions::new(),
    )
    .unwrap();
    assert!(report.failures().eq([
        ("a", &Outcome::OnlyInActual),
        ("c", &Outcome::OnlyInExpected)
    ]));
    assert!(
        !diff(
            &file_of(&[], &[]),
            &file_of(&["a"], &[]),
            &DiffOptions::new()
        )
        .unwrap()
        .passed()
    );
}

#[test]
fn patterns_apply_to_stripped_names() {
    let actual = file_of(
        &[
            "module.enc.0.weight",
            "module.enc.0.bias",
            "module.enc.10.weight",
            "step",
        ],
        &[1.0],
    );
    let expected = file_of(&["enc.0.weight", "enc.10.weight"], &[1.0]);
    let stripped = DiffOptions::new().strip_actual_prefix("module.");
    let names = |options| {
        let report = diff(&actual, &expected, &options).unwrap();
        report
            .tensors()
            .map(|(name, _)| name)
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        names(stripped.clone().select("*.weight")),
        "enc.0.weight enc.10.weight"
    );
    assert_eq!(
        names(stripped.clone().select("e*1*t").select("step")),
        "enc.10.weight step"
    );
    assert_eq!(names(stripped.exclude("*0*")), "step");
}

#[test]
fn comparing_nothing_or_less_than_was_meant_is_an_error() {
    let (none, some) = (file_of(&[], &[]), file_of(&["a", "m.a"], &[1.0]));
    assert!(diff(&none, &none, &DiffOptions::new()).is_err());
    for options in [
        DiffOptions::new().select("a").select("typo"),
        DiffOptions::new().exclude("*"),
        DiffOptions::new().strip_expected_prefix("m."),
        DiffOptions::new().tolerance(Tolerance::new().rtol(f64::NAN)),
    ] {
        assert!(diff(&some, &some, &options).is_err());
    }
}

#[test]
fn a_damaged_file_does_not_pass_against_itself() {
    let array = npy("{'descr': 'u1', 'fortran_order': False, 'shape': ()}", &[1]);
    let file = TensorFile::from_bytes(patch_directory(
        zip(Stored, &[("a.npy", &array)]),
        16,
        &[9; 4],
    ))
    .unwrap();
    assert!(
        diff(&file, &file, &DiffOptions::new())
            .unwrap_err()
            .message()
            .contains("CRC-32")
    );
}

#[test]
fn the_report_is_the_same_on_any_number_of_threads() {
    let wave = |phase: f32| {
        (0..2_200_000)
            .map(|i| (i as f32 + phase).sin())
            .collect::<Vec<_>>()
    };
    let (actual, expected) = (file_of(&["a"], &wave(0.0)), file_of(&["a"], &wave(0.5)));
    let [one, two, eight] = [1, 2, 8].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| diff(&actual, &expected, &DiffOptions::new()).unwrap())
    });
    assert!(!one.passed());
    assert_eq!((&one, &one), (&two, &eight));
}

#[test]
fn a_monitor_can_cancel() {
    let file = file_of(&["a"], &[1.0]);
    let options = DiffOptions::new().monitor(Monitor::new(|progress| {
        assert_eq!(progress.total(), Some(4));
        ControlFlow::Break(())
    }));
    assert_eq!(
        diff(&file, &file, &options).unwrap_err().kind(),
        ErrorKind::Cancelled
    );
}

/// Records its longest read.
struct Watched(Cursor<Vec<u8>>, Arc<AtomicUsize>);

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.fetch_max(buffer.len(), Relaxed);
        self.0.read(buffer)
    }
}

impl Seek for Watched {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.seek(position)
    }
}

#[test]
fn opening_reads_no_data_and_comparing_reads_it_in_blocks() {
    let longest = Arc::new(AtomicUsize::new(0));
    let bytes = bytes_of(&["a"], &vec![1.0; 1 << 19]);
    let file = TensorFile::from_reader(Watched(Cursor::new(bytes), Arc::clone(&longest))).unwrap();
    assert!(longest.load(Relaxed) < 100);
    assert!(diff(&file, &file, &DiffOptions::new()).unwrap().passed());
    assert!(longest.load(Relaxed) <= 1 << 17);
}
