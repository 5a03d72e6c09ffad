//! Invented runs, whose calls follow one another.

use rocpd_compare::{Dispatch, GateReport, Process, Profile, ReasonKind};

use crate::support::profile;

/// A kernel's name and its nanoseconds.
pub(crate) type Call = (&'static str, u64);

const HOUR_NS: u64 = 3_600_000_000_000;

pub(crate) fn steady(name: &'static str, ns: u64, calls: usize) -> Vec<Call> {
    vec![(name, ns); calls]
}

/// The calls run back to back, from `hour` hours after boot.
pub(crate) fn process(hour: u64, calls: &[Call]) -> Process {
    let mut clock = 1 + hour * HOUR_NS;
    Process::new((1..).zip(calls).map(|(id, &(name, ns))| {
        clock += ns;
        Dispatch::new(id, name, clock - ns, clock)
    }))
}

/// Ranks that run at the same time.
pub(crate) fn job(hour: u64, ranks: &[&[Call]]) -> Profile {
    profile(ranks.iter().map(|calls| process(hour, calls)))
}

/// The calls as a kernel trace CSV.
pub(crate) fn trace(hour: u64, calls: &[Call]) -> String {
    let mut csv = "Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp\n".to_owned();
    for d in process(hour, calls).dispatches() {
        let [id, start, end] = [d.id(), d.start(), d.end()].map(Option::unwrap);
        csv += &format!("{id},{},{start},{end}\n", d.name().unwrap());
    }
    csv
}

pub(crate) fn kinds(report: &GateReport) -> Vec<ReasonKind> {
    report
        .reasons()
        .iter()
        .map(|reason| reason.kind())
        .collect()
}

#[track_caller]
pub(crate) fn assert_warns(warnings: &[String], words: &str) {
    assert!(
        warnings.iter().any(|warning| warning.contains(words)),
        "{warnings:#?}"
    );
}
