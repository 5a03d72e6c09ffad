//! Building a cache.

use std::fs::{self, File};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use core_tensor::{DType, TensorFile};
use dualrate_data::ProblemKind::{BadDt, DuplicateIds, NoObjects, NonFinite};
use dualrate_data::ndarray::Array3;
use dualrate_data::{
    CacheOptions, CacheReport, ErrorKind, Monitor, Position, Precision, Result, Scene, Shard,
    build_cache,
};
use ndarray_npy::ReadNpyExt;
use tempfile::TempDir;

use crate::support::{assert_fails, fixture, fixture_text, on_threads};

pub(crate) struct Workspace(pub(crate) TempDir);

impl Workspace {
    /// Holds the fixture under each of these names.
    pub(crate) fn with_inputs(names: &[&str]) -> Self {
        let workspace = Self(tempfile::tempdir().unwrap());
        for name in names {
            workspace.write(name, fixture_text("scene.jsonl"));
        }
        workspace
    }

    pub(crate) fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        let path = self.0.path().join("in").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub(crate) fn build(&self, options: &CacheOptions) -> Result<CacheReport> {
        build_cache([self.0.path().join("in")], self.out(), options)
    }

    pub(crate) fn out(&self) -> PathBuf {
        self.0.path().join("out")
    }

    pub(crate) fn outputs(&self) -> Vec<String> {
        let files = fs::read_dir(self.out()).into_iter().flatten();
        let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.collect();
        names.sort();
        names
    }
}

fn describe(path: &Path, name: &str) -> String {
    let array = TensorFile::open(path).unwrap().get(name).unwrap();
    format!("{} {}", array.dtype(), array.shape())
}

#[test]
fn a_cache_file_holds_its_scene() {
    let workspace = Workspace::with_inputs(&["deep/er/a.b.JSONL", "._c.jsonl", "notes.json"]);
    let report = workspace.build(&CacheOptions::new()).unwrap();
    let counts = [report.scenes(), report.frames(), report.text_mismatches()];
    assert_eq!(counts, [1, 2, 0]);
    assert_eq!(workspace.outputs(), ["a.b.npz"]);

    let (path, source) = (workspace.out().join("a.b.npz"), fixture("scene.jsonl"));
    assert_eq!(Scene::open(&path).unwrap(), Scene::open(source).unwrap());
    let arrays = ["static", "ids", "gravity", "dt"].map(|name| describe(&path, name));
    let expected = ["float32 [2, 7]", "int64 [2]", "float64 [2]", "float64 []"];
    assert_eq!(arrays, expected);

    let mut archive = zip::ZipArchive::new(File::open(&path).unwrap()).unwrap();
    let states = Array3::<f64>::read_npy(archive.by_name("states.npy").unwrap()).unwrap();
    assert_eq!((states.dim(), states[[1, 0, 0]]), ((2, 2, 6), 4096.0002));
}

#[test]
fn float32_counts_the_frames_whose_text_changes() {
    // As float32, 2048.0001 prints as 2048.0000 and 4096.0002 as 4096.0000.
    let workspace = Workspace::with_inputs(&["a.jsonl"]);
    let one_exact = fixture_text("scene.jsonl").replace("2048.0001", "20.0001");
    workspace.write("b.jsonl", &one_exact);
    let report = workspace.build(&CacheOptions::new().precision(Precision::F32));
    assert_eq!(report.unwrap().text_mismatches(), 3);
    let file = TensorFile::open(workspace.out().join("a.npz")).unwrap();
    assert_eq!(file.get("states").unwrap().dtype(), DType::F32);
}

#[test]
fn another_description_is_a_mismatch() {
    let workspace = Workspace::with_inputs(&[]);
    workspace.write(
        "a.jsonl",
        fixture_text("scene.jsonl").replace("1 of 2", "2 of 2"),
    );
    let report = workspace.build(&CacheOptions::new()).unwrap();
    assert_eq!(report.text_mismatches(), 1);
}

