//! A chosen frame of a scene in memory.

use core_tensor::{Error, Result};

use crate::Scene;

/// The frame of a scene from which a [`Collator`](crate::Collator) makes one row of a batch.
#[derive(Clone, Copy, Debug)]
pub struct Moment<'a> {
    pub(super) scene: &'a Scene,
    frame: Option<usize>,
    staleness: usize,
}

impl<'a> Moment<'a> {
    /// The scene's newest frame, with a context that ends there too.
    pub fn new(scene: &'a Scene) -> Self {
        Self {
            scene,
            frame: None,
            staleness: 0,
        }
    }

    /// Takes the frame at this index, from 0, in place of the newest.
    #[must_use]
    pub fn frame(mut self, index: usize) -> Self {
        self.frame = Some(index);
        self
    }

    /// Ends the context this many frames earlier, as between two runs of the language model.
    #[must_use]
    pub fn staleness(mut self, frames: usize) -> Self {
        self.staleness = frames;
        self
    }

    /// The indices of the current frame and of the context's newest.
    pub(super) fn frames(&self) -> Result<(usize, usize)> {
        let t = self.frame.map_or_else(|| self.scene.newest_frame(), Ok)?;
        self.scene.require_frame(t)?;
        let ctx_end = t.checked_sub(self.staleness).ok_or_else(|| {
            Error::invalid_argument(format_args!(
                "a context cannot end {} frames before the frame at index {t}",
                self.staleness
            ))
        })?;
        Ok((t, ctx_end))
    }
}
