//! Ranks, tails, and the prefetching iterator.

use std::fs;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use dualrate_data::{BatchFolder, Dataset, EpochOptions, ErrorKind, Loader, Tail};
use serde_json::json;
use tempfile::TempDir;

use crate::support::{
    assert_fails, dataset, fixture_json, in_memory, indices, loader, options, sound_scene,
};

fn in_order() -> EpochOptions {
    EpochOptions::new().shuffle(false)
}

/// A loader over `count` files, which can be removed after they were listed.
fn on_disk(count: usize) -> (TempDir, Loader) {
    let folder = tempfile::tempdir().unwrap();
    for index in 0..count {
        let path = folder.path().join(format!("{index:02}.npz"));
        sound_scene().save(path).unwrap();
    }
    let loader = loader(Dataset::open(&folder).unwrap(), &options());
    (folder, loader)
}

fn remove(folder: &TempDir, index: usize) {
    fs::remove_file(folder.path().join(format!("{index:02}.npz"))).unwrap();
}

#[test]
fn ranks_share_the_scenes_as_torchs_sampler_does() {
    let loader = loader(dataset(), &options());
    for case in fixture_json("expected.json")["shares"].as_array().unwrap() {
        let world_size = case["world_size"].as_u64().unwrap() as usize;
        let tail = case["tail"].as_str().unwrap().parse().unwrap();
        let plan = in_order().world_size(world_size).tail(tail);
        let share = |rank| loader.plan(&plan.clone().rank(rank)).unwrap().concat();
        let shares: Vec<_> = (0..world_size).map(share).collect();
        assert_eq!(json!(shares), case["ranks"], "{case}");
    }
}

#[test]
fn an_uneven_tail_repeats_nothing_and_drop_last_drops_a_short_batch() {
    let loader = loader(dataset(), &options());
    let uneven = || in_order().world_size(2).tail(Tail::Uneven).batch_size(2);
    let plan = |options| loader.plan(&options).unwrap();
    assert_eq!(plan(uneven()), [&[0, 2][..], &[4]]);
    assert_eq!(plan(uneven().rank(1)), [[1, 3]]);
    assert_eq!(plan(uneven().drop_last(true)), [[0, 2]]);
    let huge = in_order().world_size(usize::MAX).batch_size(usize::MAX);
    assert_eq!(plan(huge.rank(7)), [[2]]);
}

#[test]
fn impossible_plans_are_refused() {
    let loader = loader(dataset(), &options());
    for (plan, words) in [
        (in_order().batch_size(0), "batch size"),
        (in_order().world_size(0), "world size"),
        (in_order().rank(2).world_size(2), "rank 2"),
        (in_order().threads(0), "threads"),
        (in_order().start_batch(6), "start batch 6"),
    ] {
        assert_fails(loader.epoch(&plan), ErrorKind::InvalidArgument, words);
    }
    assert_eq!(loader.epoch(&in_order().start_batch(5)).unwrap().count(), 0);
}

#[test]
fn skipped_batches_and_other_ranks_scenes_are_not_read() {
    let (folder, loader) = on_disk(6);
    [0, 1, 2, 4].into_iter().for_each(|i| remove(&folder, i));
    let epoch = loader.epoch(&in_order().rank(1).world_size(2).start_batch(1));
    let seen: Vec<_> = epoch.unwrap().map(|b| indices(&b.unwrap())).collect();
    assert_eq!(seen, [[3], [5]]);
}

#[test]
fn nothing_is_read_before_the_first_batch_is_asked_for() {
    let (folder, loader) = on_disk(1);
    let mut epoch = loader.epoch(&in_order()).unwrap();
    thread::sleep(Duration::from_millis(100));
    remove(&folder, 0);
    assert_fails(epoch.next().unwrap(), ErrorKind::Io, "00.npz");
}

#[test]
fn threads_run_only_a_little_ahead_and_an_error_ends_the_epoch() {
    let (folder, loader) = on_disk(20);
    let mut epoch = loader.epoch(&in_order().threads(2)).unwrap();
    epoch.next().unwrap().unwrap();
    thread::sleep(Duration::from_millis(300));
    // Two threads may by now hold three batches each: those from 1 to 6.
    remove(&folder, 7);

    for index in 1..7 {
        assert_eq!(indices(&epoch.next().unwrap().unwrap()), [index]);
    }
    assert_fails(epoch.next().unwrap(), ErrorKind::Io, "07.npz");
    assert!(epoch.next().is_none());
    assert_eq!(epoch.resume_point().next_batch(), 7);
}

#[test]
fn dropping_the_iterator_ends_its_threads() {
    let dataset = in_memory(vec![sound_scene(); 100]);
    let scene = dataset.scene(0).unwrap();
    let mut epoch = loader(dataset, &options())
        .epoch(&in_order().threads(4))
        .unwrap();
    epoch.next().unwrap().unwrap();
    assert!(Arc::strong_count(&scene) > 1);
    drop(epoch);
    // A thread that still ran would keep the dataset, and so this scene, alive.
    assert_eq!(Arc::strong_count(&scene), 1);
}

#[test]
fn an_earlier_runs_surplus_batches_are_named() {
    let (folder, loader) = (tempfile::tempdir().unwrap(), loader(dataset(), &options()));
    let save = |plan: EpochOptions| {
        let epoch = loader.epoch(&plan).unwrap();
        let files = BatchFolder::open(folder.path().join("new"), &epoch).unwrap();
        epoch.for_each(|batch| files.write(&batch.unwrap()).unwrap());
        files.warnings().concat()
    };
    assert_eq!(save(in_order().world_size(2)), "");
    assert_eq!(save(in_order().world_size(2).rank(1)), "");
    assert_eq!(save(in_order().world_size(2).start_batch(2)), "");
    assert_eq!(save(in_order().epoch(1).batch_size(5)), "");

    let warning = save(in_order().batch_size(3));
    assert!(warning.contains("holds 4 batches"), "{warning}");
    assert!(warning.contains(": epoch0-rank0-batch000002.safetensors, epoch0-rank1-batch000000"));
}
