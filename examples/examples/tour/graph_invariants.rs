//! Shrinks a PyG dataset, proves that no bit changed, and locates its broken graphs. Then asks of
//! another whether it is fit for training.

use std::path::Path;

use core_tensor::Result;
use graph_invariants::{
    ConvertOptions, Dataset, DuplicatesOptions, Failure, Graph, Outcome, Schema, Selection,
    ValidateOptions, convert, duplicates, validate,
};

pub(crate) fn run(data: &Path, scratch: &Path) -> Result<()> {
    // A list of PyG graphs, as torch.save wrote it. Opening it runs no Python and reads no tensor.
    let original = Dataset::open(data.join("poses.pt"))?;

    let folder = scratch.join("poses");
    let written = convert(&original, &folder, &ConvertOptions::new().cutoff(6.0))?;
    println!(
        "  {} docking poses: {} bytes of tensors stored in {}",
        written.num_graphs(),
        written.tensor_bytes(),
        written.stored_bytes()
    );

    // One pass checks every graph, and compares it with its original.
    let compact = Dataset::open(&folder)?;
    let options = ValidateOptions::new()
        .schema(Schema::docking().check("has_complex_id", has_complex_id))
        .selection(Selection::all())
        .legacy(original)
        .exact(true);
    let report = validate(&compact, &options)?;
    if report.num_inexact() == Some(0) {
        println!("  every graph comes back bit for bit");
    }

    // Broken data is a finding, not an error. Two faults were planted in this file.
    println!(
        "  {} of {} graphs are broken:",
        report.num_failed(),
        report.num_checked()
    );
    for sample in report.samples() {
        let (index, complex) = (sample.index(), &sample.metadata()["complex_id"]);
        for (check, failure) in sample.invariants().failures() {
            println!("    graph {index} ({complex}) fails {check}: {failure}");
        }
    }
    check_before_training(&Dataset::open(data.join("molecules.pt"))?)
}

fn check_before_training(molecules: &Dataset) -> Result<()> {
    // This schema suits any PyG dataset.
    let options = ValidateOptions::new()
        .schema(Schema::training())
        .selection(Selection::all());
    println!("  molecules: {}", validate(molecules, &options)?);

    // A careless split: both halves have molecule 3.
    let graphs = molecules.iter().collect::<Result<Vec<_>, _>>()?;
    let splits = [&graphs[..4], &graphs[3..]].map(|graphs| Dataset::from_graphs(graphs.to_vec()));
    for leak in duplicates(&splits, &DuplicatesOptions::new())?.leaks() {
        println!("  a leak between splits: {leak}");
    }
    Ok(())
}

/// A check of our own, beside the 25 of the docking schema.
fn has_complex_id(graph: &Graph) -> Outcome {
    match graph.value("complex_id") {
        Some(_) => Outcome::Holds,
        None => Outcome::Fails(Failure::new("nothing", "an identifier")),
    }
}