#[test]
fn unfit_values_fail_at_their_line_and_spare_the_other_files() {
    for (from, to, problem, line) in [
        ("4096.0002", "NaN", NonFinite, 3),
        ("2048.0001", "1e39", NonFinite, 2),
        ("7.5", "Infinity", NonFinite, 1),
        ("0.015625", "0", BadDt, 1),
        (r#""id": 10"#, r#""id": 3"#, DuplicateIds, 1),
        (r#""objects""#, r#""objects": [], "old""#, NoObjects, 1),
    ] {
        let workspace = Workspace::with_inputs(&["a.jsonl"]);
        workspace.write("b.jsonl", fixture_text("scene.jsonl").replace(from, to));
        let outcome = workspace.build(&CacheOptions::new());
        let error = assert_fails(outcome, ErrorKind::FailedCheck, "b.jsonl");
        assert_eq!(error.problem(), Some(problem));
        assert_eq!(error.position(), Some(Position::Line(line)));
        assert_eq!(workspace.outputs(), ["a.npz"]);
    }
}

#[test]
fn shards_deal_out_the_sorted_files() {
    let workspace = Workspace::with_inputs(&["x/d.jsonl", "b.jsonl", "a.jsonl", "c.jsonl"]);
    let shard = |index, count| CacheOptions::new().shard(Shard::new(index, count).unwrap());
    assert_eq!(workspace.build(&shard(8, 9)).unwrap().scenes(), 0);
    workspace.build(&shard(1, 2)).unwrap();
    assert_eq!(workspace.outputs(), ["b.npz", "d.npz"]);
    assert_eq!(workspace.build(&shard(0, 2)).unwrap().scenes(), 2);
    assert_eq!(workspace.outputs(), ["a.npz", "b.npz", "c.npz", "d.npz"]);
}

#[test]
fn a_name_clash_stops_every_shard_before_it_writes() {
    let workspace = Workspace::with_inputs(&["a.jsonl", "x/same.jsonl", "y/same.jsonl.gz"]);
    let outcome = workspace.build(&CacheOptions::new().shard(Shard::new(0, 3).unwrap()));
    assert_fails(outcome, ErrorKind::InvalidArgument, "same.npz");
    assert!(workspace.outputs().is_empty());
}

#[test]
fn an_input_is_never_its_own_output() {
    let workspace = Workspace::with_inputs(&["misnamed.npz"]);
    let folder = workspace.0.path().join("in");
    let outcome = build_cache([folder.join("misnamed.npz")], &folder, &CacheOptions::new());
    assert_fails(outcome, ErrorKind::InvalidArgument, "would replace it");
}

#[test]
fn a_folder_without_scenes_is_an_error() {
    let outcome = Workspace::with_inputs(&["a.txt"]).build(&CacheOptions::new());
    assert_fails(outcome, ErrorKind::NotFound, "no .jsonl");
}

#[test]
fn the_monitor_can_cancel() {
    let workspace = Workspace::with_inputs(&["a.jsonl"]);
    let options = CacheOptions::new().monitor(Monitor::new(|_| ControlFlow::Break(())));
    assert_fails(workspace.build(&options), ErrorKind::Cancelled, "cancel");
    assert!(workspace.outputs().is_empty());
}

#[test]
fn bytes_and_errors_are_the_same_on_any_number_of_threads() {
    let outcomes = [1, 2, 8].map(|threads| {
        let workspace = Workspace::with_inputs(&["a.jsonl", "c.jsonl", "e.jsonl"]);
        workspace.write("b.jsonl", "{");
        workspace.write("d.jsonl", "{");
        let outcome = on_threads(threads, || workspace.build(&CacheOptions::new()));
        assert_fails(outcome, ErrorKind::Malformed, "b.jsonl");
        let bytes = fs::read(workspace.out().join("a.npz")).unwrap();
        (workspace.outputs(), bytes)
    });
    assert!(outcomes[0] == outcomes[1] && outcomes[0] == outcomes[2]);
}

#[test]
fn hidden_folders_are_not_data() {
    let workspace = Workspace::with_inputs(&["a.jsonl", ".ipynb_checkpoints/a-checkpoint.jsonl"]);
    let report = workspace.build(&CacheOptions::new()).unwrap();
    assert_eq!(report.to_string(), "Cached 1 scene with 2 frames");
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_nowhere_is_named() {
    let workspace = Workspace::with_inputs(&["a.jsonl"]);
    std::os::unix::fs::symlink("../unmounted", workspace.0.path().join("in/node-b")).unwrap();
    let report = workspace.build(&CacheOptions::new()).unwrap();
    assert!(matches!(report.warnings(), [only] if only.contains("node-b")));
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_keep_their_bytes() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let workspace = Workspace::with_inputs(&["a.txt"]);
    let path = |name: &[u8]| workspace.0.path().join(OsStr::from_bytes(name));
    fs::copy(fixture("scene.jsonl"), path(b"in/sc\xe8ne.jsonl")).unwrap();
    fs::copy(fixture("scene.jsonl.gz"), path(b"in/sc\xe9ne.jsonl.gz")).unwrap();
    workspace.build(&CacheOptions::new()).unwrap();
    assert!(path(b"out/sc\xe8ne.npz").exists() && path(b"out/sc\xe9ne.npz").exists());
}

#[test]
fn keeping_going_converts_the_rest_and_names_each_failure() {
    let workspace = Workspace::with_inputs(&["b.jsonl", "d.jsonl"]);
    let options = CacheOptions::new().keep_going(true);
    let misnumbered = fixture_text("scene.jsonl").replace(r#""frame": 2"#, r#""frame": 3"#);
    workspace.write("c.jsonl", misnumbered);
    let unfit = workspace.build(&options).unwrap();
    assert!(!unfit.passed() && unfit.require_readable().is_ok());

    workspace.write("a.jsonl", "");
    let report = workspace.build(&options).unwrap();
    assert_eq!(
        report.to_string(),
        "Cached 2 scenes with 4 frames; 2 failed"
    );
    let kinds: Vec<_> = report
        .failures()
        .iter()
        .map(|failure| failure.kind().to_string())
        .collect();
    assert_eq!(kinds, ["unreadable", "schema"]);
    assert_fails(report.require_readable(), ErrorKind::Malformed, "a.jsonl");
    assert_eq!(workspace.outputs(), ["b.npz", "d.npz"]);
}

#[test]
fn keeping_going_does_not_go_past_a_failed_write() {
    let workspace = Workspace::with_inputs(&["a.jsonl"]);
    fs::write(workspace.out(), "a file, and no folder").unwrap();
    let outcome = workspace.build(&CacheOptions::new().keep_going(true));
    assert_fails(outcome, ErrorKind::Io, "a.npz");
}

#[test]
fn existing_files_are_skipped_unless_they_are_empty() {
    let workspace = Workspace::with_inputs(&["a.jsonl", "b.jsonl", "c.jsonl"]);
    fs::create_dir(workspace.out()).unwrap();
    fs::write(workspace.out().join("a.npz"), "earlier").unwrap();
    fs::write(workspace.out().join("b.npz"), "").unwrap();
    let report = workspace
        .build(&CacheOptions::new().skip_existing(true))
        .unwrap();
    assert_eq!((report.scenes(), report.skipped()), (2, 1));
    assert_eq!(fs::read(workspace.out().join("a.npz")).unwrap(), b"earlier");
}

#[test]
fn replacing_another_scene_is_announced_and_the_same_one_is_not() {
    let workspace = Workspace::with_inputs(&["a.jsonl", "b.jsonl"]);
    let warnings = || {
        workspace
            .build(&CacheOptions::new())
            .unwrap()
            .warnings()
            .concat()
    };
    assert_eq!([warnings(), warnings()], ["", ""]);
    workspace.write(
        "b.jsonl",
        fixture_text("scene.jsonl").replace("1.25", "1.75"),
    );
    let warning = warnings();
    assert!(warning.starts_with("replaced 1 cache file") && warning.ends_with(": b.npz"));
}

#[test]
fn inputs_of_two_splits_are_named() {
    let warnings = |inputs: &[&str]| {
        let options = CacheOptions::new().shard(Shard::new(0, 2).unwrap());
        Workspace::with_inputs(inputs)
            .build(&options)
            .unwrap()
            .warnings()
            .concat()
    };
    let mixed = warnings(&["train/drop/a.jsonl", "Validation/drop/b.jsonl"]);
    assert!(
        mixed.contains("train and of") && mixed.contains("Validation go into one"),
        "{mixed}"
    );
    assert_ne!(warnings(&["train/a.jsonl", "train/val/b.jsonl"]), "");
    assert_eq!(warnings(&["train/a.jsonl", "train/test.jsonl"]), "");
    assert_eq!(
        warnings(&["test/data/train/a.jsonl", "test/data/more/b.jsonl"]),
        ""
    );
    assert_eq!(warnings(&["val/a.jsonl", "test/b.jsonl"]), "");
}
