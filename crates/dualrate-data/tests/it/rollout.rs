//! Continuing a scene, scoring it, and writing it out.

use dualrate_data::{
    ContextOptions, ErrorKind, ProblemKind, Scene, ScoreOptions, Statistics, Tensor, score,
};
use serde_json::{Value, json};

use crate::support::{assert_fails, fixture, sound_scene, tokenizer};

/// Two bodies of masses 2 and 3.
fn scene_of(frames: &[[[f64; 6]; 2]]) -> Scene {
    let features = [
        [1., 7.5, 0., 0., 2., 0.7, 0.1],
        [0., 0., 4., 5., 3., 0.7, 0.1_f32],
    ];
    let features = Tensor::from_vec([2, 7], features.concat()).unwrap();
    let header = "Scene: \"two\"\nType: pair\nWind: none\n";
    let mut scene = Scene::new(header, &[4, 9], &features, [0.0, -981.0], 0.02).unwrap();
    frames
        .iter()
        .for_each(|frame| scene.push_frame(frame).unwrap());
    scene
}

fn jsonl(scene: &Scene) -> String {
    let mut bytes = Vec::new();
    scene.write_jsonl(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_perfect_model_keeps_the_text_where_float32_would_not() {
    let frames = (0..50).map(|t| [[4096.0001 + 0.0137 * f64::from(t); 6]; 2]);
    let truth = scene_of(&frames.collect::<Vec<_>>());
    let statistics = Statistics::new([0.0; 6], [1.0; 6], [0.25; 6], [0.5; 6]).unwrap();
    let mut rollout = truth.prefix(2).unwrap();
    for index in 2..50 {
        rollout
            .push_prediction(&statistics, &[[(0.0137 - 0.25) / 0.5; 6]; 2])
            .unwrap();
        assert_eq!(
            rollout.frame_text(index).unwrap(),
            truth.frame_text(index).unwrap()
        );
    }
}

#[test]
fn the_prefix_of_a_float32_scene_keeps_the_digits_that_are_added() {
    let states = Tensor::from_vec([2, 2, 6], vec![1.5_f32; 24]).unwrap();
    let scene = scene_of(&[]).with_states(&states).unwrap();
    let mut prefix = scene.prefix(1).unwrap();
    prefix.push_frame(&[[0.1; 6]; 2]).unwrap();
    assert_eq!(prefix, scene_of(&[[[1.5; 6]; 2], [[0.1; 6]; 2]]));
    assert_fails(scene.prefix(3), ErrorKind::InvalidArgument, "scene's 2");
}

#[test]
fn a_diverged_rollout_is_not_prompted() {
    let statistics = Statistics::new([0.0; 6], [1.0; 6], [0.0; 6], [1.0; 6]).unwrap();
    let mut scene = sound_scene();
    let pushed = scene.push_prediction(&statistics, &[[0.0; 6], [f32::NAN; 6]]);
    assert_fails(pushed, ErrorKind::FailedCheck, "frame 7: x of obj_1 is nan");
    assert_fails(
        scene.push_prediction(&statistics, &[[0.0; 6]]),
        ErrorKind::InvalidArgument,
        "1 rows",
    );
    assert!(scene == sound_scene() && scene.check().is_ok());

    // The text leaves out an angle that is NaN.
    scene
        .push_frame(&[[0., 0., 0., 0., f64::NAN, 0.]; 2])
        .unwrap();
    let context = |end| tokenizer().context(&scene, end, &ContextOptions::new());
    assert!(context(5).is_ok());
    assert_eq!(
        context(6).unwrap_err().problem(),
        Some(ProblemKind::NonFinite)
    );
    assert_eq!(
        scene.check().unwrap_err().problem(),
        Some(ProblemKind::NonFinite)
    );
}

#[test]
fn scores_are_the_simulators() {
    let state = |x, y, vx, vy| [x, y, vx, vy, 0.0, 0.0];
    let true_frame = [state(0., 0., 1., 0.), state(5., 5., 0., 2.)];
    let faster = [state(1., 2., 4., 0.), state(5., 8., 0., 4.)];
    let slower = [state(0., 0., 1., 0.), state(5., 5., 0., 0.)];
    let (rollout, truth) = (
        scene_of(&[true_frame, faster, slower]),
        scene_of(&[true_frame; 3]),
    );
    let report = score(&rollout, &truth, &ScoreOptions::new().start_frame(1)).unwrap();

    let scores = |[position, velocity, energy, momentum]: [f64; 4]| {
        json!({
            "position_mse": position, "velocity_mse": velocity,
            "energy_violation": energy, "momentum_violation": momentum,
        })
    };
    // The kinetic energy is 7 in truth, and then 40 and 1. The momenta differ by (6, 6) and (0, -6).
    let (first, second) = ([3.5, 3.25, 33.0, 72_f64.sqrt()], [0.0, 1.0, 0.0, 6.0]);
    assert_eq!(
        json!(report.frames().collect::<Vec<_>>()),
        json!([[1, scores(first)], [2, scores(second)]])
    );
    assert_eq!(
        json!(report.mean()),
        scores([1.75, 2.125, 16.5, (72_f64.sqrt() + 6.0) / 2.0])
    );
    assert!(report.passed() && report.warnings().is_empty());

    let unprompted = score(&rollout.prefix(2).unwrap(), &truth, &ScoreOptions::new()).unwrap();
    let [shorter, prompt] = unprompted.warnings() else {
        panic!("{unprompted:?}")
    };
    assert!(shorter.contains("2 frames and the true scene 3") && prompt.ends_with("index 1"));
}

#[test]
fn a_diverged_rollout_has_no_good_score() {
    let (still, lost) = ([[1.0; 6]; 2], [[f64::NAN; 6]; 2]);
    let (rollout, truth) = (scene_of(&[still, lost]), scene_of(&[still; 2]));
    let report = score(&rollout, &truth, &ScoreOptions::new()).unwrap();
    assert_eq!((report.passed(), report.diverged_at()), (false, Some(1)));
    assert_eq!(json!(report)["mean"]["energy_violation"], "nan");
    assert_fails(
        score(&truth, &rollout, &ScoreOptions::new()),
        ErrorKind::FailedCheck,
        "the true scene",
    );
}

#[test]
fn scenes_that_cannot_be_compared_are_refused() {
    let (scene, kind) = (scene_of(&[[[1.0; 6]; 2]]), ErrorKind::InvalidArgument);
    let options = ScoreOptions::new();
    assert_fails(
        score(&sound_scene(), &scene, &options),
        kind,
        "[0, 1] and [4, 9]",
    );
    assert_fails(
        score(&sound_scene(), &sound_scene(), &options),
        kind,
        "no masses",
    );
    assert_fails(
        score(&scene, &scene, &options.start_frame(1)),
        kind,
        "nothing to score",
    );
}

#[test]
fn a_scene_file_reads_back_equal_whatever_its_source() {
    let made = scene_of(&[[[0.1, -0.0, 1e-7, 1e22, f64::INFINITY, 1.0 / 3.0]; 2]]);
    let [read, cached] =
        ["scene.jsonl", "v1/scene.npz"].map(|name| Scene::open(fixture(name)).unwrap());
    for scene in [&made, &read, &cached] {
        assert_eq!(&Scene::from_reader(jsonl(scene).as_bytes()).unwrap(), scene);
    }
    let header = |text: &str| text.lines().next().unwrap().parse::<Value>().unwrap();
    let source = std::fs::read_to_string(fixture("scene.jsonl")).unwrap();
    assert_eq!(header(&jsonl(&read.prefix(1).unwrap())), header(&source));
    assert_eq!(
        header(&jsonl(&made))["objects"][1]["material"]["friction"],
        0.7
    );
    assert_fails(
        sound_scene().write_jsonl(Vec::new()),
        ErrorKind::Unsupported,
        "seven",
    );
}

#[test]
fn a_stored_scene_file_with_its_header_as_text_opens() {
    let stored = std::fs::read_to_string(fixture("rollout_v1.jsonl")).unwrap();
    let scene = scene_of(&[[[1.5; 6]; 2]]);
    assert_eq!(Scene::from_reader(stored.as_bytes()).unwrap(), scene);
    assert_eq!(jsonl(&scene), stored);
    let later = stored.replace(r#""version": 1"#, r#""version": 2"#);
    assert_fails(
        Scene::from_reader(later.as_bytes()),
        ErrorKind::Unsupported,
        "version 2",
    );
}
