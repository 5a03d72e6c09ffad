//! The file plumbing.

use std::fs;
use std::io::{BufReader, Read, Write};

use core_tensor::io::{AtomicFile, PythonFloat, Shard, TextReader, find_files, read_line};
use core_tensor::{Error, ErrorKind, Result};
use flate2::{Compression, write::GzEncoder};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn read_text(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    TextReader::new(bytes)?.read_to_end(&mut text)?;
    Ok(text)
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    let text = "größe 𝛑\r\n".repeat(9);
    let marked = format!("\u{feff}{text}");
    let little: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<_> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let two_members = [gzip(&marked.as_bytes()[..2]), gzip(&marked.as_bytes()[2..])].concat();
    for saved in [
        text.as_bytes(),
        marked.as_bytes(),
        &little,
        &big,
        &gzip(&little),
        &two_members,
    ] {
        assert_eq!(read_text(saved).unwrap(), text.as_bytes());
    }
    assert_eq!(read_text(b"\xef\xbb\xbfa\xff").unwrap(), b"a\xff");
}

#[test]
fn only_plain_text_can_be_read_in_place() {
    let offset = |bytes: &[u8]| TextReader::new(bytes).unwrap().verbatim_offset();
    assert_eq!(offset(b"a"), Some(0));
    assert_eq!(offset(b"\xef\xbb\xbfa"), Some(3));
    assert_eq!(offset(b"\xff\xfea\0"), None);
    assert_eq!(offset(&gzip(b"a")), None);
}

#[test]
fn a_gzip_stream_cut_anywhere_is_an_error() {
    let whole = gzip("some text\n".repeat(50).as_bytes());
    for len in 2..whole.len() {
        let error = read_text(&whole[..len]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Malformed);
        assert_eq!(error.io_kind(), Some(std::io::ErrorKind::UnexpectedEof));
    }
}

#[test]
fn what_is_no_text_is_named() {
    let named: [(&[u8], _); 4] = [
        (b"\xff\xfe\0\0a\0\0\0", "UTF-32"),
        (b"\xfd7zXZ\0\0", "xz"),
        (b"BZh91AY&SY", "bzip2"),
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
    ];
    for (bytes, name) in named {
        assert!(read_text(bytes).unwrap_err().message().contains(name));
    }
}

#[test]
fn lines_end_in_any_way_and_are_bounded() {
    // One byte at a time, so that a CRLF is cut in two.
    let mut reader = BufReader::with_capacity(1, &b"a\r\n\nbc\r\rd"[..]);
    let lines = std::iter::from_fn(|| {
        let mut line = Vec::new();
        let len = read_line(&mut reader, &mut line, 2).unwrap()?;
        Some(String::from_utf8_lossy(&line[..len]).into_owned())
    });
    assert_eq!(Vec::from_iter(lines), ["a", "", "bc", "", "d"]);

    let endless = read_line(
        &mut BufReader::new(std::io::repeat(b'x')),
        &mut Vec::new(),
        1 << 20,
    );
    assert_eq!(endless.unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn a_file_that_is_not_committed_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.txt");
    fs::write(&path, "old").unwrap();
    let mut file = AtomicFile::create(&path).unwrap();
    file.write_all(&[b'x'; 1 << 20]).unwrap();
    drop(file);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn an_atomic_file_behaves_like_an_ordinary_one() {
    let folder = tempfile::tempdir().unwrap();
    let [ordinary, atomic, link] =
        ["ordinary", "atomic", "link"].map(|name| folder.path().join(name));
    fs::write(&ordinary, "").unwrap();
    AtomicFile::create(&atomic)
        .unwrap()
        .commit_synced()
        .unwrap();
    let permissions = |path| fs::metadata(path).unwrap().permissions();
    assert_eq!(permissions(&atomic), permissions(&ordinary));

    std::os::unix::fs::symlink(&ordinary, &link).unwrap();
    let mut file = AtomicFile::create(&link).unwrap();
    file.write_all(b"new").unwrap();
    file.commit().unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&ordinary).unwrap(), b"new");
}

