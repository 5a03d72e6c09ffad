//! Groups and their statistics.

use inspector_log::{ErrorKind, GroupKey, KeyValue, RecordBuilder, SummaryOptions};

use crate::support::{assert_close, comm, job, member};

#[test]
fn statistics_equal_numpys() {
    // np.percentile(x, [1, 5, 25, 50, 75, 95, 99]) and np.std(x, ddof=1), x = np.arange(1, 51) ** 2
    let job = job(comm("a", &[1], 50, |_, sn| (sn * 17 % 50 + 1).pow(2)));
    let report = job.summary(&SummaryOptions::new()).unwrap();
    let time = report.groups()[0].exec_time_us();
    let actual = [
        time.p1(),
        time.p5(),
        time.p25(),
        time.p50(),
        time.p75(),
        time.p95(),
        time.p99(),
    ];
    for (actual, expected) in actual
        .into_iter()
        .zip([2.47, 12.15, 175.75, 650.5, 1425.25, 2261.25, 2451.49])
    {
        assert_close(actual, expected);
    }
    assert_eq!((time.min(), time.max(), time.mean()), (1.0, 2500.0, 858.5));
    assert_close(time.std().unwrap(), 766.8588527232374);
}

#[test]
fn groups_are_sorted_and_share_the_totals() {
    let record = |op, size, time| member("a", 2, 0, 1, op).size(size).time_us(time);
    let job = job([
        record("Send", 10, 10).peer(1),
        record("Reduce", 10, 30),
        record("Reduce", 9, 20),
        record("Reduce", 9, 0),
        record("Reduce", 10, 40),
    ]);
    let report = job
        .summary(&SummaryOptions::new().by([GroupKey::Peer, GroupKey::Size]))
        .unwrap();
    assert_eq!((report.records(), report.unmeasured()), (5, 1));
    let rows: Vec<_> = report
        .groups()
        .iter()
        .map(|g| (g.count(), g.total_bytes(), g.time_share()))
        .collect();
    assert_eq!(rows, [(1, 9, 0.2), (2, 20, 0.7), (1, 10, 0.1)]);
    assert_eq!(
        report.groups()[0].key(GroupKey::Peer),
        Some(&KeyValue::Null)
    );
    assert_eq!(report.groups()[0].exec_time_us().std(), None);
    assert_close(report.groups()[1].bytes_share(), 20.0 / 39.0);
}

#[test]
fn every_key_has_its_name_and_value() {
    let record = RecordBuilder::new("Send")
        .comm("id", 4, 4)
        .comm_name("dp")
        .rank(2)
        .peer(3);
    let job = job([record.process("h", 9).size(5).time_us(1)]);
    let expected = serde_json::json!({
        "op": "Send", "size": 5, "n_ranks": 4, "nnodes": 4, "comm_type": "hca-only", "comm": "id",
        "comm_name": "dp", "host": "h", "pid": 9, "rank": 2, "peer": 3, "algo": null, "proto": null,
        "timing_source": "kernel_gpu",
    });
    for (name, value) in expected.as_object().unwrap() {
        let report = job
            .summary(&SummaryOptions::new().by([name.parse().unwrap()]))
            .unwrap();
        assert_eq!(
            serde_json::to_value(report).unwrap()["groups"][0].get(name),
            Some(value)
        );
    }
    assert!("colour".parse::<GroupKey>().is_err());
    let twice = SummaryOptions::new().by([GroupKey::Op; 2]);
    assert_eq!(
        job.summary(&twice).unwrap_err().kind(),
        ErrorKind::InvalidArgument
    );
}

#[test]
fn min_over_ranks_keeps_the_shortest_record_of_each_instance() {
    // Number 0 is a tie, 1 has an unmeasured record, and 2 is repeated below.
    let times = [[70, 50, 50], [0, 90, 80], [10, 10, 10]];
    let mut records = comm("a", &[1, 2, 3], 3, |rank, sn| {
        times[sn as usize][rank as usize]
    });
    records.push(member("a", 3, 0, 1, "AllReduce").sn(2));
    records.push(member("a", 3, 0, 1, "Send").peer(1));
    let options = SummaryOptions::new()
        .by([GroupKey::Rank])
        .min_over_ranks(true);
    let report = job(records).summary(&options).unwrap();
    let kept: Vec<_> = report
        .groups()
        .iter()
        .map(|g| (g.keys()[0].1.as_u64(), g.total_time_us()))
        .collect();
    assert_eq!(kept, [(Some(1), 50), (Some(2), 80)]);
    assert_eq!((report.unmeasured(), report.unmatched()), (1, 5));
}

#[test]
fn sizes_that_vary_are_put_into_bands_on_request() {
    let job = job((1000..1100).map(|size| member("a", 1, 0, 1, "Reduce").size(size)));
    assert_eq!(
        job.summary(&SummaryOptions::new()).unwrap().groups().len(),
        100
    );
    let banded = job
        .summary(&SummaryOptions::new().band_varying_sizes(true))
        .unwrap();
    let bands = banded
        .groups()
        .iter()
        .map(|group| (group.label(GroupKey::SizeBand), group.count()));
    assert!(bands.eq([
        ("512 B to 1 KiB".to_owned(), 24),
        ("1 KiB to 2 KiB".to_owned(), 76)
    ]));
}

#[test]
fn a_least_bandwidth_judges_the_transfers_of_large_messages() {
    // 2 MB in 100 µs is 20 GB/s, however long the other rank waits.
    let large = comm("a", &[1, 2], 3, |rank, _| 100 + 900 * rank).into_iter();
    let small = comm("b", &[1, 2], 3, |_, _| 100);
    let job = job(large.map(|record| record.size(2_000_000)).chain(small));
    let verdicts = |least| {
        let report = job
            .summary(&SummaryOptions::new().min_busbw_gbs(least))
            .unwrap();
        (
            report.passed(),
            report.groups()[0].too_slow(),
            report.groups()[1].too_slow(),
        )
    };
    assert_eq!(verdicts(20.0), (true, None, Some(false)));
    assert_eq!(verdicts(20.1), (false, None, Some(true)));
}
