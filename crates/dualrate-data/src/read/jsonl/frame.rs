//! A frame's record in a scene file.

use core_tensor::{Error, Result};
use serde::Deserialize;

use crate::Scene;
use crate::model::State;
use crate::read::json::{Integer, Number, parse_line};

/// What one line says. Its buffers serve line after line.
#[derive(Clone, Debug, Default)]
pub(super) struct FrameRecord {
    pub(super) number: i64,
    pub(super) description: String,
    pub(super) ids: Vec<i64>,
    pub(super) states: Vec<State>,
}

#[derive(Deserialize)]
#[serde(expecting = "a JSON object with frame, description and objects")]
struct Record {
    frame: Integer,
    description: String,
    objects: Vec<Object>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with id, position and velocity")]
struct Object {
    id: Integer,
    position: Point,
    velocity: Point,
    #[serde(default)]
    angle: Number,
    #[serde(default)]
    angular_velocity: Number,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "an object with x and y")]
pub(super) struct Point {
    pub(super) x: Number,
    pub(super) y: Number,
}

impl FrameRecord {
    pub(super) fn parse_any_layout(line: &[u8]) -> Result<Self> {
        let record: Record = parse_line(line)?;
        Ok(Self {
            number: record.frame.0,
            description: record.description,
            ids: record.objects.iter().map(|object| object.id.0).collect(),
            states: record.objects.iter().map(Object::state).collect(),
        })
    }

    /// Refuses a record that does not continue `scene`.
    pub(super) fn require_next_in(&self, scene: &Scene) -> Result<()> {
        match self.mismatch(scene) {
            Some(message) => Err(Error::failed_check(message)),
            None => Ok(()),
        }
    }

    fn mismatch(&self, scene: &Scene) -> Option<String> {
        let (number, due) = (self.number, scene.frame_count() + 1);
        if usize::try_from(number) != Ok(due) {
            return Some(format!("found frame {number} where frame {due} is due"));
        }
        let (count, declared) = (self.ids.len(), scene.object_count());
        if count != declared {
            return Some(format!(
                "frame {number} has {count} object ids, and the header {declared}"
            ));
        }
        let mut pairs = self.ids.iter().zip(scene.ids());
        let (id, declared) = pairs.find(|&(&id, &declared)| i128::from(id) != declared)?;
        Some(format!(
            "frame {number} has the id {id} where the header has {declared}: \
             the ids must be the header's, in the same order"
        ))
    }
}

impl Object {
    fn state(&self) -> State {
        let (at, speed) = (self.position, self.velocity);
        let (angle, spin) = (self.angle, self.angular_velocity);
        [at.x, at.y, speed.x, speed.y, angle, spin].map(|number| number.0)
    }
}
