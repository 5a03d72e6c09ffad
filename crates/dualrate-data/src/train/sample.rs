//! One training example: a moment of a scene, and a context that may be some frames old.

use std::ops::Range;

use core_tensor::Result;
use core_tensor::random::Generator;
use core_tensor::support::in_file;
use serde::Serialize;

use super::LoaderOptions;
use super::source::{Source, generator};
use crate::model::require_finite_results;
use crate::{Context, Scene};

/// Keeps the draws of samples apart from those of an epoch's order.
const SAMPLE_STREAM: u64 = 1;

/// Where a row of a batch came from. Frames are given by their index, from 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SampleInfo {
    index: usize,
    file: String,
    t: usize,
    delta: usize,
    ctx_end: usize,
    staleness: usize,
    frames: usize,
    tokens: usize,
    objects: usize,
}

/// A row of a batch, before padding.
#[derive(Debug)]
pub(super) struct Sample {
    pub(super) info: SampleInfo,
    pub(super) context: Context,
    pub(super) cur_state: Vec<[f32; 6]>,
    pub(super) target_delta: Vec<[f32; 6]>,
    pub(super) static_features: Vec<f32>,
    pub(super) static_width: usize,
    pub(super) gravity_dt: [f32; 3],
}

impl SampleInfo {
    /// The scene's index in the dataset.
    pub fn index(&self) -> usize {
        self.index
    }

    /// The scene's name in the dataset.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The frame of `cur_state`. The target is the step from it to the next.
    pub fn t(&self) -> usize {
        self.t
    }

    /// The staleness that was drawn. Early in a scene the true one is smaller.
    pub fn delta(&self) -> usize {
        self.delta
    }

    /// The context's newest frame.
    pub fn ctx_end(&self) -> usize {
        self.ctx_end
    }

    /// How many frames old the context truly is: `t - ctx_end`.
    pub fn staleness(&self) -> usize {
        self.staleness
    }

    /// The number of frames in the context.
    pub fn frames(&self) -> usize {
        self.frames
    }

    /// The number of ids in the context, without padding.
    pub fn tokens(&self) -> usize {
        self.tokens
    }

    /// The number of objects, without padding.
    pub fn objects(&self) -> usize {
        self.objects
    }
}

impl Source {
    pub(super) fn sample(&self, epoch: u64, index: usize) -> Result<Sample> {
        let scene = self.dataset.scene(index)?;
        in_file(self.dataset.path(index), || {
            self.sample_of(&scene, epoch, index)
        })
    }

    fn sample_of(&self, scene: &Scene, epoch: u64, index: usize) -> Result<Sample> {
        let options = &self.options;
        scene.require_sound(options.min_ctx_frames.saturating_add(2))?;

        let mut random = sample_generator(options, epoch, index);
        let t = draw(&mut random, options.min_ctx_frames..scene.frame_count() - 1)?;
        let delta = draw(&mut random, 0..options.tick_k)?;
        let ctx_end = t.saturating_sub(delta).max(options.min_ctx_frames - 1);

        let [cur_state, target_delta] = self.features(scene, t)?;
        let context = self.tokenizer.context(scene, ctx_end, &options.context)?;
        let info = SampleInfo {
            index,
            file: self.dataset.name(index).into_owned(),
            t,
            delta,
            ctx_end,
            staleness: t - ctx_end,
            frames: context.frames().len(),
            tokens: context.input_ids().len(),
            objects: scene.object_count(),
        };
        Ok(Sample {
            info,
            context,
            cur_state,
            target_delta,
            static_features: scene.static_features().to_vec(),
            static_width: scene.static_width(),
            gravity_dt: scene.finite_gravity_dt()?,
        })
    }

    /// The rows of `cur_state` and of `target_delta`.
    fn features(&self, scene: &Scene, t: usize) -> Result<[Vec<[f32; 6]>; 2]> {
        let (current, next) = (scene.narrow_states(t), scene.narrow_states(t + 1));
        let normalize = |(&current, &next)| {
            let state = self.statistics.normalize_state(current);
            (state, self.statistics.normalize_delta(current, next))
        };
        let pairs = current.iter().zip(next.iter());
        let (states, steps): (Vec<_>, Vec<_>) = pairs.map(normalize).unzip();
        require_finite_results("cur_state", t, &states)?;
        require_finite_results("target_delta", t, &steps)?;
        Ok([states, steps])
    }
}

fn sample_generator(options: &LoaderOptions, epoch: u64, index: usize) -> Generator {
    if options.deterministic {
        return Generator::new(u128::from(options.seed) + index as u128);
    }
    generator([SAMPLE_STREAM, options.seed, epoch, index as u64])
}

/// The limit on frames and the check of `tick_k` keep both ends within `i64`.
fn draw(random: &mut Generator, range: Range<usize>) -> Result<usize> {
    Ok(random.integers(range.start as i64..range.end as i64)? as usize)
}
