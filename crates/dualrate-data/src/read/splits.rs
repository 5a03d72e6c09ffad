//! Notices inputs that come from both the training and the evaluation split.

use std::path::{Path, PathBuf};

use core_tensor::escape_controls;

use super::scene_names::is_scene_name;

const TRAINING: [&str; 2] = ["train", "training"];
const EVALUATION: [&str; 4] = ["val", "valid", "validation", "test"];

/// The first folder or archive of each kind that was seen.
#[derive(Debug)]
pub(crate) struct Splits {
    /// The parts of a path above the folder that all inputs share, such as a user named `test`.
    parts_above: usize,
    training: Option<PathBuf>,
    evaluation: Option<PathBuf>,
}

impl Splits {
    /// `first` and `last` are the ends of the sorted inputs.
    pub(crate) fn between(first: &Path, last: &Path) -> Self {
        let pairs = first.components().zip(last.components());
        let shared = pairs.take_while(|(one, other)| one == other).count();
        Self {
            parts_above: shared.saturating_sub(1),
            training: None,
            evaluation: None,
        }
    }

    /// Notes the split of a path, which its innermost part with such a name gives.
    pub(crate) fn note(&mut self, path: &Path) {
        let depth = path.components().count().saturating_sub(self.parts_above);
        for part in path
            .ancestors()
            .take(depth)
            .filter(|part| !is_scene_name(&part.to_string_lossy()))
        {
            let name = part.file_prefix().unwrap_or_default();
            let is_named = |word: &&str| name.eq_ignore_ascii_case(word);
            let seen = if TRAINING.iter().any(is_named) {
                &mut self.training
            } else if EVALUATION.iter().any(is_named) {
                &mut self.evaluation
            } else {
                continue;
            };
            seen.get_or_insert_with(|| part.to_owned());
            return;
        }
    }

    pub(crate) fn warning(&self) -> Option<String> {
        let [training, evaluation] = [self.training.as_ref()?, self.evaluation.as_ref()?]
            .map(|path| escape_controls(&path.to_string_lossy()).into_owned());
        Some(format!(
            "the scenes of {training} and of {evaluation} go into one folder, so a model would \
             train on the scenes that score it; cache each split into a folder of its own"
        ))
    }
}
