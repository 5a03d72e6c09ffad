//! `queries`.

use std::path::PathBuf;

use assay_examples::words::counted;
use assay_examples::{Common, Verdict, progress_bar};
use core_tensor::Result;
use field_data::{BalancedSchedule, Generator, tune_queries_with};
use serde_json::json;

/// Draw the fields and points to train or tune on, as NumPy draws them
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  field-data queries tune --fields 100 --points 4096 --total 20000 --out tune.safetensors")]
pub(crate) struct Args {
    #[command(subcommand)]
    schedule: Schedule,
}

#[derive(clap::Subcommand)]
enum Schedule {
    /// Training queries, spread evenly over the fields and new in each epoch
    #[command(
        allow_negative_numbers = true,
        after_help = "\
Example:
  field-data queries balanced --fields 800 --points 4096 --total 65000 --seed 7 --epochs 100 --out queries.safetensors"
    )]
    Balanced {
        #[command(flatten)]
        request: Request,
        /// The seed; an epoch's generator starts from seed + epoch
        #[arg(long, value_name = "S")]
        seed: u128,
        /// The epoch, or the first of them, counted from 0
        #[arg(long, value_name = "E", default_value_t = 0)]
        epoch: u64,
        /// Write this many epochs, one in each row
        #[arg(long, value_name = "M")]
        epochs: Option<usize>,
    },
    /// One fixed set of queries from all points of all fields
    #[command(
        allow_negative_numbers = true,
        after_help = "\
Example:
  field-data queries tune --fields 100 --points 4096 --total 20000 --out tune.safetensors"
    )]
    Tune {
        #[command(flatten)]
        request: Request,
        /// The seed
        #[arg(long, value_name = "S", default_value_t = 0)]
        seed: u128,
    },
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
struct Request {
    /// The number of fields
    #[arg(long, value_name = "N")]
    fields: usize,
    /// The number of points in a field
    #[arg(long, value_name = "P")]
    points: usize,
    /// The number of queries
    #[arg(long, value_name = "Q")]
    total: usize,
    /// The safetensors file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let (request, epochs) = self.schedule.save()?;
        let shape: Vec<usize> = epochs.into_iter().chain([request.total]).collect();
        common.show(&json!({"passed": true, "shape": shape}), || {
            let (queries, out) = (counted(request.total, "query"), request.out.display());
            match epochs {
                Some(count) => format!("wrote {} of {queries} to {out}", counted(count, "epoch")),
                None => format!("wrote {queries} to {out}"),
            }
        })?;
        Ok(Verdict::Passed)
    }
}

impl Schedule {
    /// Writes the file, and returns what it holds: the request, and the number of epochs if any.
    fn save(self) -> Result<(Request, Option<usize>)> {
        match self {
            Self::Balanced {
                request,
                seed,
                epoch,
                epochs,
            } => {
                let schedule =
                    BalancedSchedule::new(request.fields, request.points, request.total, 0)?
                        .seed(seed);
                let progress = progress_bar("drawing");
                match epochs {
                    Some(count) => schedule.save_epochs(&request.out, epoch, count, &progress)?,
                    None => schedule.epoch(epoch)?.save(&request.out)?,
                }
                Ok((request, epochs))
            }
            Self::Tune { request, seed } => {
                let generator = &mut Generator::new(seed);
                let queries =
                    tune_queries_with(request.fields, request.points, request.total, generator)?;
                queries.save(&request.out)?;
                Ok((request, None))
            }
        }
    }
}
