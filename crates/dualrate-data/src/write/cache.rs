//! Turns the simulator's scene files, and archives of them, into a cache.

use std::path::Path;

use core_tensor::io::{Tracker, Unit};
use core_tensor::support::{try_map, words};
use core_tensor::{Error, Result, escape_controls};

use super::convert::{Content, Outcome, Task};
use crate::read::{Archive, CacheNames, Input, SceneFiles, Splits, cache_name};
use crate::{CacheOptions, CacheReport, Problem};

/// Scenes are converted in rounds, which end at either bound. Two rounds are in memory at a time.
const ROUND_SCENES: usize = 1024;
const ROUND_BYTES: usize = 16 << 20;

/// Converts the simulator's scene files into a cache, by writing `out/STEM.npz` for each of them.
///
/// A path is a scene file, a tar archive of them, or a folder that is searched at any depth for
/// `.jsonl`, `.jsonl.gz`, `.tar.gz`, `.tgz` and `.tar`. Hidden folders are passed over. An archive
/// is streamed, and nothing is unpacked to disk.
///
/// No file is ever partial, and those that were finished stay when another fails.
///
/// ```
/// use dualrate_data::{CacheOptions, build_cache};
///
/// let out = tempfile::tempdir()?;
/// let options = CacheOptions::new().keep_going(true).skip_existing(true);
/// let report = build_cache(["tests/fixtures/scene.jsonl"], &out, &options)?;
/// assert_eq!(report.to_string(), "Cached 1 scene with 2 frames");
/// assert!(report.failures().is_empty() && report.warnings().is_empty());
/// # Ok::<(), dualrate_data::Error>(())
/// ```
///
/// # Errors
/// There are no scenes, two files have one output name, a file cannot be written, or the work is
/// cancelled. Without [`keep_going`](CacheOptions::keep_going), also the first input in sorted order
/// that cannot be read or that fails a check: its frames are misnumbered or have other ids than the
/// header, or it has no objects, a number that is not finite, an id twice or a time step that is
/// not positive.
pub fn build_cache<P: AsRef<Path>>(
    paths: impl IntoIterator<Item = P>,
    out: impl AsRef<Path>,
    options: &CacheOptions,
) -> crate::Result<CacheReport> {
    let paths: Vec<_> = paths.into_iter().map(|p| p.as_ref().to_owned()).collect();
    Ok(build(SceneFiles::find(&paths)?, out.as_ref(), options)?)
}

fn build(found: SceneFiles, out: &Path, options: &CacheOptions) -> Result<CacheReport> {
    let inputs = &found.inputs;
    let mut names = CacheNames::default();
    let mut splits = Splits::between(&inputs[0].path, &inputs[inputs.len() - 1].path);
    for input in inputs {
        splits.note(&input.path);
        if !input.is_archive {
            names.claim(&input.path, &input.path)?;
        }
    }

    let places = (0..inputs.len()).filter(|&place| options.shard.deals(place));
    let share: Vec<&Input> = places.map(|place| &inputs[place]).collect();
    let mut build = Build::new(out, options, &share, found.warnings);
    for group in share.chunk_by(|one, next| !one.is_archive && !next.is_archive) {
        match group {
            [input] if input.is_archive => {
                build.add_archive(&input.path, &mut names, &mut splits)?
            }
            files => build.add(files.iter().map(|file| Task {
                path: file.path.clone(),
                content: Ok(Content::OnDisk),
            }))?,
        }
    }
    if inputs.len() == build.empty_archives.len() {
        return Err(
            Error::not_found("the archive holds no .jsonl files").with_path(&inputs[0].path)
        );
    }
    Ok(build.finish(&splits))
}

/// A cache that is being built.
struct Build<'a> {
    out: &'a Path,
    options: &'a CacheOptions,
    tracker: Tracker,
    report: CacheReport,
    replaced: Vec<String>,
    empty_archives: Vec<&'a Path>,
}

impl<'a> Build<'a> {
    fn new(
        out: &'a Path,
        options: &'a CacheOptions,
        share: &[&Input],
        warnings: Vec<String>,
    ) -> Self {
        let is_counted = share.iter().all(|input| !input.is_archive);
        let total = is_counted.then_some(share.len() as u64);
        Self {
            out,
            options,
            tracker: options.monitor.start(Unit::Items, total),
            report: CacheReport {
                skipped: options.skip_existing.then_some(0),
                failures: options.keep_going.then(Vec::new),
                warnings,
                ..CacheReport::default()
            },
            replaced: Vec::new(),
            empty_archives: Vec::new(),
        }
    }

