//! Several samples from a scene, other layouts, and batches of chosen frames.

use core_tensor::random::Generator;
use dualrate_data::{
    Batch, Collator, EpochOptions, ErrorKind, LoaderOptions, Moment, Tail, Tensor,
};

use crate::support::{
    assert_fails, dataset, empty_scene, in_memory, loader, options, sound_scene, statistics,
    tokenizer, with_frames,
};

fn collator(options: &LoaderOptions) -> Collator {
    Collator::new(tokenizer(), statistics(), 0, options).unwrap()
}

fn tensor<'a>(batch: &'a Batch, wanted: &str) -> &'a Tensor {
    batch.tensors().find(|(name, _)| *name == wanted).unwrap().1
}

fn floats(tensor: &Tensor) -> Vec<f32> {
    tensor.values().unwrap().to_vec()
}

#[test]
fn further_samples_are_the_next_draws_of_the_scenes_generator() {
    let scenes = in_memory(vec![with_frames(empty_scene("", &[0]), 200); 2]);
    let loader = loader(
        scenes,
        &options().deterministic(true).seed(5).samples_per_scene(3),
    );
    let plan = EpochOptions::new().shuffle(false).batch_size(9);
    let batch = loader.epoch(&plan).unwrap().next().unwrap().unwrap();

    let mut expected = Vec::new();
    for index in 0..2 {
        let mut random = Generator::new(5 + index as u128);
        let mut draw = |range| random.integers(range).unwrap() as usize;
        expected.extend([(); 3].map(|()| [index, draw(3..199), draw(0..4)]));
    }
    let drawn = batch
        .samples()
        .iter()
        .map(|s| [s.index(), s.t(), s.delta()]);
    assert_eq!(drawn.collect::<Vec<_>>(), expected);
    assert_fails(
        loader.batch(0, &[6]),
        ErrorKind::InvalidArgument,
        "6 samples",
    );
}

#[test]
fn ranks_share_all_the_samples_and_the_first_draw_is_the_usual_one() {
    let several = loader(dataset(), &options().samples_per_scene(4));
    let plan = EpochOptions::new().world_size(3).tail(Tail::Uneven);
    let share = |rank| several.plan(&plan.clone().rank(rank)).unwrap().concat();
    let mut all: Vec<_> = (0..3).flat_map(share).collect();
    all.sort_unstable();
    assert!(all.into_iter().eq(0..20));

    let usual = loader(dataset(), &options()).batch(2, &[0, 4]).unwrap();
    assert_eq!(
        several.batch(2, &[0, 16]).unwrap().samples(),
        usual.samples()
    );
}

#[test]
fn padding_on_the_right_turns_each_row_round() {
    let options = options().position_ids(true).pad_to_multiple_of(64);
    let batch = |options| loader(dataset(), &options).batch(0, &[1, 4]).unwrap();
    let (left, right) = (batch(options.clone()), batch(options.pad_right(true)));
    for name in ["input_ids", "attention_mask", "position_ids"] {
        let mut rows = tensor(&left, name).values::<i64>().unwrap().to_vec();
        let len = left.input_ids().shape()[1];
        for (row, sample) in rows.chunks_mut(len).zip(left.samples()) {
            row.rotate_right(sample.tokens());
        }
        assert_eq!(tensor(&right, name).values::<i64>().unwrap()[..], rows);
    }
    assert!(!left.input_ids().is_identical(right.input_ids()));
}

#[test]
fn chosen_frames_give_the_loaders_tensors() {
    let drawn = loader(dataset(), &options())
        .batch(1, &[0, 1, 2, 3, 4])
        .unwrap();
    let scenes: Vec<_> = dataset().iter().map(Result::unwrap).collect();
    let pairs = scenes.iter().zip(drawn.samples());
    let moments = pairs.map(|(scene, s)| Moment::new(scene).frame(s.t()).staleness(s.staleness()));
    let chosen = collator(&options())
        .batch(&moments.collect::<Vec<_>>())
        .unwrap();
    for (name, expected) in drawn.tensors() {
        assert!(tensor(&chosen, name).is_identical(expected), "{name}");
    }
}

