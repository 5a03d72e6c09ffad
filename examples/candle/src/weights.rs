//! Seeding and loading a model's weights, and checking that they learn.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use candle_core::backprop::GradStore;
use candle_core::{Tensor, Var};
use candle_nn::VarMap;
use core_tensor::TensorFile;
use core_tensor::random::TorchGenerator;

use crate::to_candle;

/// Variables in the order of their names. A `VarMap` has another order in every run.
pub type Weights = BTreeMap<String, Var>;

/// The variables of a model that has been built. They share their memory with its layers.
pub fn named_weights(variables: &VarMap) -> Weights {
    let variables = variables.data().lock().expect("no thread has panicked");
    variables.clone().into_iter().collect()
}

/// Draws the weights again from `seed`, since candle's CPU generator cannot be seeded.
///
/// Matrices become normal with a variance of 1 / fan-in, and biases zero. Other vectors, such as a
/// norm's scale, keep their values, so they must start from a constant.
pub fn seed_weights(weights: &Weights, seed: u64) -> Result<()> {
    let mut generator = TorchGenerator::new(seed);
    for (name, weight) in weights {
        if weight.rank() >= 2 {
            let fan_in = weight.elem_count() / weight.dim(0)?;
            let normal = generator.randn(weight.elem_count());
            let normal = Tensor::from_vec(normal, weight.shape(), weight.device())?;
            weight.set(&(normal / (fan_in as f64).sqrt())?)?;
        } else if name.ends_with("bias") {
            weight.set(&weight.zeros_like()?)?;
        }
    }
    Ok(())
}

/// Sets each weight to the tensor of its name in a safetensors, PyTorch or NumPy file.
pub fn load_weights(weights: &Weights, file: &TensorFile) -> Result<()> {
    for (name, weight) in weights {
        let stored = to_candle(file.read(name)?, weight.device())?;
        weight
            .set(&stored)
            .with_context(|| format!("cannot load `{name}`"))?;
    }
    Ok(())
}

/// Fails unless every weight has a gradient that is finite and not all zero.
///
/// Some of candle's operations have no backward pass. Neither `backward` nor its optimisers say so:
/// the weights before such an operation just never change.
pub fn check_gradients(weights: &Weights, gradients: &GradStore) -> Result<()> {
    let mut faults = Vec::new();
    for (name, weight) in weights {
        let Some(gradient) = gradients.get(weight) else {
            faults.push(format!("`{name}` has no gradient"));
            continue;
        };
        let size: f32 = gradient.abs()?.sum_all()?.to_scalar()?;
        if size == 0.0 || !size.is_finite() {
            faults.push(format!("`{name}` has a gradient of {size}"));
        }
    }
    ensure!(faults.is_empty(), "{}", faults.join(", "));
    Ok(())
}

/// Prints a loss before and after training, and fails unless it fell to `share` of what it was.
pub fn check_loss_fell(name: &str, before: f32, after: f32, share: f32) -> Result<()> {
    println!("{name}: {before:.4} before training, {after:.4} after");
    let limit = share * before;
    ensure!(after < limit, "{name} is {after}, not below {limit}");
    Ok(())
}
