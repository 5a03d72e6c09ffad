//! A training run that can be saved after any step, and goes on as if it had never stopped.

use std::path::Path;

use anyhow::{Context, Result};
use assay_candle::{
    Adam, Weights, check_gradients, from_candle, load_weights, named_weights, seed_weights,
};
use candle_core::{DType, Device};
use candle_nn::{VarBuilder, VarMap};
use core_tensor::{SafetensorsWriter, TensorFile};
use dualrate_data::{Batch, EpochOptions, Loader, ResumePoint};

use crate::model::Model;

pub const STEPS: u32 = 60;
const BATCH_SIZE: usize = 2;
const LEARNING_RATE: f64 = 0.03;

pub struct Run {
    pub model: Model,
    weights: Weights,
    optimiser: Adam,
    /// The place after the last batch that was trained on, if there was one.
    point: Option<ResumePoint>,
}

impl Run {
    pub fn new(vocabulary: usize, seed: u64, device: &Device) -> Result<Self> {
        let variables = VarMap::new();
        let builder = VarBuilder::from_varmap(&variables, DType::F32, device);
        let model = Model::new(vocabulary, builder)?;
        let weights = named_weights(&variables);
        seed_weights(&weights, seed)?;
        Ok(Self {
            model,
            optimiser: Adam::new(&weights)?,
            weights,
            point: None,
        })
    }

    /// Trains until `last_step` steps have been taken in all.
    pub fn train(&mut self, loader: &Loader, last_step: u32) -> Result<()> {
        let plan = EpochOptions::new().batch_size(BATCH_SIZE);
        let mut batches = match &self.point {
            Some(point) => loader.resume(point, &plan)?,
            None => loader.epoch(&plan)?,
        };
        while self.optimiser.steps < last_step {
            if let Some(batch) = batches.next() {
                self.step(&batch?)?;
                self.point = Some(batches.resume_point());
            } else {
                let next = batches.resume_point().epoch() + 1;
                batches = loader.epoch(&plan.clone().epoch(next))?;
            }
        }
        Ok(())
    }

    fn step(&mut self, batch: &Batch) -> Result<()> {
        let losses = self.model.losses(batch)?;
        let gradients = (&losses.text + &losses.physics)?.backward()?;
        check_gradients(&self.weights, &gradients)?;

        // The rate falls to zero. It follows from the count of steps, so it needs no state of its own.
        let rate = LEARNING_RATE * (1.0 - f64::from(self.optimiser.steps) / f64::from(STEPS));
        self.optimiser.step(&self.weights, &gradients, rate)?;

        if self.optimiser.steps.is_multiple_of(10) {
            println!(
                "  step {}: text loss {:.4}, physics loss {:.4}",
                self.optimiser.steps,
                losses.text.to_scalar::<f32>()?,
                losses.physics.to_scalar::<f32>()?,
            );
        }
        Ok(())
    }

    /// Writes the whole state as one file, so that a killed job leaves the old state or the new.
    pub fn save(&self, path: &Path) -> Result<()> {
        let mut file = SafetensorsWriter::new()
            .metadata("steps", self.optimiser.steps.to_string())
            .metadata("resume_point", serde_json::to_string(&self.point)?);
        for (name, tensor) in self.weights.iter().chain(&self.optimiser.moments) {
            file.push(name, from_candle(tensor)?);
        }
        Ok(file.save(path)?)
    }

    /// Reads what [`save`](Self::save) wrote.
    pub fn open(path: &Path, vocabulary: usize, device: &Device) -> Result<Self> {
        let file = TensorFile::open(path)?;
        let metadata = |key| {
            file.metadata(key)
                .with_context(|| format!("{} has no `{key}`", path.display()))
        };
        let mut run = Self::new(vocabulary, 0, device)?;
        load_weights(&run.weights, &file)?;
        load_weights(&run.optimiser.moments, &file)?;
        run.optimiser.steps = metadata("steps")?.parse()?;
        run.point = serde_json::from_str(metadata("resume_point")?)?;
        Ok(run)
    }
}
