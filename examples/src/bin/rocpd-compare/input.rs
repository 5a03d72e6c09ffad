//! What the commands share in reading profiles.

use assay_examples::progress_bar;
use rocpd_compare::ReadOptions;

pub(crate) fn read_options() -> ReadOptions {
    ReadOptions::new().monitor(progress_bar("reading"))
}
