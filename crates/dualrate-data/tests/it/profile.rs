//! The profile of a check, and the warnings of a check and of a fit.

use dualrate_data::{
    CheckOptions, ContextOptions, Dataset, FitOptions, Scene, check, fit_with_report,
};
use serde_json::json;

use crate::support::{dataset, empty_scene, in_memory, tokenizer, with_frames};

/// One object whose x is `x` of each frame's index. The other columns are constant.
fn moving(x: impl Fn(f64) -> f64) -> Scene {
    let mut scene = empty_scene("", &[0]);
    for frame in 0..9 {
        scene
            .push_frame(&[[x(frame.into()), 1.0, 0.0, 0.0, 0.0, 0.0]])
            .unwrap();
    }
    scene
}

/// Scenes whose x goes between -size and size.
fn swinging(sizes: impl IntoIterator<Item = f64>) -> Dataset {
    in_memory(
        sizes
            .into_iter()
            .map(|size| moving(|t| size * (2.0 * (t % 2.0) - 1.0))),
    )
}

fn warnings(dataset: &Dataset) -> String {
    let fitted = fit_with_report(dataset, &FitOptions::new()).unwrap();
    let checked = check(dataset, &CheckOptions::new()).unwrap();
    assert!(checked.passed());
    assert_eq!(fitted.warnings(), checked.warnings());
    fitted.warnings().join("\n")
}

#[test]
fn one_scene_of_ten_with_over_90_percent_of_the_variance_is_named() {
    // Its share is size² / (size² + 9), which is 90% at 9.
    let with_size = |size| warnings(&swinging([1., 1., 1., size, 1., 1., 1., 1., 1., 1.]));
    assert_eq!(with_size(8.9), "");
    let warning = with_size(9.1);
    assert!(
        warning.contains("of x, delta x comes from 1 of 10 scenes (s3)"),
        "{warning}"
    );
    assert_eq!(warnings(&swinging([1., 1., 1e6])), "");
}

#[test]
fn a_scene_that_lies_far_off_and_several_exploded_ones_are_named() {
    let offset = |index| if index == 0 { 1e4 } else { 0.0 };
    let far_off = in_memory((0..20).map(|index| moving(|t| t + offset(index))));
    assert!(warnings(&far_off).contains("of x comes from 1 of 20 scenes (s0)"));
    let two = swinging([1., 1e6, 1., 1., 1., 1., 1., 1., 1., 1e6]);
    assert!(warnings(&two).contains("2 of 10 scenes (s1, s9)"));
}

#[test]
fn a_spread_that_is_only_rounding_is_named() {
    let warning = warnings(&in_memory([moving(|t| 100.0 - 16.35 * t * 3.0)]));
    assert!(warning.starts_with("delta x hardly varies"), "{warning}");
    assert_eq!(warnings(&in_memory([moving(|t| 2.0 * t)])), "");
}

#[test]
fn extremes_are_in_standard_deviations() {
    // Over the eight frames that have a step, x is 0 but for one 8: mean 1, variance 7.
    let spike = in_memory([moving(|t| if t == 3.0 { 8.0 } else { 0.0 })]);
    let report = check(&spike, &CheckOptions::new()).unwrap();
    let [extreme] = report.profile().extremes() else {
        panic!("{report:?}")
    };
    assert_eq!(
        (extreme.file(), extreme.column(), extreme.value()),
        ("s0", "x", 8.0)
    );
    assert!((extreme.z() - 7_f64.sqrt()).abs() < 1e-12);

    let report = check(&swinging((1..=12).map(f64::from)), &CheckOptions::new()).unwrap();
    let files: Vec<_> = report
        .profile()
        .extremes()
        .iter()
        .map(|e| e.file())
        .collect();
    assert_eq!((files.len(), files[0], files[9]), (10, "s11", "s2"));
}

#[test]
fn sizes_and_labels_are_counted_and_a_cut_scene_is_named() {
    let scene = |header, ids: &[i64], frames| with_frames(empty_scene(header, ids), frames);
    let dataset = in_memory([
        scene("Type: b\nDifficulty: 2\n", &[0], 20),
        scene("Type: a\nDifficulty: 2\n", &[0, 1], 20),
        scene("Type: b\n", &[0, 1, 2], 7),
        scene("", &[0, 1, 2], 20),
        scene("", &[0], 20),
    ]);
    let report = check(&dataset, &CheckOptions::new()).unwrap();
    let profile = json!(report.profile());
    assert_eq!(
        profile["frames_per_scene"],
        json!({"count": 5, "min": 7, "median": 20, "max": 20})
    );
    assert_eq!(
        profile["objects_per_scene"],
        json!({"count": 5, "min": 1, "median": 2, "max": 3})
    );
    assert!(report.profile().scenario_types().eq([("a", 1), ("b", 2)]));
    assert!(report.profile().difficulties().eq([(2, 2)]));
    assert_eq!(report.profile().short_contexts(), None);
    assert!(report.passed() && report.warnings().concat().ends_with("cut short: s2 (7)"));
}

#[test]
fn contexts_are_counted_as_they_would_be_built() {
    for budget in [200, 450, 700] {
        let building = ContextOptions::new()
            .max_ctx_tokens(budget)
            .allow_empty_context(true);
        let mut built = Vec::new();
        for scene in dataset().iter().map(Result::unwrap) {
            let frames = |end| {
                tokenizer()
                    .context(&scene, end, &building)
                    .unwrap()
                    .frames()
                    .len()
            };
            built.extend((2..scene.frame_count() - 1).map(frames));
        }
        built.sort_unstable();

        let options = CheckOptions::new().min_ctx_frames(3).max_ctx_tokens(budget);
        let report = check(&dataset(), &options.tokenizer(tokenizer())).unwrap();
        let counted = report.profile().frames_per_context().unwrap();
        let last = built.len() - 1;
        assert_eq!(
            [counted.min(), counted.median(), counted.max()],
            [0, last / 2, last].map(|at| built[at])
        );
        let short = built.iter().filter(|&&frames| frames < 3).count();
        assert_eq!(
            (counted.count(), report.profile().short_contexts()),
            (built.len() as u64, Some(short as u64))
        );
    }
}
