//! Going on from a saved place.

use dualrate_data::{
    Epoch, EpochOptions, EpochReport, ErrorKind, Loader, ResumePoint, Statistics, Tail, Tokenizer,
};

use crate::support::{
    assert_fails, dataset, fixture, fixture_text, in_memory, indices, loader, options, sound_scene,
    statistics, tokenizer,
};

fn plan() -> EpochOptions {
    EpochOptions::new().batch_size(2)
}

fn point_after(batches: usize, loader: &Loader, plan: &EpochOptions) -> ResumePoint {
    let mut epoch = loader.epoch(plan).unwrap();
    let last = epoch.nth(batches - 1).unwrap().unwrap();
    assert_eq!(last.resume_point(), Some(&epoch.resume_point()));
    epoch.resume_point()
}

#[test]
fn a_saved_point_gives_the_rest_of_its_epoch() {
    let loader = loader(dataset(), &options());
    let file = tempfile::NamedTempFile::new().unwrap();
    point_after(1, &loader, &plan().epoch(6))
        .save(&file)
        .unwrap();
    let resumed = loader.resume(&ResumePoint::open(&file).unwrap(), &plan());

    let (mut actual, mut expected) = (EpochReport::new(&loader), EpochReport::new(&loader));
    resumed.unwrap().for_each(|b| actual.add(&b.unwrap()));
    let whole = loader.epoch(&plan().epoch(6)).unwrap();
    whole.skip(1).for_each(|b| expected.add(&b.unwrap()));
    assert_eq!((actual.batches(), actual), (2, expected));
}

#[test]
fn the_world_size_may_change_if_the_global_batch_does_not() {
    let loader = loader(in_memory(vec![sound_scene(); 12]), &options());
    let (one, two) = (plan().batch_size(4), plan().world_size(2));
    let point = point_after(1, &loader, &one);
    assert_eq!(point, point_after(1, &loader, &two.clone().rank(1)));

    let steps = |epoch: Epoch| epoch.map(|b| indices(&b.unwrap())).collect::<Vec<_>>();
    let resume = |plan| steps(loader.resume(&point, &plan).unwrap());
    let ranks = resume(two.clone()).into_iter().zip(resume(two.rank(1)));
    let interleaved: Vec<_> = ranks.map(|(a, b)| vec![a[0], b[0], a[1], b[1]]).collect();
    assert_eq!(interleaved, loader.plan(&one).unwrap()[1..]);
}

#[test]
fn the_end_of_a_longer_rank_is_the_end_of_a_shorter_one() {
    let loader = loader(dataset(), &options());
    let uneven = EpochOptions::new().world_size(2).tail(Tail::Uneven);
    let point = point_after(3, &loader, &uneven);
    assert_eq!(loader.resume(&point, &uneven.rank(1)).unwrap().count(), 0);
}

#[test]
fn other_data_or_settings_are_refused() {
    let original = loader(dataset(), &options());
    let point = point_after(1, &original, &plan());
    let assert_refused = |loader: Loader, plan: EpochOptions, part: &str| {
        let words = format!("resume: the {part} changed");
        assert_fails(
            loader.resume(&point, &plan),
            ErrorKind::InvalidArgument,
            &words,
        );
    };
    let with = |tokenizer, statistics, pad| {
        Loader::new(dataset(), tokenizer, statistics, pad, &options()).unwrap()
    };

    let fewer = dataset().without(["b.npz"]).unwrap();
    assert_refused(loader(fewer, &options()), plan(), "scene names");
    let other = Tokenizer::open(fixture("tokenizers/metaspace.json")).unwrap();
    assert_refused(with(other, statistics(), 0), plan(), "tokenizer");
    let unit = Statistics::new([0.0; 6], [1.0; 6], [0.0; 6], [1.0; 6]).unwrap();
    assert_refused(with(tokenizer(), unit, 0), plan(), "statistics");
    assert_refused(with(tokenizer(), statistics(), 1), plan(), "settings");
    for options in [
        options().seed(1),
        options().min_ctx_frames(2),
        options().tick_k(9),
        options().max_ctx_tokens(701),
        options().deterministic(true),
        options().position_ids(true),
        options().pad_to_multiple_of(8),
        options().pad_right(true),
        options().tick_targets(true),
        options().samples_per_scene(2),
    ] {
        assert_refused(loader(dataset(), &options), plan(), "settings");
    }
    for plan in [
        plan().batch_size(3),
        plan().world_size(2),
        plan().shuffle(false),
        plan().tail(Tail::Drop),
        plan().drop_last(true),
    ] {
        assert_refused(original.clone(), plan, "settings");
    }
    let general = with(tokenizer().without_fast_path(), statistics(), 0);
    assert!(general.resume(&point, &plan().threads(1)).is_ok());
}

#[test]
fn a_later_version_is_refused_however_it_was_read() {
    let loader = loader(dataset(), &options());
    let mut json = serde_json::to_value(point_after(1, &loader, &plan())).unwrap();
    json["version"] = 2.into();
    let read = ResumePoint::from_reader(json.to_string().as_bytes());
    assert_fails(read, ErrorKind::Unsupported, "version 2");
    let resumed = loader.resume(&serde_json::from_value(json).unwrap(), &plan());
    assert_fails(resumed, ErrorKind::Unsupported, "version 2");
}

#[test]
fn stored_truncation_and_padding_are_no_change_of_the_tokenizer() {
    let plain = fixture_text("tokenizers/qwen.json");
    let after_a_call = plain
        .replace(r#""truncation":null"#, r#""truncation":{"max_length": 9}"#)
        .replace(r#""padding":null"#, r#""padding":{"pad_id": 0}"#);
    assert!(after_a_call.contains("max_length") && after_a_call.contains("pad_id"));
    let tokenizer = Tokenizer::from_reader(after_a_call.as_bytes()).unwrap();
    let called = Loader::new(dataset(), tokenizer, statistics(), 0, &options()).unwrap();
    let point = point_after(1, &loader(dataset(), &options()), &plan());
    assert_eq!(point_after(1, &called, &plan()), point);

    // Release 0.1 stored the checksum of the whole text.
    let mut stored = serde_json::to_value(&point).unwrap();
    stored["fingerprint"]["tokenizer"] = crc32fast::hash(after_a_call.as_bytes()).into();
    let resumed = called.resume(&serde_json::from_value(stored).unwrap(), &plan());
    assert_eq!(resumed.unwrap().resume_point(), point);
}
