//! `graph-invariants validate`.

use std::path::{Path, PathBuf};

use assay_examples::{Common, Verdict, print_json, progress_bar, unless_stdout_closed};
use core_tensor::support::{refuse_to_overwrite, standard_output_is_taken};
use core_tensor::{Error, Result};
use graph_invariants::{Dataset, Schema, Selection, Shard, ValidateOptions, validate};

use crate::names;
use crate::summary::conclude;

const VALIDATE_EXAMPLES: &str = "\
Examples:
  graph-invariants validate --compact poses --legacy poses.pt --all --exact
  graph-invariants validate --dataset data.pt --schema training --all --require no_self_edges

The report goes to standard output as JSON, and a summary to standard error.";

/// Check graphs against a schema, and compare them with a legacy dataset
#[derive(clap::Args)]
#[command(after_help = VALIDATE_EXAMPLES, allow_negative_numbers = true)]
pub(crate) struct Args {
    /// The dataset to check, in any form
    #[arg(long, visible_alias = "dataset", value_name = "DATASET")]
    compact: PathBuf,
    /// Also write the report to this file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Accepted for the Python script's sake; has no effect
    #[arg(long, value_name = "N")]
    max_cached_shards: Option<i64>,
    /// Accepted for the Python script's sake; has no effect
    #[arg(long)]
    allow_eager_legacy: bool,

    #[command(flatten)]
    graphs: Graphs,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    parity: Parity,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Which graphs")]
struct Graphs {
    /// Check every graph, and list the first 1,000 that fail
    #[arg(long, conflicts_with = "indices")]
    all: bool,
    /// With --all, check only part K of N (K from 0), for `merge`
    #[arg(long, value_name = "K/N", requires = "all", conflicts_with = "indices")]
    shard: Option<Shard>,
    /// Check these graphs, such as 0,10,20:24,-1
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    indices: Option<String>,
    /// Otherwise check the first, the last and random graphs, this many in all
    #[arg(long, value_name = "N", default_value_t = Selection::DEFAULT_SAMPLE_SIZE as i64)]
    num_samples: i64,
    /// The seed of that sample
    #[arg(long, default_value_t = 0)]
    seed: i128,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Checks")]
struct Checks {
    /// What a sound graph looks like: docking, pyg, training, or a file that `describe` wrote
    #[arg(long, value_name = "NAME|FILE", default_value = "docking")]
    schema: PathBuf,
    /// The columns of x in the docking schema
    #[arg(long, value_name = "F", default_value_t = Schema::DEFAULT_NODE_FEATURES)]
    node_features: usize,
    /// More checks: edge_bounds, no_self_edges, legacy_edge_order, edges_are_bidirectional,
    /// edges_within_cutoff, edges_complete, batchable, has_nodes, index_bounds, masks,
    /// edge_attr_symmetric, no_isolated_nodes, no_duplicate_edges, all_finite
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    require: Vec<String>,
    /// The longest edge [default: the manifest's, else 6]
    #[arg(long, value_name = "C")]
    cutoff: Option<f64>,
    /// Absolute tolerance, of the checks and of parity
    #[arg(long, default_value_t = ValidateOptions::DEFAULT_TOLERANCE)]
    atol: f64,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Parity")]
struct Parity {
    /// Compare every attribute of each graph with the same graph of this dataset
    #[arg(long, value_name = "DATASET")]
    legacy: Option<PathBuf>,
    /// Relative tolerance
    #[arg(long, default_value_t = ValidateOptions::DEFAULT_TOLERANCE)]
    rtol: f64,
    /// Demand identical bits instead
    #[arg(long)]
    exact: bool,
    /// Attributes to leave out of parity, metadata and the checks for training
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    ignore: Vec<String>,
}

impl Args {
    pub(crate) fn run(self, _: &Common) -> Result<Verdict> {
        let mut options = self.options()?;
        let dataset = self.open(&self.compact)?;
        if let Some(path) = &self.parity.legacy {
            options = options.legacy(self.open(path)?);
        }
        let report = validate(&dataset, &options)?;

        // The report is printed even if it cannot be saved: it may have taken hours.
        let saved = self.report.map_or(Ok(()), |path| report.save(path));
        if !standard_output_is_taken() {
            print_json(&report)?;
        }
        let verdict = conclude(&report);
        unless_stdout_closed(saved)?;
        verdict
    }

    fn open(&self, path: &Path) -> Result<Dataset> {
        let dataset = Dataset::open(path)?;
        if let Some(report) = &self.report {
            dataset.check_output(report)?;
            refuse_to_overwrite(report, [&self.checks.schema])?;
        }
        Ok(dataset)
    }

    fn options(&self) -> Result<ValidateOptions> {
        let options = ValidateOptions::new()
            .selection(self.graphs.selection()?)
            .schema(self.checks.schema()?)
            .atol(self.checks.atol)
            .rtol(self.parity.rtol)
            .exact(self.parity.exact)
            .ignore(names(&self.parity.ignore))
            .monitor(progress_bar("checking"));
        Ok(match self.checks.cutoff {
            Some(cutoff) => options.cutoff(cutoff),
            None => options,
        })
    }
}

impl Graphs {
    fn selection(&self) -> Result<Selection> {
        Ok(match (&self.indices, self.shard) {
            (Some(list), _) => list.parse()?,
            (_, Some(shard)) => Selection::shard(shard),
            _ if self.all => Selection::all(),
            _ => Selection::sample(self.num_samples.try_into().unwrap_or(1), self.seed),
        })
    }
}

impl Checks {
    fn schema(&self) -> Result<Schema> {
        let schema = match self.schema.to_str() {
            Some("docking") => Schema::docking_with_features(self.node_features),
            Some("pyg") => Schema::pyg(),
            Some("training") => Schema::training(),
            _ if self.schema.exists() => Schema::open(&self.schema)?,
            _ => {
                let cause = "this is no schema file, and none of docking, pyg and training";
                return Err(Error::not_found(cause).with_path(&self.schema));
            }
        };
        Ok(names(&self.require).try_fold(schema, Schema::require)?)
    }
}
