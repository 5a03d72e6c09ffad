//! Reading each of rocprofv3's formats, and each analysis.

#[path = "../settings.rs"]
mod settings;
mod workload;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rocpd_compare::{
    CheckOptions, DiffOptions, Dispatch, GateOptions, KernelsOptions, Profile, ReadOptions,
    SummaryOptions, Verdict, check, diff, gate, kernels, summary,
};
use tempfile::TempDir;
use workload::{DISPATCHES, KERNELS, TOTAL_NS};

fn assert_whole(profile: &Profile) {
    let total: u64 = profile.dispatches().flat_map(Dispatch::duration_ns).sum();
    assert_eq!(total, TOTAL_NS);
}

fn read_text(criterion: &mut Criterion) {
    let texts = [
        ("json", workload::json(0)),
        ("json with spaces", workload::json(0).replace("\":", "\": ")),
        ("json with api calls", workload::json(300_000)),
        ("csv", workload::csv()),
    ];
    let mut group = criterion.benchmark_group("rocpd-compare/read");
    for (name, text) in texts {
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert_whole(&Profile::from_reader(text.as_bytes()).unwrap()));
        });
    }
}

fn read_database(criterion: &mut Criterion) {
    let folder = TempDir::new().unwrap();
    workload::write_database(&folder.path().join("results.db")).unwrap();
    let mut group = criterion.benchmark_group("rocpd-compare/read database");
    group.throughput(Throughput::Elements(DISPATCHES));
    for (name, timings_only) in [("all fields", false), ("timings only", true)] {
        let options = ReadOptions::new().timings_only(timings_only);
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert_whole(&Profile::open_all([&folder], &options).unwrap()));
        });
    }
}

fn analyse(criterion: &mut Criterion) {
    let json = workload::json(0);
    let [left, right] = [(); 2].map(|()| Profile::from_reader(json.as_bytes()).unwrap());
    let mut group = criterion.benchmark_group("rocpd-compare/analyse");
    group.throughput(Throughput::Elements(DISPATCHES));
    let mut bench = |name: &str, work: &dyn Fn()| {
        group.bench_function(name, |bencher| bencher.iter(work));
    };
    bench("check", &|| {
        let report = check(&left, &right, &CheckOptions::new()).unwrap();
        assert!(report.passed() && report.matched() == DISPATCHES);
    });
    bench("summary", &|| {
        let report = summary(&left, &SummaryOptions::new()).unwrap();
        assert_eq!(report.total_ns(), TOTAL_NS.into());
    });
    bench("diff", &|| {
        let report = diff(&left, &right, &DiffOptions::new()).unwrap();
        assert_eq!(report.count(Verdict::Same), KERNELS);
    });
    bench("gate", &|| {
        let report = gate(&left, &right, &GateOptions::new()).unwrap();
        assert_eq!(report.comparison().count(Verdict::Same), KERNELS);
    });
    bench("kernels to csv", &|| {
        let mut csv = Vec::new();
        let report = kernels(&left, &KernelsOptions::new()).unwrap();
        report.write_csv(&mut csv).unwrap();
        let lines = csv.iter().filter(|&&byte| byte == b'\n').count();
        assert_eq!(lines as u64, 1 + DISPATCHES);
    });
}

criterion_group! {
    name = benches;
    config = settings::short_runs();
    targets = read_text, read_database, analyse
}
criterion_main!(benches);
