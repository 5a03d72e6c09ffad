//! Graphs that lie together in a file, or a subset of them.

use core_tensor::support::Limit;
use core_tensor::torch::Value;
use core_tensor::{DType, Error, Result};

use super::collated::Collated;

/// A pickle can repeat a reference, so a small file can describe any number of these.
pub(super) const GRAPHS: Limit = Limit::new(1 << 28, "graphs in one file");

#[derive(Debug)]
pub(super) struct Part {
    pub(super) holder: Holder,
    /// The graphs that belong to the dataset, unless all do.
    pub(super) subset: Option<Vec<usize>>,
    pub(super) split: Option<String>,
    /// The key of a single graph.
    pub(super) name: Option<String>,
}

#[derive(Debug)]
pub(super) enum Holder {
    Graph(usize),
    List { id: usize, len: usize },
    Collated(Box<Collated>),
}

impl Part {
    pub(super) fn len(&self) -> usize {
        match (&self.subset, &self.holder) {
            (Some(subset), _) => subset.len(),
            (None, Holder::Graph(_)) => 1,
            (None, Holder::List { len, .. }) => *len,
            (None, Holder::Collated(collated)) => collated.len(),
        }
    }

    /// Keeps the graphs that a list, a range or a tensor of indices names.
    pub(super) fn select(&mut self, indices: Value<'_>) -> Result<()> {
        let len = self.len();
        let chosen = read_indices(indices, len)?;
        let subset = chosen.into_iter().map(|index| {
            let index = usize::try_from(if index < 0 { index + len as i64 } else { index });
            let index = index.ok().filter(|&index| index < len)?;
            Some(self.subset.as_ref().map_or(index, |earlier| earlier[index]))
        });
        let outside = || {
            Error::malformed(format_args!(
                "a subset's index is out of range for {len} graphs"
            ))
        };
        self.subset = Some(subset.collect::<Option<_>>().ok_or_else(outside)?);
        Ok(())
    }
}

fn read_indices(indices: Value<'_>, len: usize) -> Result<Vec<i64>> {
    let unreadable = || {
        Error::malformed(format_args!(
            "expected the indices of a subset, found {}",
            indices.describe()
        ))
    };
    if let Some(tensor) = indices
        .tensor()?
        .filter(|tensor| tensor.dtype() != DType::Bool)
    {
        GRAPHS.check(tensor.shape().element_count())?;
        return Ok(tensor.read()?.to_i64()?.into_owned());
    }
    let integers = |items: Value<'_>| -> Option<Vec<i64>> {
        items
            .items()?
            .map(|item| item.as_i128()?.try_into().ok())
            .collect()
    };
    if !matches!(
        indices.class_name(),
        Some("builtins.range" | "__builtin__.xrange")
    ) {
        return integers(indices).ok_or_else(unreadable);
    }
    let Some(&[start, stop, step]) = indices.arguments().and_then(integers).as_deref() else {
        return Err(unreadable());
    };
    let range = std::iter::successors(Some(start), |index| index.checked_add(step));
    let range =
        range.take_while(|&index| step != 0 && (index < stop) == (step > 0) && index != stop);
    // Any more would be out of range.
    Ok(range.take(2 * len + 1).collect())
}
