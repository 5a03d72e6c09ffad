//! Uses the whole public API. Lines are only ever added here: a release that must change one has
//! broken its users.

use std::borrow::Cow;
use std::fmt::Debug;
use std::fs::File;
use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::sync::Arc;

use dualrate_data::{
    Batch, BatchStream, CacheOptions, CacheReport, CheckOptions, CheckReport, Context,
    ContextOptions, DType, Dataset, Element, Epoch, EpochOptions, EpochReport, Error, ErrorKind,
    FitOptions, Loader, LoaderOptions, Monitor, Position, Precision, Problem, ProblemKind,
    Progress, Result, ResumePoint, SampleInfo, Scene, Shape, Shard, Statistics, Tail, Tensor,
    Tokenizer, Unit, build_cache, check, fit, ndarray, read_scene_names,
};
use serde_json::{Value, json};

use crate::support::fixture;

fn monitor() -> Monitor {
    Monitor::new(|progress: Progress| {
        assert_eq!(progress.unit(), Unit::Items);
        ControlFlow::Continue(())
    })
}

fn assert_has_fields(value: &impl serde::Serialize, fields: &str) {
    let document: Value = json!(value);
    for field in fields.split(' ') {
        assert!(document.get(field).is_some(), "{field} in {document}");
    }
}

#[test]
fn types_cross_threads() {
    fn shared<T: Send + Sync + Debug + 'static>() {}
    fn cloned<T: Send + Sync + Debug + Clone + 'static>() {}
    fn defaulted<T: Send + Sync + Debug + Clone + Default>() {}
    shared::<(Epoch, BatchStream<File>)>();
    cloned::<(Batch, CacheReport, CheckReport, Context, Dataset, Error)>();
    cloned::<(EpochReport, Loader, Problem, ProblemKind, ResumePoint)>();
    cloned::<(SampleInfo, Scene, Statistics, Tokenizer)>();
    defaulted::<(CacheOptions, CheckOptions, ContextOptions, EpochOptions)>();
    defaulted::<(FitOptions, LoaderOptions, Precision, Tail)>();
}

#[test]
fn scenes_and_contexts() -> Result<()> {
    let features = Tensor::from(ndarray::array![[1.0_f32, 8.0]]);
    let states = Tensor::from(ndarray::Array3::<f64>::zeros((1, 1, 6)));
    let mut scene =
        Scene::new("Hi\n", &[4], &features, [0.0, -981.0], 0.5)?.with_states(&states)?;
    scene.push_frame(&[[1.0; 6]])?;
    assert_eq!((scene.header_text(), scene.ids()), ("Hi\n", &[4_i128][..]));
    let sizes: [usize; 3] = [
        scene.frame_count(),
        scene.object_count(),
        scene.static_width(),
    ];
    assert_eq!(
        (sizes, scene.static_features()),
        ([2, 1, 2], &[1_f32, 8.][..])
    );
    assert_eq!((scene.gravity(), scene.dt()), ([0.0, -981_f64], 0.5_f64));
    assert_eq!(scene.gravity_dt(), [0_f32, -1.0, 30.0]);
    assert_eq!(scene.states(1)?, vec![[1_f64; 6]]);

    let path = tempfile::NamedTempFile::new()?;
    scene.save(&path)?;
    assert_eq!(Scene::open(&path)?, Scene::from_reader(File::open(&path)?)?);

    let tokenizer = Tokenizer::from_reader(File::open(fixture("tokenizers/qwen.json"))?)?;
    let ids: Vec<u32> = tokenizer.encode(&(scene.frame_text(1)? + "\n"))?;
    assert_eq!(tokenizer.encode_frame(&scene, 1)?, ids);
    let options = ContextOptions::new()
        .max_ctx_tokens(999)
        .allow_empty_context(false);
    let context: Context = tokenizer.context(&scene, 1, &options)?;
    let (frames, ids): (Range<usize>, &[u32]) = (context.frames(), context.input_ids());
    assert!(frames == (0..2) && ids.len() < context.text(&scene)?.len());
    assert!(tokenizer.without_fast_path().slow_reason().is_some());
    Ok(())
}