#[cfg(unix)]
#[test]
fn output_follows_a_link_whose_target_is_not_there_yet() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("link");
    std::os::unix::fs::symlink("scratch/real", &link).unwrap();
    let mut file = AtomicFile::create(&link).unwrap();
    file.write_all(b"new").unwrap();
    file.commit().unwrap();
    assert!(link.is_symlink());
    assert_eq!(
        fs::read(folder.path().join("scratch/real")).unwrap(),
        b"new"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn output_to_a_descriptor_keeps_what_its_file_holds() {
    use std::os::fd::AsRawFd;

    let mut log = tempfile::NamedTempFile::new().unwrap();
    log.write_all(b"earlier ").unwrap();
    let mut file = AtomicFile::create(format!("/dev/fd/{}", log.as_raw_fd())).unwrap();
    assert!(!file.is_seekable());
    file.write_all(b"new").unwrap();
    file.commit().unwrap();
    assert_eq!(fs::read(&log).unwrap(), b"earlier new");
}

#[test]
fn hidden_folders_are_searched_only_when_named() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    fs::create_dir_all(at(".snapshot/old")).unwrap();
    for name in ["a.log", ".snapshot/old/a.log"] {
        fs::write(at(name), "").unwrap();
    }
    assert_eq!(find_files(&folder, |_| true).unwrap(), [at("a.log")]);
    let named = find_files(at(".snapshot"), |_| true).unwrap();
    assert_eq!(named, [at(".snapshot/old/a.log")]);
}

#[cfg(unix)]
#[test]
fn files_are_found_in_path_order_and_a_wanted_broken_link_is_an_error() {
    use std::os::unix::fs::symlink;

    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    fs::create_dir(at("a")).unwrap();
    for name in ["b.log", "a/z.log", "._b.log", "c.txt"] {
        fs::write(at(name), "").unwrap();
    }
    symlink(folder.path(), at("a/loop")).unwrap();
    symlink("nowhere", at("latest")).unwrap();
    let find = || find_files(&folder, |name| name.ends_with(".log"));
    assert_eq!(find().unwrap(), [at("a/z.log"), at("b.log")]);

    symlink("nowhere", at("lost.log")).unwrap();
    assert_eq!(find().unwrap_err().path(), Some(&*at("lost.log")));
}

#[test]
fn shards_cover_every_item_once() {
    for (len, count) in [(0, 3), (2, 5), (188, 3), (10, 1)] {
        let shards = || (0..count).map(|index| Shard::new(index, count).unwrap());
        assert!(shards().flat_map(|shard| shard.range(len)).eq(0..len));
        assert!((0..len).all(|item| shards().filter(|shard| shard.deals(item)).count() == 1));
    }
    for wrong in ["3/3", "0/0", "1", "-1/2", "a/b"] {
        assert!(wrong.parse::<Shard>().is_err());
    }
}

#[test]
fn floats_print_as_in_python() {
    let reprs = [
        "0.0",
        "-0.0",
        "0.0001",
        "9.999e-05",
        "123456.789",
        "9999999999999998.0",
        "1e+16",
        "5e-324",
        "1.7976931348623157e+308",
        "nan",
        "inf",
        "-inf",
        "0.30000000000000004",
        // Exactly between two shortest spellings.
        "1000000000000000.2",
        "5.960464477539063e-08",
        "2.9802322387695312e-08",
    ];
    for repr in reprs {
        assert_eq!(PythonFloat(repr.parse().unwrap()).to_string(), repr);
    }
}

#[test]
fn an_error_escapes_controls_and_passes_through_io_unchanged() {
    let error = Error::malformed("bad \x1b[2J")
        .with_path("a\nb")
        .with_path("outer");
    let back = Error::from(std::io::Error::from(error));
    assert_eq!(back.kind(), ErrorKind::Malformed);
    assert_eq!(back.to_string(), r"a\nb: bad \u{1b}[2J");
}
