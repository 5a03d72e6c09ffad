//! A report in words that an engineer on call can act on.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

use core_tensor::escape_controls;

use super::culprits::{SlowStage, Straggler};
use super::observations::{LateRank, SlowCommunicator};
use super::report::StragglersReport;
use crate::model::Period;
use crate::words;

/// One thing that slows a job down. It prints as what is wrong and what to do about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    text: String,
    waiting_share: f64,
    evidence: Vec<String>,
}

impl Finding {
    /// Returns an upper bound on its cost, as a share of the run from 0 to 1.
    pub fn waiting_share(&self) -> f64 {
        self.waiting_share
    }

    /// Returns the measurements behind it, each as a sentence.
    pub fn evidence(&self) -> &[String] {
        &self.evidence
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl StragglersReport {
    /// Describes each slow host, process, link, communicator and stage once, starting with the one
    /// that costs most.
    ///
    /// The list is empty exactly if the job has [passed](Self::passed).
    ///
    /// ```
    /// use inspector_log::{Job, Logs, ReadOptions, StragglersOptions};
    ///
    /// let job = Job::read(&Logs::open("tests/fixtures/jobs/slow-link")?, &ReadOptions::new())?;
    /// let findings = job.stragglers(&StragglersOptions::new())?.findings();
    /// assert!(findings[0].to_string().starts_with("Slow communicator: the transfers of dp-1"));
    /// assert!(findings[0].evidence()[0].contains("3.00 times as long as its siblings"));
    /// # Ok::<(), inspector_log::Error>(())
    /// ```
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = self.of_stragglers();
        findings.extend(self.of_links());
        findings.extend(self.slow_stages.iter().map(of_stage));
        findings.sort_by(|a, b| b.waiting_share.total_cmp(&a.waiting_share));
        findings
    }

    fn of_stragglers(&self) -> Vec<Finding> {
        let mut late: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for rank in &self.late {
            late.entry(&rank.process).or_default().push(rank);
        }
        let alone =
            |one: &Straggler| of_process(one, late.get(&one.process).map_or(&[], Vec::as_slice));
        let mut findings = Vec::new();
        for on_host in self
            .straggler_details
            .chunk_by(|a, b| a.process.host == b.process.host)
        {
            if on_host.len() > 1 && self.hosts.binary_search(&on_host[0].process.host).is_ok() {
                findings.push(of_host(on_host));
            } else {
                findings.extend(on_host.iter().map(alone));
            }
        }
        findings
    }

    fn of_links(&self) -> Vec<Finding> {
        let by_comm = self.slow_communicators.chunk_by(|a, b| a.comm == b.comm);
        let by_comm: BTreeMap<_, _> = by_comm.map(|slow| (slow[0].comm(), slow)).collect();
        let mut findings = Vec::new();
        for link in &self.slow_links {
            let slow = by_comm.get(link.comm()).copied().unwrap_or_default();
            let share = words::percent(total_share(slow));
            let text = format!(
                "Slow link: {link}, which costs up to {share} of the run. Check the NIC, cable and \
                 switch port of this GPU."
            );
            findings.push(of_transfers(text, slow));
        }

        // A hop that ends at a slow link is explained by it.
        let traced_comms: BTreeSet<_> = self.slow_links.iter().map(|link| link.comm()).collect();
        let traced_hosts: BTreeSet<_> = self
            .slow_links
            .iter()
            .map(|link| link.process().host())
            .collect();
        let is_explained = |slow: &SlowCommunicator| {
            traced_comms.contains(slow.comm())
                || slow.op == "Send" && slow.hosts.iter().any(|host| traced_hosts.contains(&**host))
        };
        let untraced = by_comm
            .into_values()
            .filter(|slow| !slow.iter().all(is_explained));
        findings.extend(untraced.map(of_communicator));
        findings
    }
}

fn of_process(straggler: &Straggler, late: &[&LateRank]) -> Finding {
    let mut evidence: Vec<_> = late.iter().map(ToString::to_string).collect();
    evidence.extend(straggler.episodes.iter().map(ToString::to_string));
    Finding {
        text: format!(
            "Slow process: {straggler}. Check its GPU (clocks, temperature, errors) and what \
             feeds it."
        ),
        waiting_share: straggler.waiting_share,
        evidence,
    }
}

fn of_host(stragglers: &[Straggler]) -> Finding {
    let waiting_share = stragglers
        .iter()
        .map(Straggler::waiting_share)
        .fold(0.0, f64::max);
    let period = stragglers
        .iter()
        .map(Straggler::period)
        .fold(stragglers[0].period, Period::union);
    Finding {
        text: format!(
            "Slow host: the others wait up to {} of the run for every process on {} {period}. \
             Drain it, and check its cooling, power and CPU load.",
            words::percent(waiting_share),
            escape_controls(&stragglers[0].process.host),
        ),
        waiting_share,
        evidence: stragglers.iter().map(ToString::to_string).collect(),
    }
}

fn of_communicator(slow: &[SlowCommunicator]) -> Finding {
    let first = &slow[0];
    let period = slow
        .iter()
        .map(SlowCommunicator::period)
        .fold(first.period, Period::union);
    let text = format!(
        "Slow communicator: the transfers of {} cost up to {} of the run more than they should \
         {period}. The logs do not show whose link it is: test those of {}.",
        words::comm_label(&first.comm, first.comm_name()),
        words::percent(total_share(slow)),
        words::listed(&first.hosts, first.hosts.len()),
    );
    of_transfers(text, slow)
}

fn of_transfers(text: String, slow: &[SlowCommunicator]) -> Finding {
    Finding {
        text,
        waiting_share: total_share(slow),
        evidence: slow.iter().map(ToString::to_string).collect(),
    }
}

fn total_share(slow: &[SlowCommunicator]) -> f64 {
    slow.iter()
        .map(SlowCommunicator::waiting_share)
        .sum::<f64>()
        .min(1.0)
}

fn of_stage(stage: &SlowStage) -> Finding {
    let advice = if stage.hosts.len() == 1 {
        "Either it has more work than the others, or this host is slow."
    } else {
        "All its processes are alike, so move work off it and drain no host."
    };
    Finding {
        text: format!("Slow stage: {stage}. {advice}"),
        waiting_share: stage.waiting_share,
        evidence: Vec::new(),
    }
}
