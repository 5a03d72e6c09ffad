//! No scene file or document causes a panic, and the fast scanner agrees with serde_json.

#![no_main]

use dualrate_data::{CheckOptions, Dataset, ResumePoint, Scene, Statistics, check};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = Statistics::from_reader(bytes);
    _ = ResumePoint::from_reader(bytes);
    let scene = Scene::from_reader(bytes).ok();

    if bytes.starts_with(b"{") {
        // The scanner declines a line that starts with a space.
        let lines: Vec<_> = bytes.split(|&byte| byte == b'\n').collect();
        let indented = Scene::from_reader(&lines.join(&b"\n "[..])[..]).ok();
        assert_eq!(format!("{scene:?}"), format!("{indented:?}"));
    }
    if let Some(scene) = scene {
        _ = scene.frame_text(0);
        let dataset = Dataset::from_scenes([("scene", scene)]).unwrap();
        check(&dataset, &CheckOptions::new()).unwrap();
    }
});
