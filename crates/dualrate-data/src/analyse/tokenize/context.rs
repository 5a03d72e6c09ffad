//! The prompt for one moment of a scene: its header and as many recent frames as fit.

use std::collections::VecDeque;
use std::ops::Range;

use core_tensor::{Error, Result};

use super::tokenizer::{SUFFIX, Tokenizer};
use crate::model::Frame;
use crate::{ProblemKind, Scene};

/// The settings of [`Tokenizer::context`].
///
/// ```
/// use dualrate_data::{ContextOptions, Scene, Tokenizer};
///
/// let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
/// let scene = Scene::open("tests/fixtures/scene.jsonl")?;
/// let whole = tokenizer.context(&scene, 1, &ContextOptions::new())?;
///
/// // With one token less, the oldest frame is left out.
/// let options = ContextOptions::new().max_ctx_tokens(whole.input_ids().len() - 1);
/// assert_eq!((whole.frames(), tokenizer.context(&scene, 1, &options)?.frames()), (0..2, 1..2));
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ContextOptions {
    pub(crate) max_ctx_tokens: usize,
    allow_empty_context: bool,
    allow_non_finite: bool,
}

/// The prompt for the language model: the token ids of a scene's header, of some consecutive
/// frames, and of the closing `Predict next frame:`.
///
/// [`Tokenizer::context`] makes one, and has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Context {
    input_ids: Vec<u32>,
    frames: Range<usize>,
}

/// What the header and the closing prompt leave of a context's tokens.
#[derive(Debug)]
pub(crate) struct Budget<'a> {
    tokenizer: &'a Tokenizer,
    header_ids: Vec<u32>,
    max_tokens: usize,
    for_frames: usize,
}

impl ContextOptions {
    /// The token budget of a context, unless another is set.
    #[doc(hidden)]
    pub const DEFAULT_MAX_CTX_TOKENS: usize = 4096;

    /// The fewest frames before a sample's current one, unless the loader or the check is given
    /// another number.
    #[doc(hidden)]
    pub const DEFAULT_MIN_CTX_FRAMES: usize = 4;

    /// Creates options with a budget of 4096 tokens, in which at least the newest frame must fit.
    pub fn new() -> Self {
        Self {
            max_ctx_tokens: Self::DEFAULT_MAX_CTX_TOKENS,
            allow_empty_context: false,
            allow_non_finite: false,
        }
    }

    /// Sets the token budget, which is the greatest number of tokens in a context. The default is
    /// 4096.
    #[must_use]
    pub fn max_ctx_tokens(mut self, tokens: usize) -> Self {
        self.max_ctx_tokens = tokens;
        self
    }

    /// Sets whether a context may have no frames because the newest does not fit. By default that
    /// is an error.
    #[must_use]
    pub fn allow_empty_context(mut self, allow: bool) -> Self {
        self.allow_empty_context = allow;
        self
    }

    /// Sets whether a context may hold NaN or infinity, so that you can inspect a rollout that has
    /// diverged. By default that is an error, since the text would say that an object with a
    /// velocity of NaN is at rest.
    #[must_use]
    pub fn allow_non_finite(mut self, allow: bool) -> Self {
        self.allow_non_finite = allow;
        self
    }
}

impl Default for ContextOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl Context {
    /// Returns the token ids.
    pub fn input_ids(&self) -> &[u32] {
        &self.input_ids
    }

    /// Returns the indices of the frames in the context.
    pub fn frames(&self) -> Range<usize> {
        self.frames.clone()
    }

    /// Returns the text that the ids encode. Give it the scene that the context was made from.
    ///
    /// # Errors
    /// The scene lacks one of the frames.
    pub fn text(&self, scene: &Scene) -> crate::Result<String> {
        let mut text = scene.header_text().to_owned();
        for frame in self.frames() {
            text += &scene.frame_text(frame)?;
            text += "\n";
        }
        Ok(text + SUFFIX)
    }
}

