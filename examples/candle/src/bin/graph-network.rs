//! Trains a graph network on a compact dataset, to count the bonds of a molecule that join two
//! atoms of one element. Only a network that follows each batch's edges can learn that.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use assay_candle::{check_gradients, check_loss_fell, named_weights, seed_weights, to_candle};
use candle_core::{DType, Device, Tensor};
use candle_nn::{AdamW, Linear, Optimizer, VarBuilder, VarMap, linear, linear_no_bias};
use core_tensor::ndarray::{Array2, arr2};
use core_tensor::random::Generator;
use graph_invariants::{
    Batch, BatchOptions, CompactWriter, ConvertOptions, Dataset, Graph, Schema, Selection,
    ValidateOptions, batches, validate,
};

const GRAPHS: usize = 320;
/// The first graphs are trained on, and the rest tested on.
const TRAINING_GRAPHS: usize = 256;
const ELEMENTS: usize = 3;
const WIDTH: usize = 32;
const BATCH_SIZE: usize = 32;
const EPOCHS: u32 = 80;
const LEARNING_RATE: f64 = 0.01;
const SEED: u64 = 7;

fn main() -> Result<()> {
    let device = Device::Cpu;
    // For graphs that PyG saved, use the folder that `graph-invariants convert` writes.
    let folder = tempfile::tempdir()?;
    write_molecules(folder.path())?;
    let dataset = Dataset::open(folder.path())?;
    let checks = ValidateOptions::new()
        .schema(Schema::training())
        .selection(Selection::all());
    let report = validate(&dataset, &checks)?;
    ensure!(report.passed(), "{report}");

    let variables = VarMap::new();
    let model = Network::new(VarBuilder::from_varmap(&variables, DType::F32, &device))?;
    let weights = named_weights(&variables);
    seed_weights(&weights, SEED)?;
    let mut optimiser = AdamW::new_lr(variables.all_vars(), LEARNING_RATE)?;

    let held_out = (TRAINING_GRAPHS..GRAPHS).map(|index| dataset.get(index));
    let test = Batch::from_graphs(&held_out.collect::<Result<Vec<_>, _>>()?)?;
    let test = Molecules::new(&test, &device)?;
    let before = model.loss(&test)?.to_scalar()?;

    for epoch in 0..EPOCHS {
        optimiser.set_learning_rate(LEARNING_RATE * (1.0 - f64::from(epoch) / f64::from(EPOCHS)));
        let options = BatchOptions::new(BATCH_SIZE)
            .indices(0..TRAINING_GRAPHS)
            .shuffle(SEED + u64::from(epoch));
        let mut losses = Vec::new();
        for batch in batches(&dataset, &options)? {
            let loss = model.loss(&Molecules::new(&batch?, &device)?)?;
            let gradients = loss.backward()?;
            check_gradients(&weights, &gradients)?;
            optimiser.step(&gradients)?;
            losses.push(loss.to_scalar::<f32>()?);
        }
        if epoch.is_multiple_of(10) {
            let mean = losses.iter().sum::<f32>() / losses.len() as f32;
            println!("epoch {epoch:2}: loss {mean:.4}");
        }
    }
    println!("Every weight had a gradient at every step.\n");

    let first = |counts: &Tensor| counts.narrow(0, 0, 8)?.flatten_all()?.to_vec1::<f32>();
    println!("Test graphs, true:      {:.1?}", first(&test.targets)?);
    println!(
        "Test graphs, predicted: {:.1?}",
        first(&model.forward(&test)?)?
    );
    let after = model.loss(&test)?.to_scalar()?;
    check_loss_fell("Test loss", before, after, 0.1)?;

    // An untrained network is easy to beat. The variance is the loss of the best constant guess.
    let variance: f32 = test.targets.flatten_all()?.var(0)?.to_scalar()?;
    println!("Variance of the test targets: {variance:.4}");
    ensure!(
        after < 0.1 * variance,
        "the network has not learned from the edges"
    );
    Ok(())
}

