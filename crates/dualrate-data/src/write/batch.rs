//! Batches as safetensors, in files or in a stream.

use std::io::{self, Write};
use std::path::Path;

use core_tensor::{Result, SafetensorsWriter};
use serde::Serialize;

use crate::model::FORMAT_VERSION;
use crate::{Batch, ResumePoint, SampleInfo};

const METADATA_KEY: &str = "dualrate";

#[derive(Serialize)]
struct Metadata<'a> {
    version: u8,
    samples: Vec<SampleMetadata<'a>>,
    resume_point: Option<&'a ResumePoint>,
    #[serde(skip_serializing_if = "Option::is_none")]
    batch_count: Option<usize>,
}

#[derive(Serialize)]
struct SampleMetadata<'a> {
    #[serde(flatten)]
    info: &'a SampleInfo,
    #[serde(skip_serializing_if = "Option::is_none")]
    scenario_type: Option<&'a str>,
}

impl Batch {
    /// Writes the [tensors](Self::tensors) as a safetensors file, whole or not at all.
    ///
    /// Its metadata `dualrate` is JSON that holds the `samples` and the `resume_point`.
    ///
    /// ```
    /// # use dualrate_data::{Dataset, Loader, LoaderOptions, Statistics, Tokenizer};
    /// # let dataset = Dataset::open("tests/fixtures/cache")?;
    /// # let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
    /// # let statistics = Statistics::open("tests/fixtures/stats.json")?;
    /// # let options = LoaderOptions::new().min_ctx_frames(3);
    /// # let loader = Loader::new(dataset, tokenizer, statistics, 0, &options)?;
    /// # let scratch = tempfile::tempdir()?;
    /// # let path = scratch.path().join("batch.safetensors");
    /// let batch = loader.batch(0, &[0, 1])?;
    /// batch.save(&path)?;
    /// let stored = core_tensor::TensorFile::open(&path)?.read("input_ids")?;
    /// assert!(stored.is_identical(batch.input_ids()));
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> crate::Result<()> {
        Ok(self.to_safetensors()?.save(path)?)
    }

    fn to_safetensors(&self) -> Result<SafetensorsWriter> {
        let samples = self.samples().iter().map(|info| SampleMetadata {
            info,
            scenario_type: info.scenario_type().filter(|_| self.is_annotated),
        });
        let metadata = Metadata {
            version: FORMAT_VERSION,
            samples: samples.collect(),
            resume_point: self.resume_point(),
            batch_count: self.batch_count.filter(|_| self.is_annotated),
        };
        let metadata = serde_json::to_string(&metadata).map_err(io::Error::from)?;
        let mut writer = SafetensorsWriter::new().metadata(METADATA_KEY, metadata);
        for (name, tensor) in self.tensors() {
            writer = writer.tensor(name, tensor.clone());
        }
        Ok(writer)
    }
}

/// Sends batches to another process, such as a PyTorch trainer, through a pipe or socket.
///
/// Each batch is its length in bytes, as a little-endian `u64`, and then what [`Batch::save`]
/// writes. A length of 0 ends the stream, so that a reader can tell a whole epoch from a cut one.
///
/// ```
/// use dualrate_data::{BatchStream, EpochOptions};
///
/// # use dualrate_data::{Dataset, Loader, LoaderOptions, Statistics, Tokenizer};
/// # let dataset = Dataset::open("tests/fixtures/cache")?;
/// # let tokenizer = Tokenizer::open("tests/fixtures/tokenizers/qwen.json")?;
/// # let statistics = Statistics::open("tests/fixtures/stats.json")?;
/// # let options = LoaderOptions::new().min_ctx_frames(3);
/// # let loader = Loader::new(dataset, tokenizer, statistics, 0, &options)?;
/// let mut stream = BatchStream::new(Vec::new()); // or a child process's standard input
/// for batch in loader.epoch(&EpochOptions::new().batch_size(2))? {
///     stream.write(&batch?)?;
/// }
/// assert!(stream.finish()?.ends_with(&0_u64.to_le_bytes()));
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Debug)]
pub struct BatchStream<W> {
    writer: W,
}

impl<W: Write> BatchStream<W> {
    /// Starts a stream on a writer. Nothing is written before the first batch.
    pub fn new(writer: W) -> Self {
        Self { writer }
    }

    /// Sends one batch, and flushes it.
    ///
    /// # Errors
    /// The writer fails.
    pub fn write(&mut self, batch: &Batch) -> crate::Result<()> {
        let (file, mut length) = (batch.to_safetensors()?, ByteCount(0));
        file.write_to(&mut length)?;
        self.writer.write_all(&length.0.to_le_bytes())?;
        file.write_to(&mut self.writer)?;
        Ok(self.writer.flush()?)
    }

    /// Marks the stream as complete, and gives the writer back.
    ///
    /// # Errors
    /// The writer fails.
    pub fn finish(mut self) -> crate::Result<W> {
        self.writer.write_all(&0_u64.to_le_bytes())?;
        self.writer.flush()?;
        Ok(self.writer)
    }
}

/// Measures a file without holding a second copy of the batch.
struct ByteCount(u64);

impl Write for ByteCount {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
