//! Holds the candle port of a transformer block to the numbers that PyTorch saved for it.

use anyhow::Result;
use assay_candle::{Adam, Block, Weights, from_candle, load_weights, named_weights, to_candle};
use candle_core::{DType, Device, Tensor};
use candle_nn::{Activation, VarBuilder, VarMap};
use core_tensor::{TensorFile, assert_close};

/// A block with PyTorch's weights, the input that PyTorch gave it, and all that PyTorch saved.
struct Port {
    block: Block,
    weights: Weights,
    input: Tensor,
    torch: TensorFile,
}

impl Port {
    fn new(heads: usize, activation: Activation) -> Result<Self> {
        let torch = TensorFile::open("tests/fixtures/block.pt")?;
        let variables = VarMap::new();
        let builder = VarBuilder::from_varmap(&variables, DType::F32, &Device::Cpu);
        let block = Block::new(8, heads, activation, builder)?;
        let weights = named_weights(&variables);
        load_weights(&weights, &torch)?;
        let input = to_candle(torch.read("input")?, &Device::Cpu)?;
        Ok(Self {
            block,
            weights,
            input,
            torch,
        })
    }

    /// Compares in the order of computing, so that a failure names the first layer that is wrong.
    fn assert_activations(&self) -> Result<()> {
        let attention = from_candle(&self.block.attend(&self.input)?)?;
        assert_close!(attention, self.torch.read("attention")?, "the attention");
        let output = from_candle(&self.input.apply(&self.block)?)?;
        assert_close!(output, self.torch.read("output")?, "the output");
        Ok(())
    }
}

#[test]
fn the_port_has_pytorchs_activations() -> Result<()> {
    Port::new(2, Activation::Gelu)?.assert_activations()
}

/// The weights have the same shapes for any number of heads, so they load without complaint.
#[test]
#[should_panic(expected = "the attention: ")]
fn a_port_with_too_many_heads_fails_at_the_attention() {
    let port = Port::new(4, Activation::Gelu).unwrap();
    port.assert_activations().unwrap();
}

/// This is candle's `Tensor::gelu`, the approximation by tanh. PyTorch's `gelu` is `gelu_erf`.
#[test]
#[should_panic(expected = "the output: ")]
fn a_port_with_the_approximate_gelu_fails_at_the_output() {
    let port = Port::new(2, Activation::NewGelu).unwrap();
    port.assert_activations().unwrap();
}

#[test]
fn three_steps_of_adam_give_pytorchs_weights() -> Result<()> {
    let port = Port::new(2, Activation::Gelu)?;
    let mut optimiser = Adam::new(&port.weights)?;
    for _ in 0..3 {
        let loss = port.input.apply(&port.block)?.sqr()?.mean_all()?;
        optimiser.step(&port.weights, &loss.backward()?, 0.01)?;
    }
    for (name, weight) in &port.weights {
        let expected = port.torch.read(&format!("trained.{name}"))?;
        assert_close!(from_candle(weight)?, expected, "{name}");
    }
    Ok(())
}
