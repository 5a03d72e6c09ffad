//! Reports, separated by NUL bytes, on their way through `merge`; schema files; and indices.

#![no_main]

use graph_invariants::{Dataset, Schema, Selection, ValidateReport, flagged_graphs, merge};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(selection) = String::from_utf8_lossy(input).parse::<Selection>() {
        assert!(
            selection
                .resolve(50)
                .into_iter()
                .flatten()
                .all(|index| index < 50)
        );
    }

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();
    _ = Schema::open(&file);
    _ = flagged_graphs(&file, &Dataset::from_graphs([]));

    let open = |text: &[u8]| {
        std::fs::write(&file, text).unwrap();
        ValidateReport::open(&file).ok()
    };
    if let Ok(merged) = merge(input.split(|&byte| byte == 0).filter_map(open)) {
        serde_json::to_vec(&merged).unwrap();
        let samples = merged.samples().iter();
        for (_, record) in samples
            .filter_map(|sample| sample.parity())
            .flat_map(|parity| parity.records())
        {
            std::hint::black_box(record.to_string());
        }
    }
});
