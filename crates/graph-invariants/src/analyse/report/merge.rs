//! Joins the reports of a job array.

use core_tensor::io::Shard;
use core_tensor::support::words;
use core_tensor::{Error, Result};

use super::document::Document;
use super::{Tally, ValidateReport};

/// Joins the reports of all [shards](crate::Selection::shard) of a dataset, given in any order.
///
/// The result is the report of a single run over all graphs, except that its memory figures are the
/// largest of any job. Jobs may have read copies of the data under different paths. A folder of
/// `.pt` files is known by their names, sizes and modification times, so its copies must keep those.
///
/// ```
/// use graph_invariants::{Dataset, Graph, Schema, Selection, Shard, ValidateOptions, merge, validate};
///
/// let dataset = Dataset::from_graphs((1..=5).map(|size| Graph::new().with_num_nodes(size)));
/// let job = |k| {
///     let options = ValidateOptions::new().schema(Schema::pyg());
///     validate(&dataset, &options.selection(Selection::shard(Shard::new(k, 2)?)))
/// };
/// assert_eq!(merge([job(1)?, job(0)?])?.total_nodes(), 15);
/// # Ok::<(), graph_invariants::Error>(())
/// ```
///
/// # Errors
/// A shard is missing or repeated, or comes from other data or other settings.
pub fn merge(reports: impl IntoIterator<Item = ValidateReport>) -> crate::Result<ValidateReport> {
    let mut parts: Vec<_> = reports.into_iter().map(|report| report.0).collect();
    parts.sort_by_key(|part| shard_of(part).index());
    check_parts(&parts)?;

    let fingerprints: Option<Vec<_>> = parts.iter().map(|part| part.flagged.as_deref()).collect();
    let fingerprint = fingerprints.map(|lists| {
        let first = lists.into_iter().flatten().next();
        first.map(|own| own.fingerprint.clone()).unwrap_or_default()
    });
    let tallies = parts.iter_mut().map(Document::take_tally);
    let tally = tallies.fold(Tally::default(), |earlier, later| earlier.join(later, true));
    let mut whole = parts.swap_remove(0);
    for part in &parts {
        whole.rss_mib_before_samples = whole
            .rss_mib_before_samples
            .max(part.rss_mib_before_samples);
        whole.rss_mib_after_samples = whole.rss_mib_after_samples.max(part.rss_mib_after_samples);
    }
    (whole.shard, whole.path) = (None, None);
    Ok(ValidateReport(whole.with_tally(tally, fingerprint)))
}

/// A report on all graphs is shard 0 of 1.
fn shard_of(report: &Document) -> Shard {
    report
        .shard
        .as_ref()
        .map_or_else(Shard::default, |part| part.part)
}

/// `parts` are in the order of their shards.
fn check_parts(parts: &[Document]) -> Result<()> {
    let Some(first) = parts.first() else {
        return Err(Error::invalid_argument(
            "there is no shard's report to merge",
        ));
    };
    for part in parts {
        if let Some(objection) = inconsistency(part).or_else(|| difference(part, first)) {
            return Err(refusal(part, &objection));
        }
    }
    let repeated = parts
        .array_windows()
        .find(|[a, b]| shard_of(a) == shard_of(b));
    if let Some([_, again]) = repeated {
        return Err(refusal(
            again,
            &format!("shard {} is given twice", shard_of(again)),
        ));
    }
    check_none_missing(parts, shard_of(first).count())
}

fn check_none_missing(parts: &[Document], count: usize) -> Result<()> {
    let is_missing = |index: &usize| {
        let found = parts.binary_search_by_key(index, |part| shard_of(part).index());
        found.is_err()
    };
    // Without blanks, so that the list can be pasted into `sbatch --array`.
    let missing = (0..count).filter(is_missing).take(20);
    let missing: Vec<_> = missing.map(|index| index.to_string()).collect();
    let absent = count - parts.len();
    if absent == 0 {
        return Ok(());
    }
    let more = words::and_more(absent - missing.len());
    Err(Error::invalid_argument(format_args!(
        "{absent} of {count} shards have no report: {}{}",
        missing.join(","),
        more.map_or(String::new(), |more| format!(" {more}"))
    )))
}

/// What keeps a report from being merged with any other.
fn inconsistency(report: &Document) -> Option<String> {
    let shard = shard_of(report);
    if report.indices.is_some() {
        return Some("this report is on a sample of graphs, not on a shard of them all".to_owned());
    }
    let has_failures = !report.samples.is_empty() || !report.findings.is_empty();
    let adds_up = report.num_checked == shard.range(report.num_graphs).len()
        && report.num_failed <= report.num_checked
        && has_failures == (report.num_failed > 0);
    (!adds_up).then(|| format!("the counts in the report of shard {shard} do not add up"))
}

/// What keeps a report from being merged with `first`.
fn difference(report: &Document, first: &Document) -> Option<String> {
    let data = |report: &Document| {
        let print = report.shard.as_ref().map(|part| part.fingerprint.clone());
        (report.num_graphs, print)
    };
    let legacy = |report: &Document| {
        let print = report
            .shard
            .as_ref()
            .map(|part| part.legacy_fingerprint.clone());
        (report.legacy_num_graphs, print)
    };
    let (own, other) = (&report.settings, &first.settings);
    let aspects = [
        (
            shard_of(report).count() == shard_of(first).count(),
            "another number of shards",
        ),
        (data(report) == data(first), "other data"),
        (legacy(report) == legacy(first), "other legacy data"),
        (own.checks == other.checks, "other checks"),
        (own.cutoff == other.cutoff, "another cutoff"),
        (own.ignored == other.ignored, "other ignored attributes"),
        (own == other, "other tolerances or exactness"),
    ];
    let (_, what) = aspects.into_iter().find(|(is_same, _)| !is_same)?;
    Some(format!(
        "shard {} ran with {what} than shard {}; data and settings must agree",
        shard_of(report),
        shard_of(first)
    ))
}

fn refusal(report: &Document, objection: &str) -> Error {
    let error = Error::invalid_argument(objection);
    match &report.path {
        Some(path) => error.with_path(path),
        None => error,
    }
}
