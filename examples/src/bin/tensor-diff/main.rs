//! `tensor-diff`: are the tensors of two files the same, and if not, where?

mod text;

use std::path::PathBuf;
use std::process::ExitCode;

use assay_examples::{Common, Verdict, progress_bar, run};
use clap::{Parser, ValueEnum};
use core_tensor::{DiffOptions, Result, TensorFile, Tolerance, diff};

const AFTER_HELP: &str = "\
Each side is a .npy, .npz, safetensors or PyTorch file, the *.index.json of a sharded checkpoint,
or the folder that holds one. A float passes if |actual - expected| <= atol + rtol * |expected|.

Exit status: 0 passed, 1 the tensors differ, 2 could not run.

Examples:
  tensor-diff port.safetensors original.pt --atol 1e-4
  tensor-diff checkpoint.pt model/ --strip-actual model.module. --exclude 'optimizer.*'";

/// Compare the tensors of two files, and say where they differ
#[derive(Parser)]
#[command(name = "tensor-diff", version, after_help = AFTER_HELP)]
struct Args {
    /// The file under test
    actual: PathBuf,

    /// The file that is taken to be right
    expected: PathBuf,

    /// Absolute tolerance [default: 1e-6, or the preset's]
    #[arg(long, allow_hyphen_values = true)]
    atol: Option<f64>,

    /// Tolerance relative to the expected value [default: 1e-6, or the preset's]
    #[arg(long, allow_hyphen_values = true)]
    rtol: Option<f64>,

    /// Start from another library's tolerances
    #[arg(long)]
    preset: Option<Preset>,

    /// Judge tensors of different dtypes by their values alone
    #[arg(long)]
    ignore_dtype: bool,

    /// Compare only names that match; * stands for any text [repeatable]
    #[arg(long, value_name = "PATTERN")]
    select: Vec<String>,

    /// Leave out names that match [repeatable]
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,

    /// Take a prefix such as `module.` off the names in ACTUAL
    #[arg(long, value_name = "PREFIX")]
    strip_actual: Option<String>,

    /// Take a prefix off the names in EXPECTED
    #[arg(long, value_name = "PREFIX")]
    strip_expected: Option<String>,

    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, ValueEnum)]
enum Preset {
    /// torch.testing.assert_close: tolerances by dtype; NaN never passes
    Torch,
    /// numpy.testing.assert_allclose: rtol 1e-7, atol 0; dtypes may differ
    Numpy,
    /// Equal values
    Exact,
}

impl Args {
    fn tolerance(&self) -> Tolerance {
        let mut tolerance = match self.preset {
            None => Tolerance::new(),
            Some(Preset::Torch) => Tolerance::torch(),
            Some(Preset::Numpy) => Tolerance::numpy(),
            Some(Preset::Exact) => Tolerance::exact(),
        };
        if let Some(atol) = self.atol {
            tolerance = tolerance.atol(atol);
        }
        if let Some(rtol) = self.rtol {
            tolerance = tolerance.rtol(rtol);
        }
        if self.ignore_dtype {
            tolerance = tolerance.check_dtype(false);
        }
        tolerance
    }

    fn options(&self) -> DiffOptions {
        let options = DiffOptions::new()
            .tolerance(self.tolerance())
            .strip_actual_prefix(self.strip_actual.clone().unwrap_or_default())
            .strip_expected_prefix(self.strip_expected.clone().unwrap_or_default())
            .monitor(progress_bar("comparing"));
        let options = self.select.iter().fold(options, DiffOptions::select);
        self.exclude.iter().fold(options, DiffOptions::exclude)
    }

    fn run(self, common: &Common) -> Result<Verdict> {
        let actual = TensorFile::open(&self.actual)?;
        let expected = TensorFile::open(&self.expected)?;
        let report = diff(&actual, &expected, &self.options())?;
        common.show(&report, || text::Report(&report))?;
        Ok(report.passed().into())
    }
}

fn main() -> ExitCode {
    let args = Args::parse();
    let common = args.common;
    run(&common, || args.run(&common))
}
