//! Safetensors files and sharded checkpoints.

use std::fs;

use core_tensor::{DType, Format, SafetensorsWriter, Tensor, TensorFile, Tolerance, assert_close};

use super::{assert_counts_to_five, assert_refused, fixture, fixture_bytes, open};

fn written(writer: &SafetensorsWriter) -> core_tensor::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    writer.write_to(&mut bytes).map(|()| bytes)
}

#[test]
fn every_dtype_reads_and_is_written_back() {
    let file = open("dtypes.safetensors");
    let add = |writer: SafetensorsWriter, name| writer.tensor(name, file.read(name).unwrap());
    let bytes = written(&file.names().fold(SafetensorsWriter::new(), add)).unwrap();
    let copy = safetensors::SafeTensors::deserialize(&bytes).unwrap();
    let original_bytes = fixture_bytes("dtypes.safetensors");
    let original = safetensors::SafeTensors::deserialize(&original_bytes).unwrap();

    assert_eq!(file.names().len(), 16);
    for name in file.names() {
        let tensor = file.read(name).unwrap();
        assert_eq!(tensor.dtype().to_string(), name);
        assert_counts_to_five(&tensor);
        assert_eq!(copy.tensor(name).unwrap(), original.tensor(name).unwrap());
    }
}

#[test]
fn narrow_floats_widen_as_in_torch() {
    let file = open("narrow_floats.safetensors");
    for name in ["float8_e4m3fn", "float8_e5m2", "float16", "bfloat16"] {
        let (narrow, wide) = (
            file.read(name).unwrap(),
            file.read(&format!("{name}.wide")).unwrap(),
        );
        assert_close!(narrow.to_f32().unwrap(), wide, Tolerance::exact());
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_order_of_adding() {
    let in_order = |names: [&str; 4]| {
        let add =
            |writer: SafetensorsWriter, name| writer.tensor(name, vec![1_u8]).metadata(name, "");
        written(&names.into_iter().fold(SafetensorsWriter::new(), add)).unwrap()
    };
    assert_eq!(
        in_order(["a", "b", "c", "d"]),
        in_order(["d", "b", "a", "c"])
    );
}

#[test]
fn what_cannot_be_written_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.safetensors");
    fs::write(&path, "old").unwrap();
    let text = Tensor::from_bytes(DType::Bytes(1), [1], vec![b'a']).unwrap();
    let one = SafetensorsWriter::new().tensor("a", vec![1_u8]);
    for writer in [
        one.clone().tensor("a", vec![2_u8]),
        one.clone().tensor("__metadata__", vec![2_u8]),
        one.tensor("b", text),
    ] {
        assert_eq!(writer.save(&path).unwrap_err().path(), Some(&*path));
        assert_eq!(fs::read(&path).unwrap(), b"old");
    }
}

#[test]
fn bytes_after_the_last_tensor_are_an_error() {
    assert_refused(
        [fixture_bytes("model.safetensors"), vec![0]].concat(),
        "follow the last tensor",
    );
}

#[test]
fn a_header_whose_length_looks_like_another_format_is_read() {
    for len in [0x8b1f, 0x0280, usize::from(b'{')] {
        let header = format!("{{}}{}", " ".repeat(len - 2));
        let bytes = [&(len as u64).to_le_bytes()[..], header.as_bytes()].concat();
        assert_eq!(
            TensorFile::from_bytes(bytes).unwrap().format(),
            Format::Safetensors
        );
    }
}

#[test]
fn a_sharded_checkpoint_opens_by_its_folder_or_its_index() {
    let whole = open("model.safetensors");
    for sharded in [
        open("sharded"),
        open("sharded/model.safetensors.index.json"),
    ] {
        assert_eq!(sharded.format(), Format::Sharded);
        assert!(sharded.names().eq(whole.names()));
        assert_counts_to_five(&sharded.read("0.weight").unwrap());
    }
}

#[test]
fn an_index_that_disagrees_with_its_shards_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(
        fixture("sharded/layer0.safetensors"),
        folder.path().join("shard"),
    )
    .unwrap();
    for (weight_map, words) in [
        (r#""0.bias": "shard""#, "holds tensor `0.weight`"),
        (r#""other": "shard""#, "lacks tensor `other`"),
        (r#""0.bias": "lost""#, "lost"),
        (r#""0.bias": "../shard""#, "outside"),
        (r#""0.bias": "a.index.json""#, "is JSON"),
    ] {
        let index = format!("\u{feff}{{\r\n\"weight_map\": {{{weight_map}}}}}");
        fs::write(folder.path().join("a.index.json"), index).unwrap();
        let error = TensorFile::open(&folder).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn many_shards_share_few_descriptors_and_a_replaced_one_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let save = |shard: u8, len| {
        let writer = SafetensorsWriter::new().tensor(shard.to_string(), vec![shard; len]);
        writer.save(folder.path().join(shard.to_string())).unwrap();
    };
    (0..100).for_each(|shard| save(shard, 70_000));
    let weight_map: Vec<_> = (0..100).map(|i| format!(r#""{i}": "{i}""#)).collect();
    let index = format!(r#"{{"weight_map": {{{}}}}}"#, weight_map.join(","));
    fs::write(folder.path().join("a.index.json"), index).unwrap();

    let file = TensorFile::open(&folder).unwrap();
    for shard in 0..100_u8 {
        assert_eq!(
            *file.read(&shard.to_string()).unwrap().bytes(),
            [shard; 70_000]
        );
    }
    let descriptors = fs::read_dir("/proc/self/fd").unwrap().flatten();
    let targets = descriptors.filter_map(|entry| fs::read_link(entry.path()).ok());
    assert_eq!(targets.filter(|path| path.starts_with(&folder)).count(), 64);

    save(0, 80_000);
    assert!(file.read("0").unwrap_err().message().contains("changed"));
}

#[test]
fn names_come_in_the_saved_order_or_else_with_digits_as_numbers() {
    for (saved, expected) in [
        (r#"["b10", "c", "b9"]"#, ["b10", "c", "b9"]),
        (r#"["b10", "c", "c"]"#, ["b9", "b10", "c"]),
        ("", ["b9", "b10", "c"]),
    ] {
        let add = |writer: SafetensorsWriter, name| writer.tensor(name, vec![1_u8]);
        let writer = ["c", "b9", "b10"]
            .into_iter()
            .fold(SafetensorsWriter::new(), add);
        let bytes = written(&writer.metadata("assay.order.v1", saved)).unwrap();
        assert!(
            TensorFile::from_bytes(bytes)
                .unwrap()
                .names_in_order()
                .eq(expected)
        );
    }
}

#[test]
fn version_1_of_the_order_opens_and_is_what_is_written() {
    let file = open("../v2/ordered.safetensors");
    assert!(file.names_in_order().eq(["norm", "block10", "block9"]));

    let mut writer = SafetensorsWriter::new().keep_order(true);
    for (number, name) in file.names_in_order().enumerate() {
        let tensor = file.read(name).unwrap();
        assert_close!(tensor, [number as f32]);
        writer.push(name, tensor);
    }
    let copy = TensorFile::from_bytes(written(&writer).unwrap()).unwrap();
    let key = "assay.order.v1";
    assert_eq!(copy.metadata(key), file.metadata(key));
}

#[test]
fn a_header_may_follow_spaces_and_a_four_bit_float_is_named() {
    let header = r#"  {"a": {"dtype": "F4", "shape": [2], "data_offsets": [0, 1]}}"#;
    let bytes = [
        &(header.len() as u64).to_le_bytes(),
        header.as_bytes(),
        &[0],
    ]
    .concat();
    assert_refused(bytes, "F4, of 4 bits");
}
