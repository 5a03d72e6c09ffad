//! Writes a compact dataset from the format's description alone, so that any bytes can be given
//! sound checksums. The fuzzer uses it too.

use std::fs;
use std::path::Path;

use serde_json::json;

/// Writes a manifest and one shard that holds `records`.
pub(crate) fn seal(folder: &Path, records: &[impl AsRef<[u8]>]) {
    seal_as(1, folder, records);
}

/// In format 2, `records` are blocks of one graph each.
pub(crate) fn seal_as(version: usize, folder: &Path, records: &[impl AsRef<[u8]>]) {
    let (mut data, mut index) = (Vec::<u8>::new(), Vec::new());
    for (record, graphs) in records.iter().zip(1_u64..) {
        data.extend(record.as_ref());
        index.extend((data.len() as u64).to_le_bytes());
        index.extend(u64::from(crc32fast::hash(record.as_ref())).to_le_bytes());
        if version == 2 {
            index.extend(graphs.to_le_bytes());
        }
    }
    let (split, end) = (data.len(), data.len() + index.len());
    let tensors = json!({
        "records": {"dtype": "U8", "shape": [split], "data_offsets": [0, split]},
        "index": {"dtype": "U64", "shape": [records.len(), version + 1], "data_offsets": [split, end]},
    });
    let tensors = tensors.to_string().into_bytes();
    let header = [&(tensors.len() as u64).to_le_bytes()[..], &tensors].concat();

    let shard = json!({
        "file": "only.safetensors",
        "num_graphs": records.len(),
        "num_blocks": (version == 2).then_some(records.len()),
        "bytes": header.len() + end,
        "crc32": crc32fast::hash(&[&header[..], &index].concat()),
    });
    let manifest = json!({
        "format": "assay-compact-graphs",
        "version": version,
        "cutoff": 6,
        "num_graphs": records.len(),
        "shards": [shard],
    });
    fs::write(
        folder.join("only.safetensors"),
        [header, data, index].concat(),
    )
    .unwrap();
    fs::write(folder.join("manifest.json"), manifest.to_string()).unwrap();
}

/// A record with this JSON header, followed by `payload`.
pub(crate) fn record(header: &[u8], payload: &[u8]) -> Vec<u8> {
    [&(header.len() as u32).to_le_bytes(), header, payload].concat()
}

/// A block with this JSON header, which is not deflated, followed by `streams`.
pub(crate) fn block(header: &[u8], streams: &[u8]) -> Vec<u8> {
    [
        &(header.len() as u32).to_le_bytes()[..],
        &record(header, streams),
    ]
    .concat()
}
