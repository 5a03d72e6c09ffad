//! Compiles and runs the Rust code of the manual as doc tests.

#[cfg(feature = "tensor-diff")]
#[doc = include_str!("../../docs/core-tensor.md")]
mod core_tensor_page {}

#[cfg(feature = "graph-invariants")]
#[doc = include_str!("../../docs/graph-invariants.md")]
mod graph_invariants_page {}

#[cfg(feature = "graph-invariants")]
#[doc = include_str!("../../docs/graph-training.md")]
mod graph_training_page {}

#[cfg(feature = "inspector-log")]
#[doc = include_str!("../../docs/inspector-log.md")]
mod inspector_log_page {}

#[cfg(feature = "rocpd-compare")]
#[doc = include_str!("../../docs/rocpd-compare.md")]
mod rocpd_compare_page {}

#[cfg(feature = "field-data")]
#[doc = include_str!("../../docs/field-data.md")]
mod field_data_page {}

#[cfg(feature = "field-data")]
#[doc = include_str!("../../docs/field-datasets.md")]
mod field_datasets_page {}

#[cfg(feature = "field-data")]
#[doc = include_str!("../../docs/field-scores.md")]
mod field_scores_page {}

#[cfg(feature = "field-data")]
#[doc = include_str!("../../docs/field-config.md")]
mod field_config_page {}

#[cfg(feature = "dualrate-data")]
#[doc = include_str!("../../docs/dualrate-data.md")]
mod dualrate_data_page {}

#[cfg(feature = "tensor-diff")]
#[doc = include_str!("../../README.md")]
mod readme {}
