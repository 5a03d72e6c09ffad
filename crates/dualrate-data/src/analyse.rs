//! Passes over a whole dataset: its faults, and its statistics.

mod check;
mod fit;
mod moments;
mod report;

pub use check::{CheckOptions, check};
pub use fit::{FitOptions, fit};
pub use report::CheckReport;

use crate::model::{delta_features, require_finite_results, require_static_width};
use crate::{Dataset, Result, Scene};

/// The unscaled steps from the frame at `index` to the next, unless one overflows.
fn steps(scene: &Scene, index: usize) -> Result<Vec<[f32; 6]>> {
    let (current, next) = (scene.narrow_states(index), scene.narrow_states(index + 1));
    let pairs = current.iter().zip(next.iter());
    let steps: Vec<_> = pairs.map(|(&a, &b)| delta_features(a, b)).collect();
    require_finite_results("the step to the next frame", index, &steps)?;
    Ok(steps)
}

/// Holds each scene's number of static features against that of the first one.
#[derive(Debug, Default)]
struct FirstWidth(Option<(usize, String)>);

impl FirstWidth {
    fn require(&mut self, dataset: &Dataset, index: usize, width: usize) -> Result<()> {
        let first = || (width, dataset.name(index).into_owned());
        let (first_width, first_name) = self.0.get_or_insert_with(first);
        require_static_width(width, *first_width, first_name)
    }
}
