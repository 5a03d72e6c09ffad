//! `dualrate-data score`

use std::path::PathBuf;

use assay_examples::{Common, Table, Verdict, right, warn};
use core_tensor::Result;
use core_tensor::support::InFile;
use dualrate_data::{Scene, ScoreOptions, ScoreReport, Scores, score};

/// Text shows about this many frames, evenly spaced; JSON has them all.
const SHOWN: usize = 10;

/// Compare a rollout with the true scene, by the simulator's own measures
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  dualrate-data score rollout.jsonl scene_7.jsonl --start-frame 10"
)]
pub(crate) struct Args {
    /// The model's frames: a scene file (.jsonl) or a cache file (.npz)
    rollout: PathBuf,

    /// The simulator's frames, in either format
    truth: PathBuf,

    /// Score from the frame at this index, from 0: the number of frames in the prompt
    #[arg(long, value_name = "I")]
    start_frame: Option<usize>,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let mut options = ScoreOptions::new();
        if let Some(index) = self.start_frame {
            options = options.start_frame(index);
        }
        let (rollout, truth) = (Scene::open(&self.rollout)?, Scene::open(&self.truth)?);
        let report = score(&rollout, &truth, &options).in_file(&self.truth)?;
        common.show(&report, || format!("{}\n\n{report}", table(&report)))?;
        warn(report.warnings());
        Ok(report.passed().into())
    }
}

fn table(report: &ScoreReport) -> Table {
    let headings = [
        "frame",
        "position MSE",
        "velocity MSE",
        "energy violation",
        "momentum violation",
    ];
    let mut table = Table::new(headings.map(right));
    let count = report.frames().len();
    for (place, (index, scores)) in report.frames().enumerate() {
        if place % count.div_ceil(SHOWN) == 0 || place + 1 == count {
            table.row(cells((index + 1).to_string(), scores));
        }
    }
    table.row(cells("mean".to_owned(), report.mean()));
    table
}

fn cells(label: String, scores: Scores) -> impl Iterator<Item = String> {
    let figures = [
        scores.position_mse(),
        scores.velocity_mse(),
        scores.energy_violation(),
        scores.momentum_violation(),
    ];
    [label]
        .into_iter()
        .chain(figures.map(|figure| format!("{figure:.4}")))
}
