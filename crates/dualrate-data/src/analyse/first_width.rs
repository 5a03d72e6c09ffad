//! Holds each scene's number of static features against that of the first one.

use core_tensor::Result;

use crate::Dataset;
use crate::model::require_static_width;

#[derive(Debug, Default)]
pub(super) struct FirstWidth(Option<(usize, String)>);

impl FirstWidth {
    pub(super) fn require(&mut self, dataset: &Dataset, index: usize, width: usize) -> Result<()> {
        let first = || (width, dataset.name(index).into_owned());
        let (first_width, first_name) = self.0.get_or_insert_with(first);
        require_static_width(width, *first_width, first_name)
    }
}
