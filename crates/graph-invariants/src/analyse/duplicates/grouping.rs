//! From the graphs' digests to groups of identical graphs.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use core_tensor::Result;
use foldhash::HashMap;
use rayon::slice::ParallelSliceMut;

use super::digest::{Digest, Digests};
use super::report::{DuplicateGroup, DuplicatesReport, GraphPlace, Leak};
use crate::Dataset;
use crate::analyse::flagged::{Flagged, IndexRanges};
use crate::analyse::scan::Unreadable;

const MAX_GROUPS: usize = 1000;
const MAX_MEMBERS: usize = 100;
const MAX_LEAKS: usize = 1000;
/// A graph in more splits than this counts as a leak from the earliest ones only.
const MAX_EARLIER_SPLITS: usize = 32;

/// The digests of the datasets so far, in a report that lacks its findings.
pub(super) struct Seen {
    report: DuplicatesReport,
    /// Each with its place in `splits`.
    graphs: Vec<(Digest, usize)>,
    splits: Vec<Split>,
}

/// A split of a dataset, or all of one that has none.
struct Split {
    dataset: usize,
    name: Option<String>,
    len: usize,
}

impl Seen {
    pub(super) fn new() -> Self {
        Self {
            report: DuplicatesReport::empty(),
            graphs: Vec::new(),
            splits: Vec::new(),
        }
    }

    /// `is_one_of_several` if the dataset must be named in its splits.
    pub(super) fn add(
        &mut self,
        dataset: &Dataset,
        digests: Digests,
        unreadable: Unreadable,
        is_one_of_several: bool,
    ) -> Result<()> {
        let report = &mut self.report;
        let number = report.datasets.len();
        report.datasets.push(dataset.resolved_path());
        report.flagged.push(Flagged {
            fingerprint: dataset.fingerprint()?,
            graphs: IndexRanges::default(),
        });
        report.num_graphs += dataset.len();
        report.num_without_tensors += digests.num_without_tensors;
        report.compared.extend(digests.compared);
        report.labels.extend(digests.labels);
        report.warnings.extend_from_slice(dataset.warnings());
        report
            .unreadable
            .extend(unreadable.num_unreadable, unreadable.unreadable);

        let name = dataset.path().map_or_else(
            || format!("dataset {number}"),
            |path| path.display().to_string(),
        );
        let mut places = HashMap::default();
        for digest in digests.graphs {
            let place = *places
                .entry(digest.outline.split.clone())
                .or_insert_with_key(|split| {
                    let name = match split {
                        Some(split) if is_one_of_several => Some(format!("{name}/{split}")),
                        _ => split
                            .clone()
                            .or_else(|| is_one_of_several.then(|| name.clone())),
                    };
                    self.splits.push(Split {
                        dataset: number,
                        name,
                        len: 0,
                    });
                    self.splits.len() - 1
                });
            self.splits[place].len += 1;
            self.graphs.push((digest, place));
        }
        Ok(())
    }

    pub(super) fn into_report(mut self) -> DuplicatesReport {
        let splits = &self.splits;
        let order = |(digest, split): &(Digest, usize)| (splits[*split].dataset, digest.index);
        self.graphs
            .par_sort_unstable_by_key(|graph| (graph.0.content, order(graph)));
        let groups = self
            .graphs
            .chunk_by(|one, other| one.0.content == other.0.content);
        let mut groups: Vec<_> = groups.filter(|group| group.len() > 1).collect();
        groups.sort_by_cached_key(|group| {
            (!has_conflict(group), Reverse(group.len()), order(&group[0]))
        });

        let mut repeats = vec![Vec::new(); self.report.flagged.len()];
        for graph in groups.iter().flat_map(|group| &group[1..]) {
            let (dataset, index) = order(graph);
            repeats[dataset].push(index..index + 1);
        }
        let (leaks, listed) = (
            self.leaks(&groups),
            groups
                .iter()
                .take(MAX_GROUPS)
                .map(|group| self.group(group))
                .collect(),
        );

        let mut report = self.report;
        report.num_groups = groups.len();
        report.num_repeats = repeats.iter().map(Vec::len).sum();
        report.num_conflicts = groups.iter().filter(|group| has_conflict(group)).count();
        for (flagged, repeats) in report.flagged.iter_mut().zip(repeats) {
            flagged.graphs = IndexRanges::new(repeats);
        }
        (report.leaks, report.groups) = (leaks, listed);
        report.conclude()
    }

    fn group(&self, group: &[(Digest, usize)]) -> DuplicateGroup {
        let place = |(digest, split): &(Digest, usize)| GraphPlace {
            dataset: self.splits[*split].dataset,
            index: digest.index,
            split: self.splits[*split].name.clone(),
            source: digest.source.as_deref().map(str::to_owned),
        };
        DuplicateGroup {
            size: group.len(),
            labels_conflict: has_conflict(group),
            graphs: group.iter().take(MAX_MEMBERS).map(place).collect(),
        }
    }

    /// For each two splits, the graphs of the later that the earlier has too.
    fn leaks(&self, groups: &[&[(Digest, usize)]]) -> Vec<Leak> {
        let mut counts = BTreeMap::<_, usize>::new();
        for group in groups {
            let mut own: Vec<_> = group.iter().map(|(_, split)| *split).collect();
            own.sort_unstable();
            let runs: Vec<_> = own.chunk_by(usize::eq).collect();
            for (place, later) in runs.iter().enumerate() {
                for earlier in &runs[..place.min(MAX_EARLIER_SPLITS)] {
                    *counts.entry((later[0], earlier[0])).or_default() += later.len();
                }
            }
        }
        let name = |split: usize| {
            self.splits[split]
                .name
                .clone()
                .unwrap_or_else(|| "no split".to_owned())
        };
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|(_, graphs)| Reverse(*graphs));
        let leak = |((later, earlier), graphs): ((usize, usize), usize)| Leak {
            split: name(later),
            num_graphs: self.splits[later].len,
            also_in: name(earlier),
            num_leaked: graphs,
        };
        counts.into_iter().take(MAX_LEAKS).map(leak).collect()
    }
}

fn has_conflict(group: &[(Digest, usize)]) -> bool {
    let mut labels = group.iter().filter_map(|(digest, _)| digest.labels);
    labels
        .next()
        .is_some_and(|first| labels.any(|other| other != first))
}
