//! A small training job with tensor, data and pipeline parallelism, whose faults are planted.
//!
//! GPU `g` has the pid `g`, and a host holds one tensor-parallel group. Clocks differ by seconds.

use std::collections::HashMap;
use std::ops::Range;

use inspector_log::{Job, RecordBuilder, StragglersOptions, StragglersReport};

use crate::support::job;

pub(crate) const START_US: u64 = 1_780_000_000_000_000;
const COMPUTE_US: f64 = 5000.0;

/// Some GPUs take this many times as long in these steps.
pub(crate) type Fault = (Vec<usize>, f64, Range<u64>);

#[derive(Clone)]
pub(crate) struct Plan {
    /// The sizes of a tensor-parallel group, a data-parallel group and a pipeline.
    pub(crate) shape: [usize; 3],
    pub(crate) steps: u64,
    pub(crate) seed: u64,
    pub(crate) slow_gpus: Vec<Fault>,
    pub(crate) slow_links: Vec<Fault>,
    /// The highest `coll_sn`, at which a CUDA graph takes over.
    pub(crate) frozen_sn: u64,
    /// The layers of each pass.
    pub(crate) layers: usize,
    /// Whether each layer fetches weights while it computes, as under FSDP.
    pub(crate) is_sharded: bool,
    pub(crate) dump_interval_us: u64,
}

pub(crate) struct Run {
    /// Each record with its GPU and step, in the order of time.
    pub(crate) records: Vec<(usize, u64, RecordBuilder)>,
    /// When each step ended on the first host.
    pub(crate) step_ends_us: Vec<u64>,
}

impl Plan {
    /// 24 healthy GPUs on 6 hosts, in two stages.
    pub(crate) fn new(seed: u64) -> Self {
        Self {
            shape: [4, 3, 2],
            steps: 30,
            seed,
            slow_gpus: Vec::new(),
            slow_links: Vec::new(),
            frozen_sn: u64::MAX,
            layers: 2,
            is_sharded: false,
            dump_interval_us: 1,
        }
    }

    pub(crate) fn slow(mut self, gpus: impl IntoIterator<Item = usize>, factor: f64) -> Self {
        self.slow_gpus
            .push((Vec::from_iter(gpus), factor, 0..u64::MAX));
        self
    }

    pub(crate) fn slow_link(mut self, gpu: usize, factor: f64) -> Self {
        self.slow_links.push((vec![gpu], factor, 0..u64::MAX));
        self
    }

    pub(crate) fn job(&self) -> Job {
        self.run().job()
    }

    pub(crate) fn stragglers(&self) -> StragglersReport {
        self.job().stragglers(&StragglersOptions::new()).unwrap()
    }

    pub(crate) fn run(&self) -> Run {
        let gpus = self.shape.iter().product();
        let mut simulator = Simulator {
            plan: self,
            random: self.seed,
            step: 0,
            speeds: Vec::new(),
            clocks_us: vec![0.0; gpus],
            numbers: HashMap::new(),
            records: Vec::new(),
        };
        simulator.speeds = (0..gpus).map(|_| simulator.noise(0.01)).collect();
        let step_ends_us = (0..self.steps)
            .map(|step| simulator.run_step(step))
            .collect();
        Run {
            records: simulator.records,
            step_ends_us,
        }
    }
}

impl Run {
    pub(crate) fn job(self) -> Job {
        job(self.records.into_iter().map(|(.., record)| record))
    }
}

struct Simulator<'a> {
    plan: &'a Plan,
    random: u64,
    step: u64,
    speeds: Vec<f64>,
    clocks_us: Vec<f64>,
    /// The next sequence number, by GPU and communicator.
    numbers: HashMap<(usize, &'static str), u64>,
    records: Vec<(usize, u64, RecordBuilder)>,
}

