//! Draws samples from a dataset. The loader, its epochs and their threads share this.

use std::ops::Range;

use core_tensor::random::{Generator, SeedSequence};
use core_tensor::support::in_file;
use core_tensor::{Error, Result};

use super::sample::{Draw, Origin, Sample};
use crate::{Collator, Dataset, LoaderOptions};

/// Keeps the draws of samples apart from those of an epoch's order.
const SAMPLE_STREAM: u64 = 1;

/// Everything that batches are made from.
#[derive(Debug)]
pub(super) struct Source {
    pub(super) dataset: Dataset,
    pub(super) collator: Collator,
    pub(super) warnings: Vec<String>,
}

impl Source {
    pub(super) fn options(&self) -> &LoaderOptions {
        &self.collator.options
    }

    /// The number of samples in an epoch, over all ranks.
    pub(super) fn sample_count(&self) -> usize {
        self.dataset
            .len()
            .saturating_mul(self.options().samples_per_scene)
    }

    pub(super) fn sample(&self, epoch: u64, number: usize) -> Result<Sample> {
        let (options, count) = (self.options(), self.sample_count());
        if number >= count {
            return Err(Error::invalid_argument(format_args!(
                "index {number} is out of range: an epoch has {count} samples, indexed from 0"
            )));
        }
        let (index, earlier_draws) = (
            number / options.samples_per_scene,
            number % options.samples_per_scene,
        );
        let (scene, path) = (self.dataset.scene(index)?, self.dataset.path(index));
        let origin = Origin {
            index,
            name: self.dataset.name(index).into_owned(),
            path: path.clone(),
        };
        in_file(path, || {
            scene.require_sound(options.min_ctx_frames.saturating_add(2))?;
            let mut random = sample_generator(options, epoch, index);
            for _ in 0..earlier_draws {
                draw(&mut random, scene.frame_count(), options)?;
            }
            let frames = draw(&mut random, scene.frame_count(), options)?;
            self.collator.sample(&scene, frames, origin)
        })
    }
}

/// NumPy's `default_rng(entropy)` for a list of integers.
pub(super) fn generator<const N: usize>(entropy: [u64; N]) -> Generator {
    Generator::from_seed_sequence(&SeedSequence::from_entropy(&entropy.map(u128::from)))
}

fn sample_generator(options: &LoaderOptions, epoch: u64, index: usize) -> Generator {
    if options.deterministic {
        return Generator::new(u128::from(options.seed) + index as u128);
    }
    generator([SAMPLE_STREAM, options.seed, epoch, index as u64])
}

fn draw(random: &mut Generator, frame_count: usize, options: &LoaderOptions) -> Result<Draw> {
    let t = integer(random, options.min_ctx_frames..frame_count - 1)?;
    let delta = integer(random, 0..options.tick_k)?;
    let ctx_end = t.saturating_sub(delta).max(options.min_ctx_frames - 1);
    Ok(Draw { t, delta, ctx_end })
}

/// The limit on frames and the check of `tick_k` keep both ends within `i64`.
fn integer(random: &mut Generator, range: Range<usize>) -> Result<usize> {
    Ok(random.integers(range.start as i64..range.end as i64)? as usize)
}
