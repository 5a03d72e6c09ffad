//! Graphs in memory, whatever they were read from.

mod adjacency;
mod attribute;
pub(crate) mod compact;
mod counts;
mod graph;
mod limits;
mod nested;
mod outline;
mod reverses;
mod stored_value;
mod typed;
mod value;

pub use attribute::Attribute;
pub(crate) use counts::NodeCount;
pub use graph::Graph;
pub(crate) use limits::{MAX_VALUE_DEPTH, check_graph_size, check_total_bytes, tensor_bytes};
pub use nested::Nested;
pub(crate) use nested::{Sparse, Tree};
pub(crate) use outline::{Key, Outline, Store, is_index, item_axis};
pub(crate) use reverses::Reverses;
pub(crate) use stored_value::StoredValue;
pub(crate) use typed::StoreGraph;
pub use value::Value;

/// The edge length, in the unit of `pos`, that is assumed when none is given.
pub(crate) const DEFAULT_CUTOFF: f64 = 6.0;

/// Refuses a cutoff that lengths cannot be divided by.
pub(crate) fn check_cutoff(cutoff: f64) -> core_tensor::Result<f64> {
    if cutoff.is_finite() && cutoff > 0.0 {
        return Ok(cutoff);
    }
    Err(core_tensor::Error::invalid_argument(format_args!(
        "the cutoff must be a positive number, not {cutoff}"
    )))
}

/// The compact form depends on the order of these operations.
#[inline]
pub(crate) fn squared_distance(from: [f64; 3], to: [f64; 3]) -> f64 {
    let [x, y, z] = [from[0] - to[0], from[1] - to[1], from[2] - to[2]];
    x * x + y * y + z * z
}
