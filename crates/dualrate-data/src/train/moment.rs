//! A chosen frame of a scene in memory.

use core_tensor::{Error, Result};

use crate::Scene;

/// The frame of a scene from which a [`Collator`](crate::Collator) makes one row of a batch.
///
/// ```
/// use dualrate_data::{Moment, Scene};
///
/// # use dualrate_data::{Collator, LoaderOptions, Statistics, Tokenizer};
/// # let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
/// # let statistics = Statistics::open("tests/fixtures/stats.json")?;
/// # let collator = Collator::new(tokenizer, statistics, 0, &LoaderOptions::new())?;
/// let scene = Scene::open("tests/fixtures/cache/b.npz")?;
/// let batch = collator.batch(&[Moment::new(&scene).frame(6).staleness(2)])?;
/// let sample = &batch.samples()[0];
/// assert_eq!((sample.t(), sample.ctx_end()), (6, 4));
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Moment<'a> {
    pub(super) scene: &'a Scene,
    frame: Option<usize>,
    staleness: usize,
}

impl<'a> Moment<'a> {
    /// Chooses the scene's newest frame, with a context that ends at that frame too.
    pub fn new(scene: &'a Scene) -> Self {
        Self {
            scene,
            frame: None,
            staleness: 0,
        }
    }

    /// Chooses the frame at this index, counted from 0. The default is the newest.
    #[must_use]
    pub fn frame(mut self, index: usize) -> Self {
        self.frame = Some(index);
        self
    }

    /// Ends the context this many frames before the chosen frame, as happens between two runs of
    /// the language model. The default is 0.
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
