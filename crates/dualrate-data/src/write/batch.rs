//! Batches as safetensors, in files or in a stream.

use std::io::{self, Write};
use std::path::Path;

use core_tensor::SafetensorsWriter;
use serde::Serialize;

use crate::model::FORMAT_VERSION;
use crate::{Batch, Result, ResumePoint, SampleInfo};

const METADATA_KEY: &str = "dualrate";

#[derive(Serialize)]
struct Metadata<'a> {
    version: u32,
    samples: &'a [SampleInfo],
    resume_point: Option<&'a ResumePoint>,
}

impl Batch {
    /// Writes the [tensors](Self::tensors) as a safetensors file, whole or not at all.
    ///
    /// Its metadata `dualrate` is JSON that holds the `samples` and the `resume_point`.
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(self.to_safetensors()?.save(path)?)
    }

    fn to_safetensors(&self) -> Result<SafetensorsWriter> {
        let metadata = Metadata {
            version: FORMAT_VERSION,
            samples: self.samples(),
            resume_point: self.resume_point(),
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
#[derive(Debug)]
pub struct BatchStream<W> {
    writer: W,
    buffer: Vec<u8>,
}

impl<W: Write> BatchStream<W> {
    /// Starts a stream.
    pub fn new(writer: W) -> Self {
        let buffer = Vec::new();
        Self { writer, buffer }
    }

    /// Sends one batch, and flushes it.
    ///
    /// # Errors
    /// The writer fails.
    pub fn write(&mut self, batch: &Batch) -> Result<()> {
        self.buffer.clear();
        batch.to_safetensors()?.write_to(&mut self.buffer)?;
        self.send_buffer()
    }

    /// Marks the stream as complete, and gives the writer back.
    ///
    /// # Errors
    /// The writer fails.
    pub fn finish(mut self) -> Result<W> {
        self.buffer.clear();
        self.send_buffer()?;
        Ok(self.writer)
    }

    fn send_buffer(&mut self) -> Result<()> {
        let len = self.buffer.len() as u64;
        self.writer.write_all(&len.to_le_bytes())?;
        self.writer.write_all(&self.buffer)?;
        Ok(self.writer.flush()?)
    }
}
