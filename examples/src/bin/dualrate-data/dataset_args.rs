//! The arguments that choose scenes.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use assay_examples::{progress_bar, warn};
use core_tensor::Result;
use core_tensor::support::refuse_to_overwrite;
use dualrate_data::{Dataset, Selection, read_scene_names};

#[derive(Debug, clap::Args)]
pub(crate) struct DatasetArgs {
    /// Folder of .npz files, one for each scene
    dir: PathBuf,

    /// Use only the scenes in a list of files, as `list` prints it
    #[arg(long, value_name = "FILE")]
    include: Option<PathBuf>,

    /// Leave out the scenes in a report from `check --json`, or in a list of files
    #[arg(long, value_name = "FILE")]
    exclude: Option<PathBuf>,

    /// Use only the scenes of these scenario types
    #[arg(long = "type", value_name = "A,B,...", value_delimiter = ',')]
    types: Vec<String>,

    /// Leave out the scenes of these scenario types
    #[arg(long = "exclude-type", value_name = "A,B,...", value_delimiter = ',')]
    excluded_types: Vec<String>,

    /// Use only the scenes of this difficulty, such as 2 or 1-3
    #[arg(long, value_name = "RANGE", value_parser = parse_range)]
    difficulty: Option<RangeInclusive<u32>>,

    /// Use only the scenes with this many objects, such as 10-18 or 42-
    #[arg(long, value_name = "RANGE", value_parser = parse_range)]
    objects: Option<RangeInclusive<u32>>,
}

impl DatasetArgs {
    /// Opens the scenes, for a command that may write the file `out`.
    pub(crate) fn open(&self, out: Option<&Path>) -> Result<Dataset> {
        let all = Dataset::open(&self.dir)?;
        if let Some(out) = out {
            all.check_output(out)?;
            refuse_to_overwrite(out, self.include.iter().chain(&self.exclude))?;
        }
        let mut dataset = all.clone();
        if let Some(list) = &self.include {
            dataset = dataset.only(read_names(list, &all, "include")?)?;
        }
        if let Some(list) = &self.exclude {
            dataset = dataset.without(read_names(list, &all, "exclude")?)?;
        }
        Ok(dataset.select(&self.selection())?)
    }

    fn selection(&self) -> Selection {
        let mut selection = Selection::new()
            .scenario_types(&self.types)
            .without_scenario_types(&self.excluded_types)
            .monitor(progress_bar("selecting"));
        if let Some(range) = &self.difficulty {
            selection = selection.difficulty(range.clone());
        }
        if let Some(range) = &self.objects {
            selection = selection.objects(*range.start() as usize..=*range.end() as usize);
        }
        selection
    }
}

/// Reads a list of scenes, and warns if some of its names match no file.
fn read_names(list: &Path, all: &Dataset, verb: &str) -> Result<Vec<String>> {
    let names = read_scene_names(list)?;
    let matched = all.clone().only(&names).map_or(0, |named| named.len());
    if matched < names.len() {
        let count = names.len();
        warn([format!(
            "only {matched} of the {count} names to {verb} match a file"
        )]);
    }
    Ok(names)
}

fn parse_range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (least, most) = text.split_once('-').unwrap_or((text, text));
    let most = if most.is_empty() {
        Ok(u32::MAX)
    } else {
        most.trim().parse()
    };
    match (least.trim().parse(), most) {
        (Ok(least), Ok(most)) if least <= most => Ok(least..=most),
        _ => Err("write a number, a range such as 1-3, or an open range such as 4-"),
    }
}
