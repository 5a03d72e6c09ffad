//! What `torch.save` writes.

use core_tensor::torch::{Checkpoint, Value, ValueKind};
use core_tensor::{ErrorKind, TensorFile};
use zip::CompressionMethod::Stored;

use super::craft::{checkpoint, patch_directory, tensor, zip};
use super::{assert_counts_to_five, assert_refused, fixture, fixture_bytes, open, read_all};

const PROTOCOLS: [&str; 3] = [
    "values_protocol2.pt",
    "values_protocol4.pt",
    "values_protocol5.pt",
];

#[track_caller]
pub(super) fn assert_same_tensors(actual: &str, expected: &str) {
    let (actual, expected) = (open(actual), open(expected));
    assert_eq!(
        Vec::from_iter(actual.names()),
        Vec::from_iter(expected.names())
    );
    for name in expected.names() {
        assert!(
            actual
                .read(name)
                .unwrap()
                .is_identical(&expected.read(name).unwrap()),
            "{name}"
        );
    }
}

fn items<'a>(root: Value<'a>, key: &str) -> Vec<Value<'a>> {
    root.get(key).unwrap().items().unwrap().collect()
}

#[test]
fn every_dtype_reads() {
    let file = open("dtypes.pt");
    assert_eq!(file.names().len(), 17);
    for name in file.names() {
        let tensor = file.read(name).unwrap();
        assert_eq!(tensor.dtype().to_string(), name);
        assert_counts_to_five(&tensor);
    }
}

#[test]
fn views_have_the_values_that_torch_gives_them() {
    for name in ["views.pt", "views_older_form.pt", "views_deflated.pt"] {
        assert_same_tensors(name, "views.safetensors");
    }
}

#[test]
fn a_whole_model_has_the_names_of_its_state_dict() {
    assert_same_tensors("whole_model.pt", "model.safetensors");
    assert_same_tensors("whole_model_older_form.pt", "model.safetensors");
    let older = Checkpoint::open(fixture("whole_model_older_form.pt")).unwrap();
    assert_eq!(
        older.root().class_name(),
        Some("torch.nn.modules.container.Sequential")
    );
}

#[test]
fn tensors_are_found_in_every_kind_of_container() {
    for file in PROTOCOLS.map(open) {
        let names = [
            "('user', 'likes')",
            "cycle.weight",
            "default.key.0",
            "fortran",
            "named_tuple.0",
            "named_tuple.1",
            "objects.1",
            "permuted",
            "slotted.scale",
        ];
        assert_eq!(Vec::from_iter(file.names()), names);
        assert_counts_to_five(&file.read("fortran").unwrap());
        let permuted = file.read("permuted").unwrap();
        assert_eq!(permuted.shape(), [3, 4, 2]);
        assert_eq!(
            permuted.values::<f32>().unwrap()[..4],
            [0.0, 12.0, 1.0, 13.0]
        );
    }
}

#[test]
fn plain_values_read_in_every_protocol() {
    for name in PROTOCOLS {
        let checkpoint = Checkpoint::open(fixture(name)).unwrap();
        let root = checkpoint.root();
        let plain = items(root, "plain");
        assert_eq!(
            (plain[0].kind(), plain[1].as_bool()),
            (ValueKind::None, Some(true))
        );
        assert_eq!(
            (plain[2].as_i128(), plain[3].as_i128()),
            (Some(-70_000), Some(1 << 70))
        );
        assert_eq!(
            (plain[4].as_f64(), plain[5].as_str()),
            (Some(1.5), Some("größe"))
        );
        assert_eq!(
            (plain[6].as_bytes(), plain[7].as_bytes()),
            (Some(&[0, 255][..]), Some(&[][..]))
        );

        let scalars = items(root, "numpy_scalars");
        assert_eq!(
            (scalars[0].as_f64(), scalars[1].as_i128()),
            (Some(0.5), Some(-3))
        );
        assert_eq!(
            (scalars[2].as_i128(), scalars[3].as_bool()),
            (Some(1 << 63), Some(true))
        );
        assert_eq!(scalars[4].as_str(), Some("text"));

        assert_eq!(root.get("size").unwrap().describe(), "a tuple of 2 items");
        assert_eq!(root.get("set").unwrap().describe(), "a set of 1 item");
        let cycle = root.get("cycle").unwrap();
        let again = checkpoint.value_at(cycle.id()).unwrap();
        assert_eq!(again.class_name(), cycle.class_name());
        assert!(checkpoint.value_at(usize::MAX).is_none());
        assert_eq!(
            cycle.state().unwrap().get("itself").unwrap().id(),
            cycle.id()
        );
    }
}

#[test]
fn a_call_is_kept_as_data() {
    let checkpoint = Checkpoint::from_bytes(checkpoint(b"cbuiltins\nprint\nU\x02hi\x85R")).unwrap();
    let call = checkpoint.root();
    assert_eq!(
        (call.kind(), call.class_name()),
        (ValueKind::Object, Some("builtins.print"))
    );
    assert_eq!(
        call.arguments()
            .unwrap()
            .items()
            .unwrap()
            .next()
            .unwrap()
            .as_str(),
        Some("hi")
    );
}

