//! Uses the whole public API, so that a breaking change fails to compile. Only ever add to it.

use std::fmt::Debug;
use std::ops::ControlFlow;

use rocpd_compare::*;
use serde::Serialize;

use crate::support::{fixture, put};

fn shareable<T: Clone + Debug + Send + Sync>(value: T) -> T {
    value
}

fn report<T: Clone + Debug + Send + Sync + Serialize>(value: Result<T>) -> T {
    value.unwrap()
}

fn own_run(end: u64) -> Profile {
    let dispatch = Dispatch::new(1, "k", 10, end)
        .with_grid([8, 1, 1])
        .with_workgroup([4, 1, 1]);
    let process = Process::new([dispatch])
        .with_copies([MemoryCopy::new(CopyDirection::DeviceToHost, 64, 2, 5)])
        .with_guid("g")
        .with_host("h")
        .with_pid(7)
        .with_init_time(1);
    shareable(Profile::from_processes([process]).unwrap())
}

#[test]
fn reading() -> Result<()> {
    let monitor = Monitor::new(|progress: Progress| {
        assert_eq!(progress.unit(), Unit::Bytes);
        ControlFlow::Continue(())
    });
    let options = shareable(ReadOptions::new().timings_only(false).monitor(monitor));
    let (database, json) = (fixture("results.db"), fixture("results.json"));
    let folder = tempfile::TempDir::new()?;
    put(&folder, "results.db", std::fs::read(&database)?);
    put(&folder, "results.json", std::fs::read(&json)?);

    let profiles = [
        Profile::open(&database)?,
        Profile::open_all([&database], &ReadOptions::default())?,
        Profile::open_pair([&json], [&database], &options)?.1,
        Profile::open_json_and_databases(&folder, &options)?.1,
        Profile::from_reader(std::fs::File::open(&database)?)?,
    ];
    for profile in profiles {
        let processes: Vec<Process> = profile.into_processes();
        assert_eq!(processes[0].format(), Some(Format::Database));
    }
    assert_eq!(
        [Format::Json, Format::Csv].map(|f| f.to_string()),
        ["JSON", "CSV"]
    );
    Ok(())
}

#[test]
fn records() {
    let profile = Profile::open(fixture("results.db")).unwrap();
    let process: &Process = &profile.processes()[0];
    assert_eq!(process.guid(), Some("00000000-0000-7000-8000-000000000100"));
    assert_eq!((process.host(), process.pid()), (Some("node01"), Some(100)));
    assert_eq!(process.init_time(), Some((1 << 53) + 100_000_000_000));
    assert_eq!(process.path(), Some(fixture("results.db").as_path()));

    let d: &Dispatch = &process.dispatches()[1];
    assert_eq!(Some(d), profile.dispatches().nth(1));
    assert_eq!(
        (d.name(), d.flaw(), d.is_dangling()),
        (Some("attention_forward"), None, false)
    );
    assert_eq!(d.duration_ns(), Some(d.end().unwrap() - d.start().unwrap()));
    assert_eq!(
        [d.id(), d.kernel_id(), d.agent(), d.logical_agent()],
        [2, 2, 4, 2].map(Some)
    );
    assert_eq!(
        [d.queue(), d.stream(), d.thread(), d.correlation()],
        [7, 5, 150, 104].map(Some)
    );
    assert_eq!([d.scratch(), d.lds()], [32, 1000].map(Some));
    assert_eq!(
        [d.vgpr_count(), d.accum_vgpr_count(), d.sgpr_count()],
        [96, 16, 48].map(Some)
    );
    assert_eq!(
        [d.workgroup(), d.grid()],
        [[64, 2, 1], [8192, 4, 3]].map(Some)
    );

    let run = own_run(20);
    let copy: &MemoryCopy = &run.processes()[0].copies().unwrap()[0];
    assert_eq!(
        [copy.start(), copy.end(), copy.duration_ns(), copy.size()],
        [2, 5, 3, 64].map(Some)
    );
    assert_eq!(
        (copy.direction(), copy.flaw()),
        (Some(&CopyDirection::DeviceToHost), None)
    );
}