impl Tokenizer {
    /// Builds the context whose newest frame is the one at index `end`.
    ///
    /// It holds the header, the closing prompt, and as many frames as fit the budget, counting back
    /// from `end`.
    ///
    /// ```
    /// use dualrate_data::{ContextOptions, Scene, Tokenizer};
    ///
    /// let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
    /// let scene = Scene::open("tests/fixtures/scene.jsonl")?;
    /// let context = tokenizer.context(&scene, 0, &ContextOptions::new())?;
    /// assert_eq!(context.frames(), 0..1);
    /// assert!(context.text(&scene)?.starts_with(scene.header_text()));
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// There is no such frame, the tokenizer fails, or the budget is too small:
    /// [`ProblemKind::HeaderOverBudget`] or [`ProblemKind::FrameOverBudget`]. A number in the context
    /// that is not finite, as after a rollout has diverged, gives [`ProblemKind::NonFinite`].
    pub fn context(
        &self,
        scene: &Scene,
        end: usize,
        options: &ContextOptions,
    ) -> crate::Result<Context> {
        scene.require_frame(end)?;
        let budget = Budget::new(self, scene, options.max_ctx_tokens)?;

        let mut newest_first = Vec::new();
        let mut spans = Vec::new();
        for index in (0..=end).rev() {
            let (frame, start) = (scene.frame(index), newest_first.len());
            self.push_frame(&frame, &mut newest_first)?;
            if newest_first.len() <= budget.for_frames {
                if !options.allow_non_finite {
                    frame.require_finite()?;
                }
                spans.push(start..newest_first.len());
            } else if spans.is_empty() && !options.allow_empty_context {
                return Err(budget.overflow(&frame, newest_first.len()).into());
            } else {
                break;
            }
        }

        let frames = end + 1 - spans.len()..end + 1;
        let mut parts = vec![&budget.header_ids[..]];
        parts.extend(spans.into_iter().rev().map(|span| &newest_first[span]));
        parts.push(self.suffix_ids());
        let input_ids = parts.concat();
        Ok(Context { input_ids, frames })
    }
}

impl<'a> Budget<'a> {
    pub(crate) fn new(tokenizer: &'a Tokenizer, scene: &Scene, max_tokens: usize) -> Result<Self> {
        let header_ids = tokenizer.encode_header(scene.header_text())?;
        let needed = header_ids.len() + tokenizer.suffix_ids().len();
        let for_frames = max_tokens.checked_sub(needed).ok_or_else(|| {
            let message = format!(
                "the header and the closing prompt need {needed} tokens, \
                 and the budget is {max_tokens}"
            );
            ProblemKind::HeaderOverBudget.error(message)
        })?;
        Ok(Self {
            tokenizer,
            header_ids,
            max_tokens,
            for_frames,
        })
    }

    /// How many frames fit the context that ends at each of `ends`, and the problem of the first
    /// that holds none.
    pub(crate) fn frames_per_context(
        &self,
        scene: &Scene,
        ends: Range<usize>,
    ) -> Result<(Vec<usize>, Option<Error>)> {
        let (mut counts, mut overflow) = (Vec::new(), None);
        let (mut window, mut used) = (VecDeque::new(), 0);
        let mut ids = Vec::new();
        for index in 0..ends.end {
            let frame = scene.frame(index);
            ids.clear();
            self.tokenizer.push_frame(&frame, &mut ids)?;
            window.push_back(ids.len());
            used += ids.len();
            while used > self.for_frames {
                used -= window.pop_front().unwrap_or(used);
            }
            if ends.contains(&index) {
                counts.push(window.len());
                if window.is_empty() {
                    overflow.get_or_insert_with(|| self.overflow(&frame, ids.len()));
                }
            }
        }
        Ok((counts, overflow))
    }

    fn overflow(&self, frame: &Frame<'_>, needed: usize) -> Error {
        let message = format!(
            "frame {} needs {needed} tokens, and the header leaves {} of the budget of {}",
            frame.number, self.for_frames, self.max_tokens
        );
        ProblemKind::FrameOverBudget.error(message)
    }
}
