//! Building a cache from tar archives.

use std::fs;
use std::io::Write;

use dualrate_data::{CacheOptions, ErrorKind, Scene, Shard, build_cache};
use flate2::Compression;
use flate2::write::GzEncoder;
use tar::{Builder, EntryType, Header};

use crate::cache::Workspace;
use crate::support::{assert_fails, fixture, fixture_text, on_threads};

fn archive_of(members: &[(&str, &str)]) -> Vec<u8> {
    let mut builder = Builder::new(Vec::new());
    for (name, text) in members {
        let mut header = Header::new_gnu();
        header.set_size(text.len() as u64);
        builder
            .append_data(&mut header, name, text.as_bytes())
            .unwrap();
    }
    builder.into_inner().unwrap()
}

/// Holds the fixture under each of these names.
fn archive(names: &[&str]) -> Vec<u8> {
    let text = fixture_text("scene.jsonl");
    archive_of(&names.iter().map(|&name| (name, &*text)).collect::<Vec<_>>())
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn holding(files: &[(&str, Vec<u8>)]) -> Workspace {
    let workspace = Workspace::with_inputs(&[]);
    files
        .iter()
        .for_each(|(name, bytes)| workspace.write(name, bytes));
    workspace
}

/// An archive of one header, which may promise what does not follow.
fn lone_header(kind: EntryType, size: u64) -> Vec<u8> {
    let mut header = Header::new_gnu();
    header.set_path("a.jsonl").unwrap();
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    [header.as_bytes(), &[0; 1024][..]].concat()
}

#[test]
fn an_archive_gives_the_files_that_its_scenes_would() {
    let long = format!("./drop/{}/b.jsonl", "deep".repeat(40));
    let names = [
        "drop/0001/a.jsonl",
        &long,
        "drop/._a.jsonl",
        "drop/.hidden/x.jsonl",
        "README",
    ];
    let joined = [gzip(&archive(&names)), gzip(&archive(&["c.jsonl"]))].concat();
    let workspace = holding(&[("drop.tar.gz", joined), ("more.TAR", archive(&["d.jsonl"]))]);
    workspace.write("e.jsonl", fixture_text("scene.jsonl"));

    let report = on_threads(1, || workspace.build(&CacheOptions::new())).unwrap();
    assert_eq!((report.scenes(), report.warnings()), (5, &[][..]));
    assert_eq!(
        workspace.outputs(),
        ["a.npz", "b.npz", "c.npz", "d.npz", "e.npz"]
    );
    let cached = Scene::open(workspace.out().join("b.npz")).unwrap();
    assert_eq!(cached, Scene::open(fixture("scene.jsonl")).unwrap());
    assert_eq!(cached.scenario_type(), Some("drop"));
}

#[test]
fn a_file_that_is_given_by_name_is_told_by_its_content() {
    let workspace = holding(&[("download", gzip(&archive(&["a.jsonl"])))]);
    let input = workspace.0.path().join("in/download");
    build_cache([input], workspace.out(), &CacheOptions::new()).unwrap();
    assert_eq!(workspace.outputs(), ["a.npz"]);
}

#[test]
fn shards_deal_out_whole_archives_and_a_rerun_skips_what_is_done() {
    let workspace = holding(&[
        ("x.tar", archive(&["a.jsonl"])),
        ("y.tar", archive(&["b.jsonl", "c.jsonl"])),
    ]);
    workspace
        .build(&CacheOptions::new().shard(Shard::new(1, 2).unwrap()))
        .unwrap();
    assert_eq!(workspace.outputs(), ["b.npz", "c.npz"]);
    let rest = workspace.build(&CacheOptions::new().skip_existing(true));
    assert_eq!(
        rest.unwrap().to_string(),
        "Cached 1 scene with 2 frames; 2 already there"
    );
}

#[test]
fn a_bad_member_is_named_and_the_others_are_converted() {
    let text = fixture_text("scene.jsonl");
    let members = [
        ("p/a.jsonl", &*text),
        ("p/b.jsonl", &text[..900]),
        ("q/a.jsonl", &text),
        ("c.jsonl", &text),
    ];
    let workspace = holding(&[("x.tar", archive_of(&members))]);
    assert_fails(
        workspace.build(&CacheOptions::new()),
        ErrorKind::Malformed,
        "b.jsonl: line 2",
    );

    let report = workspace
        .build(&CacheOptions::new().keep_going(true))
        .unwrap();
    let [cut, clash] = report.failures() else {
        panic!("{report:?}")
    };
    assert!(cut.file().contains("x.tar") && clash.message().contains("both be written to a.npz"));
    assert_eq!(workspace.outputs(), ["a.npz", "c.npz"]);
}

#[test]
fn an_archive_that_is_cut_anywhere_or_damaged_never_passes() {
    let whole = archive(&["a.jsonl", "b.jsonl"]);
    let end_of_files = whole.len() - 1024;
    let cuts = [0, 100, 512, 700, end_of_files / 2, end_of_files];
    let mut spoilt: Vec<_> = cuts.map(|len| whole[..len].to_vec()).into();
    let packed = gzip(&whole);
    spoilt.extend([
        packed[..packed.len() / 2].to_vec(),
        packed[..packed.len() - 1].to_vec(),
    ]);
    let mut wrong_checksum = packed.clone();
    wrong_checksum[packed.len() - 6] ^= 1;
    spoilt.extend([wrong_checksum, gzip(fixture_text("scene.jsonl").as_bytes())]);

    for bytes in spoilt {
        let workspace = holding(&[("x.tar.gz", bytes), ("y.tar", archive(&["z.jsonl"]))]);
        assert_fails(
            workspace.build(&CacheOptions::new()),
            ErrorKind::Malformed,
            "x.tar.gz",
        );
        let report = workspace.build(&CacheOptions::new().keep_going(true));
        assert_eq!(report.unwrap().failures().len(), 1);
        assert!(workspace.out().join("z.npz").exists());
    }
}

#[test]
fn links_and_sizes_past_the_limits_are_refused() {
    let build = |bytes| holding(&[("x.tar", bytes)]).build(&CacheOptions::new());
    assert_fails(
        build(lone_header(EntryType::Symlink, 0)),
        ErrorKind::Unsupported,
        "link",
    );
    let huge = lone_header(EntryType::Regular, 1 << 30);
    assert_fails(
        build(huge),
        ErrorKind::LimitExceeded,
        "scene file of an archive",
    );
    let mut endless_name = lone_header(EntryType::GNULongName, 1 << 30);
    endless_name.resize(17 << 20, b'a');
    assert_fails(
        build(endless_name),
        ErrorKind::LimitExceeded,
        "between two files",
    );
}

#[test]
fn an_archive_without_scenes_is_never_silent() {
    let workspace = holding(&[("code.tar", archive(&["README"]))]);
    assert_fails(
        workspace.build(&CacheOptions::new()),
        ErrorKind::NotFound,
        "no .jsonl",
    );
    workspace.write("a.jsonl", fixture_text("scene.jsonl"));
    let report = workspace.build(&CacheOptions::new()).unwrap();
    assert!(
        report
            .warnings()
            .concat()
            .ends_with("code.tar holds no .jsonl files")
    );
}

#[test]
fn an_archive_beside_its_unpacked_folder_is_left_out() {
    let workspace = Workspace::with_inputs(&["drop/1/a.jsonl"]);
    workspace.write("drop.tar.gz", gzip(&archive(&["drop/1/a.jsonl"])));
    let report = workspace.build(&CacheOptions::new()).unwrap();
    assert!(report.scenes() == 1 && report.warnings()[0].contains("drop.tar.gz was not read"));

    fs::remove_file(workspace.0.path().join("in/drop/1/a.jsonl")).unwrap();
    let report = workspace.build(&CacheOptions::new()).unwrap();
    assert_eq!((report.scenes(), report.warnings()), (1, &[][..]));
}

#[test]
fn splits_within_an_archive_are_noticed() {
    let workspace = holding(&[("all.tar", archive(&["train/a.jsonl", "val/b.jsonl"]))]);
    let report = workspace.build(&CacheOptions::new()).unwrap();
    assert!(report.warnings().concat().contains("go into one folder"));
}
