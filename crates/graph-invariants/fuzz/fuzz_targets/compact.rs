//! The compact form. The input is parts separated by `@@@@`: a manifest and its shard, or else
//! each record's or block's header and payload in turn, which then get sound checksums.

#![no_main]

mod common;
#[path = "../../tests/it/forge.rs"]
mod forge;

use std::fs;

use graph_invariants::Dataset;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    match parts(input)[..] {
        [manifest, shard] if manifest.windows(6).any(|word| word == b"format") => {
            fs::write(folder.path().join("manifest.json"), manifest).unwrap();
            fs::write(folder.path().join("shard-00000.safetensors"), shard).unwrap();
        }
        ref parts if parts[0].windows(8).any(|word| word == b"outlines") => {
            let block = |pair: &[&[u8]]| forge::block(pair[0], pair[pair.len() - 1]);
            let blocks: Vec<_> = parts.chunks(2).map(block).collect();
            forge::seal_as(2, folder.path(), &blocks);
        }
        ref parts => {
            let record = |pair: &[&[u8]]| forge::record(pair[0], pair[pair.len() - 1]);
            forge::seal(
                folder.path(),
                &parts.chunks(2).map(record).collect::<Vec<_>>(),
            );
        }
    }
    if let Ok(dataset) = Dataset::open(folder.path()) {
        common::exercise(&dataset);
    }
});

fn parts(mut input: &[u8]) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    while let Some(end) = input.windows(4).position(|window| window == b"@@@@") {
        parts.push(&input[..end]);
        input = &input[end + 4..];
    }
    parts.push(input);
    parts
}
