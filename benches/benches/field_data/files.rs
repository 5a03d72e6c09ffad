//! Reading splits and configurations.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use core_tensor::SafetensorsWriter;
use criterion::{Criterion, Throughput};
use field_data::ndarray::Array3;
use field_data::{
    Config, Generator, PrepareOptions, Split, SplitOptions, SplitSpec, ToTensor, check, prepare,
};
use zip::CompressionMethod;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::{FIELDS, GRID, POINTS, STD, measure, target};

pub(crate) fn benchmarks(criterion: &mut Criterion) {
    split(criterion, "stored", CompressionMethod::STORE);
    split(criterion, "deflated", CompressionMethod::DEFLATE);
    stack(criterion);

    let layer = |index| format!("layer{index}: {{<<: *base, width: {index}, decay: 1.0e-3}}\n");
    let text = format!(
        "base: &base {{bias: on}}\n{}",
        (0..1000).map(layer).collect::<String>()
    );
    measure(
        criterion,
        "config",
        Throughput::Bytes(text.len() as u64),
        || {
            let config: Config = text.parse().unwrap();
            assert!(config.get::<bool>("layer999.bias").unwrap());
        },
    );
}

fn split(criterion: &mut Criterion, name: &str, method: CompressionMethod) {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    write_split(&root.join(name), method);
    let (splits, options) = ([SplitSpec::new(name).count(FIELDS)], SplitOptions::new());
    let bytes = || Throughput::Bytes((3 * FIELDS * POINTS * size_of::<f32>()) as u64);

    measure(criterion, &format!("load {name}"), bytes(), || {
        let split = Split::load(root, &splits[0], &options).unwrap();
        assert_eq!(split.targets()[[200, 7]], target(200, 7));
    });
    measure(criterion, &format!("check {name}"), bytes(), || {
        let report = check(root, &splits, &options).unwrap();
        assert!(report.passed() && report.warnings().is_empty());
    });
    measure(criterion, &format!("prepare {name}"), bytes(), || {
        let out = root.join("out.safetensors");
        let report = prepare(root, &splits[0], &out, &PrepareOptions::new()).unwrap();
        assert_eq!(report.transform().unwrap().std(), STD);
        // Replacing a file would make ext4 write the new one to disk at once.
        fs::remove_file(out).unwrap();
    });
}

fn stack(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let value = |(field, x, y)| f64::from(target(field, x * GRID + y));
    let fields = Array3::from_shape_fn((FIELDS, GRID, GRID), value).to_tensor();
    let writer = SafetensorsWriter::new().tensor("u", fields);
    writer.save(folder.path().join("stack")).unwrap();

    let options = SplitOptions::new().keys("u", "u", None).convert(true);
    for (name, split, step) in [
        ("load stack", "stack", 1),
        ("load strided stack", "stack[:, ::2, ::2]", 2),
    ] {
        let bytes = Throughput::Bytes((2 * FIELDS * POINTS * size_of::<f64>()) as u64);
        measure(criterion, name, bytes, || {
            let split = Split::load(folder.path(), &SplitSpec::new(split), &options).unwrap();
            assert_eq!(split.targets()[[200, 7]], target(200, 7 * step));
        });
    }
}

fn write_split(folder: &Path, method: CompressionMethod) {
    fs::create_dir(folder).unwrap();
    let mut generator = Generator::new(0);
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({POINTS},), }}");
    for field in 0..FIELDS {
        let mut archive =
            ZipWriter::new(File::create(folder.join(format!("{field:04}.npz"))).unwrap());
        let mut add = |name: &str, value: &mut dyn FnMut(usize) -> f32| {
            let mut bytes = [
                &b"\x93NUMPY\x01\x00\x76\x00"[..],
                format!("{header:117}\n").as_bytes(),
            ]
            .concat();
            bytes.extend((0..POINTS).flat_map(|point| value(point).to_le_bytes()));
            archive
                .start_file(
                    name,
                    SimpleFileOptions::default().compression_method(method),
                )
                .unwrap();
            archive.write_all(&bytes).unwrap();
        };
        add("init_value.npy", &mut |_| generator.random_f32());
        add("last_value.npy", &mut |point| target(field, point));
        add("sparse_mask.npy", &mut |_| {
            f32::from(generator.random_f32() < 0.1)
        });
        archive.finish().unwrap();
    }
}
