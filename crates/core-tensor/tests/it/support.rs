//! The chores that the crates share.

use std::fs;
use std::io::{self, Read};

use core_tensor::support::{
    Limit, Scratch, check_version, list_folder, natural_key, refuse_to_overwrite, reserve, try_map,
    words,
};
use core_tensor::{Error, ErrorKind};

#[test]
fn a_parallel_map_gives_the_first_error_in_order() {
    let work = |item: usize| {
        if item == 3 {
            // The later failures happen first.
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        if item % 4 == 3 {
            Err(item)
        } else {
            Ok(item * 2)
        }
    };
    for threads in [1, 2, 8] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| {
            assert_eq!(try_map(0..3_usize, work), Ok(vec![0, 2, 4]));
            assert_eq!(try_map(0..500_usize, work), Err(3));
        });
    }
}

#[test]
fn a_listing_has_neither_subfolders_nor_macos_metadata() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("old.npz")).unwrap();
    for name in ["s2.npz", "s10.npz", "._s2.npz", "notes.txt"] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    let listed = list_folder(folder.path(), |name| name.ends_with(".npz")).unwrap();
    let names: Vec<_> = listed.into_iter().map(|entry| entry.name).collect();
    assert_eq!(names, ["s10.npz", "s2.npz"]);
}

#[test]
fn natural_order_compares_numbers_by_value() {
    let ordered = [
        "9",
        "10jk",
        "a",
        "a2",
        "a007b",
        "a10",
        "a100000000000000000000",
        "b1",
    ];
    assert!(ordered.is_sorted_by_key(|name| natural_key(name.as_bytes())));
}

#[cfg(unix)]
#[test]
fn a_search_tells_of_a_link_that_leads_nowhere() {
    use std::os::unix::fs::symlink;

    let folder = tempfile::tempdir().unwrap();
    symlink("/not/mounted", folder.path().join("node-b")).unwrap();
    symlink("itself", folder.path().join("itself")).unwrap();
    // An editor's lock.
    symlink("user@host", folder.path().join(".#a.log")).unwrap();
    let found = core_tensor::support::search_folder(folder.path(), |name| name.ends_with(".log"));
    let warnings = found.unwrap().warnings;
    assert!(matches!(&warnings[..], [only] if only.contains("node-b")));
}

#[cfg(unix)]
#[test]
fn an_output_that_is_an_input_is_refused_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let [input, link, other] = ["input", "link", "other"].map(|name| folder.path().join(name));
    fs::write(&input, "").unwrap();
    fs::write(&other, "").unwrap();
    std::os::unix::fs::symlink(&input, &link).unwrap();
    let refused = refuse_to_overwrite(&link, [&other, &input]).unwrap_err();
    assert_eq!(refused.path(), Some(&*link));
    assert!(refuse_to_overwrite(&other, [&input]).is_ok());
    assert!(refuse_to_overwrite("/dev/null", ["/dev/null"]).is_ok());
}

#[test]
fn scratch_is_removed_unless_it_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let hidden = Scratch::folder_in(folder.path()).unwrap();
    fs::write(hidden.path().join("shard"), "").unwrap();
    drop(hidden);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

    let path = folder.path().join("lock");
    let lock = Scratch::lock_file(&path).unwrap();
    assert!(Scratch::lock_file(&path).is_err());
    lock.keep();
    assert!(path.exists());
}

#[test]
fn limits_hold_to_the_byte_and_refused_memory_is_an_error() {
    let limit = Limit::new(1000, "bytes in a note");
    assert_eq!(
        limit.read_to_end(io::repeat(0).take(1000)).unwrap().len(),
        1000
    );
    let endless = limit.read_to_end(io::repeat(0)).unwrap_err();
    assert_eq!(
        endless.message(),
        "more than the limit of 1,000 bytes in a note"
    );

    let refused = reserve(&mut Vec::<u64>::new(), usize::MAX, "a batch").unwrap_err();
    assert_eq!(refused.kind(), ErrorKind::LimitExceeded);
}

#[test]
fn only_known_versions_pass() {
    let passes = |version: f64| check_version(version, 2, "manifest").is_ok();
    assert_eq!(
        [0.0, 1.0, 1.5, 2.0, 3.0].map(passes),
        [false, true, false, true, false]
    );
}

#[test]
fn an_attachment_travels_with_its_error() {
    let error = Error::failed_check("unfit").attach(7_u8).with_path("scene");
    let back = Error::from(io::Error::from(error));
    assert_eq!(back.attachment(), Some(&7_u8));
    assert_eq!(back.attachment::<u16>(), None);
}

#[test]
fn numbers_are_written_for_people() {
    let counts = [0_u64, 999, 1000, 123_456, 1_234_567].map(words::count);
    assert_eq!(counts, ["0", "999", "1,000", "123,456", "1,234,567"]);

    let nouns = ["rank", "process", "batch", "epoch", "query", "key"];
    assert_eq!(
        nouns.map(|noun| words::counted(2_u64, noun)),
        [
            "2 ranks",
            "2 processes",
            "2 batches",
            "2 epochs",
            "2 queries",
            "2 keys"
        ]
    );
    assert_eq!(words::counted(1_u64, "query"), "1 query");
    assert_eq!(
        words::listed(1..=20, 20_u64),
        "1, 2, 3, 4, 5, 6, 7, 8 and 12 more"
    );

    let sizes = [0, 1023, 1280, 1_000_000, 64 << 20];
    assert_eq!(
        sizes.map(words::bytes),
        ["0 B", "1023 B", "1.25 KiB", "976.56 KiB", "64 MiB"]
    );
    assert_eq!(
        sizes.map(words::exact_bytes),
        ["0 B", "1023 B", "1.25 KiB", "1,000,000 B", "64 MiB"]
    );

    let times = [12.4, 744e3, -12_346e3, 3e9].map(words::nanoseconds);
    assert_eq!(times, ["12 ns", "744 µs", "-12.35 ms", "3 s"]);
}
