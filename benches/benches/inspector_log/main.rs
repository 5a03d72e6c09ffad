//! Reading, analysing and exporting the logs of a simulated job.

#[path = "../settings.rs"]
mod settings;
mod simulation;

use std::io;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput, criterion_group, criterion_main};
use inspector_log::{
    CompareOptions, ExportFormat, ExportOptions, Job, Logs, RanksOptions, ReadOptions, Reader,
    StragglersOptions, SummaryOptions, ValidateOptions, compare, export, validate,
};

use self::simulation::{LATE_PID, Layout, RECORDS, Simulation};

fn group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    criterion.benchmark_group(format!("inspector-log/{name}"))
}

fn reading(criterion: &mut Criterion) {
    let mut group = group(criterion, "read");
    for layout in [Layout::Plugin, Layout::Verbose, Layout::Spaced] {
        let simulation = Simulation::new(layout);
        let logs = simulation.logs();
        group.throughput(Throughput::Bytes(simulation.bytes()));
        group.bench_function(format!("validate {layout:?}"), |bencher| {
            bencher.iter(|| {
                let report = validate(&logs, &ValidateOptions::new().strict(true)).unwrap();
                assert!(report.passed() && report.records() == RECORDS);
            });
        });
    }

    let simulation = Simulation::new(Layout::Plugin);
    let logs = simulation.logs();
    group.throughput(Throughput::Bytes(simulation.bytes()));
    group.bench_function("job", |bencher| {
        bencher.iter(|| assert_eq!(read(&logs).records(), RECORDS));
    });
    group.bench_function("reader", |bencher| {
        bencher.iter(|| {
            let records = logs.paths().flat_map(|path| Reader::open(path).unwrap());
            assert_eq!(records.flatten().count() as u64, RECORDS);
        });
    });
}

fn read(logs: &Logs) -> Job {
    Job::read(logs, &ReadOptions::new()).unwrap()
}

fn analysing(criterion: &mut Criterion) {
    let job = read(&Simulation::new(Layout::Plugin).logs());
    let mut group = group(criterion, "analyse");
    group.throughput(Throughput::Elements(RECORDS));
    group.bench_function("summary", |bencher| {
        bencher.iter(|| {
            let report = job.summary(&SummaryOptions::new()).unwrap();
            assert_eq!(report.groups()[0].count(), RECORDS);
        });
    });
    group.bench_function("stragglers", |bencher| {
        bencher.iter(|| {
            let report = job.stragglers(&StragglersOptions::new()).unwrap();
            assert_eq!(report.stragglers()[0].pid(), LATE_PID);
        });
    });
    group.bench_function("ranks", |bencher| {
        bencher.iter(|| assert!(job.ranks(&RanksOptions::new()).unwrap().passed()));
    });
    group.bench_function("compare", |bencher| {
        bencher.iter(|| {
            assert!(
                compare(&job, &job, &CompareOptions::new())
                    .unwrap()
                    .passed()
            )
        });
    });
}

fn exporting(criterion: &mut Criterion) {
    let simulation = Simulation::new(Layout::Plugin);
    let logs = simulation.logs();
    let mut group = group(criterion, "export");
    group.throughput(Throughput::Elements(RECORDS));
    for format in [
        ExportFormat::Csv,
        ExportFormat::Parquet,
        ExportFormat::Trace,
    ] {
        let options = ExportOptions::new().format(format);
        group.bench_function(format!("{format:?}"), |bencher| {
            bencher
                .iter(|| assert_eq!(export(&logs, &options, io::sink()).unwrap().rows(), RECORDS));
        });
    }
}

criterion_group! {
    name = benches;
    config = settings::short_runs();
    targets = reading, analysing, exporting
}
criterion_main!(benches);
