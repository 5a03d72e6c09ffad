//! The flags that say which tensor is compared with which.

use core_tensor::DiffOptions;

#[derive(clap::Args)]
#[command(next_help_heading = "Pairing")]
pub(crate) struct NameFlags {
    /// Take a prefix such as `module.` off the names in ACTUAL
    #[arg(long, value_name = "PREFIX")]
    strip_actual: Option<String>,

    /// Take a prefix off the names in EXPECTED
    #[arg(long, value_name = "PREFIX")]
    strip_expected: Option<String>,

    /// Rename in ACTUAL; each * of FROM fills the next * of TO, and the first rule wins [repeatable]
    #[arg(long, value_name = "FROM=TO", value_parser = rule)]
    rename_actual: Vec<(String, String)>,

    /// Rename in EXPECTED [repeatable]
    #[arg(long, value_name = "FROM=TO", value_parser = rule)]
    rename_expected: Vec<(String, String)>,

    /// Swap the last two axes of the tensors in ACTUAL that match [repeatable]
    #[arg(long, value_name = "PATTERN")]
    transpose_actual: Vec<String>,

    /// Swap the last two axes of the tensors in EXPECTED that match [repeatable]
    #[arg(long, value_name = "PATTERN")]
    transpose_expected: Vec<String>,

    /// Let shapes differ in axes of length 1
    #[arg(long)]
    squeeze: bool,

    /// Compare only names that match [repeatable]
    #[arg(long, value_name = "PATTERN")]
    select: Vec<String>,

    /// Leave out names that match [repeatable]
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,

    /// Compare only the names that are in both files
    #[arg(long)]
    common: bool,
}

impl NameFlags {
    pub(crate) fn apply(&self, options: DiffOptions) -> DiffOptions {
        let mut options = options
            .strip_actual_prefix(self.strip_actual.clone().unwrap_or_default())
            .strip_expected_prefix(self.strip_expected.clone().unwrap_or_default())
            .squeeze(self.squeeze)
            .common_only(self.common);
        for (from, to) in &self.rename_actual {
            options = options.rename_actual(from, to);
        }
        for (from, to) in &self.rename_expected {
            options = options.rename_expected(from, to);
        }
        for pattern in &self.transpose_actual {
            options = options.transpose_actual(pattern);
        }
        for pattern in &self.transpose_expected {
            options = options.transpose_expected(pattern);
        }
        let options = self.select.iter().fold(options, DiffOptions::select);
        self.exclude.iter().fold(options, DiffOptions::exclude)
    }
}

fn rule(text: &str) -> Result<(String, String), &'static str> {
    let (from, to) = text.split_once('=').ok_or("write it as FROM=TO")?;
    Ok((from.to_owned(), to.to_owned()))
}
