//! Each kind of problem: `check` lists it, and the loader and `fit` stop at it.

use std::fs;

use dualrate_data::ProblemKind::{self, *};
use dualrate_data::{
    CheckOptions, CheckReport, Dataset, ErrorKind, FitOptions, Scene, Tensor, check, fit,
    read_scene_names,
};

use crate::support::{
    assert_fails, dataset, empty_scene, fixture, in_memory, loader, on_threads, options,
    sound_scene, tokenizer, with_frames,
};

fn checked(dataset: &Dataset) -> CheckReport {
    let options = CheckOptions::new().min_ctx_frames(3).max_ctx_tokens(700);
    check(dataset, &options.tokenizer(tokenizer())).unwrap()
}

fn found(report: &CheckReport) -> Vec<(&str, ProblemKind)> {
    let problems = report.problems().iter();
    problems.map(|p| (p.file(), p.kind())).collect()
}

fn scene_with(features: &[f64], gravity: f64, dt: f64) -> Scene {
    let features = Tensor::from_vec([1, features.len()], features.to_vec()).unwrap();
    let scene = Scene::new("", &[0], &features, [0.0, gravity], dt);
    with_frames(scene.unwrap(), 6)
}

/// Plants a scene after a sound one.
#[track_caller]
fn assert_caught(planted: Scene, kind: ProblemKind, words: &str) -> Dataset {
    let dataset = in_memory([sound_scene(), planted]);
    let report = checked(&dataset);
    assert!(!report.passed());
    assert_eq!(found(&report), [("s1", kind)]);

    let batch = loader(dataset.clone(), &options()).batch(0, &[0, 1]);
    let error = assert_fails(batch, ErrorKind::FailedCheck, words);
    assert_eq!(error.problem(), Some(kind));
    assert_eq!(error.path().unwrap(), "s1");
    dataset
}

#[track_caller]
fn assert_caught_by_fit_too(planted: Scene, kind: ProblemKind, words: &str) {
    let statistics = fit(&assert_caught(planted, kind, words), &FitOptions::new());
    let error = assert_fails(statistics, ErrorKind::FailedCheck, "s1: ");
    assert_eq!(error.problem(), Some(kind));
}

#[test]
fn sound_scenes_pass() {
    let report = checked(&dataset());
    assert!(report.passed() && report.problems().is_empty());
    assert_eq!(report.scenes(), 5);
}

#[test]
fn too_short() {
    let scene = |frames| with_frames(empty_scene("", &[0]), frames);
    assert!(checked(&in_memory([scene(5)])).passed());
    let enough_to_fit = assert_caught(scene(4), TooShort, "4 of the 5 frames");
    assert!(fit(&enough_to_fit, &FitOptions::new()).is_ok());
    assert_caught_by_fit_too(scene(1), TooShort, "1 of the 5");
    assert_caught_by_fit_too(scene(0), TooShort, "0 of the 5");
}

#[test]
fn no_objects() {
    let scene = with_frames(empty_scene("", &[]), 6);
    assert_caught_by_fit_too(scene, NoObjects, "no objects");
}

#[test]
fn non_finite_anywhere_in_the_scene() {
    let mut late = with_frames(sound_scene(), 20);
    late.push_frame(&[[0.0; 6], [0., 0., 0., 1e39, 0., 0.]])
        .unwrap();
    assert_caught_by_fit_too(late, NonFinite, "frame 27: vy of obj_1 is 1e+39");
    assert_caught_by_fit_too(scene_with(&[f64::NAN], 1.0, 1.0), NonFinite, "static");
    assert_caught_by_fit_too(scene_with(&[1.0], 1e39, 1.0), NonFinite, "gravity");
    assert_caught_by_fit_too(scene_with(&[1.0], 1.0, f64::NAN), NonFinite, "dt");
}

#[test]
fn non_finite_results_of_finite_numbers() {
    let mut scene = empty_scene("", &[0]);
    for x in [3e38, -3e38, 3e38, -3e38, 3e38] {
        scene.push_frame(&[[x, 0., 0., 0., 0., 0.]]).unwrap();
    }
    assert_caught_by_fit_too(scene, NonFinite, "target_delta");
    assert_caught(scene_with(&[1.0], 1.0, 1e38), NonFinite, "scaled");
}