/// A batch on a device: one large graph, whose parts are the molecules.
struct Molecules {
    /// Each atom's element, one-hot: atoms × elements.
    atoms: Tensor,
    /// The atom at which each edge starts.
    sources: Tensor,
    /// The atom at which each edge ends.
    destinations: Tensor,
    /// The molecule of each atom.
    owners: Tensor,
    /// What is to be predicted: molecules × 1.
    targets: Tensor,
}

impl Molecules {
    fn new(batch: &Batch, device: &Device) -> Result<Self> {
        let tensor = |name| {
            let tensor = batch.graph().tensor(name);
            to_candle(
                tensor.with_context(|| format!("the batch has no `{name}`"))?,
                device,
            )
        };
        let edges = tensor("edge_index")?;
        Ok(Self {
            atoms: tensor("x")?,
            sources: edges.get(0)?,
            destinations: edges.get(1)?,
            owners: tensor("batch")?,
            targets: tensor("y")?,
        })
    }
}

/// Two rounds of PyG's `GraphConv`, and a sum over each molecule's atoms.
struct Network {
    rounds: [GraphConv; 2],
    readout: Linear,
}

impl Network {
    fn new(builder: VarBuilder) -> Result<Self> {
        Ok(Self {
            rounds: [
                GraphConv::new(ELEMENTS, builder.pp("rounds.0"))?,
                GraphConv::new(WIDTH, builder.pp("rounds.1"))?,
            ],
            readout: linear(WIDTH, 1, builder.pp("readout"))?,
        })
    }

    fn forward(&self, molecules: &Molecules) -> Result<Tensor> {
        let mut atoms = molecules.atoms.clone();
        for round in &self.rounds {
            atoms = round.forward(&atoms, molecules)?.relu()?;
        }
        let zeros = molecules.targets.zeros_like()?;
        Ok(zeros.index_add(&molecules.owners, &atoms.apply(&self.readout)?, 0)?)
    }

    fn loss(&self, molecules: &Molecules) -> Result<Tensor> {
        Ok(candle_nn::loss::mse(
            &self.forward(molecules)?,
            &molecules.targets,
        )?)
    }
}

/// Mixes each atom's features with the sum of its neighbours'.
struct GraphConv {
    own: Linear,
    neighbours: Linear,
}

impl GraphConv {
    fn new(inputs: usize, builder: VarBuilder) -> Result<Self> {
        Ok(Self {
            own: linear_no_bias(inputs, WIDTH, builder.pp("own"))?,
            neighbours: linear(inputs, WIDTH, builder.pp("neighbours"))?,
        })
    }

    fn forward(&self, atoms: &Tensor, molecules: &Molecules) -> Result<Tensor> {
        let messages = atoms.index_select(&molecules.sources, 0)?;
        let sums = atoms
            .zeros_like()?
            .index_add(&molecules.destinations, &messages, 0)?;
        Ok((atoms.apply(&self.own)? + sums.apply(&self.neighbours)?)?)
    }
}

fn write_molecules(folder: &Path) -> Result<()> {
    let mut generator = Generator::new(SEED.into());
    let mut writer = CompactWriter::create(folder, &ConvertOptions::new())?;
    for _ in 0..GRAPHS {
        writer.push(molecule(&mut generator)?)?;
    }
    println!("{}", writer.finish()?);
    Ok(())
}

/// A random tree of 6 to 12 atoms.
fn molecule(generator: &mut Generator) -> Result<Graph> {
    let count = generator.integers(6..13)?;
    let elements = generator.choice(ELEMENTS as u64, count as usize)?;
    let (mut edges, mut like_bonds) = (Vec::new(), 0.0_f32);
    for atom in 1..count {
        let parent = generator.integers(0..atom)?;
        edges.extend([[atom, parent], [parent, atom]]);
        like_bonds += f32::from(elements[atom as usize] == elements[parent as usize]);
    }
    let one_hot = Array2::from_shape_fn((elements.len(), ELEMENTS), |(atom, element)| {
        f32::from(elements[atom] == element as i64)
    });
    Ok(Graph::new()
        .with("x", core_tensor::Tensor::from(one_hot))
        .with(
            "edge_index",
            core_tensor::Tensor::from(arr2(&edges)).transpose(),
        )
        .with("y", core_tensor::Tensor::from(arr2(&[[like_bonds]]))))
}
