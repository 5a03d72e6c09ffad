//! The hot paths of dualrate-data: parsing scenes, caching, tokenizing, fitting and whole epochs.

mod data;
#[path = "../settings.rs"]
mod settings;

use std::fs;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use dualrate_data::{
    CacheOptions, CheckOptions, Dataset, EpochOptions, EpochReport, FitOptions, Loader,
    LoaderOptions, Scene, Tokenizer, build_cache, check, fit,
};

use crate::data::{FRAMES, OBJECTS};

const SCENES: u64 = 32;

fn scene_files(criterion: &mut Criterion) {
    let scene = data::scene(0);
    let text = data::scene_file(&scene);
    let last_frame = scene.states(FRAMES - 1).unwrap();
    let mut group = criterion.benchmark_group("scene_file");
    group.throughput(Throughput::Bytes(text.len() as u64));

    // A space before each record takes it from the scanner to serde_json.
    let indented = text.replace('\n', "\n ");
    for (name, text) in [("parse", &text), ("parse_other_layout", &indented)] {
        let parse = || Scene::from_reader(text.as_bytes()).unwrap();
        group.bench_function(name, |b| {
            b.iter(|| assert_eq!(parse().states(FRAMES - 1).unwrap(), last_frame));
        });
    }

    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("scene.jsonl");
    fs::write(&input, &text).unwrap();
    group.bench_function("cache", |b| {
        b.iter(|| {
            let report = build_cache([&input], &folder, &CacheOptions::new()).unwrap();
            assert_eq!(
                (report.frames(), report.text_mismatches()),
                (FRAMES as u64, 0)
            );
        });
    });
}

fn frame_ids(criterion: &mut Criterion) {
    let (scene, fast) = (data::scene(0), data::tokenizer());
    let whole = |frame| {
        fast.encode(&(scene.frame_text(frame).unwrap() + "\n"))
            .unwrap()
    };
    let expected: Vec<_> = (0..20).map(whole).collect();
    let mut group = criterion.benchmark_group("frame_ids");
    group.throughput(Throughput::Elements(expected.concat().len() as u64));

    let general = fast.clone().without_fast_path();
    for (name, tokenizer) in [("pieces", &fast), ("general", &general)] {
        group.bench_function(name, |b| {
            b.iter(|| {
                for (frame, ids) in expected.iter().enumerate() {
                    assert_eq!(&tokenizer.encode_frame(&scene, frame).unwrap(), ids);
                }
            });
        });
    }
}

fn whole_cache(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..SCENES {
        let path = folder.path().join(format!("{seed}.npz"));
        data::scene(seed).save(path).unwrap();
    }
    let (dataset, tokenizer) = (Dataset::open(&folder).unwrap(), data::tokenizer());
    let mut group = criterion.benchmark_group("scenes");
    group.throughput(Throughput::Elements(SCENES));

    let fitted = || fit(&dataset, &FitOptions::new()).unwrap();
    let rows = SCENES * ((FRAMES - 1) * OBJECTS) as u64;
    group.bench_function("fit", |b| {
        b.iter(|| assert_eq!(fitted().count(), Some(rows)))
    });

    let options = CheckOptions::new().tokenizer(tokenizer.clone());
    group.bench_function("check", |b| {
        b.iter(|| assert!(check(&dataset, &options).unwrap().passed()));
    });

    let options = LoaderOptions::new().max_ctx_tokens(8192);
    let loader = |t: Tokenizer| Loader::new(dataset.clone(), t, fitted(), 0, &options).unwrap();
    let expected = checksum(&loader(tokenizer.clone().without_fast_path()));
    let fast = loader(tokenizer);
    group.bench_function("epoch", |b| {
        b.iter(|| assert_eq!(checksum(&fast), expected))
    });
}

fn checksum(loader: &Loader) -> u32 {
    let mut report = EpochReport::new(loader);
    for batch in loader.epoch(&EpochOptions::new().batch_size(4)).unwrap() {
        report.add(&batch.unwrap());
    }
    report.crc32()
}

criterion_group! {
    name = benches;
    config = settings::short_runs();
    targets = scene_files, frame_ids, whole_cache
}
criterion_main!(benches);
