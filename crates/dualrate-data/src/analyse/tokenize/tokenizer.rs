//! The user's tokenizer, with the fast path where it is exact.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use core_tensor::Result;
use core_tensor::support::InFile;

use super::engine::Engine;
use super::frame_pieces::FramePieces;
use super::header_pieces::HeaderPieces;
use super::rule::{GUARD, Rule};
use super::tokenizer_file::{self, Checksums};
use crate::model::Frame;
use crate::read::read_text;
use crate::{Scene, limits};

/// The text that closes every context.
pub(super) const SUFFIX: &str = "\nPredict next frame:";

/// A Hugging Face `tokenizer.json`, ready to encode scenes.
///
/// It adds no special tokens, and ignores the file's truncation and padding, as `transformers`
/// does. For most tokenizers it assembles a frame's ids from cached pieces, which is many times
/// faster. It takes this [fast path](crate::guide::tokenizers#the-fast-path) only where the ids are
/// provably the same; [`slow_reason`](Self::slow_reason) says why it does not.
///
/// Clones are cheap and share the cache.
///
/// ```
/// use dualrate_data::{ContextOptions, Scene, Tokenizer};
///
/// let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
/// let scene = Scene::open("tests/fixtures/scene.jsonl")?;
/// let context = tokenizer.context(&scene, 1, &ContextOptions::new().max_ctx_tokens(2048))?;
/// assert_eq!(context.frames(), 0..2);
/// assert!(context.text(&scene)?.ends_with("Predict next frame:"));
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone)]
pub struct Tokenizer {
    engine: Arc<Engine>,
    pieces: Result<Arc<Pieces>, Arc<str>>,
    suffix_ids: Arc<[u32]>,
    checksums: Checksums,
}

struct Pieces {
    frames: FramePieces,
    headers: HeaderPieces,
}

impl Tokenizer {
    /// Reads a `tokenizer.json`, or the one in a folder that `save_pretrained` wrote.
    ///
    /// ```
    /// use dualrate_data::Tokenizer;
    ///
    /// let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
    /// assert_eq!(tokenizer.slow_reason(), None);
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be read or is not a tokenizer, or the tokenizer has BPE dropout.
    pub fn open(path: impl AsRef<Path>) -> crate::Result<Self> {
        let mut path = path.as_ref().to_owned();
        if path.is_dir() {
            path.push("tokenizer.json");
        }
        let file = File::open(&path).in_file(&path)?;
        Ok(Self::from_reader(file).in_file(path)?)
    }

    /// Reads a `tokenizer.json` from any source.
    ///
    /// ```
    /// use dualrate_data::Tokenizer;
    ///
    /// let json = std::fs::read("tests/fixtures/tokenizers/qwen.json")?;
    /// assert!(!Tokenizer::from_reader(json.as_slice())?.encode("Frame 1")?.is_empty());
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// Reading fails, the text is not a tokenizer, or the tokenizer has BPE dropout.
    pub fn from_reader(reader: impl Read) -> crate::Result<Self> {
        Ok(Self::parse(&read_text(reader, limits::TOKENIZER_BYTES)?)?)
    }

    fn parse(json: &str) -> Result<Self> {
        let (engine, checksums) = tokenizer_file::parse(json)?;
        let engine = Arc::new(engine);
        let mut suffix_ids = Vec::new();
        engine.encode(SUFFIX, &mut suffix_ids)?;
        let pieces = Rule::prove(&engine).and_then(|rule| Pieces::new(&engine, rule));
        Ok(Self {
            engine,
            pieces: pieces.map(Arc::new).map_err(Arc::from),
            suffix_ids: suffix_ids.into(),
            checksums,
        })
    }

    /// Turns the fast path off, so that all text goes through the `tokenizers` library. The ids
    /// stay the same. By default the fast path is used wherever it is exact.
    #[must_use]
    pub fn without_fast_path(mut self) -> Self {
        self.pieces = Err("the fast path is turned off".into());
        self
    }

    /// Returns why the fast path is not in use, or `None` if it is.
    pub fn slow_reason(&self) -> Option<&str> {
        self.pieces.as_ref().err().map(|reason| &**reason)
    }

