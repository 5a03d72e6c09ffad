//! The top of the page: what is wrong, in plain words.

use maud::{Markup, html};

use super::page::{Tone, finding, finding_of_many, note, statement};
use crate::words::{counted, listed};
use crate::{LateRank, Process, RanksReport, StragglersReport, SummaryReport};

pub(super) fn section(
    summary: &SummaryReport,
    ranks: &RanksReport,
    stragglers: &crate::Result<StragglersReport>,
) -> Markup {
    let extent = format!(
        "{} from {} in {}.",
        counted(summary.records(), "record"),
        counted(ranks.processes().len(), "process"),
        counted(ranks.communicators(), "communicator"),
    );
    html! {
        (note(extent))
        h2 { "Findings" }
        @match stragglers {
            Ok(report) => (of_stragglers(report)),
            Err(error) => {
                (finding(Tone::Caution, "Stragglers could not be looked for.", &[error.message()]))
            }
        }
        (of_ranks(ranks))
        (of_losses(summary))
        @if let Ok(report) = stragglers {
            (finding(Tone::Caution, "Not everything could be judged.", report.unjudged()))
        }
        p.note {
            "The rank that arrives last waits least, so lateness shows as a shorter time. The "
            "default thresholds have been tried only on simulated jobs: weigh the evidence before "
            "acting."
        }
    }
}

fn of_stragglers(report: &StragglersReport) -> Markup {
    let all_clear = format!(
        "No rank is late and no link is slow: {} judged, {} compared with siblings.",
        counted(report.judged_ranks(), "rank"),
        counted(report.compared_communicators(), "communicator"),
    );
    let hosts = listed(report.hosts(), report.hosts().len());
    let names = listed(report.stragglers(), report.stragglers().len());
    let delayed = format!(
        "Also late, but only after waiting in another communicator: {}.",
        counted(report.delayed().len(), "process")
    );
    let against = |who| evidence(report, who);
    html! {
        @if report.passed() { (statement(Tone::Good, all_clear)) }
        @if !report.hosts().is_empty() {
            (statement(Tone::Bad, format!("Every process on {hosts} is a straggler.")))
        }
        (finding(Tone::Bad, format!("The job waits for {names}."), &against(report.stragglers())))
        (finding(Tone::Bad, "Some links are slow.", report.slow_communicators()))
        (finding(Tone::Caution, delayed, &against(report.delayed())))
    }
}

fn evidence<'a>(report: &'a StragglersReport, who: &[Process]) -> Vec<&'a LateRank> {
    let mut evidence: Vec<_> = report.late().iter().collect();
    evidence.retain(|late| who.binary_search(late.process()).is_ok());
    evidence.sort_by_key(|late| late.process());
    evidence
}

fn of_ranks(report: &RanksReport) -> Markup {
    let all_clear = format!(
        "No rank is missing and no log ends early: {} of {} checked.",
        report.checked_communicators(),
        counted(report.communicators(), "communicator"),
    );
    let too_few = "There are too few collectives to tell whether a rank is missing.";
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
            (statement(Tone::Good, all_clear))
        }
        (finding(Tone::Bad, "Some ranks have no log.", report.missing()))
        (finding(Tone::Bad, "Some logs stop while the job goes on.", report.ended_early()))
        (finding(Tone::Bad, "Some logs contradict each other.", report.conflicts()))
        (mismatches)
        @if let Some(age) = report.silence_s().filter(|_| report.silent()) {
            @let text = format!("The job has been silent for {age:.0} s. First to fall silent:");
            @let processes: Vec<_> = report.processes().iter().map(|one| one.process()).collect();
            (finding(Tone::Bad, text, &processes))
        }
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
