//! Reads the simulator's scene files: a header record, then one record for each frame.

mod frame;
mod header;
mod lines;
mod scanner;

use std::io::Read;

use self::frame::FrameRecord;
use self::lines::Lines;
use crate::model::{Frame, States};
use crate::{Error, Precision, Result, Scene};

/// Grows a scene frame by frame. Its errors have the line.
pub(crate) struct SceneReader<'a> {
    lines: Lines<'a>,
    scene: Scene,
    record: FrameRecord,
}

impl<'a> SceneReader<'a> {
    /// Reads the header.
    pub(crate) fn new(reader: &'a mut dyn Read, precision: Precision) -> Result<Self> {
        let mut lines = Lines::new(reader)?;
        let parsed = match lines.next()? {
            Some(line) => header::parse(line),
            None => Err(Error::malformed("the file is empty: it has no header")),
        };
        let mut scene = parsed.map_err(|error| error.at_line(lines.number()))?;
        if precision == Precision::F32 {
            scene.states = States::F32(Vec::new());
        }
        Ok(Self {
            lines,
            scene,
            record: FrameRecord::default(),
        })
    }

    /// Adds the next frame to the scene, if there is one.
    pub(crate) fn read_frame(&mut self) -> Result<bool> {
        let Some(line) = self.lines.next()? else {
            return Ok(false);
        };
        let parsed = self.record.parse(line);
        parsed
            .and_then(|()| self.record.require_next_in(&self.scene))
            .and_then(|()| self.scene.push_frame(&self.record.states))
            .map_err(|error| error.at_line(self.line()))?;
        Ok(true)
    }

    /// The frame last read, with its numbers as they were written.
    pub(crate) fn written_frame(&self) -> Frame<'_> {
        Frame {
            number: self.scene.frame_count(),
            ids: self.scene.ids(),
            states: self.record.states.as_slice().into(),
        }
    }

    /// Whether the scene gives the frame last read the text that the simulator gives it.
    pub(crate) fn keeps_text(&self) -> bool {
        let stored = self.scene.frame(self.scene.frame_count() - 1);
        stored.reads_as(&self.record.description, &self.record.states)
    }

    /// The line last read.
    pub(crate) fn line(&self) -> u64 {
        self.lines.number()
    }

    pub(crate) fn scene(&self) -> &Scene {
        &self.scene
    }

    pub(crate) fn into_scene(self) -> Scene {
        self.scene
    }
}