#[test]
fn caching_and_checking() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let options = CacheOptions::new()
        .precision(Precision::F32)
        .precision(Precision::F64);
    let options = options.shard(Shard::default()).monitor(monitor());
    let built: CacheReport = build_cache([fixture("scene.jsonl")], &folder, &options)?;
    assert_eq!(
        [built.scenes(), built.frames(), built.text_mismatches()],
        [1_u64, 2, 0]
    );
    assert_has_fields(&built, "scenes frames text_mismatches");

    let dataset = Dataset::open(&folder)?
        .subset(9, 0)?
        .without(["other.npz"])?;
    let names: Vec<Cow<'_, str>> = dataset.names().collect();
    let scene: Arc<Scene> = dataset.scene(0)?;
    assert_eq!(
        Dataset::from_scenes([("a", Scene::clone(&scene))])?.scene_count(),
        1
    );

    let tokenizer = Tokenizer::open(fixture("tokenizers/qwen.json"))?;
    let options = CheckOptions::new().min_ctx_frames(1).max_ctx_tokens(999);
    let report: CheckReport = check(&dataset, &options.tokenizer(tokenizer).monitor(monitor()))?;
    assert_eq!((report.passed(), report.scenes()), (false, 1_usize));
    assert!(report.counts().eq([(ProblemKind::TooShort, 1_usize)]));
    assert_has_fields(&report, "version passed scenes counts problems");
    let problem: &Problem = &report.problems()[0];
    let line = format!(
        "{}: {}: {}",
        problem.file(),
        problem.kind(),
        problem.message()
    );
    assert_eq!(problem.to_string(), line);
    assert_has_fields(problem, "file kind message");

    report.save(folder.path().join("report.json"))?;
    assert_eq!(read_scene_names(folder.path().join("report.json"))?, names);
    assert!(report.failed_scenes().eq(["scene.npz"]));
    Ok(())
}

#[test]
fn problem_kinds() {
    use ProblemKind::*;
    let of_files = [Unreadable, Schema, TooShort, NoObjects, NonFinite];
    let of_values = [
        DuplicateIds,
        BadDt,
        StaticWidth,
        HeaderOverBudget,
        FrameOverBudget,
    ];
    let names = "unreadable schema too_short no_objects non_finite \
                 duplicate_ids bad_dt static_width header_over_budget frame_over_budget";
    let names: Vec<_> = names.split(' ').collect();
    assert_eq!(json!([of_files, of_values].concat()), json!(names));
}

#[test]
fn normalising() -> Result<()> {
    let fitted = fit(
        &Dataset::open(fixture("cache"))?,
        &FitOptions::new().monitor(monitor()),
    )?;
    let path = tempfile::NamedTempFile::new()?;
    fitted.save(&path)?;
    assert_eq!(Statistics::open(&path)?, fitted);
    assert_eq!(Statistics::from_reader(File::open(&path)?)?, fitted);
    assert_has_fields(
        &fitted,
        "version count state_mean state_std delta_mean delta_std",
    );

    let halve = Statistics::new([0.0; 6], [2.0; 6], [0.0; 6], [2.0; 6])?;
    assert_eq!(halve.count(), None::<u64>);
    assert_eq!([halve.state_mean(), halve.delta_mean()], [[0_f64; 6]; 2]);
    assert_eq!([halve.state_std(), halve.delta_std()], [[2_f64; 6]; 2]);
    let (zero, one, two) = ([0_f32; 6], [1_f32; 6], [2_f32; 6]);
    assert_eq!(
        [halve.normalize_state(zero), halve.normalize_delta(one, one)],
        [zero; 2]
    );
    assert_eq!(
        [halve.denormalize_state(one), halve.denormalize_delta(one)],
        [two; 2]
    );
    assert_eq!(halve.next_state(zero, one), two);
    Ok(())
}

fn loader() -> Result<Loader> {
    let options = LoaderOptions::new()
        .min_ctx_frames(3)
        .tick_k(1)
        .max_ctx_tokens(900)
        .allow_empty_context(false)
        .seed(1_u64)
        .deterministic(false)
        .position_ids(true)
        .pad_to_multiple_of(8);
    let dataset = Dataset::open(fixture("cache"))?;
    let tokenizer = Tokenizer::open(fixture("tokenizers/qwen.json"))?;
    let statistics = Statistics::open(fixture("stats.json"))?;
    Loader::new(dataset, tokenizer, statistics, 0_u32, &options)
}