#[test]
fn checking() {
    let options = shareable(CheckOptions::new().ignore(Field::Name));
    let report: CheckReport = report(check(&own_run(20), &own_run(21), &options));
    assert!(!report.passed() && report.looks_like_different_runs());
    assert_eq!(
        (report.matched(), report.count(FindingKind::TimeMismatch)),
        (1, 1)
    );
    let counts: RecordCounts = report.left();
    assert_eq!(counts, report.right());
    assert_eq!(
        [counts.processes(), counts.dispatches(), counts.copies()],
        [1; 3]
    );

    let finding: &Finding = &report.findings()[0];
    assert_eq!(
        (finding.kind(), finding.side()),
        (FindingKind::TimeMismatch, None::<Side>)
    );
    assert_eq!(
        (finding.host(), finding.pid(), finding.dispatch_id()),
        (Some("h"), Some(7), Some(1))
    );
    let mismatch: &Mismatch = finding.mismatch().unwrap();
    assert_eq!(mismatch.field(), "end".parse().unwrap());
    assert_eq!(
        [mismatch.left(), mismatch.right()],
        [20, 21].map(FieldValue::Integer).each_ref()
    );
    assert_eq!(
        finding.to_string(),
        format!("h pid 7, dispatch 1: {mismatch}")
    );
}

#[test]
fn listing() {
    let run = own_run(20);
    let options = shareable(KernelsOptions::new().skip_invalid(true));
    let report: KernelsReport<'_> = report(kernels(&run, &options));
    let row: KernelRow<'_> = report.dispatches()[0];
    assert_eq!(
        (row.process().pid(), row.dispatch().end(), report.skipped()),
        (Some(7), Some(20), 0)
    );
    report.write_csv(std::io::sink()).unwrap();
}

#[test]
fn summarising() {
    let options = SummaryOptions::new()
        .group_by(GroupBy::Process)
        .top(1)
        .skip_invalid(false);
    let report: SummaryReport = report(summary(&own_run(20), &shareable(options)));
    assert_eq!(
        [report.processes(), report.dispatches(), report.skipped()],
        [1, 1, 0]
    );
    assert_eq!(
        (report.total_ns(), report.group_by()),
        (10_u128, GroupBy::Process)
    );
    report.write_csv(std::io::sink()).unwrap();

    let row: &SummaryRow = &report.kernels()[0];
    let (group, times): (&KernelGroup, &Statistics) = (row.group(), row.statistics());
    assert_eq!(
        (group.name(), group.host(), group.pid()),
        ("k", Some("h"), Some(7))
    );
    assert_eq!(
        (group.process_index(), group.grid(), group.workgroup()),
        (Some(0), None, None)
    );
    assert_eq!(
        (
            times.calls(),
            times.total_ns(),
            times.min_ns(),
            times.max_ns()
        ),
        (1, 10, 10, 10)
    );
    assert_eq!(
        [times.mean_ns(), times.median_ns(), times.stddev_ns()],
        [10.0, 10.0, 0.0]
    );
    assert_eq!(row.percent(), 100.0);
    assert_eq!(shorten_names([group.name()], 40), ["k"]);
}

#[test]
fn diffing() {
    let options = DiffOptions::new()
        .threshold(0.5)
        .min_ns(1.0)
        .min_calls(1)
        .total_threshold(0.1);
    let options = shareable(options.group_by(GroupBy::Launch).skip_invalid(true));
    let report: DiffReport = report(diff(&own_run(20), &own_run(40), &options));
    assert!(!report.passed() && report.has_common_kernel() && report.exceeds_total_threshold());
    assert_eq!((report.base_total_ns(), report.new_total_ns()), (10, 30));
    assert_eq!((report.count(Verdict::Slower), report.skipped()), (1, 0));
    assert_eq!(report.group_by(), GroupBy::Launch);

    let row: &DiffRow = &report.kernels()[0];
    assert_eq!(
        (row.group().name(), row.verdict(), row.growth_ns()),
        ("k", Verdict::Slower, 20)
    );
    assert_ne!(row.base_statistics(), row.new_statistics());
    let change: &Change = row.mean_change().unwrap();
    assert_eq!(Some(change), row.median_change());
    assert_eq!(
        [change.base_ns(), change.new_ns(), change.difference_ns()],
        [10.0, 30.0, 20.0]
    );
    assert_eq!([change.error_ns(), change.limit_ns()], [0.0, 5.0]);
}

