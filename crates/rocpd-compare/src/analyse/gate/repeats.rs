//! The runs of one side, and the noise between them.

use crate::Profile;
use crate::analyse::calls::Calls;
use crate::analyse::diff::Kernel;

/// Runs are repeats if the kernels that all of them have take this share of each one's time.
const SHARED_TIME: f64 = 0.9;

/// The processes that count, run by run.
#[derive(Clone)]
pub(super) struct Repeats {
    /// `None` for a process that has no kernel or is left out.
    run_of_process: Vec<Option<usize>>,
    /// How many processes each run has.
    pub(super) processes: Vec<usize>,
}

impl Repeats {
    /// The runs of the profile, or `None` if they seem to be stages of one job and not its repeats.
    pub(super) fn of(profile: &Profile, kernels: &[Kernel<'_>], side: usize) -> Option<Self> {
        let repeats = Self::new(profile, profile.runs.count, |process| {
            Some(profile.runs.of_process[process])
        });
        (profile.runs.are_declared || repeats.are_alike(kernels, side)).then_some(repeats)
    }

    /// All processes as one run.
    pub(super) fn pooled(profile: &Profile) -> Self {
        Self::new(profile, 1, |_| Some(0))
    }

    /// Only the processes of the last run.
    pub(super) fn latest(profile: &Profile) -> Self {
        let runs = &profile.runs;
        Self::new(profile, 1, |process| {
            (runs.of_process[process] + 1 == runs.count).then_some(0)
        })
    }

    fn new(profile: &Profile, runs: usize, run_of: impl Fn(usize) -> Option<usize>) -> Self {
        let members = profile.processes().iter().enumerate();
        let run_of_process: Vec<_> = members
            .map(|(index, process)| run_of(index).filter(|_| process.has_kernels()))
            .collect();
        let mut processes = vec![0; runs];
        for &run in run_of_process.iter().flatten() {
            processes[run] += 1;
        }
        Self {
            run_of_process,
            processes,
        }
    }

    pub(super) fn count(&self) -> usize {
        self.processes.len()
    }

    /// A kernel's calls, run by run. A run may have none.
    pub(super) fn split<'a, 'b>(&self, lists: &'a [Calls<'b>]) -> Vec<Vec<&'a Calls<'b>>> {
        let mut runs = vec![Vec::new(); self.count()];
        for calls in lists {
            if let Some(run) = self.run_of_process[calls.process] {
                runs[run].push(calls);
            }
        }
        runs
    }

    /// The time of these kernels in each process, run by run.
    pub(super) fn totals<'a>(
        &self,
        kernels: impl IntoIterator<Item = &'a Kernel<'a>>,
        side: usize,
    ) -> Vec<Vec<u128>> {
        let mut of_process = vec![0; self.run_of_process.len()];
        for calls in kernels.into_iter().flat_map(|kernel| &kernel.sides[side]) {
            of_process[calls.process] += calls.total_ns();
        }
        let mut runs = vec![Vec::new(); self.count()];
        for (run, total) in self.run_of_process.iter().zip(of_process) {
            if let Some(run) = run {
                runs[*run].push(total);
            }
        }
        runs
    }

    fn are_alike(&self, kernels: &[Kernel<'_>], side: usize) -> bool {
        let is_in_all = |kernel: &&Kernel<'_>| {
            self.split(&kernel.sides[side])
                .iter()
                .all(|run| !run.is_empty())
        };
        let sum = |totals: &Vec<u128>| totals.iter().sum::<u128>() as f64;
        let shared = self.totals(kernels.iter().filter(is_in_all), side);
        let all = self.totals(kernels, side);
        shared
            .iter()
            .zip(&all)
            .all(|(shared, all)| sum(shared) >= SHARED_TIME * sum(all))
    }
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The standard error of the difference between two sides' means, from one value for each run.
/// The sides share one variance, so repeats on either side serve both. It is 0 without repeats.
pub(super) fn error_between_runs([base, new]: &[Vec<f64>; 2]) -> f64 {
    let squares = |values: &[f64]| {
        let mean = mean(values);
        values
            .iter()
            .map(|value| (value - mean).powi(2))
            .sum::<f64>()
    };
    let (base_runs, new_runs) = (base.len() as f64, new.len() as f64);
    let variance = (squares(base) + squares(new)) / (base_runs + new_runs - 2.0).max(1.0);
    (variance * (1.0 / base_runs + 1.0 / new_runs)).sqrt()
}
