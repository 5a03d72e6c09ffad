//! Graphs in memory, whatever they were read from.

pub(crate) mod compact;
mod graph;
mod limits;
mod value;

pub use graph::{Attribute, Graph};
pub(crate) use limits::{MAX_VALUE_DEPTH, check_graph_size, tensor_bytes};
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

/// The axis along which PyG joins the tensors called `name` of several graphs.
pub(crate) fn item_axis(name: &str, rank: usize) -> usize {
    if name.contains("index") || name == "face" {
        rank.saturating_sub(1)
    } else {
        0
    }
}

/// The compact form depends on the order of these operations.
#[inline]
pub(crate) fn squared_distance(from: [f64; 3], to: [f64; 3]) -> f64 {
    let [x, y, z] = [from[0] - to[0], from[1] - to[1], from[2] - to[2]];
    x * x + y * y + z * z
}
