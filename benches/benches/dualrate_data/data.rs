//! Generated scenes, in memory and as the simulator's files.

use core_tensor::random::Generator;
use dualrate_data::{Scene, Tensor, Tokenizer};

pub(crate) const FRAMES: usize = 200;
pub(crate) const OBJECTS: usize = 25;

/// Qwen's pipeline with a small vocabulary.
pub(crate) fn tokenizer() -> Tokenizer {
    let file = include_bytes!("../../../examples/data/dualrate-data/tokenizer.json");
    Tokenizer::from_reader(&file[..]).unwrap()
}

/// Every object moves, and every number has four random decimals.
pub(crate) fn scene(seed: u64) -> Scene {
    let mut random = Generator::new(seed.into());
    let mut number = |_| random.integers(20_000..8_000_000).unwrap() as f64 / 1e4;
    let states = (0..FRAMES * OBJECTS * 6).map(&mut number).collect();
    let states = Tensor::from_vec([FRAMES, OBJECTS, 6], states).unwrap();
    let features = Tensor::from_vec([OBJECTS, 7], vec![1_f32; OBJECTS * 7]).unwrap();
    let ids: Vec<_> = (0..OBJECTS as i64).collect();
    let header = format!("Scene: {OBJECTS} balls in box {seed}.\nGravity: (0.0, -981.0)\n");
    let scene = Scene::new(header, &ids, &features, [0.0, -981.0], 1.0 / 60.0);
    scene.unwrap().with_states(&states).unwrap()
}

/// The scene's states as JSON Lines, laid out as the simulator does.
pub(crate) fn scene_file(scene: &Scene) -> String {
    const MATERIAL: &str = r#""material": {"mass": 1.5, "friction": 0.7, "elasticity": 0.6}"#;
    let declare = |id| format!(r#"{{"id": {id}, "type": "circle", {MATERIAL}, "radius": 5}}"#);
    let place = |(id, [x, y, vx, vy, angle, spin]): (usize, [f64; 6])| {
        let position = format!(r#""position": {{"x": {x:?}, "y": {y:?}}}"#);
        let velocity = format!(r#""velocity": {{"x": {vx:?}, "y": {vy:?}}}"#);
        let rotation = format!(r#""angle": {angle:?}, "angular_velocity": {spin:?}"#);
        format!(
            r#"{{"id": {id}, "type": "circle", {position}, {velocity}, {rotation}, {MATERIAL}}}"#
        )
    };

    let objects = (0..OBJECTS).map(declare).collect::<Vec<_>>().join(", ");
    let world = r#""description": "Balls.", "gravity": {"x": 0, "y": -981}, "timestep": 0.02"#;
    let mut lines = vec![format!(
        r#"{{"type": "scene_header", {world}, "objects": [{objects}]}}"#
    )];
    for number in 1..=FRAMES {
        let states = scene.states(number - 1).unwrap().into_iter().enumerate();
        let objects = states.map(place).collect::<Vec<_>>().join(", ");
        let title = format!(r#""description": "Frame {number}: All objects are in motion.""#);
        lines.push(format!(
            r#"{{"frame": {number}, {title}, "objects": [{objects}]}}"#
        ));
    }
    lines.join("\n")
}