    /// Returns the number of rows that an embedding table needs: one more than the largest id,
    /// added tokens included.
    ///
    /// ```
    /// let tokenizer = dualrate_data::Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
    /// assert_eq!(tokenizer.vocabulary_size(), 325);
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    pub fn vocabulary_size(&self) -> usize {
        self.engine.largest_id().map_or(0, |id| id as usize + 1)
    }

    /// Encodes any text with the `tokenizers` library, and adds no special tokens.
    ///
    /// # Errors
    /// The tokenizer cannot encode the text, as when its unknown token is not in its vocabulary.
    pub fn encode(&self, text: &str) -> crate::Result<Vec<u32>> {
        let mut ids = Vec::new();
        self.engine.encode(text, &mut ids)?;
        Ok(ids)
    }

    /// Encodes the frame at an index as a context holds it: its text and one more newline.
    ///
    /// ```
    /// use dualrate_data::{Scene, Tokenizer};
    ///
    /// let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
    /// let scene = Scene::open("tests/fixtures/scene.jsonl")?;
    /// let text = scene.frame_text(0)? + "\n";
    /// assert_eq!(tokenizer.encode_frame(&scene, 0)?, tokenizer.encode(&text)?);
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// There is no such frame, or the tokenizer cannot encode its text.
    pub fn encode_frame(&self, scene: &Scene, frame: usize) -> crate::Result<Vec<u32>> {
        scene.require_frame(frame)?;
        let mut ids = Vec::new();
        self.push_frame(&scene.frame(frame), &mut ids)?;
        Ok(ids)
    }

    pub(super) fn push_frame(&self, frame: &Frame<'_>, ids: &mut Vec<u32>) -> Result<()> {
        let start = ids.len();
        if let Ok(pieces) = &self.pieces
            && pieces.frames.encode(frame, ids).is_some()
        {
            return Ok(());
        }
        ids.truncate(start);
        self.engine.encode(&format!("{frame}\n"), ids)
    }

    pub(super) fn encode_header(&self, text: &str) -> Result<Vec<u32>> {
        let pieces = self.pieces.as_ref().ok();
        let assembled = pieces.and_then(|pieces| pieces.headers.encode(text));
        assembled.map_or_else(|| Ok(self.encode(text)?), Ok)
    }

    pub(super) fn suffix_ids(&self) -> &[u32] {
        &self.suffix_ids
    }

    pub(crate) fn has_id(&self, id: u32) -> bool {
        self.engine.has_id(id)
    }

    pub(crate) fn checksums(&self) -> Checksums {
        self.checksums
    }
}

impl Pieces {
    fn new(engine: &Arc<Engine>, rule: Rule) -> Result<Self, String> {
        if let Some(objection) = rule.objection(FramePieces::alphabet()) {
            return Err(objection);
        }
        let mut guard_ids = Vec::new();
        let encoded = engine.encode(GUARD, &mut guard_ids);
        let frames = FramePieces::new(Arc::clone(engine), guard_ids.clone());
        if encoded.is_err() || !passes_probe(engine, &frames) {
            return Err("its pieces do not add up to the ids of a trial frame".to_owned());
        }
        let headers = HeaderPieces::new(Arc::clone(engine), guard_ids, rule);
        Ok(Self { frames, headers })
    }
}

/// A safety net under the rule, in case the library ever changes what a pipeline does.
fn passes_probe(engine: &Engine, pieces: &FramePieces) -> bool {
    let states = [
        [400.0, 36.789, -0.5, 0.25, 0.0, 0.0],
        [1.5, 120.0625, 98.7654, -12345.0, -3.125, 10.01],
    ];
    let frame = Frame {
        number: 10,
        ids: &[0, 21],
        states: states[..].into(),
    };
    let (mut assembled, mut whole) = (Vec::new(), Vec::new());
    pieces.encode(&frame, &mut assembled).is_some()
        && engine.encode(&format!("{frame}\n"), &mut whole).is_ok()
        && assembled == whole
}

impl fmt::Debug for Tokenizer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tokenizer")
            .field("slow_reason", &self.slow_reason())
            .finish_non_exhaustive()
    }
}
