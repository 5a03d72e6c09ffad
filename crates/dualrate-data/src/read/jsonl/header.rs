//! The first record of a scene file, and the header text that is made of it.

use std::fmt::{self, Display};

use core_tensor::support::check_version;
use core_tensor::{Error, Result, Tensor};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::frame::Point;
use crate::Scene;
use crate::model::{FORMAT_VERSION, Fixed};
use crate::read::json::{Integer, Number, Printed, parse_line};

const STATIC_WIDTH: usize = 7;

/// Read first, so that a file of another kind is not reported as a missing field.
#[derive(Deserialize)]
#[serde(expecting = "a JSON object, one on each line")]
struct Tagged {
    #[serde(default)]
    r#type: Printed,
}

#[derive(Deserialize)]
struct Header {
    description: Printed,
    gravity: Gravity,
    timestep: Number,
    objects: Vec<Object>,
    #[serde(default)]
    scenario_type: Printed,
    #[serde(default)]
    difficulty: Printed,
    static_geometry: Option<Vec<Geometry>>,
    constraints: Option<Vec<Constraint>>,
    dualrate: Option<Extension>,
}

/// What [`Scene::save_jsonl`] adds for a scene whose own header record is not at hand.
#[derive(Deserialize)]
#[serde(expecting = "an object with version and header_text")]
struct Extension {
    version: Number,
    header_text: String,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with x and y")]
struct Gravity {
    x: Printed,
    y: Printed,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with id, type and material")]
struct Object {
    id: Integer,
    r#type: String,
    material: Material,
    #[serde(default)]
    radius: Number,
    #[serde(default)]
    width: Number,
    #[serde(default)]
    height: Number,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with mass, friction and elasticity")]
struct Material {
    mass: Number,
    friction: Number,
    elasticity: Number,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with a type")]
struct Geometry {
    r#type: String,
    p1: Unread,
    p2: Unread,
    center: Unread,
    radius: Unread,
}

/// A field whose form depends on the type of the geometry.
type Unread = Option<Box<RawValue>>;

#[derive(Deserialize)]
#[serde(expecting = "an object with type, body_a and body_b")]
struct Constraint {
    r#type: Printed,
    body_a: Printed,
    body_b: Printed,
}

/// The scene that a header describes, with no frames yet.
pub(super) fn parse(line: &[u8]) -> Result<Scene> {
    if parse_line::<Tagged>(line)?.r#type.to_string() != "scene_header" {
        let message = "the first record must have the `type` \"scene_header\"";
        return Err(Error::malformed(message));
    }
    let header: Header = parse_line(line)?;
    let (Some(x), Some(y)) = (header.gravity.x.as_number(), header.gravity.y.as_number()) else {
        return Err(Error::malformed("`gravity` must hold two numbers"));
    };
    let ids: Vec<i64> = header.objects.iter().map(|object| object.id.0).collect();
    let features = header.objects.iter().flat_map(Object::features).collect();
    let features = Tensor::from_vec([ids.len(), STATIC_WIDTH], features)?;
    let mut scene = Scene::new(header.text()?, &ids, &features, [x, y], header.timestep.0)?;
    scene.header_record.0 = Some(line.trim_ascii().into());
    Ok(scene)
}

impl Header {
    fn text(&self) -> Result<String> {
        if let Some(extension) = &self.dualrate {
            check_version(extension.version.0, FORMAT_VERSION, "scene file")?;
            return Ok(extension.header_text.clone());
        }
        let Gravity { x, y } = &self.gravity;
        let (description, timestep) = (&self.description, Fixed::<5>(self.timestep.0));
        let mut text = format!("Scene: {description}\nGravity: ({x}, {y})\nTimestep: {timestep}\n");

        let shapes = self.static_geometry.iter().flatten().map(Geometry::text);
        let shapes: Vec<_> = shapes
            .filter_map(Result::transpose)
            .collect::<Result<_>>()?;
        let constraints = self.constraints.iter().flatten();
        let joints: Vec<_> = constraints.map(Constraint::text).collect();
        let optional_lines = [
            ("Type", &self.scenario_type),
            ("Difficulty", &self.difficulty),
            ("Static", &Printed::Text(shapes.join("; "))),
            ("Constraints", &Printed::Text(joints.join("; "))),
        ];
        for (label, value) in optional_lines {
            if value.is_set() {
                text += &format!("{label}: {value}\n");
            }
        }
        Ok(text)
    }
}

impl Object {
    fn features(&self) -> [f32; STATIC_WIDTH] {
        let features = [
            Number(f64::from(self.r#type == "circle")),
            self.radius,
            self.width,
            self.height,
            self.material.mass,
            self.material.friction,
            self.material.elasticity,
        ];
        features.map(|number| number.0 as f32)
    }
}

impl Geometry {
    /// `None` for a type that the header text leaves out.
    fn text(&self) -> Result<Option<String>> {
        Ok(match self.r#type.as_str() {
            "segment" => {
                let start: Point = self.field("p1", &self.p1)?;
                let end: Point = self.field("p2", &self.p2)?;
                Some(format!("seg {start}-{end}"))
            }
            "circle" => {
                let center: Point = self.field("center", &self.center)?;
                let Number(radius) = self.field("radius", &self.radius)?;
                Some(format!("peg {center} r={}", Fixed::<0>(radius)))
            }
            _ => None,
        })
    }

    fn field<T: DeserializeOwned>(&self, name: &str, json: &Unread) -> Result<T> {
        let json = json.as_ref().map(|json| json.get());
        let value = json.and_then(|json| serde_json::from_str(json).ok());
        value.ok_or_else(|| {
            let kind = &self.r#type;
            let message = format!("static_geometry: `{name}` of a {kind} is missing or ill-formed");
            Error::malformed(message)
        })
    }
}

impl Constraint {
    fn text(&self) -> String {
        format!("{} {}->{}", self.r#type, self.body_a, self.body_b)
    }
}

impl Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", Fixed::<0>(self.x.0), Fixed::<0>(self.y.0))
    }
}
