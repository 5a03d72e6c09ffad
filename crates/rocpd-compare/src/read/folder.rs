//! Reads a folder as rocprofv3 leaves it: each process once, whatever formats it was written in.

use core_tensor::io::Tracker;
use core_tensor::support::{try_map, words};
use core_tensor::{Error, Result};
use foldhash::HashSet;

use super::companions;
use super::file::{Content, Reading};
use super::file_names::{self, Kind};
use super::foreign::Foreign;
use super::inputs::{Folder, Input, Stem};
use super::options::ReadOptions;
use crate::Process;

/// What was found in the files of one stem.
#[derive(Default)]
struct Findings<'a> {
    contents: Vec<(Kind, Content)>,
    without_kernels: Vec<&'a Input>,
    foreign: Vec<(&'a Input, Error)>,
    warnings: Vec<String>,
}

/// The folder's processes, and what the user should know about the files that were left out.
pub(super) fn read(
    folder: &Folder,
    options: &ReadOptions,
    tracker: &Tracker,
) -> Result<(Vec<Process>, Vec<String>)> {
    let mut all = Vec::new();
    let mut left_out = Vec::new();
    for (index, &class) in folder.classes.iter().enumerate() {
        let reader = StemReader {
            class,
            options,
            tracker,
            is_first_class: index == 0,
        };
        let findings = try_map(&folder.stems, |stem| reader.read(stem))?;
        let is_done = findings.iter().any(Findings::has_kernels);
        if is_done {
            let later = folder.classes[index + 1..].concat();
            let unread = folder
                .stems
                .iter()
                .zip(&findings)
                .filter(|(_, found)| !found.has_kernels());
            left_out.extend(unread.flat_map(|(stem, _)| stem.first_choice(&later)));
        }
        all.extend(findings);
        if is_done {
            break;
        }
    }

    let mut whole = Findings::default();
    for findings in all {
        whole.contents.extend(findings.contents);
        whole.without_kernels.extend(findings.without_kernels);
        whole.foreign.extend(findings.foreign);
        whole.warnings.extend(findings.warnings);
    }
    if whole.contents.is_empty()
        && let Some((_, error)) = whole.foreign.first()
    {
        return Err(error.clone());
    }
    let foreign: Vec<_> = whole.foreign.iter().map(|&(input, _)| input).collect();
    let mut warnings = [&folder.warnings[..], &whole.warnings].concat();
    warnings.extend(passed_over("empty or not from rocprofv3", &foreign));
    warnings.extend(passed_over(
        "without a kernel dispatch",
        &whole.without_kernels,
    ));
    warnings.extend(passed_over(
        "the counters or statistics of other runs",
        &left_out,
    ));
    Ok((each_process_once(whole.contents), warnings))
}

struct StemReader<'a> {
    class: &'a [Kind],
    is_first_class: bool,
    options: &'a ReadOptions,
    tracker: &'a Tracker,
}

impl StemReader<'_> {
    fn read<'a>(&self, stem: &'a Stem) -> Result<Findings<'a>> {
        let mut findings = Findings::default();
        let mut chosen = None;
        for &kind in self.class {
            for input in stem.files(kind) {
                if chosen.is_some_and(|first| first != kind) && !findings.may_lack(input, kind) {
                    continue;
                }
                let mut content = match self.file(stem, input) {
                    Ok(content) => content,
                    Err(error) if is_foreign(&error, kind, input) => {
                        findings.foreign.push((input, error));
                        continue;
                    }
                    Err(error) => return Err(error),
                };
                if content.processes.iter().any(Process::has_kernels) {
                    chosen.get_or_insert(kind);
                    let warnings = companions::add(&mut content, stem, self.options, self.tracker)?;
                    findings.warnings.extend(warnings);
                } else if content.processes.iter().all(Process::is_idle)
                    && findings.without_kernels.is_empty()
                {
                    findings.without_kernels.push(input);
                }
                findings.contents.push((kind, content));
            }
        }
        Ok(findings)
    }

    /// Only the files that the progress's total includes count towards it.
    fn file(&self, stem: &Stem, input: &Input) -> Result<Content> {
        let mut planned = stem.first_choice(self.class);
        let is_planned = self.is_first_class && planned.any(|file| file.path == input.path);
        let size = if is_planned { input.size } else { Some(0) };
        Reading::new(self.options, self.tracker, size).file(&input.path)
    }
}

impl Findings<'_> {
    fn processes(&self) -> impl Iterator<Item = &Process> {
        self.contents
            .iter()
            .flat_map(|(_, content)| &content.processes)
    }

    fn has_kernels(&self) -> bool {
        self.processes().any(Process::has_kernels)
    }

    /// Whether a file of a further format has to be read as well. A run that is given a name writes
    /// to the same stem as the one before it.
    fn may_lack(&mut self, file: &Input, kind: Kind) -> bool {
        let outcome = companions::may_be_another_run(file, kind, self.processes());
        outcome.unwrap_or_else(|error| {
            self.warnings.push(format!("passed over {error}"));
            false
        })
    }
}

/// Any program may write a `*.db` or a `*results.json`. Under the other names, what cannot be read
/// is a damaged profile.
fn is_foreign(error: &Error, kind: Kind, input: &Input) -> bool {
    let has_common_name = matches!(kind, Kind::Database | Kind::Json);
    match error.attachment() {
        Some(Foreign::Empty) => true,
        Some(Foreign::OtherProgram) => has_common_name,
        Some(Foreign::Unknown) => {
            has_common_name && !file_names::ends_with(&input.path, "results.db")
        }
        None => false,
    }
}

fn passed_over(what: &str, files: &[&Input]) -> Option<String> {
    let paths = files.iter().map(|input| input.path.display());
    (!files.is_empty()).then(|| {
        format!(
            "passed over as {what}: {}",
            words::listed(paths, files.len())
        )
    })
}

/// What shows that files of two formats hold the same process.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Guid(String),
    Birth(Option<String>, u64, u64),
    FirstStart(u64),
}

/// A merged database or a converted CSV repeats processes under another stem. Those of the better
/// format are kept.
fn each_process_once(mut contents: Vec<(Kind, Content)>) -> Vec<Process> {
    contents.sort_by_key(|&(kind, _)| kind);
    let is_mixed = contents.first().map(|(kind, _)| kind) != contents.last().map(|(kind, _)| kind);
    if is_mixed {
        let mut known = HashSet::default();
        for of_one_kind in contents.chunk_by_mut(|one, other| one.0 == other.0) {
            for (_, content) in &mut *of_one_kind {
                let is_new = |process: &Process| !identities(process).any(|id| known.contains(&id));
                content.processes.retain(is_new);
            }
            let processes = of_one_kind
                .iter()
                .flat_map(|(_, content)| &content.processes);
            known.extend(
                processes
                    .filter(|process| !process.is_idle())
                    .flat_map(identities),
            );
        }
    }
    let mut processes: Vec<_> = contents
        .into_iter()
        .flat_map(|(_, content)| content.processes)
        .collect();
    processes.sort_by(|one, other| one.path().cmp(&other.path()));
    processes
}

fn identities(process: &Process) -> impl Iterator<Item = Identity> + use<> {
    let birth = process.birth();
    [
        process.guid.clone().map(Identity::Guid),
        birth.map(|(pid, time)| Identity::Birth(process.host.clone(), pid, time)),
        process
            .time_range()
            .map(|range| Identity::FirstStart(range.start)),
    ]
    .into_iter()
    .flatten()
}
