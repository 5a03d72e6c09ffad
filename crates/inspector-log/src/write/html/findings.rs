//! The top of the page: what is wrong, in plain words.

use maud::{Markup, html};

use super::page::{Tone, finding, finding_of_many, note, statement};
use crate::words::{counted, iso_time, listed};
use crate::{Period, RanksReport, StragglersReport, SummaryReport};

/// The most findings that get a box of their own.
const MAX_FINDINGS: usize = 8;

pub(super) fn section(
    period: Period,
    summary: &SummaryReport,
    ranks: &RanksReport,
    stragglers: &core_tensor::Result<StragglersReport>,
) -> Markup {
    let extent = format!(
        "{} of {} in {}, {period}.",
        counted(summary.records(), "record"),
        counted(ranks.processes().len(), "process"),
        counted(ranks.communicators(), "communicator"),
    );
    // A hang would pass the other checks, so their verdicts must not be green beside it.
    let may_hang =
        ranks.silent() || (ranks.silence_s().is_none() && !ranks.least_advanced.is_empty());
    let clear = if may_hang { Tone::Neutral } else { Tone::Good };
    html! {
        (note(extent))
        h2 { "Findings" }
        (of_silence(ranks))
        @match stragglers {
            Ok(report) => (of_stragglers(report, clear)),
            Err(error) => {
                (finding(Tone::Caution, "Stragglers could not be looked for.", &[error.message()]))
            }
        }
        (of_ranks(ranks, clear))
        (of_losses(summary))
        @if let Ok(report) = stragglers {
            (finding(Tone::Caution, "Read the verdict with care.", report.warnings()))
            (finding(Tone::Caution, "Not everything could be judged.", report.unjudged()))
        }
        @if ranks.silence_s().is_none() {
            p.note {
                "No limit on silence was given, so a job that hangs looks like one that ended."
            }
        }
        p.note {
            "The rank that arrives last waits least, so lateness shows as a shorter time. The "
            "default thresholds have been tried only on simulated jobs: weigh the evidence before "
            "acting."
        }
    }
}

fn of_stragglers(report: &StragglersReport, clear: Tone) -> Markup {
    let all_clear = format!(
        "No process, link or stage slows the job down: {} judged, {} compared with siblings.",
        counted(report.judged_ranks(), "rank"),
        counted(report.compared_communicators(), "communicator"),
    );
    let (findings, delayed) = (report.findings(), report.delayed());
    let victims = format!(
        "Not to blame, though late after waiting elsewhere: {}.",
        listed(delayed, delayed.len())
    );
    html! {
        @if report.passed() { (statement(clear, all_clear)) }
        @for one in findings.iter().take(MAX_FINDINGS) {
            @if one.evidence().is_empty() { (statement(Tone::Bad, one)) }
            (finding(Tone::Bad, one, one.evidence()))
        }
        @if let Some(lesser) = findings.get(MAX_FINDINGS..) {
            (finding(Tone::Bad, "Lesser findings:", lesser))
        }
        @if !delayed.is_empty() { (note(victims)) }
    }
}

/// A hang comes first, since nothing else matters until the job runs again.
fn of_silence(report: &RanksReport) -> Markup {
    let newest_us = report
        .processes()
        .last()
        .map_or(0, |last| last.last_timestamp_us());
    let newest = iso_time(newest_us, 0);
    html! {
        @if report.silent() {
            @let text = format!("The job hangs or has ended: nothing is logged after {newest}.");
            @if report.behind().is_empty() {
                @let first: Vec<_> = report.processes().iter().map(|one| one.process()).collect();
                (finding(Tone::Bad, text + " First to fall silent, by their own clocks:", &first))
            } @else {
                (finding(Tone::Bad, text + " Look for the cause here:", report.behind()))
            }
        } @else if report.silence_s().is_none() {
            @let text = format!(
                "The logs end unevenly at {newest}. If the job should have run on, it hangs here:"
            );
            (finding(Tone::Caution, text, &report.least_advanced))
        }
    }
}

fn of_ranks(report: &RanksReport, clear: Tone) -> Markup {
    let all_clear = format!(
        "No rank is missing and no log ends early: {} of {} checked.",
        report.checked_communicators(),
        counted(report.communicators(), "communicator"),
    );
    let too_few = "There are too few operations to tell whether a rank is missing.";
    let mismatches = finding_of_many(
        Tone::Bad,
        "Ranks passed different sizes to one collective.",
        report.size_mismatches(),
        report.size_mismatch_count() as usize,
    );
    html! {
        @if report.checked_communicators() == 0 {
            (statement(Tone::Caution, too_few))
        } @else if report.passed() {
            (statement(clear, all_clear))
        }
        (finding(Tone::Bad, "Some ranks have no log.", report.missing()))
        (finding(Tone::Bad, "Some logs stop while the job goes on.", report.ended_early()))
        (finding(Tone::Bad, "Some logs contradict each other.", report.conflicts()))
        (mismatches)
    }
}

fn of_losses(summary: &SummaryReport) -> Markup {
    let (losses, unmeasured) = (summary.losses(), counted(summary.unmeasured(), "record"));
    html! {
        @if !losses.is_empty() {
            (statement(Tone::Caution, format!("The logs are incomplete: {losses}.")))
        }
        @if summary.unmeasured() > 0 {
            @let text = format!("Left out of all statistics: {unmeasured} without a time.");
            (statement(Tone::Caution, text))
        }
    }
}
