//! Reads the simulator's scene files: a header record, then one record for each frame.

mod frame;
mod header;
mod lines;
mod scanner;

use std::io::Read;

use core_tensor::{Error, Position, Result};

use self::frame::FrameRecord;
use self::lines::Lines;
use self::scanner::Materials;
use crate::model::{Frame, States};
use crate::{Precision, Scene};

/// Grows a scene frame by frame. Its errors have the line.
pub(crate) struct SceneReader<'a> {
    lines: Lines<'a>,
    scene: Scene,
    record: FrameRecord,
    materials: Materials,
}

impl<'a> SceneReader<'a> {
    /// Reads the header.
    pub(crate) fn new(reader: &'a mut dyn Read, precision: Precision) -> Result<Self> {
        let mut lines = Lines::new(reader)?;
        let parsed = match lines.next()? {
            Some(line) => header::parse(line),
            None => Err(Error::malformed("the file is empty: it has no header")),
        };
        let mut scene = parsed.map_err(|error| error.with_position(lines.position()))?;
        if precision == Precision::F32 {
            scene.states = States::F32(Vec::new());
        }
        Ok(Self {
            lines,
            scene,
            record: FrameRecord::default(),
            materials: Materials::new(),
        })
    }

    /// Adds the next frame to the scene, if there is one.
    pub(crate) fn read_frame(&mut self) -> Result<bool> {
        let Some(line) = self.lines.next()? else {
            return Ok(false);
        };
        let parsed = parse_frame(line, &mut self.record, &mut self.materials);
        let added = parsed.and_then(|()| self.add_record());
        added.map_err(|error| error.with_position(self.position()))?;
        Ok(true)
    }

    fn add_record(&mut self) -> Result<()> {
        self.record.require_next_in(&self.scene)?;
        Ok(self.scene.push_frame(&self.record.states)?)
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
    pub(crate) fn position(&self) -> Position {
        self.lines.position()
    }

    pub(crate) fn scene(&self) -> &Scene {
        &self.scene
    }

    pub(crate) fn into_scene(self) -> Scene {
        self.scene
    }
}

fn parse_frame(line: &[u8], record: &mut FrameRecord, materials: &mut Materials) -> Result<()> {
    if scanner::scan(line, record, materials).is_none() {
        *record = FrameRecord::parse_any_layout(line)?;
    }
    Ok(())
}