#[test]
fn variants_and_their_names() {
    fn names(values: &[impl ToString]) -> String {
        values
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>()
            .join(" ")
    }
    assert_eq!(
        names(&Verdict::ALL[..6]),
        "slower faster same inconclusive added removed"
    );
    assert_eq!(
        names(&FindingKind::ALL[..9]),
        "only_left only_right duplicate invalid dangling time_mismatch field_mismatch \
         copies_only_left copies_only_right"
    );
    use Field::*;
    assert_eq!(
        names(&[Start, End, KernelId, Name, Agent, Queue]),
        "start end kernel_id name agent queue"
    );
    assert_eq!(
        names(&[Stream, Thread, Correlation, Scratch]),
        "stream thread correlation scratch"
    );
    assert_eq!(names(&[Lds, Workgroup, Grid]), "lds workgroup grid");
    assert_eq!(names(&[Side::Left, Side::Right]), "left right");
    assert_eq!(
        names(&[FieldValue::Text("k".into()), FieldValue::Size([1, 2, 3])]),
        "k [1, 2, 3]"
    );
    use CopyDirection::*;
    assert_eq!(
        names(&[Unspecified, HostToHost, HostToDevice, DeviceToDevice]).replace("MEMORY_COPY_", ""),
        "NONE HOST_TO_HOST HOST_TO_DEVICE DEVICE_TO_DEVICE"
    );
    assert!(!matches!(Unspecified, Other { name, .. } if name.is_empty()));
    use Flaw::*;
    let flaws = [
        MissingTimestamp,
        BadTimestamp,
        RoundedTimestamp,
        EndBeforeStart,
        WrongDuration,
    ];
    assert!(
        flaws
            .iter()
            .all(|flaw| flaw.to_string().contains("timestamp"))
    );
}

#[test]
fn errors() {
    let error: Error = Profile::from_reader(&b"{]"[..]).unwrap_err();
    assert_eq!((error.kind(), error.path()), (ErrorKind::Malformed, None));
    assert_eq!(error.position(), Some(Position::Byte(1)));
    let _: &(dyn std::error::Error + Send + Sync) = &error;
    assert_eq!(core_tensor::Error::from(error).kind(), ErrorKind::Malformed);
    assert_eq!(
        Error::from(core_tensor::Error::not_found("x")).kind(),
        ErrorKind::NotFound
    );
}

#[test]
fn gating() -> Result<()> {
    let options = GateOptions::new()
        .threshold(0.05)
        .min_ns(0.0)
        .min_calls(1)
        .total_threshold(9.0)
        .min_share(0.01)
        .judge_collectives(false)
        .group_by(GroupBy::Name)
        .skip_invalid(false);
    let base = Profile::from_repeats([own_run(20)])?;
    let report: GateReport = report(gate(&base, &own_run(40), &shareable(options)));
    assert!(!report.passed() && report.collectives().is_empty());
    assert_eq!(
        (report.base_runs(), report.new_runs(), report.total_limit()),
        (1, 1, 9.0)
    );
    let reason: &Reason = &report.reasons()[0];
    assert_eq!(
        (reason.kind(), reason.kernel()),
        (ReasonKind::SlowerKernel, Some("k"))
    );
    assert!(report.to_markdown().contains(reason.message()));

    let comparison: &DiffReport = report.comparison();
    assert!(comparison.warnings().len() == 1 && comparison.to_markdown().contains("FAILED"));
    let row = &comparison.kernels()[0];
    assert!(row.fails_gate() && report.warnings() == comparison.warnings());
    assert_eq!(row.paired_change().or(row.slowest_rank_change()), None);
    let describe = |c: &ResourceChange| (c.resource().len(), c.base_value(), c.new_value());
    assert_eq!(row.resource_changes().iter().map(describe).next(), None);
    Ok(())
}

#[test]
fn selecting_and_the_wall_time() -> Result<()> {
    let selection = Selection::new()
        .include("e")?
        .exclude("^void")?
        .skip_first(1)
        .start(TimeBound::Elapsed(0))
        .end(TimeBound::Fraction(1.0))
        .kernel_rename(false);
    let reading = ReadOptions::new().counters(true);
    let profile =
        Profile::open_all([fixture("results.db")], &reading)?.select(&shareable(selection))?;
    let report = summary(&profile, &SummaryOptions::new())?;
    assert_eq!(report.warnings(), profile.warnings());

    let gpu: &GpuSummary = &report.gpus()[0];
    assert_eq!(
        (gpu.process_index(), gpu.agent(), gpu.name()),
        (0, Some(2), None)
    );
    assert_eq!(
        (gpu.dispatches(), gpu.busy_ns() + gpu.idle_ns()),
        (4, gpu.span_ns())
    );
    let gap: &Gap = &gpu.gaps()[0];
    assert!(gap.start() > gap.elapsed_ns() && gap.duration_ns() > 0 && gap.before() != gap.after());
    let process: &ProcessSummary = &report.by_process()[0];
    assert_eq!((process.process_index(), process.dispatches()), (0, 4));
    assert_eq!(process.total_ns(), report.total_ns());
    let copy = |c: &CopySummary| (c.direction().cloned(), c.copies(), c.bytes(), c.total_ns());
    assert_eq!(report.copies().iter().map(copy).next(), None);
    let counter = |c: &CounterSummary| {
        (
            c.name().len(),
            c.calls(),
            [c.total(), c.mean(), c.min(), c.max()],
        )
    };
    assert_eq!(
        report.kernels()[0].counters().iter().map(counter).next(),
        None
    );
    Ok(())
}
