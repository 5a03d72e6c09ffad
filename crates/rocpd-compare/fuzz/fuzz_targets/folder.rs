//! The readers that only a folder or `counters` reaches. The first byte chooses the file's name.

#![no_main]

const TRACE: &[u8] = include_bytes!("../../tests/fixtures/kernel_trace.csv");
const NAMES: [&str; 6] = [
    "1_agent_info.csv",
    "1_memory_copy_trace.csv",
    "1_counter_collection.csv",
    "1_results.json",
    "1_results.db",
    "2_kernel_trace.csv",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let [choice, content @ ..] = bytes {
        let name = NAMES[usize::from(*choice) % NAMES.len()];
        _ = rocpd_compare_fuzz::exercise_folder(&[("1_kernel_trace.csv", TRACE), (name, content)]);
    }
});
