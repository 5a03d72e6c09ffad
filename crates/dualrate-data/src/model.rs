//! Scenes, their text, their faults and their statistics, whatever file they came from.

mod decimal;
mod frame;
mod labels;
mod problem;
mod rollout;
mod scene;
mod soundness;
mod state;
mod statistics;

pub(crate) use decimal::{Decimal, Fixed};
pub(crate) use frame::{Frame, Motion, shows_rotation};
pub(crate) use labels::Labels;
pub use problem::Problem;
pub(crate) use problem::require_readable;
pub use scene::Scene;
pub(crate) use scene::wrong_array;
pub(crate) use soundness::{require_finite_results, require_static_width};
pub use state::Precision;
pub(crate) use state::{COLUMNS, State, States, delta_features, state_features};
pub(crate) use statistics::Scale;
pub use statistics::Statistics;

/// The version that the stored formats carry.
pub(crate) const FORMAT_VERSION: u8 = 1;
