//! `queries` and `features`.

use std::path::PathBuf;

use assay_examples::{Verdict, human, progress_bar};
use clap::{Args, Subcommand};
use core_tensor::Result;
use field_data::{BalancedSchedule, coordinate_features, save_coordinate_features, tune_queries};
use serde_json::json;

use crate::{announce, counted};

/// Draw the fields and points to train or tune on, as NumPy draws them
#[derive(Subcommand)]
#[command(after_help = "\
Example:
  field-data queries tune --fields 100 --points 4096 --total 20000 --out tune.safetensors")]
pub(crate) enum Queries {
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
        seed: u64,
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
        seed: u64,
    },
}

#[derive(Args)]
#[command(about = None, long_about = None)]
pub(crate) struct Request {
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

/// Write the Fourier features of a square grid's coordinates
#[derive(Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Example:
  field-data features --grid 64 --fourier-order 8 --out features.safetensors"
)]
pub(crate) struct Features {
    /// The number of points along each side
    #[arg(long, value_name = "G")]
    grid: usize,
    /// The highest frequency; there are 2 + 4K features
    #[arg(long, value_name = "K")]
    fourier_order: usize,
    /// The safetensors file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Queries {
    pub(crate) fn run(self, json: bool) -> Result<Verdict> {
        let (request, epochs) = match self {
            Self::Balanced {
                request,
                seed,
                epoch,
                epochs,
            } => {
                let schedule =
                    BalancedSchedule::new(request.fields, request.points, request.total, seed)?;
                match epochs {
                    Some(count) => schedule.save_epochs(
                        &request.out,
                        epoch,
                        count,
                        &progress_bar("drawing"),
                    )?,
                    None => schedule.epoch(epoch)?.save(&request.out)?,
                }
                (request, epochs)
            }
            Self::Tune { request, seed } => {
                tune_queries(request.fields, request.points, request.total, seed)?
                    .save(&request.out)?;
                (request, None)
            }
        };
        let shape: Vec<usize> = epochs.into_iter().chain([request.total]).collect();
        let each = epochs
            .map(|count| format!("{} of ", counted(count, "epoch")))
            .unwrap_or_default();
        let total = human::count(request.total as u64);
        let document = json!({"passed": true, "shape": shape});
        announce(
            json,
            &document,
            format_args!("wrote {each}{total} queries to {}", request.out.display()),
        )
    }
}

impl Features {
    pub(crate) fn run(self, json: bool) -> Result<Verdict> {
        let features = coordinate_features(self.grid, self.fourier_order)?;
        save_coordinate_features(&self.out, &features)?;
        let (points, each) = (
            counted(features.nrows(), "point"),
            counted(features.ncols(), "feature"),
        );
        let document = json!({"passed": true, "shape": features.shape()});
        announce(
            json,
            &document,
            format_args!("wrote {each} of {points} to {}", self.out.display()),
        )
    }
}
