//! The top of the page: what is wrong, in plain words.

use std::fmt::Display;

use super::page::{Page, Tone};
use crate::words::{counted, listed};
use crate::{Process, RanksReport, Result, StragglersReport, SummaryReport};

pub(super) fn write(
    page: &mut Page,
    summary: &SummaryReport,
    ranks: &RanksReport,
    stragglers: &Result<StragglersReport>,
) {
    page.note(format_args!(
        "{} from {} in {}.",
        counted(summary.records(), "record"),
        counted(ranks.processes().len() as u64, "process"),
        counted(ranks.communicators(), "communicator"),
    ));
    page.heading("Findings");
    match stragglers {
        Ok(report) => write_stragglers(page, report),
        Err(error) => {
            let sentence = "Stragglers could not be looked for.";
            page.finding(Tone::Caution, sentence, [error.message()], 1);
        }
    }
    write_ranks(page, ranks);
    write_losses(page, summary);
    if let Ok(report) = stragglers {
        list(
            page,
            Tone::Caution,
            "Not everything could be judged.",
            report.unjudged(),
        );
    }
    page.note(
        "The rank that arrives last waits least, so lateness shows as a shorter time. The default \
         thresholds have been tried only on simulated jobs: weigh the evidence before acting.",
    );
}

fn write_stragglers(page: &mut Page, report: &StragglersReport) {
    if report.passed() {
        say(
            page,
            Tone::Good,
            format_args!(
                "No rank is late and no link is slow: {} judged, {} compared with siblings.",
                counted(report.judged_ranks(), "rank"),
                counted(report.compared_communicators(), "communicator"),
            ),
        );
    }
    if let hosts @ [_, ..] = report.hosts() {
        let hosts = listed(hosts, hosts.len() as u64);
        say(
            page,
            Tone::Bad,
            format_args!("Every process on {hosts} is a straggler."),
        );
    }
    let names = listed(report.stragglers(), report.stragglers().len() as u64);
    accuse(
        page,
        Tone::Bad,
        &format!("The job waits for {names}."),
        report,
        report.stragglers(),
    );
    list(
        page,
        Tone::Bad,
        "Some links are slow.",
        report.slow_communicators(),
    );
    let delayed = format!(
        "Also late, but only after waiting in another communicator: {}.",
        counted(report.delayed().len() as u64, "process")
    );
    accuse(page, Tone::Caution, &delayed, report, report.delayed());
}

fn accuse(page: &mut Page, tone: Tone, sentence: &str, report: &StragglersReport, who: &[Process]) {
    let mut evidence: Vec<_> = report.late().iter().collect();
    evidence.retain(|late| who.binary_search(late.process()).is_ok());
    evidence.sort_by_key(|late| late.process());
    list(page, tone, sentence, &evidence);
}

fn write_ranks(page: &mut Page, report: &RanksReport) {
    if report.passed() && report.checked_communicators() > 0 {
        say(
            page,
            Tone::Good,
            format_args!(
                "No rank is missing and no log ends early: {} of {} checked.",
                report.checked_communicators(),
                counted(report.communicators(), "communicator"),
            ),
        );
    } else if report.checked_communicators() == 0 {
        say(
            page,
            Tone::Caution,
            "There are too few collectives to tell whether a rank is missing.",
        );
    }
    list(page, Tone::Bad, "Some ranks have no log.", report.missing());
    list(
        page,
        Tone::Bad,
        "Some logs stop while the job goes on.",
        report.ended_early(),
    );
    list(
        page,
        Tone::Bad,
        "Some logs contradict each other.",
        report.conflicts(),
    );
    if report.size_mismatch_count() > 0 {
        let (first, total) = (
            report.size_mismatches(),
            report.size_mismatch_count() as usize,
        );
        page.finding(
            Tone::Bad,
            "Ranks passed different sizes to one collective.",
            first,
            total,
        );
    }
    if let Some(age) = report.silence_s().filter(|_| report.silent()) {
        let sentence = format!("The job has been silent for {age:.0} s. First to fall silent:");
        let processes: Vec<_> = report.processes().iter().map(|one| one.process()).collect();
        list(page, Tone::Bad, &sentence, &processes);
    }
}

fn write_losses(page: &mut Page, summary: &SummaryReport) {
    if !summary.losses().is_empty() {
        say(
            page,
            Tone::Caution,
            format_args!("The logs are incomplete: {}.", summary.losses()),
        );
    }
    if summary.unmeasured() > 0 {
        let records = counted(summary.unmeasured(), "record");
        say(
            page,
            Tone::Caution,
            format_args!("Left out of all statistics: {records} without a time."),
        );
    }
}

fn say(page: &mut Page, tone: Tone, sentence: impl Display) {
    page.finding(tone, sentence, [""; 0], 0);
}

/// A finding, if there is any evidence.
fn list(page: &mut Page, tone: Tone, sentence: &str, evidence: &[impl Display]) {
    if !evidence.is_empty() {
        page.finding(tone, sentence, evidence, evidence.len());
    }
}
