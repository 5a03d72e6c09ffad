//! A score as text for people.

use std::iter::once;

use assay_examples::words::{self, counted};
use assay_examples::{Table, left, right};
use field_data::{MeanScore, PdeBenchScore, ScoreReport};

use super::Args;

/// How many of the worst fields are listed.
const FIELDS_SHOWN: usize = 10;
/// Of more steps or channels than this, an evenly spaced choice is listed.
const PLACES_SHOWN: usize = 24;

pub(super) fn text(report: &ScoreReport, args: &Args) -> String {
    let lengths: Vec<_> = report.grid().iter().map(usize::to_string).collect();
    let points = match &lengths[..] {
        [] => "1 point".to_owned(),
        _ => format!("{} points", lengths.join(" by ")),
    };
    let mut paragraphs = vec![format!(
        "{} of {points}",
        counted(report.fields().len(), "field")
    )];
    if report.means().scored_fields() > 0 {
        paragraphs.push(field_table(report).to_string());
        paragraphs.push(mean_table(report, args.h1).to_string());
    }
    paragraphs.extend(report.pdebench().map(pdebench_table));
    paragraphs.extend(
        warnings(report, args)
            .iter()
            .map(|text| format!("warning: {text}")),
    );
    paragraphs.extend(divergences(report));
    let deciding = report
        .gates()
        .iter()
        .filter(|gate| gate.passed() == report.passed());
    let reasons: Vec<_> = deciding.map(ToString::to_string).collect();
    if !reasons.is_empty() {
        paragraphs.push(format!(
            "{}: {}",
            words::verdict(report.passed()),
            reasons.join("; ")
        ));
    }
    paragraphs.join("\n\n")
}

fn figure(value: Option<f64>) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.4e}"))
}

/// Such as `field 3`, or `field 17 [2,2,1]` if several axes count the fields.
fn field_name(report: &ScoreReport, field: usize) -> String {
    let place: Vec<_> = report
        .multi_index(field)
        .iter()
        .map(usize::to_string)
        .collect();
    match place.len() {
        0 | 1 => format!("field {field}"),
        _ => format!("field {field} [{}]", place.join(",")),
    }
}

/// The pooled figures, and then the worst fields.
fn field_table(report: &ScoreReport) -> Table {
    let headings = ["relative L2", "RMSE", "MAE", "largest error", "VRMSE"];
    let mut table = Table::new(once(left("")).chain(headings.map(right)));
    let pooled = [
        report.relative_l2(),
        report.rmse(),
        report.mae(),
        report.max_abs(),
    ];
    let pooled = pooled.map(Some).into_iter().chain([None]);
    table.row(once("pooled".to_owned()).chain(pooled.map(figure)));

    let mut scored: Vec<_> = report
        .fields()
        .iter()
        .enumerate()
        .filter_map(|(index, field)| Some((field.relative_l2()?, index, field)))
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, index, field) in scored.into_iter().take(FIELDS_SHOWN) {
        let mark = if index == report.worst_field() {
            " (worst)"
        } else {
            ""
        };
        let figures = [
            field.relative_l2(),
            field.rmse(),
            field.mae(),
            field.max_abs(),
            field.vrmse(),
        ];
        table.row(once(field_name(report, index) + mark).chain(figures.map(figure)));
    }
    table
}

/// The means of all fields, of each channel and of the steps.
fn mean_table(report: &ScoreReport, has_h1: bool) -> Table {
    let headings = ["fields", "relative L2", "RMSE", "MAE", "NRMSE", "VRMSE"];
    let headings = headings.into_iter().chain(has_h1.then_some("relative H1"));
    let mut table = Table::new(once(left("mean of")).chain(headings.map(right)));
    let mut row = |label: String, means: &MeanScore| {
        let figures = [
            means.relative_l2(),
            means.rmse(),
            means.mae(),
            means.nrmse(),
            means.vrmse(),
        ];
        let figures = figures
            .into_iter()
            .chain(has_h1.then(|| means.relative_h1()));
        let label = match means.diverged_fields() {
            0 => label,
            count => format!("{label} (without {} diverged)", words::count(count)),
        };
        let count = words::count(means.scored_fields());
        table.row([label, count].into_iter().chain(figures.map(figure)));
    };
    row("all".to_owned(), report.means());
    for (noun, places) in [("channel", report.channels()), ("step", report.steps())] {
        let every = places.len().div_ceil(PLACES_SHOWN);
        for (place, means) in places.iter().enumerate() {
            if place % every == 0 || place + 1 == places.len() {
                row(format!("{noun} {place}"), means);
            }
        }
    }
    table
}

fn pdebench_table(score: &PdeBenchScore) -> String {
    let [low, middle, high] = score.fourier();
    let mut table = Table::new([left("PDEBench"), right("")]);
    for (name, value) in [
        ("RMSE", Some(score.rmse())),
        ("nRMSE", Some(score.nrmse())),
        ("max error", Some(score.max_error())),
        ("cRMSE", Some(score.conserved())),
        ("bRMSE", score.boundary()),
        ("fRMSE low", low),
        ("fRMSE middle", middle),
        ("fRMSE high", high),
    ] {
        table.row([name.to_owned(), figure(value)]);
    }
    table.to_string()
}

fn warnings(report: &ScoreReport, args: &Args) -> Vec<String> {
    let mut warnings = Vec::new();
    if args.grid_axes.is_none() && !(1..=2).contains(&report.grid().len()) {
        warnings.push(
            "papers take their means over fields of space alone; name its axes with --grid-axes"
                .to_owned(),
        );
    }
    if report.steps().len().max(report.channels().len()) > PLACES_SHOWN {
        warnings.push("not every step or channel is listed; --json has them all".to_owned());
    }
    if report.weights_ignored() {
        warnings.push(
            "the mask's values differ, but only select points; --weighted makes them weights"
                .to_owned(),
        );
    }
    if report
        .pdebench()
        .is_some_and(|score| score.boundary().is_none())
    {
        warnings.push(
            "PDEBench's bRMSE in three dimensions needs --channel-axis or --step-axis".to_owned(),
        );
    }
    let zeros = report.zero_targets();
    if !zeros.is_empty() {
        warnings.push(format!(
            "the target is zero in {}, which swamps the mean relative L2: {}",
            counted(zeros.len(), "field"),
            words::listed(zeros, zeros.len())
        ));
    }
    let hides = |limit| report.passed() && report.mean_relative_l2() > limit;
    if report.gates().len() == 1 && args.max_relative_l2.is_some_and(hides) {
        warnings.push("the limit is on the pooled relative L2, and the mean is above it; see --max-mean-relative-l2".to_owned());
    }
    warnings
}

fn divergences(report: &ScoreReport) -> Option<String> {
    let all = report.diverged();
    let first = all.first()?;
    let names = all
        .iter()
        .map(|divergence| field_name(report, divergence.field()));
    Some(format!(
        "{}: {first}\nEvery figure leaves out the {} that diverged: {}",
        words::verdict(false),
        counted(all.len(), "field"),
        words::listed(names, all.len())
    ))
}
