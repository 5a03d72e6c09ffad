//! The process's memory, which is the binary's business and not the library's.

use std::fs;

/// Below the largest block to which glibc adapts, which is 32 MiB.
const BLOCK_BYTES: usize = 24 << 20;

/// glibc returns free memory once it exceeds twice the largest block that was ever freed. A graph's
/// tensors together exceed that, so each graph would be faulted in afresh, at a fifth of the total
/// time. Freeing one larger block, which is never touched, ends this. Other allocators ignore it.
pub(crate) fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(BLOCK_BYTES)));
}

/// The most memory that this process has held so far, or 0 where the system does not tell.
pub(crate) fn peak_memory_mib() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kib = line.and_then(|line| line.trim_end_matches("kB").trim().parse::<f64>().ok());
    kib.unwrap_or(0.0) / 1024.0
}
