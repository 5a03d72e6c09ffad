//! `tensor-diff`: are the tensors of two files the same, and if not, where do they first differ?

mod list;
mod names;
mod text;
mod tolerances;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use assay_examples::{Common, Verdict, progress_bar, run};
use clap::Parser;
use core_tensor::{DiffOptions, Result, TensorFile, diff};

const AFTER_HELP: &str = "\
Each side is a .npy, .npz, safetensors, PyTorch, HDF5 or MATLAB file, or a folder: a Hugging Face
model, a distributed checkpoint, or .npy files. Tensors are listed in the order of EXPECTED.
A float passes if |actual - expected| <= atol + rtol * |expected|.

Names are stripped, then renamed. The other patterns apply to the names that result; * stands for
any text.

Exit status: 0 passed, 1 the tensors differ, 2 could not run or a tensor cannot be read.

Examples:
  tensor-diff original.pt --list
  tensor-diff port.safetensors original.pt --atol 1e-4
  tensor-diff port.npz model/ --rename-actual 'layer.*.gamma=h.*.weight' --transpose-actual '*.fc'
  tensor-diff logits.npy original.pt --rename-actual array=logits --common";

/// Compare the tensors of two files, and say where they first differ
#[derive(Parser)]
#[command(name = "tensor-diff", version, after_help = AFTER_HELP)]
struct Args {
    /// The file under test
    actual: PathBuf,

    /// The file that is taken to be right
    #[arg(required_unless_present = "list")]
    expected: Option<PathBuf>,

    /// List the names, dtypes and shapes of one file
    #[arg(long, conflicts_with_all = ["expected", "NameFlags", "ToleranceFlags"])]
    list: bool,

    /// Take the plain numbers of a PyTorch file, such as a loss, for tensors too
    #[arg(long)]
    numbers: bool,

    /// With --json, give passing tensors their relative_l2 too, as the text does
    #[arg(long)]
    relative_errors: bool,

    #[command(flatten)]
    common: Common,

    #[command(flatten)]
    names: names::NameFlags,

    #[command(flatten)]
    tolerances: tolerances::ToleranceFlags,
}

impl Args {
    fn run(self, common: &Common) -> Result<Verdict> {
        let actual = TensorFile::open(&self.actual)?;
        match &self.expected {
            Some(expected) => self.compare(&actual, expected, common),
            None if self.numbers => list::run(&actual.with_plain_numbers()?, common),
            None => list::run(&actual, common),
        }
    }

    fn compare(&self, actual: &TensorFile, expected: &Path, common: &Common) -> Result<Verdict> {
        let expected = TensorFile::open(expected)?;
        let options = DiffOptions::new()
            .plain_numbers(self.numbers)
            .relative_errors(self.relative_errors || !common.json)
            .keep_going(true)
            .monitor(progress_bar("comparing"));
        let options = self.tolerances.apply(self.names.apply(options));
        let report = diff(actual, &expected, &options)?;
        common.show(&report, || text::Report(&report))?;
        report.require_readable()?;
        Ok(report.passed().into())
    }
}

fn main() -> ExitCode {
    let args = Args::parse();
    let common = args.common;
    run(&common, || args.run(&common))
}
