//! Makes batches of chosen frames, with no dataset and no draws.

use std::path::PathBuf;

use core_tensor::support::{InFile, try_map};
use core_tensor::{Error, Result};

use super::collate::collate;
use super::sample::{Draw, Origin, Sample};
use crate::{Batch, LoaderOptions, Moment, Scene, Statistics, Tokenizer};

/// Makes the tensors that a [`Loader`](crate::Loader) would, from frames that you choose: those of
/// live rollouts, or a fixed set for validation.
///
/// ```
/// use dualrate_data::{Collator, LoaderOptions, Moment, Scene, Statistics, Tokenizer};
///
/// let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
/// let statistics = Statistics::open("tests/fixtures/stats.json")?;
/// let collator = Collator::new(tokenizer, statistics, 0, &LoaderOptions::new())?;
///
/// let scene = Scene::open("tests/fixtures/scene.jsonl")?;
/// let batch = collator.batch(&[Moment::new(&scene), Moment::new(&scene).frame(0)])?;
/// assert_eq!(batch.cur_state().shape()[..], [2, 2, 6]);
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Collator {
    pub(super) tokenizer: Tokenizer,
    pub(super) statistics: Statistics,
    pub(super) pad_id: u32,
    pub(super) options: LoaderOptions,
}

impl Collator {
    /// Creates a collator that pads contexts with `pad_id`.
    ///
    /// Give it the options that the model was trained with. Those that only concern the random
    /// choice of samples, such as the seed, have no effect. The example of [`Collator`] shows a
    /// call.
    ///
    /// # Errors
    /// An option that must be positive is 0, or `pad_id` is not an id of the tokenizer.
    pub fn new(
        tokenizer: Tokenizer,
        statistics: Statistics,
        pad_id: u32,
        options: &LoaderOptions,
    ) -> crate::Result<Self> {
        options.validate()?;
        if !tokenizer.has_id(pad_id) {
            let message = format!("the pad id {pad_id} is not an id of the tokenizer");
            return Err(Error::invalid_argument(message).into());
        }
        Ok(Self {
            tokenizer,
            statistics,
            pad_id,
            options: options.clone(),
        })
    }

    /// Builds a batch with one row for each moment, on the current rayon pool.
    ///
    /// A scene's newest frame has no successor, so its rows of `target_delta` are zeros. Errors and
    /// samples call the scenes `row 0`, `row 1` and so on. [`Moment`] has an example.
    ///
    /// # Errors
    /// There are no moments, a scene lacks the chosen frame, or a scene has a
    /// [problem](crate::ProblemKind).
    pub fn batch(&self, moments: &[Moment<'_>]) -> crate::Result<Batch> {
        let samples = try_map(0..moments.len(), |index| {
            let name = format!("row {index}");
            let origin = Origin {
                index,
                path: PathBuf::from(&name),
                name: name.clone(),
            };
            self.chosen_sample(&moments[index], origin).in_file(name)
        })?;
        Ok(self.collate(samples)?)
    }

    fn chosen_sample(&self, moment: &Moment<'_>, origin: Origin) -> Result<Sample> {
        moment.scene.require_sound(0)?;
        let (t, ctx_end) = moment.frames()?;
        self.sample(
            moment.scene,
            Draw {
                t,
                delta: t - ctx_end,
                ctx_end,
            },
            origin,
        )
    }

    pub(super) fn sample(&self, scene: &Scene, draw: Draw, origin: Origin) -> Result<Sample> {
        Sample::new(
            scene,
            draw,
            origin,
            &self.tokenizer,
            &self.statistics,
            &self.options,
        )
    }

    pub(super) fn collate(&self, samples: Vec<Sample>) -> Result<Batch> {
        collate(samples, self.pad_id, &self.options)
    }
}
