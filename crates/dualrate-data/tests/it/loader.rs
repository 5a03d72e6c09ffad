//! Samples and batches, against NumPy and the tokenizers package.

use dualrate_data::{
    Batch, BatchStream, EpochOptions, EpochReport, ErrorKind, Loader, LoaderOptions, Scene, Tensor,
};
use serde_json::{Value, json};

use crate::support::{
    assert_fails, dataset, fixture_json, in_memory, loader, on_threads, options, statistics,
    tokenizer, with_frames,
};

/// Runs an epoch as `expected.json` describes one, and describes it in the same way.
fn rerun(run: &Value, make_loader: impl Fn(&LoaderOptions) -> Loader, threads: usize) -> Value {
    let [seed, epoch] = ["seed", "epoch"].map(|key| run[key].as_u64().unwrap());
    let deterministic = run["deterministic"] == true;
    let loader = make_loader(&options().seed(seed).deterministic(deterministic));
    let plan = EpochOptions::new().epoch(epoch).batch_size(2);

    let (mut report, mut samples) = (EpochReport::new(&loader), Vec::new());
    for batch in loader.epoch(&plan.threads(threads)).unwrap() {
        let batch = batch.unwrap();
        report.add(&batch);
        for sample in batch.samples() {
            samples.push([sample.index(), sample.t(), sample.delta(), sample.ctx_end()]);
            assert_eq!(sample.staleness(), sample.t() - sample.ctx_end());
        }
    }
    json!({
        "seed": seed, "epoch": epoch, "deterministic": deterministic,
        "samples": samples, "tokens": report.tokens(), "crc32": report.crc32(),
    })
}

fn assert_epochs_match(make_loader: impl Fn(&LoaderOptions) -> Loader, threads: usize) {
    for run in fixture_json("expected.json")["epochs"].as_array().unwrap() {
        assert_eq!(&rerun(run, &make_loader, threads), run);
    }
}

fn rows(tensor: &Tensor) -> Vec<Vec<i64>> {
    let values = tensor.values::<i64>().unwrap();
    values.chunks(tensor.shape()[1]).map(Vec::from).collect()
}

fn assert_identical(a: &Batch, b: &Batch) {
    assert_eq!(a.samples(), b.samples());
    assert!(
        a.tensors()
            .zip(b.tensors())
            .all(|(a, b)| a.1.is_identical(b.1))
    );
}

#[test]
fn epochs_are_numpys_on_any_number_of_threads() {
    for threads in [1, 2, 8] {
        assert_epochs_match(|options| loader(dataset(), options), threads);
    }
}

#[test]
fn epochs_are_numpys_without_the_fast_path() {
    let general = tokenizer().without_fast_path();
    let make = |options: &_| Loader::new(dataset(), general.clone(), statistics(), 0, options);
    assert_epochs_match(|options| make(options).unwrap(), 2);
}

#[test]
fn epochs_are_numpys_from_memory() {
    let scenes = in_memory((0..5).map(|index| Scene::clone(&dataset().scene(index).unwrap())));
    assert_epochs_match(|options| loader(scenes.clone(), options), 2);
}

#[test]
fn a_single_batch_is_the_epochs_on_any_number_of_threads() {
    let loader = loader(dataset(), &options());
    let plan = EpochOptions::new().epoch(4).batch_size(5);
    let streamed = loader.epoch(&plan).unwrap().next().unwrap().unwrap();
    let indices = &loader.plan(&plan).unwrap()[0];
    for threads in [1, 2, 8] {
        let batch = on_threads(threads, || loader.batch(4, indices)).unwrap();
        assert_identical(&batch, &streamed);
    }
}

#[test]
fn padding_is_on_the_left_and_positions_count_from_each_context() {
    let options = options().position_ids(true).pad_to_multiple_of(64);
    let loader = Loader::new(dataset(), tokenizer(), statistics(), 9, &options).unwrap();
    let batch = loader.batch(0, &[1, 4]).unwrap();
    let tokens = [0, 1].map(|row| batch.samples()[row].tokens());
    let len = tokens[0].max(tokens[1]).next_multiple_of(64);

    for (row, tokens) in tokens.into_iter().enumerate() {
        let padded = |pad, values: Vec<i64>| [vec![pad; len - tokens], values].concat();
        let ids = &rows(batch.input_ids())[row];
        assert_eq!(*ids, padded(9, ids[len - tokens..].to_vec()));
        assert_eq!(
            rows(batch.attention_mask())[row],
            padded(0, vec![1; tokens])
        );
        let positions = padded(0, (0..tokens as i64).collect());
        assert_eq!(rows(batch.position_ids().unwrap())[row], positions);
    }
    assert_eq!(batch.static_features().shape()[..], [2, 5, 3]);
}

#[test]
fn a_scene_may_have_no_static_features() {
    let features = Tensor::from_vec([1, 0], Vec::<f32>::new()).unwrap();
    let scene = with_frames(Scene::new("", &[0], &features, [0.0; 2], 1.0).unwrap(), 5);
    let batch = loader(in_memory([scene]), &options()).batch(0, &[0, 0]);
    assert_eq!(batch.unwrap().static_features().shape()[..], [2, 1, 0]);
}

#[test]
fn a_stream_holds_each_batchs_file_and_then_a_zero() {
    let batch = loader(dataset(), &options()).batch(0, &[2, 0]).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    batch.save(&file).unwrap();
    let saved = core_tensor::TensorFile::open(&file).unwrap();
    assert!(
        batch
            .tensors()
            .all(|(name, t)| saved.read(name).unwrap().is_identical(t))
    );

    let mut stream = BatchStream::new(Vec::new());
    stream.write(&batch).unwrap();
    stream.write(&batch).unwrap();
    let bytes = std::fs::read(&file).unwrap();
    let record = [&(bytes.len() as u64).to_le_bytes(), &bytes[..]].concat();
    assert!(stream.finish().unwrap() == [&record, &record, &[0; 8][..]].concat());
}

#[test]
fn impossible_settings_are_refused() {
    let kind = ErrorKind::InvalidArgument;
    let new = |pad, options| Loader::new(dataset(), tokenizer(), statistics(), pad, &options);
    assert_fails(new(0, options().min_ctx_frames(0)), kind, "min_ctx_frames");
    assert_fails(new(0, options().tick_k(0)), kind, "tick_k");
    assert_fails(new(0, options().tick_k(usize::MAX)), kind, "tick_k");
    assert_fails(new(0, options().pad_to_multiple_of(0)), kind, "multiple");
    assert_fails(new(100_000, options()), kind, "pad id 100000");

    let loader = new(0, options()).unwrap();
    assert_fails(loader.batch(0, &[0, 5]), kind, "index 5");
    assert_fails(loader.batch(0, &[]), kind, "at least one");
}