#[test]
fn a_live_scene_has_no_target_and_needs_one_frame() {
    let (scene, collator) = (sound_scene().prefix(1).unwrap(), collator(&options()));
    let batch = collator.batch(&[Moment::new(&scene)]).unwrap();
    assert_eq!(floats(batch.target_delta()), [0.0; 12]);

    let bare = scene.prefix(0).unwrap();
    for (moment, words) in [
        (Moment::new(&bare), "row 1: the scene has no frames"),
        (Moment::new(&scene).frame(1), "out of range"),
        (Moment::new(&scene).staleness(1), "cannot end"),
    ] {
        let outcome = collator.batch(&[Moment::new(&scene), moment]);
        assert_fails(outcome, ErrorKind::InvalidArgument, words);
    }
}

#[test]
fn tick_targets_are_those_of_the_frames_after_the_context() {
    let (wide, narrow) = (sound_scene(), with_frames(empty_scene("", &[0]), 9));
    let at = |frames: [usize; 2]| {
        [
            Moment::new(&wide).frame(frames[0]),
            Moment::new(&narrow).frame(frames[1]),
        ]
    };
    let collator = collator(&options().tick_k(3).tick_targets(true));
    let batch = collator.batch(&at([3, 1])).unwrap();
    let mask = tensor(&batch, "tick_mask").values::<bool>().unwrap();
    assert_eq!(mask[..], [true, true, false, true, true, true]);

    for (name, single) in [("tick_state", "cur_state"), ("tick_delta", "target_delta")] {
        let rows = |frames| floats(tensor(&collator.batch(&at(frames)).unwrap(), single));
        let [first, second, third] = [[3, 1], [4, 2], [4, 3]].map(rows);
        let expected = [
            &first[..12],
            &second[..12],
            &[0.0; 12],
            &first[12..],
            &second[12..],
            &third[12..],
        ];
        assert_eq!(tensor(&batch, name).shape()[..], [2, 3, 2, 6]);
        assert_eq!(floats(tensor(&batch, name)), expected.concat());
    }
}

#[test]
fn only_annotated_batches_store_the_count_and_the_types() {
    let metadata = |options: LoaderOptions| {
        let scenes = in_memory(vec![with_frames(empty_scene("Type: pong\n", &[0]), 6); 3]);
        let mut epoch = loader(scenes, &options)
            .epoch(&EpochOptions::new())
            .unwrap();
        let (batch, file) = (
            epoch.next().unwrap().unwrap(),
            tempfile::NamedTempFile::new().unwrap(),
        );
        assert_eq!(batch.samples()[0].scenario_type(), Some("pong"));
        batch.save(&file).unwrap();
        String::from_utf8_lossy(&std::fs::read(&file).unwrap()).replace('\\', "")
    };
    let (plain, annotated) = (metadata(options()), metadata(options().annotate(true)));
    assert!(!plain.contains("batch_count") && !plain.contains("pong"));
    assert!(
        annotated.contains(r#""batch_count":3"#) && annotated.contains(r#""scenario_type":"pong""#)
    );
}

#[test]
fn padding_past_the_budget_is_told() {
    let warnings = |multiple| {
        loader(dataset(), &options().pad_to_multiple_of(multiple))
            .warnings()
            .to_vec()
    };
    assert!(warnings(64).concat().ends_with("a row 704 ids long"));
    assert!(warnings(35).is_empty());
}

#[test]
fn an_epoch_that_drops_every_sample_is_refused() {
    let (loader, kind) = (loader(dataset(), &options()), ErrorKind::InvalidArgument);
    let short = EpochOptions::new()
        .world_size(2)
        .batch_size(4)
        .drop_last(true);
    assert_fails(
        loader.epoch(&short),
        kind,
        "no batches: this rank has 3 samples",
    );
    let many_ranks = EpochOptions::new().world_size(6).rank(5);
    assert_fails(
        loader.epoch(&many_ranks.clone().tail(Tail::Drop)),
        kind,
        "--tail drop",
    );
    assert_eq!(
        loader
            .epoch(&many_ranks.tail(Tail::Uneven))
            .unwrap()
            .count(),
        0
    );
}
