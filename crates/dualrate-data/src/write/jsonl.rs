//! Writes a scene in the simulator's JSON Lines, laid out as Python lays them out.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use core_tensor::io::{AtomicFile, PythonFloat};
use core_tensor::support::InFile;
use core_tensor::{Error, Result};
use serde_json::json;

use crate::Scene;
use crate::model::{FORMAT_VERSION, Labels};

/// What the static features of one object say.
struct Body {
    id: i64,
    kind: &'static str,
    /// Radius, width and height, or 0 for those that it has not.
    sizes: [f64; 3],
    /// As JSON.
    material: String,
}

/// A float as Python's `json` writes it.
struct Number(f64);

impl Scene {
    /// Writes the scene in the simulator's JSON Lines, whole or not at all. Reading the file gives
    /// an equal scene.
    ///
    /// A scene that was read from such a file keeps its header record. For any other scene, the
    /// header lists the objects, but has the walls and joints only as text.
    ///
    /// ```
    /// use dualrate_data::Scene;
    ///
    /// let (scene, file) = (Scene::open("tests/fixtures/scene.jsonl")?, tempfile::NamedTempFile::new()?);
    /// scene.save_jsonl(&file)?;
    /// assert_eq!(Scene::open(&file)?, scene);
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be written, an id does not fit int64, or the static features are not the
    /// simulator's seven. [`save`](Self::save) takes any features.
    pub fn save_jsonl(&self, path: impl AsRef<Path>) -> crate::Result<()> {
        let path = path.as_ref();
        let mut file = AtomicFile::create(path)?;
        self.write_jsonl(&mut file).in_file(path)?;
        Ok(file.commit()?)
    }

    /// Writes the scene in the simulator's JSON Lines to any destination, with the same bytes as
    /// [`save_jsonl`](Self::save_jsonl).
    ///
    /// ```
    /// use dualrate_data::Scene;
    ///
    /// let scene = Scene::open("tests/fixtures/scene.jsonl")?;
    /// let mut bytes = Vec::new();
    /// scene.write_jsonl(&mut bytes)?;
    /// assert_eq!(Scene::from_reader(bytes.as_slice())?, scene);
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The writer fails, an id does not fit int64, or the static features are not the simulator's
    /// seven.
    pub fn write_jsonl(&self, writer: impl Write) -> crate::Result<()> {
        let bodies = bodies(self)?;
        let mut out = BufWriter::new(writer);
        match &self.header_record.0 {
            Some(record) => out.write_all(record)?,
            None => write_header(self, &bodies, &mut out)?,
        }
        writeln!(out)?;
        for index in 0..self.frame_count() {
            write_frame(self, index, &bodies, &mut out)?;
        }
        Ok(out.flush()?)
    }
}

fn bodies(scene: &Scene) -> Result<Vec<Body>> {
    let other_features = || {
        Error::unsupported(
            "a scene file holds only the simulator's seven static features; save the scene as .npz",
        )
    };
    if scene.static_width() != 7 {
        return Err(other_features());
    }
    let body = |(&id, features): (&i128, &[f32; 7])| {
        let [is_circle, radius, width, height, mass, friction, elasticity] = features.map(shortest);
        let [mass, friction, elasticity] = [mass, friction, elasticity].map(Number);
        Ok(Body {
            id: id
                .try_into()
                .map_err(|_| Error::unsupported("an id does not fit int64"))?,
            kind: match is_circle {
                1.0 => "circle",
                0.0 => "rectangle",
                _ => return Err(other_features()),
            },
            sizes: [radius, width, height],
            material: format!(
                r#"{{"mass": {mass}, "friction": {friction}, "elasticity": {elasticity}}}"#
            ),
        })
    };
    let rows = scene.static_features().as_chunks().0;
    scene.ids().iter().zip(rows).map(body).collect()
}

/// The number with the fewest digits that rounds to `value`: 0.7, and not 0.699999988079071.
fn shortest(value: f32) -> f64 {
    let parsed = value.to_string().parse::<f64>().ok();
    parsed
        .filter(|&short| short as f32 == value)
        .unwrap_or(value.into())
}

fn write_header(scene: &Scene, bodies: &[Body], out: &mut impl Write) -> io::Result<()> {
    let labels = Labels(scene.header_text());
    let description = json!(labels.description().unwrap_or_default());
    let ([x, y], timestep) = (scene.gravity().map(Number), Number(scene.dt()));
    write!(
        out,
        r#"{{"type": "scene_header", "description": {description}, "#
    )?;
    write!(out, r#""object_count": {}, "#, bodies.len())?;
    write!(
        out,
        r#""gravity": {{"x": {x}, "y": {y}}}, "timestep": {timestep}, "objects": ["#
    )?;
    for (place, body) in bodies.iter().enumerate() {
        body.write_opening(place, out)?;
        write!(out, r#", "material": {}"#, body.material)?;
        for (name, size) in ["radius", "width", "height"].into_iter().zip(body.sizes) {
            if size != 0.0 {
                write!(out, r#", "{name}": {}"#, Number(size))?;
            }
        }
        write!(out, "}}")?;
    }
    write!(out, "]")?;
    if let Some(name) = labels.scenario_type() {
        write!(out, r#", "scenario_type": {}"#, json!(name))?;
    }
    if let Some(stage) = labels.difficulty() {
        write!(out, r#", "difficulty": {stage}"#)?;
    }
    let text = json!(scene.header_text());
    write!(
        out,
        r#", "dualrate": {{"version": {FORMAT_VERSION}, "header_text": {text}}}}}"#
    )
}

fn write_frame(
    scene: &Scene,
    index: usize,
    bodies: &[Body],
    out: &mut impl Write,
) -> io::Result<()> {
    let frame = scene.frame(index);
    let (number, description) = (frame.number, frame.description());
    write!(
        out,
        r#"{{"frame": {number}, "description": "{description}", "objects": ["#
    )?;
    for (place, (body, state)) in bodies.iter().zip(frame.states.iter()).enumerate() {
        let [x, y, vx, vy, angle, spin] = state.map(Number);
        body.write_opening(place, out)?;
        write!(out, r#", "position": {{"x": {x}, "y": {y}}}"#)?;
        write!(out, r#", "velocity": {{"x": {vx}, "y": {vy}}}"#)?;
        write!(out, r#", "angle": {angle}, "angular_velocity": {spin}"#)?;
        write!(out, r#", "material": {}}}"#, body.material)?;
    }
    writeln!(out, "]}}")
}

impl Body {
    /// Opens the object that stands at `place` in a list.
    fn write_opening(&self, place: usize, out: &mut impl Write) -> io::Result<()> {
        let comma = if place == 0 { "" } else { ", " };
        write!(
            out,
            r#"{comma}{{"id": {}, "type": "{}""#,
            self.id, self.kind
        )
    }
}

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            f64::INFINITY => f.write_str("Infinity"),
            f64::NEG_INFINITY => f.write_str("-Infinity"),
            value if value.is_nan() => f.write_str("NaN"),
            value => PythonFloat(value).fmt(f),
        }
    }
}
