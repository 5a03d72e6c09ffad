//! The command `count`.

use assay_examples::{Common, Verdict};
use core_tensor::Result;
use inspector_log::count;

use crate::input::{Filters, Paths, warn_of, with_hint};

/// Print the number of records
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  inspector-log count logs/ --coll AllReduce")]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,

    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let report = count(&self.paths.logs()?, &self.filters.options()).map_err(with_hint)?;
        warn_of(report.losses());
        common.show(&report, || report.count())?;
        Ok(Verdict::Passed)
    }
}