impl Simulator<'_> {
    /// A forward pass through all stages, a backward pass, and the sum of the gradients.
    fn run_step(&mut self, step: u64) -> u64 {
        self.step = step;
        let [tp, dp, pp] = self.plan.shape;
        let stages: Vec<_> = (0..pp).chain((0..pp).rev()).collect();
        for (place, &stage) in stages.iter().enumerate() {
            for _layer in 0..self.plan.layers {
                if self.plan.is_sharded {
                    (0..tp).for_each(|gpu| self.prefetch(&self.replicas(stage * dp * tp + gpu)));
                }
                for first in (0..dp).map(|replica| (stage * dp + replica) * tp) {
                    (first..first + tp).for_each(|gpu| self.compute(gpu));
                    self.all_reduce("tp", &Vec::from_iter(first..first + tp), 200.0);
                }
            }
            if let Some(&next) = stages.get(place + 1).filter(|&&next| next != stage) {
                (0..tp * dp).for_each(|column| self.send(column, stage, next));
            }
        }
        for first in (0..pp).flat_map(|stage| stage * dp * tp..stage * dp * tp + tp) {
            let members = self.replicas(first);
            self.all_reduce("dp", &members, 3000.0 * self.link_factor(&members));
        }
        START_US + self.clocks_us[0] as u64
    }

    /// The data-parallel group that starts with `first`.
    fn replicas(&self, first: usize) -> Vec<usize> {
        let [tp, dp, _] = self.plan.shape;
        Vec::from_iter((first..).step_by(tp).take(dp))
    }

    /// A rank goes on computing, unless the transfer takes longer than the layer.
    fn prefetch(&mut self, members: &[usize]) {
        let end_us = self.end_of(members, 500.0);
        for (rank, &gpu) in members.iter().enumerate() {
            let (record, start_us) = (
                self.record("AllGather", "dp", members, rank),
                self.clocks_us[gpu],
            );
            let sn = self.next_sn(gpu, "prefetch");
            self.log(gpu, record.sn(sn), end_us);
            self.clocks_us[gpu] = start_us.max(end_us - COMPUTE_US);
        }
    }

    fn compute(&mut self, gpu: usize) {
        let factor = self.speeds[gpu] * factor(&self.plan.slow_gpus, gpu, self.step);
        self.clocks_us[gpu] += COMPUTE_US * factor * self.noise(0.02);
    }

    fn all_reduce(&mut self, kind: &'static str, members: &[usize], transfer_us: f64) {
        let end_us = self.end_of(members, transfer_us);
        for (rank, &gpu) in members.iter().enumerate().filter(|_| members.len() > 1) {
            let record = self.record("AllReduce", kind, members, rank);
            let sn = self.next_sn(gpu, kind).min(self.plan.frozen_sn);
            self.log(gpu, record.sn(sn), end_us);
        }
    }

    fn send(&mut self, column: usize, from: usize, to: usize) {
        let [tp, dp, pp] = self.plan.shape;
        let members = Vec::from_iter((column..).step_by(tp * dp).take(pp));
        let ends = [members[from], members[to]];
        let end_us = self.end_of(&ends, 500.0 * self.link_factor(&ends));
        for (op, rank, peer) in [("Send", from, to), ("Recv", to, from)] {
            let record = self.record(op, "pp", &members, rank).peer(peer as u64);
            let sn = self.next_sn(members[rank], "pp");
            self.log(members[rank], record.sn(sn), end_us);
        }
    }

    /// A transfer starts when the last member has arrived.
    fn end_of(&mut self, members: &[usize], transfer_us: f64) -> f64 {
        let last_us = members
            .iter()
            .map(|&gpu| self.clocks_us[gpu])
            .fold(0.0, f64::max);
        last_us + transfer_us * self.noise(0.04)
    }

    fn link_factor(&self, members: &[usize]) -> f64 {
        let factors = members
            .iter()
            .map(|&gpu| factor(&self.plan.slow_links, gpu, self.step));
        factors.fold(1.0, f64::max)
    }

    fn record(&self, op: &str, kind: &str, members: &[usize], rank: usize) -> RecordBuilder {
        let (name, n_ranks) = (format!("{kind}-{}", members[0]), members.len() as u64);
        let nnodes = if kind == "tp" { 1 } else { n_ranks };
        RecordBuilder::new(op)
            .comm(format!("{name}/{}", self.plan.seed), n_ranks, nnodes)
            .comm_name(name)
            .rank(rank as u64)
            .size(32 << 20)
    }

    fn next_sn(&mut self, gpu: usize, kind: &'static str) -> u64 {
        let next = self.numbers.entry((gpu, kind)).or_default();
        *next += 1;
        *next - 1
    }

    fn log(&mut self, gpu: usize, record: RecordBuilder, end_us: f64) {
        let host = gpu / self.plan.shape[0];
        let skew_us = host as u64 * 1_300_000;
        let record = record
            .process(format!("host-{host}"), gpu as u64)
            .time_us((end_us - self.clocks_us[gpu]) as u64)
            .timestamp_us(
                START_US + skew_us + (end_us as u64).next_multiple_of(self.plan.dump_interval_us),
            );
        self.records.push((gpu, self.step, record));
        self.clocks_us[gpu] = end_us;
    }

    /// A factor within `reach` of 1, from a linear congruential generator.
    fn noise(&mut self, reach: f64) -> f64 {
        self.random = self
            .random
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        1.0 + reach * ((self.random >> 32) as f64 / f64::from(u32::MAX) * 2.0 - 1.0)
    }
}

fn factor(faults: &[Fault], gpu: usize, step: u64) -> f64 {
    let active = faults
        .iter()
        .filter(|(gpus, _, steps)| gpus.contains(&gpu) && steps.contains(&step));
    active.map(|&(_, factor, _)| factor).product()
}
