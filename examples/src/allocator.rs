//! Tunes the allocator, which is a binary's business and not a library's.

/// Below the largest block to which glibc adapts, which is 32 MiB.
const BLOCK_BYTES: usize = 24 << 20;

/// glibc returns free memory once it exceeds twice the largest block that was ever freed. The
/// tensors of a graph, scene or batch together exceed that, so each would be faulted in afresh.
/// Freeing one larger block, which is never touched, ends this. Other allocators ignore it.
pub fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(BLOCK_BYTES)));
}