#[test]
fn duplicate_ids() {
    let scene = with_frames(empty_scene("", &[4, 2, 4]), 6);
    assert_caught_by_fit_too(scene, DuplicateIds, "the id 4");
}

#[test]
fn bad_dt() {
    assert_caught_by_fit_too(scene_with(&[1.0], 1.0, 0.0), BadDt, "dt is 0.0");
    assert_caught_by_fit_too(scene_with(&[1.0], 1.0, -0.5), BadDt, "dt is -0.5");
}

#[test]
fn static_width() {
    let scene = scene_with(&[1.0, 2.0], 1.0, 1.0);
    assert_caught_by_fit_too(scene, StaticWidth, "is 2, but 1 in s0");
}

#[test]
fn header_over_budget() {
    let scene = with_frames(empty_scene(&"7".repeat(700), &[0]), 6);
    let dataset = assert_caught(scene, HeaderOverBudget, "the budget is 700");
    let lenient = loader(dataset, &options().allow_empty_context(true));
    assert_fails(lenient.batch(0, &[1]), ErrorKind::FailedCheck, "header");
}

#[test]
fn frame_over_budget() {
    let ids: Vec<_> = (0..40).collect();
    let scene = with_frames(empty_scene("", &ids), 6);
    let dataset = assert_caught(scene, FrameOverBudget, "the budget of 700");
    let lenient = loader(dataset, &options().allow_empty_context(true));
    assert_eq!(lenient.batch(0, &[1, 0, 1]).unwrap().empty_contexts(), 2);
}

#[test]
fn only_frames_that_can_end_a_context_must_fit() {
    let fails = |long_frame| {
        let mut scene = empty_scene("", &[0, 1, 2, 3]);
        for frame in 0..7 {
            let value = if frame == long_frame { 1e37 } else { 0.0 };
            scene.push_frame(&[[value; 6]; 4]).unwrap();
        }
        !checked(&in_memory([scene])).passed()
    };
    assert_eq!(
        (0..7).filter(|&f| fails(f)).collect::<Vec<_>>(),
        [2, 3, 4, 5]
    );
}

#[test]
fn a_scene_is_listed_once_for_each_kind() {
    let mut scene = empty_scene("", &[1, 1]);
    scene.push_frame(&[[f64::NAN; 6]; 2]).unwrap();
    scene.push_frame(&[[f64::NAN; 6]; 2]).unwrap();
    let report = checked(&in_memory([scene]));
    let kinds = [TooShort, NonFinite, DuplicateIds];
    assert_eq!(found(&report), kinds.map(|kind| ("s0", kind)));
    assert_eq!(report.failed_scenes().collect::<Vec<_>>(), ["s0"]);
}

#[test]
fn damaged_files_are_passed_over_and_can_be_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("a.npz"), "").unwrap();
    fs::copy(fixture("schema/dt.npz"), path("b.npz")).unwrap();
    fs::copy(fixture("cache/c.npz"), path("c.npz")).unwrap();
    let dataset = Dataset::open(&folder).unwrap();
    let report = checked(&dataset);
    assert_eq!(found(&report), [("a.npz", Unreadable), ("b.npz", Schema)]);

    report.save(path("report.json")).unwrap();
    fs::write(path("list.txt"), "\u{feff}a.npz\r\n\r\n b.npz").unwrap();
    for list in ["report.json", "list.txt"] {
        let names = read_scene_names(path(list)).unwrap();
        assert_eq!(names, ["a.npz", "b.npz"]);
        assert!(checked(&dataset.clone().without(names).unwrap()).passed());
    }
}

#[test]
fn problems_are_in_order_on_any_number_of_threads() {
    let frames = |index| if index % 500 == 30 { 2 } else { 6 };
    let scenes = (0..1100).map(|index| with_frames(empty_scene("", &[0]), frames(index)));
    let dataset = in_memory(scenes);
    for threads in [1, 2, 8] {
        let report = on_threads(threads, || check(&dataset, &CheckOptions::new())).unwrap();
        let expected = ["s30", "s530", "s1030"].map(|name| (name, TooShort));
        assert_eq!(found(&report), expected);
    }
}
