//! Tunes the allocator, which is the binary's business and not the library's.

/// Below the largest block to which glibc adapts, which is 32 MiB.
const BLOCK_BYTES: usize = 24 << 20;

/// glibc returns free memory once it exceeds twice the largest block that was ever freed. A graph's
/// tensors together exceed that, so each graph would be faulted in afresh, at a fifth of the total
/// time. Freeing one larger block, which is never touched, ends this. Other allocators ignore it.
pub(crate) fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(BLOCK_BYTES)));
}
