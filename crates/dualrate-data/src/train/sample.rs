//! One training example: a moment of a scene, and a context that may be some frames old.

use std::path::PathBuf;

use core_tensor::Result;
use serde::Serialize;

use crate::model::require_finite_results;
use crate::{Context, LoaderOptions, Scene, Statistics, Tokenizer};

/// Where a row of a batch came from. Frames are given by their index, from 0.
///
/// ```
/// # use dualrate_data::{Dataset, Loader, LoaderOptions, Statistics, Tokenizer};
/// # let dataset = Dataset::open("tests/fixtures/cache")?;
/// # let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
/// # let statistics = Statistics::open("tests/fixtures/stats.json")?;
/// # let options = LoaderOptions::new().min_ctx_frames(3);
/// # let loader = Loader::new(dataset, tokenizer, statistics, 0, &options)?;
/// let batch = loader.batch(0, &[0])?;
/// let sample = &batch.samples()[0];
/// assert_eq!((sample.file(), sample.objects()), ("Z.npz", 3));
/// // The model predicts the step from frame 6, and has read the scene up to frame 4.
/// assert_eq!((sample.t(), sample.ctx_end(), sample.staleness()), (6, 4, 2));
/// # Ok::<(), dualrate_data::Error>(())
/// ```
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
    #[serde(skip)]
    scenario_type: Option<String>,
}

/// A row of a batch, before padding.
#[derive(Debug)]
pub(super) struct Sample {
    pub(super) info: SampleInfo,
    pub(super) context: Context,
    pub(super) path: PathBuf,
    pub(super) current: Features,
    /// For each frame that the context serves, if the options ask for them.
    pub(super) tick: Vec<Features>,
    pub(super) static_features: Vec<f32>,
    pub(super) static_width: usize,
    pub(super) gravity_dt: [f32; 3],
}

/// One frame's rows of `cur_state` and of `target_delta`.
#[derive(Debug)]
pub(super) struct Features {
    pub(super) states: Vec<[f32; 6]>,
    pub(super) steps: Vec<[f32; 6]>,
}

/// The frames of a sample, which [`SampleInfo`] explains.
#[derive(Clone, Copy, Debug)]
pub(super) struct Draw {
    pub(super) t: usize,
    pub(super) delta: usize,
    pub(super) ctx_end: usize,
}

/// The scene of a sample.
#[derive(Debug)]
pub(super) struct Origin {
    pub(super) index: usize,
    pub(super) name: String,
    /// What an error should name.
    pub(super) path: PathBuf,
}

impl SampleInfo {
    /// Returns the scene's index in the dataset.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Returns the scene's name in the dataset.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Returns the frame of `cur_state`. The target is the step from it to the next.
    pub fn t(&self) -> usize {
        self.t
    }

    /// Returns the staleness that was drawn. Early in a scene, the real
    /// [`staleness`](Self::staleness) can be smaller.
    pub fn delta(&self) -> usize {
        self.delta
    }

    /// Returns the context's newest frame.
    pub fn ctx_end(&self) -> usize {
        self.ctx_end
    }

    /// Returns how many frames old the context is: `t - ctx_end`.
    pub fn staleness(&self) -> usize {
        self.staleness
    }

    /// Returns the number of frames in the context.
    pub fn frames(&self) -> usize {
        self.frames
    }

    /// Returns the number of tokens in the context, without padding.
    pub fn tokens(&self) -> usize {
        self.tokens
    }

    /// Returns the number of objects, without padding.
    pub fn objects(&self) -> usize {
        self.objects
    }

    /// Returns the scene's [scenario type](Scene::scenario_type), by which a validation figure can
    /// be split.
    pub fn scenario_type(&self) -> Option<&str> {
        self.scenario_type.as_deref()
    }
}

impl Sample {
    pub(super) fn new(
        scene: &Scene,
        Draw { t, delta, ctx_end }: Draw,
        origin: Origin,
        tokenizer: &Tokenizer,
        statistics: &Statistics,
        options: &LoaderOptions,
    ) -> Result<Self> {
        let features = |index| Features::new(scene, index, statistics);
        let current = features(t)?;
        let tick_len = if options.tick_targets {
            options.tick_k
        } else {
            0
        };
        let tick = (ctx_end..scene.frame_count() - 1)
            .take(tick_len)
            .map(features);
        let context = tokenizer.context(scene, ctx_end, &options.context)?;
        let info = SampleInfo {
            index: origin.index,
            file: origin.name,
            t,
            delta,
            ctx_end,
            staleness: t - ctx_end,
            frames: context.frames().len(),
            tokens: context.input_ids().len(),
            objects: scene.object_count(),
            scenario_type: scene.scenario_type().map(str::to_owned),
        };
        Ok(Self {
            info,
            context,
            path: origin.path,
            current,
            tick: tick.collect::<Result<_>>()?,
            static_features: scene.static_features().to_vec(),
            static_width: scene.static_width(),
            gravity_dt: scene.finite_gravity_dt()?,
        })
    }
}

impl Features {
    /// The steps from the newest frame are zeros.
    fn new(scene: &Scene, index: usize, statistics: &Statistics) -> Result<Self> {
        let current = scene.narrow_states(index);
        let states: Vec<_> = current
            .iter()
            .map(|&state| statistics.normalize_state(state))
            .collect();
        let steps = if index + 1 < scene.frame_count() {
            let next = scene.narrow_states(index + 1);
            let pairs = current.iter().zip(next.iter());
            pairs
                .map(|(&state, &next)| statistics.normalize_delta(state, next))
                .collect()
        } else {
            vec![[0.0; 6]; states.len()]
        };
        require_finite_results("cur_state", index, &states)?;
        require_finite_results("target_delta", index, &steps)?;
        Ok(Self { states, steps })
    }
}