#[test]
fn batches() -> Result<()> {
    let batch: Batch = loader()?.batch(0_u64, &[1])?;
    let tensors: [&Tensor; 8] = [
        batch.input_ids(),
        batch.attention_mask(),
        batch.cur_state(),
        batch.target_delta(),
        batch.static_features(),
        batch.obj_mask(),
        batch.gravity_dt(),
        batch.position_ids().unwrap(),
    ];
    assert!(
        batch
            .tensors()
            .zip(tensors)
            .all(|((_, a), b)| a.is_identical(b))
    );
    let (dtype, shape): (DType, &Shape) = (tensors[2].dtype(), tensors[2].shape());
    assert_eq!(
        (dtype, &shape[..]),
        (<f32 as Element>::DTYPE, &[1, 1, 6][..])
    );
    assert_eq!(
        (batch.empty_contexts(), batch.resume_point()),
        (0_usize, None)
    );

    let sample: &SampleInfo = &batch.samples()[0];
    assert_eq!((sample.index(), sample.file()), (1, "a10.npz"));
    assert_eq!(
        [sample.t(), sample.delta(), sample.ctx_end()],
        [3_usize, 0, 3]
    );
    assert_eq!(
        [sample.staleness(), sample.frames(), sample.objects()],
        [0_usize, 4, 1]
    );
    assert!(sample.tokens() <= 900_usize);
    assert_has_fields(
        sample,
        "index file t delta ctx_end staleness frames tokens objects",
    );

    batch.save(tempfile::NamedTempFile::new()?)?;
    let mut stream = BatchStream::new(Vec::new());
    stream.write(&batch)?;
    assert!(stream.finish()?.ends_with(&[0; 8]));
    Ok(())
}

#[test]
fn epochs() -> Result<()> {
    let loader = loader()?;
    let _: (&Dataset, &Tokenizer) = (loader.dataset(), loader.tokenizer());
    let _: &Statistics = loader.statistics();
    assert_eq!(
        ["pad".parse::<Tail>()?, "drop".parse()?],
        [Tail::Pad, Tail::Drop]
    );
    let options = EpochOptions::new()
        .epoch(2_u64)
        .batch_size(2)
        .rank(0)
        .world_size(1)
        .shuffle(false)
        .tail(Tail::Uneven)
        .drop_last(true)
        .start_batch(1)
        .threads(1);
    assert_eq!(loader.plan(&options)?, vec![vec![0_usize, 1], vec![2, 3]]);
    let epoch: Epoch = loader.epoch(&options)?;
    let point: ResumePoint = epoch.resume_point();
    assert_eq!(
        (epoch.batch_count(), point.epoch(), point.next_batch()),
        (2, 2, 1)
    );

    let path = tempfile::NamedTempFile::new()?;
    point.save(&path)?;
    assert_eq!(
        ResumePoint::open(&path)?,
        ResumePoint::from_reader(File::open(&path)?)?
    );
    let mut report = EpochReport::new(&loader);
    for batch in loader.resume(&point, &options)? {
        report.add(&batch?);
    }
    assert_eq!(
        [report.batches(), report.samples(), report.empty_contexts()],
        [1_u64, 2, 0]
    );
    assert!(report.fast_path() && report.tokens() > 0_u64 && report.crc32() != 0_u32);
    assert_has_fields(
        &report,
        "batches samples tokens empty_contexts fast_path slow_reason crc32",
    );
    Ok(())
}

#[test]
fn errors() {
    let error: Error = Scene::open("no such file").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Io);
    assert_eq!(error.path(), Some(Path::new("no such file")));
    assert_eq!(
        (error.position(), error.problem()),
        (None::<Position>, None)
    );
    assert!(error.to_string().ends_with(error.message()));
    let back = Error::from(core_tensor::Error::from(error.clone()));
    assert_eq!(
        (&back as &dyn std::error::Error).to_string(),
        error.to_string()
    );
}
