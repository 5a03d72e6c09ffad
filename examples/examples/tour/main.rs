//! A tour of Assay: each crate does its main job on the sample data in `examples/data`, and finds
//! a fault that was planted there. Each module is one stop, and can be read alone.

#[cfg(feature = "dualrate-data")]
mod dualrate_data;
#[cfg(feature = "field-data")]
mod field_data;
#[cfg(feature = "graph-invariants")]
mod graph_invariants;
#[cfg(feature = "inspector-log")]
mod inspector_log;
#[cfg(feature = "rocpd-compare")]
mod rocpd_compare;
#[cfg(feature = "tensor-diff")]
mod tensors;

use std::path::Path;

use core_tensor::Result;

/// A crate's name, the question it answers, and its code, which gets the crate's sample data and
/// an empty folder to write to.
type Stop = (&'static str, &'static str, fn(&Path, &Path) -> Result<()>);

const STOPS: &[Stop] = &[
    #[cfg(feature = "tensor-diff")]
    (
        "core-tensor",
        "does the port equal the original?",
        tensors::run,
    ),
    #[cfg(feature = "graph-invariants")]
    (
        "graph-invariants",
        "which graphs are broken, and where?",
        graph_invariants::run,
    ),
    #[cfg(feature = "inspector-log")]
    (
        "inspector-log",
        "which host slows the job down?",
        inspector_log::run,
    ),
    #[cfg(feature = "rocpd-compare")]
    (
        "rocpd-compare",
        "do the profiles agree, and what got slower?",
        rocpd_compare::run,
    ),
    #[cfg(feature = "field-data")]
    (
        "field-data",
        "are the fields fit to train on?",
        field_data::run,
    ),
    #[cfg(feature = "dualrate-data")]
    (
        "dualrate-data",
        "from simulated scenes to batches",
        dualrate_data::run,
    ),
];

fn main() -> Result<()> {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("data");
    for (name, question, run) in STOPS {
        let scratch = tempfile::tempdir()?;
        println!("{name}: {question}");
        run(&samples.join(name), scratch.path())?;
        println!();
    }
    Ok(())
}
