//! Scenes, their faults and their statistics, whatever file they came from.

mod problem;
mod scene;
mod soundness;
mod state;
mod statistics;
mod version;

pub use problem::{Problem, ProblemKind};
pub(crate) use scene::Frame;
pub use scene::Scene;
pub(crate) use soundness::{require_finite_results, require_static_width};
pub(crate) use state::{COLUMNS, State, States, delta_features, state_features};
pub(crate) use statistics::Scale;
pub use statistics::Statistics;
pub(crate) use version::{FORMAT_VERSION, require_known_version};
