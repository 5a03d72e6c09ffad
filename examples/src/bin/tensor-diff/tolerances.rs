//! The flags that say when two tensors count as the same.

use clap::ValueEnum;
use core_tensor::{DiffOptions, Tolerance};

#[derive(clap::Args)]
#[command(next_help_heading = "Tolerances")]
pub(crate) struct ToleranceFlags {
    /// Absolute tolerance [default: 1e-6, or the preset's]
    #[arg(long, allow_hyphen_values = true)]
    atol: Option<f64>,

    /// Tolerance relative to the expected value [default: 1e-6, or the preset's]
    #[arg(long, allow_hyphen_values = true)]
    rtol: Option<f64>,

    /// Tolerance in last places of the coarser dtype; atol and rtol then default to 0
    #[arg(long, allow_hyphen_values = true)]
    ulps: Option<f64>,

    /// Start from another library's tolerances
    #[arg(long)]
    preset: Option<Preset>,

    /// Tolerances for the names that match; the last match wins [repeatable]
    #[arg(long, value_name = "PATTERN=ATOL,RTOL", value_parser = by_name)]
    tolerance: Vec<ByName>,

    /// Whether NaN against NaN passes [default: true, or the preset's]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true")]
    equal_nan: Option<bool>,

    /// Apply the tolerances to values that must otherwise be equal
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    inexact: Vec<Kind>,

    /// Judge tensors of different dtypes by their values alone
    #[arg(long)]
    ignore_dtype: bool,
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

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Integers,
    Complex,
}

#[derive(Clone)]
struct ByName {
    pattern: String,
    atol: f64,
    rtol: f64,
}

impl ToleranceFlags {
    pub(crate) fn apply(&self, options: DiffOptions) -> DiffOptions {
        let general = self.general();
        let mut options = options.tolerance(general);
        for own in &self.tolerance {
            let tolerance = general.ulps(0.0).atol(own.atol).rtol(own.rtol);
            options = options.tolerance_for(&own.pattern, tolerance);
        }
        options
    }

    fn general(&self) -> Tolerance {
        let mut tolerance = match self.preset {
            None => Tolerance::new(),
            Some(Preset::Torch) => Tolerance::torch(),
            Some(Preset::Numpy) => Tolerance::numpy(),
            Some(Preset::Exact) => Tolerance::exact(),
        };
        if let Some(ulps) = self.ulps {
            tolerance = tolerance.ulps(ulps);
        }
        if let Some(atol) = self.atol {
            tolerance = tolerance.atol(atol);
        }
        if let Some(rtol) = self.rtol {
            tolerance = tolerance.rtol(rtol);
        }
        if let Some(equal_nan) = self.equal_nan {
            tolerance = tolerance.equal_nan(equal_nan);
        }
        for kind in &self.inexact {
            tolerance = match kind {
                Kind::Integers => tolerance.exact_integers(false),
                Kind::Complex => tolerance.exact_complex(false),
            };
        }
        if self.ignore_dtype {
            tolerance = tolerance.check_dtype(false);
        }
        tolerance
    }
}

fn by_name(text: &str) -> Result<ByName, &'static str> {
    let parse = || {
        let (pattern, bounds) = text.rsplit_once('=')?;
        let (atol, rtol) = bounds.split_once(',')?;
        Some(ByName {
            pattern: pattern.to_owned(),
            atol: atol.trim().parse().ok()?,
            rtol: rtol.trim().parse().ok()?,
        })
    };
    parse().ok_or("write it as PATTERN=ATOL,RTOL, such as 'logits=1e-3,0'")
}
