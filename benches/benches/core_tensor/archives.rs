//! Reading archives, beside the zip crate doing the container's share of the same work.

use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::Path;

use core_tensor::TensorFile;
use core_tensor::torch::Checkpoint;
use criterion::{Criterion, Throughput};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const NAMES: [&str; 3] = ["a", "b", "c"];
const POINTS: usize = 4096;
const STORAGES: usize = 20_000;

pub(crate) fn benchmarks(criterion: &mut Criterion) {
    small_npz(criterion, "stored npz", CompressionMethod::Stored);
    small_npz(criterion, "deflated npz", CompressionMethod::Deflated);
    checkpoint_of_many_tensors(criterion);
}

fn write_zip(
    path: &Path,
    method: CompressionMethod,
    members: impl Iterator<Item = (String, Vec<u8>)>,
) {
    let mut writer = ZipWriter::new(File::create(path).unwrap());
    for (name, bytes) in members {
        writer
            .start_file(
                name,
                SimpleFileOptions::default().compression_method(method),
            )
            .unwrap();
        writer.write_all(&bytes).unwrap();
    }
    writer.finish().unwrap();
}

fn small_npz(criterion: &mut Criterion, name: &str, method: CompressionMethod) {
    let values: Vec<f32> = (0..POINTS).map(|i| (i as f32).sin()).collect();
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({POINTS},), }}");
    let mut array = [
        &b"\x93NUMPY\x01\x00\x76\x00"[..],
        format!("{header:117}\n").as_bytes(),
    ]
    .concat();
    array.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    let file = tempfile::NamedTempFile::new().unwrap();
    write_zip(
        file.path(),
        method,
        NAMES
            .iter()
            .map(|name| (format!("{name}.npy"), array.clone())),
    );

    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Bytes((NAMES.len() * array.len()) as u64));
    group.bench_function("core-tensor", |bencher| {
        let mut out = vec![0.0_f32; POINTS];
        bencher.iter(|| {
            let archive = TensorFile::open(file.path()).unwrap();
            for name in NAMES {
                archive.get(name).unwrap().read_into(&mut out).unwrap();
                assert_eq!(out.last(), values.last());
            }
        });
    });
    group.bench_function("zip crate", |bencher| {
        let mut out = Vec::new();
        bencher.iter(|| {
            let mut archive = ZipArchive::new(BufReader::new(file.reopen().unwrap())).unwrap();
            for index in 0..NAMES.len() {
                out.clear();
                archive
                    .by_index(index)
                    .unwrap()
                    .read_to_end(&mut out)
                    .unwrap();
                assert_eq!(out.last(), array.last());
            }
        });
    });
    group.finish();
}

fn checkpoint_of_many_tensors(criterion: &mut Criterion) {
    let mut pickle = b"\x80\x02](".to_vec();
    for key in 0..STORAGES {
        pickle
            .extend(b"ctorch._utils\n_rebuild_tensor_v2\n((U\x07storagectorch\nByteStorage\nU\x05");
        pickle.extend(format!("{key:05}").bytes());
        pickle.extend(b"U\x03cpuK\x04tQK\x00K\x04\x85K\x01\x85\x89}tR");
    }
    pickle.extend(b"e.");
    let storages = (0..STORAGES).map(|key| (format!("a/data/{key:05}"), vec![1; 4]));
    let file = tempfile::NamedTempFile::new().unwrap();
    write_zip(
        file.path(),
        CompressionMethod::Stored,
        storages.chain([("a/data.pkl".to_owned(), pickle)]),
    );

    let mut group = criterion.benchmark_group("checkpoint");
    group.throughput(Throughput::Elements(STORAGES as u64));
    group.bench_function("open and read every tensor", |bencher| {
        bencher.iter(|| {
            let checkpoint = Checkpoint::open(file.path()).unwrap();
            let tensors = checkpoint
                .root()
                .items()
                .unwrap()
                .map(|item| item.tensor().unwrap().unwrap());
            assert_eq!(
                tensors
                    .map(|tensor| tensor.read().unwrap().len())
                    .sum::<usize>(),
                4 * STORAGES
            );
        });
    });
    group.finish();
}
