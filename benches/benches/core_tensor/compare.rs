//! Comparing tensors in memory and in files. Throughput counts the bytes of both sides.

use core_tensor::half::{bf16, f16};
use core_tensor::{
    DiffOptions, Element, SafetensorsWriter, Tensor, TensorFile, Tolerance, compare, diff,
};
use criterion::{Criterion, Throughput};

const SIDE: usize = 2048;
/// Every second actual element is larger by this, which each dtype holds exactly.
const STEP: f32 = 0.25;

fn pair<T: Element>(convert: fn(f32) -> T) -> [Tensor; 2] {
    [STEP, 0.0].map(|step| {
        let values = (0..SIDE * SIDE).map(|i| convert((i % 7) as f32 + (i % 2) as f32 * step));
        Tensor::from_vec([SIDE, SIDE], values.collect()).unwrap()
    })
}

fn both_sides(tensor: &Tensor) -> Throughput {
    Throughput::Bytes((2 * tensor.len() * tensor.dtype().size()) as u64)
}

pub(crate) fn benchmarks(criterion: &mut Criterion) {
    let loose = Tolerance::new().atol(STEP.into());
    let floats = pair(|x| x);
    let mut group = criterion.benchmark_group("compare");
    for (name, [actual, expected], tolerance, mismatches) in [
        ("float32", floats.clone(), loose, 0),
        ("bfloat16", pair(bf16::from_f32), loose, 0),
        ("float16", pair(f16::from_f32), loose, 0),
        (
            "float32, transposed",
            floats.each_ref().map(Tensor::transpose),
            loose,
            0,
        ),
        (
            "float32, half failing",
            floats.clone(),
            Tolerance::new(),
            SIDE * SIDE / 2,
        ),
    ] {
        group.throughput(both_sides(&actual));
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let comparison = compare(&actual, &expected, &tolerance).unwrap();
                assert_eq!(comparison.mismatches(), Some(mismatches as u64));
                assert_eq!(comparison.mean_abs(), Some(f64::from(STEP) / 2.0));
            });
        });
    }

    let folder = tempfile::tempdir().unwrap();
    let paths = ["actual", "expected"].map(|name| folder.path().join(name));
    group.throughput(both_sides(&floats[0]));
    for (path, tensor) in paths.iter().zip(floats) {
        SafetensorsWriter::new()
            .tensor("weight", tensor)
            .save(path)
            .unwrap();
    }
    group.bench_function("float32 files", |bencher| {
        bencher.iter(|| {
            let [actual, expected] = paths.each_ref().map(|path| TensorFile::open(path).unwrap());
            assert!(
                diff(&actual, &expected, &DiffOptions::new().tolerance(loose))
                    .unwrap()
                    .passed()
            );
        });
    });
    group.finish();
}