    fn add_archive(
        &mut self,
        path: &'a Path,
        names: &mut CacheNames<'a>,
        splits: &mut Splits,
    ) -> Result<()> {
        let mut archive = match Archive::open(path) {
            Ok(archive) => archive,
            Err(error) => return self.fail(error.with_path(path)),
        };
        let (mut damage, mut count) = (None, 0_usize);
        let members = archive.members()?;
        let sound = members.map_while(|member| member.map_err(|error| damage = Some(error)).ok());
        self.add(sound.fuse().map(|member| {
            count += 1;
            let scene = path.join(member.path);
            splits.note(&scene);
            let bytes = names.claim(&scene, path).and(member.bytes);
            Task {
                path: scene,
                content: bytes.map(Content::InMemory),
            }
        }))?;

        match (damage, count) {
            (None, 0) => self.empty_archives.push(path),
            (None, _) => {}
            (Some(error), 0) => self.fail(error.with_path(path))?,
            // gzip has one checksum, at its very end.
            (Some(error), _) => {
                let scenes = words::counted(count, "scene");
                let place = format!("after {scenes}, for which its checksum cannot vouch");
                self.fail(error.context(place).with_path(path))?;
            }
        }
        Ok(())
    }

    /// Converts each round on the pool, while this thread reads the next.
    fn add(&mut self, mut tasks: impl Iterator<Item = Task>) -> Result<()> {
        let mut round = next_round(&mut tasks);
        while !round.is_empty() {
            let mut outcomes = Ok(Vec::new());
            let next = rayon::in_place_scope(|scope| {
                scope.spawn(|_| outcomes = try_map(&round, |task| self.run(task)));
                next_round(&mut tasks)
            });
            for (task, outcome) in round.iter().zip(outcomes?) {
                self.record(task, outcome)?;
            }
            round = next;
        }
        Ok(())
    }

    fn run(&self, task: &Task) -> Result<Outcome> {
        self.tracker.advance(0)?;
        let outcome = task.run(self.out, self.options)?;
        self.tracker.advance(1)?;
        Ok(outcome)
    }

    fn record(&mut self, task: &Task, outcome: Outcome) -> Result<()> {
        match outcome {
            Outcome::Written {
                frames,
                text_mismatches,
                has_replaced,
            } => {
                self.report.scenes += 1;
                self.report.frames += frames;
                self.report.text_mismatches += text_mismatches;
                if has_replaced {
                    self.replaced
                        .push(cache_name(&task.path).display().to_string());
                }
            }
            Outcome::Skipped => *self.report.skipped.get_or_insert_default() += 1,
            Outcome::Failed(error) => self.fail(error)?,
        }
        Ok(())
    }

    fn fail(&mut self, error: Error) -> Result<()> {
        let Some(failures) = &mut self.report.failures else {
            return Err(error);
        };
        let file = error.path().map(Path::to_string_lossy).unwrap_or_default();
        failures.push(Problem::new(file.into_owned(), &error));
        Ok(())
    }

    fn finish(mut self, splits: &Splits) -> CacheReport {
        let warnings = &mut self.report.warnings;
        warnings.extend(splits.warning());
        for archive in self.empty_archives {
            let name = archive.to_string_lossy();
            warnings.push(format!("{} holds no .jsonl files", escape_controls(&name)));
        }
        if !self.replaced.is_empty() {
            let count = self.replaced.len();
            warnings.push(format!(
                "replaced {} that held another scene, or the same in another precision: {}",
                words::counted(count, "cache file"),
                words::listed(&self.replaced, count)
            ));
        }
        self.report
    }
}

fn next_round(tasks: &mut impl Iterator<Item = Task>) -> Vec<Task> {
    let (mut round, mut bytes) = (Vec::new(), 0);
    for task in tasks.take(ROUND_SCENES) {
        bytes += task.bytes_held();
        round.push(task);
        if bytes >= ROUND_BYTES {
            break;
        }
    }
    round
}