#[test]
fn an_undecodable_tensor_is_listed_and_names_its_kind() {
    let file = open("undecodable.pt");
    assert_eq!(file.read("dense").unwrap().shape(), [2]);
    for name in ["sparse", "meta"] {
        let error = file.get(name).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert!(
            error
                .message()
                .starts_with(&format!("tensor `{name}`: a {name} tensor")),
            "{error}"
        );
    }
}

#[test]
fn a_view_must_stay_in_a_storage_that_is_all_there() {
    assert_eq!(
        *read_all(checkpoint(&tensor(b'0', 4, 1, 2, 2))).unwrap()[0].bytes(),
        [1, 3]
    );
    assert_refused(checkpoint(&tensor(b'0', 4, 2, 2, 2)), "leaves its storage");
    assert_refused(
        checkpoint(&tensor(b'0', 4, 1, 3, i64::MAX)),
        "leaves its storage",
    );
    assert_refused(checkpoint(&tensor(b'0', 4, 3, 2, -1)), "damaged");
    assert_refused(
        checkpoint(&tensor(b'0', 5, 0, 1, 1)),
        "should hold 5 elements",
    );
    assert_refused(
        checkpoint(&tensor(b'1', 4, 0, 1, 1)),
        "no member `a/data/1`",
    );
}

#[test]
fn the_checksum_counts_unless_it_is_zero_or_only_a_part_is_read() {
    let pickle = [&b"\x80\x02"[..], &tensor(b'0', 4, 0, 4, 1), b"."].concat();
    let sound = zip(
        Stored,
        &[("a/data/0", &[0, 1, 2, 3]), ("a/data.pkl", &pickle)],
    );
    assert!(read_all(patch_directory(sound.clone(), 16, &[0; 4])).is_ok());

    let damaged = TensorFile::from_bytes(patch_directory(sound, 16, &[1; 4])).unwrap();
    let whole = damaged.get("array").unwrap();
    let part = whole.narrow(0, 1..3).unwrap();
    assert!(whole.read().is_err() && part.read().is_ok() && part.verify().is_err());
}

#[test]
fn a_big_endian_file_is_swapped() {
    let opcodes = tensor(b'0', 2, 0, 2, 1);
    let at = opcodes
        .windows(4)
        .position(|window| window == b"Byte")
        .unwrap();
    let pickle = [
        &b"\x80\x02"[..],
        &opcodes[..at],
        b"Short",
        &opcodes[at + 4..],
        b".",
    ]
    .concat();
    let members = [
        ("a/data.pkl", &pickle[..]),
        ("a/byteorder", b"big"),
        ("a/data/0", &[0, 1, 2, 3]),
    ];
    assert_eq!(
        read_all(zip(Stored, &members)).unwrap()[0].as_slice(),
        Some(&[0x0001_i16, 0x0203][..])
    );
}

#[test]
fn other_archives_are_named() {
    let exported = [("a/archive_format", &b"pt2"[..]), ("a/data/weights/0", b"")];
    assert_refused(zip(Stored, &exported), "torch.export");
    let error = Checkpoint::open(fixture("../models/scripted.pt")).unwrap_err();
    assert!(error.message().contains("TorchScript"), "{error}");
    assert_refused(zip(Stored, &[("a/version", b"3")]), "interrupted");
    assert_refused(
        fixture_bytes("views_older_form.pt").repeat(2),
        "several saves",
    );
    let error = Checkpoint::open(fixture("model.safetensors")).unwrap_err();
    assert!(error.message().contains("safetensors") && error.path().is_some());
}

#[test]
fn two_tensors_with_one_name_are_an_error() {
    let one = tensor(b'0', 4, 0, 1, 1);
    let opcodes = [&b"}(U\x011"[..], &one, b"K\x01", &one, b"u"].concat();
    assert_refused(checkpoint(&opcodes), "two tensors have the name `1`");
}

#[test]
fn the_fingerprint_follows_the_data() {
    let fingerprint = |bytes| {
        Checkpoint::from_bytes(bytes)
            .unwrap()
            .fingerprint()
            .unwrap()
    };
    let mut older = fixture_bytes("views_older_form.pt");
    let checksum = {
        let mut crc = flate2::Crc::new();
        crc.update(&older);
        crc.sum()
    };
    let before = fingerprint(older.clone());
    assert_eq!(before, (older.len() as u64) << 32 | u64::from(checksum));
    *older.last_mut().unwrap() ^= 1;
    assert_ne!(fingerprint(older), before);

    let with_data = |data| {
        fingerprint(zip(
            Stored,
            &[("a/data.pkl", b"\x80\x02N."), ("a/data/0", data)],
        ))
    };
    assert_ne!(with_data(b"a"), with_data(b"b"));
}
