//! The text of frames, against what Python's `format` gives.

use dualrate_data::{ErrorKind, Tensor};

use crate::support::{assert_fails, empty_scene};

fn text(states: &[[f64; 6]]) -> String {
    let ids: Vec<_> = (0..states.len() as i64).collect();
    let mut scene = empty_scene("", &ids);
    scene.push_frame(states).unwrap();
    scene.frame_text(0).unwrap()
}

#[test]
fn the_title_counts_objects_faster_than_one() {
    let (slow, fast) = ([0., 0., 1.0, -1.0, 9., 9.], [0., 0., 0., -1.0001, 0., 0.]);
    let unknown = [0., 0., f64::NAN, f64::NAN, 0., 0.];
    for (states, summary) in [
        (&[][..], "All objects are at rest"),
        (&[slow, unknown], "All objects are at rest"),
        (&[fast, fast], "All objects are in motion"),
        (&[fast, slow, fast], "2 of 3 objects are moving"),
    ] {
        let title = format!("Frame 1: Frame 1: {summary}.");
        assert_eq!(text(states).lines().next(), Some(&*title));
    }
}

#[test]
fn decimals_round_ties_to_even_and_keep_their_sign() {
    let text = text(&[[0.03125, 0.09375, -0.0, -0.00004, 9.99995, 1e15]]);
    let numbers =
        "pos=(0.0312, 0.0938), vel=(-0.0000, -0.0000), a=10.0000, av=1000000000000000.0000";
    assert!(text.ends_with(&format!("\n  obj_0: {numbers}\n")), "{text}");
}

#[test]
fn non_finite_values_are_spelled_as_in_python() {
    let text = text(&[[-f64::NAN, f64::INFINITY, -f64::INFINITY, 0., f64::NAN, 0.]]);
    assert!(text.ends_with("pos=(nan, inf), vel=(-inf, 0.0000)\n"));
}

#[test]
fn the_rotation_threshold_is_compared_in_float64() {
    assert!(!text(&[[0., 0., 0., 0., 0.001, -0.001]]).contains("av="));

    let narrow = Tensor::from_vec([1, 1, 6], vec![0_f32, 0., 0., 0., 0.001, 0.]).unwrap();
    let scene = empty_scene("", &[0]).with_states(&narrow).unwrap();
    let text = scene.frame_text(0).unwrap();
    assert!(text.ends_with(", a=0.0010, av=0.0000\n"));
}

#[test]
fn frames_must_exist_and_have_every_object() {
    let mut scene = empty_scene("", &[0, 1]);
    let kind = ErrorKind::InvalidArgument;
    assert_fails(scene.frame_text(0), kind, "out of range");
    assert_fails(scene.states(0), kind, "out of range");
    assert_fails(scene.push_frame(&[[0.0; 6]]), kind, "2 objects");
}
