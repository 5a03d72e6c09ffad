//! An optimiser whose state can go into a checkpoint. That of candle's `AdamW` is private.

use anyhow::{Context, Result};
use candle_core::Var;
use candle_core::backprop::GradStore;

use crate::Weights;

const BETA1: f64 = 0.9;
const BETA2: f64 = 0.999;
const EPSILON: f64 = 1e-8;

/// `torch.optim.Adam` with its default settings. The two fields are its whole state.
pub struct Adam {
    /// The running means of each weight's gradient and of its square, named `exp_avg.NAME` and
    /// `exp_avg_sq.NAME`.
    pub moments: Weights,
    /// How many steps have been taken.
    pub steps: u32,
}

impl Adam {
    /// An optimiser for these weights that has taken no step.
    pub fn new(weights: &Weights) -> Result<Self> {
        let mut moments = Weights::new();
        for (name, weight) in weights {
            for moment in moment_names(name) {
                moments.insert(moment, Var::from_tensor(&weight.zeros_like()?)?);
            }
        }
        Ok(Self { moments, steps: 0 })
    }

    /// Updates the weights that the optimiser was made for.
    pub fn step(&mut self, weights: &Weights, gradients: &GradStore, rate: f64) -> Result<()> {
        self.steps += 1;
        let correction = |beta: f64| 1.0 - beta.powf(self.steps.into());
        for (name, weight) in weights {
            let gradient = gradients
                .get(weight)
                .with_context(|| format!("`{name}` has no gradient"))?;
            let [mean, square] = moment_names(name).map(|moment| &self.moments[&moment]);
            mean.set(&(mean.affine(BETA1, 0.0)? + gradient * (1.0 - BETA1))?)?;
            square.set(&(square.affine(BETA2, 0.0)? + gradient.sqr()? * (1.0 - BETA2))?)?;

            let mean = (mean.as_tensor() / correction(BETA1))?;
            let square = (square.as_tensor() / correction(BETA2))?;
            let direction = (mean / (square.sqrt()? + EPSILON))?;
            weight.set(&weight.sub(&(direction * rate)?)?)?;
        }
        Ok(())
    }
}

fn moment_names(weight: &str) -> [String; 2] {
    [format!("exp_avg.{weight}"), format!("exp_avg_sq.{weight}")]
}
