//! The compact form is lossless, small, repeatable, and whole or absent.

use std::fs;
use std::ops::ControlFlow;

use core_tensor::TensorFile;
use graph_invariants::{
    Attribute, CompactWriter, ConvertOptions, DType, Dataset, ErrorKind, Graph, Monitor, Tensor,
    convert,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use rayon::prelude::*;

use crate::poses::{pose, poses};
use crate::support::{
    assert_refused, assert_same, compact, contents, fixture, on_threads, open, read_all, seeded,
};

fn stored_bytes(graphs: &[Graph]) -> usize {
    let folder = compact(graphs, &ConvertOptions::new());
    contents(folder.path())
        .iter()
        .map(|(_, bytes)| bytes.len())
        .sum()
}

#[track_caller]
fn assert_round_trip(graphs: &[Graph], options: &ConvertOptions) {
    for format in [1, 2] {
        let folder = compact(graphs, &options.clone().format(format));
        assert_same(
            &read_all(&Dataset::open(folder.path()).unwrap()).unwrap(),
            graphs,
        );
    }
}

/// More graphs than a batch holds, in which each complex returns only after many others. Small
/// graphs lie between the poses.
fn scattered() -> Vec<Graph> {
    let padding = Tensor::from(vec![7_u8; 40 << 10]);
    let graph = |index| match index % 5 {
        0 | 1 => pose(index, 0, 4),
        _ => pose(index % 250, index / 250, 6).with("padding", padding.clone()),
    };
    (0..320).map(graph).collect()
}

#[test]
fn poses_shrink_eightfold_in_any_order() {
    let mut graphs = poses(2, 8, 150);
    let tensors = graphs.iter().flat_map(Graph::tensors);
    let plain: usize = tensors.map(|(_, tensor)| tensor.bytes().len()).sum();
    assert!(stored_bytes(&graphs) * 8 < plain);
    assert_round_trip(&graphs, &ConvertOptions::new().shard_graphs(3));

    (1..8)
        .step_by(2)
        .for_each(|index| graphs.swap(index, index + 7));
    assert!(stored_bytes(&graphs) * 8 < plain);
}

#[test]
fn every_dtype_and_plain_value_survives() {
    assert_round_trip(
        &read_all(&open("assorted.pt")).unwrap(),
        &ConvertOptions::new(),
    );
    assert_round_trip(&[Graph::new()], &ConvertOptions::new());
    assert_round_trip(&[], &ConvertOptions::new());
}

#[test]
fn a_wrong_cutoff_loses_nothing() {
    assert_round_trip(&poses(1, 2, 20), &ConvertOptions::new().cutoff(1e-300));
}

#[test]
fn the_bytes_are_the_same_on_1_2_and_8_threads_and_from_the_writer() {
    let (graphs, options) = (scattered(), ConvertOptions::new().shard_graphs(100));
    let pushed = tempfile::tempdir().unwrap();
    let mut writer = CompactWriter::create(pushed.path(), &options).unwrap();
    graphs
        .iter()
        .for_each(|graph| writer.push(graph.clone()).unwrap());
    assert_eq!(writer.finish().unwrap().num_shards(), 4);

    for threads in [1, 2, 8] {
        let folder = on_threads(threads, || compact(&graphs, &options));
        assert!(
            contents(folder.path()) == contents(pushed.path()),
            "{threads} threads"
        );
    }
}

#[test]
fn many_threads_read_one_dataset_in_any_order() {
    let graphs = scattered();
    let folder = on_threads(1, || compact(&graphs, &ConvertOptions::new()));
    let dataset = Dataset::open(folder.path()).unwrap();
    let read = |index| dataset.get(index).unwrap();
    let mut backwards: Vec<_> = on_threads(8, || {
        (0..graphs.len()).into_par_iter().rev().map(read).collect()
    });
    backwards.reverse();
    assert_same(&backwards, &graphs);
}

#[test]
fn format_1_is_written_as_the_first_release_wrote_it() {
    let folder = compact(
        &read_all(&open("v1/docking")).unwrap(),
        &ConvertOptions::new().format(1),
    );
    assert!(contents(folder.path()) == contents(&fixture("v1/docking")));
}

#[test]
fn shards_are_safetensors_files() {
    let folder = compact(&poses(1, 3, 8), &ConvertOptions::new());
    let shard = TensorFile::open(folder.path().join("shard-00000.safetensors")).unwrap();
    let index = shard.read("index").unwrap();
    let blocks = shard.read("blocks").unwrap();
    let crc = crc32fast::hash(&blocks.bytes());
    assert_eq!(
        *index.values::<u64>().unwrap(),
        [blocks.len() as u64, crc.into(), 3]
    );
}

#[test]
fn ignoring_an_attribute_keeps_the_node_count() {
    let graph = Graph::new().with("x", Tensor::from(vec![1_u8; 5]));
    let folder = compact(&[graph], &ConvertOptions::new().ignore(["x"]));
    assert_same(
        &read_all(&Dataset::open(folder.path()).unwrap()).unwrap(),
        &[Graph::new().with_num_nodes(5)],
    );
}

#[test]
fn a_folder_that_is_not_empty_is_refused_and_untouched() {
    let folder = compact(&poses(1, 1, 8), &ConvertOptions::new());
    let before = contents(folder.path());
    let again = convert(&open("list.pt"), folder.path(), &ConvertOptions::new());
    assert_refused(again, ErrorKind::InvalidArgument, &["not empty"]);
    assert_eq!(contents(folder.path()), before);
}

#[test]
fn an_unfinished_dataset_does_not_open_and_is_cleared_away() {
    let parent = tempfile::tempdir().unwrap();
    for folder in [parent.path(), &parent.path().join("new")] {
        let mut writer =
            CompactWriter::create(folder, &ConvertOptions::new().shard_graphs(50)).unwrap();
        on_threads(1, || {
            (0..5000).for_each(|_| writer.push(Graph::new()).unwrap())
        });
        assert!(fs::read_dir(parent.path()).unwrap().next().is_some());
        assert!(Dataset::open(folder).is_err());
        drop(writer);
        assert!(contents(parent.path()).is_empty());
    }
}

#[test]
fn a_cancelled_writer_cannot_be_finished() {
    let folder = tempfile::tempdir().unwrap();
    let options = ConvertOptions::new().monitor(Monitor::new(|_| ControlFlow::Break(())));
    let mut writer = CompactWriter::create(folder.path(), &options).unwrap();
    let pushed = on_threads(1, || (0..5000).try_for_each(|_| writer.push(Graph::new())));
    assert_refused(pushed, ErrorKind::Cancelled, &[]);
    assert_refused(
        writer.finish(),
        ErrorKind::InvalidArgument,
        &["earlier write"],
    );
    assert!(contents(folder.path()).is_empty());
}

#[test]
fn a_refused_graph_leaves_the_writer_usable() {
    let folder = tempfile::tempdir().unwrap();
    let mut writer = CompactWriter::create(folder.path(), &ConvertOptions::new()).unwrap();
    let foreign = Graph::new().with("mol", Attribute::Opaque("a molecule".into()));
    assert_refused(
        writer.push(foreign),
        ErrorKind::Unsupported,
        &["graph 0", "mol"],
    );
    writer.push(Graph::new()).unwrap();
    assert_eq!(writer.finish().unwrap().num_graphs(), 1);
}

#[test]
fn impossible_options_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let new = ConvertOptions::new;
    for options in [
        new().cutoff(0.0),
        new().cutoff(f64::NAN),
        new().shard_graphs(0),
        new().format(3),
    ] {
        assert_refused(
            CompactWriter::create(folder.path(), &options),
            ErrorKind::InvalidArgument,
            &[],
        );
    }
}

/// Breaks one tensor of a graph in one of several ways.
fn harm(graph: &mut Graph, (which, place, way, dtype): (Index, Index, u8, DType)) {
    let (name, tensor) = graph
        .tensors()
        .nth(which.index(graph.tensors().count()))
        .unwrap();
    let (name, mut bytes) = (name.to_owned(), tensor.bytes().into_owned());
    let axis = usize::from(name == "edge_index").min(tensor.shape().len() - 1);
    let rows = tensor.shape()[axis];
    let harmed = match way {
        0 => tensor.narrow(axis, place.index(rows + 1)..rows),
        1 => Ok(tensor.transpose()),
        2 => Tensor::from_bytes(dtype, tensor.shape(), bytes),
        _ if bytes.is_empty() => return,
        _ => {
            let place = place.index(bytes.len());
            bytes[place] ^= 1 << (way % 8);
            Tensor::from_bytes(tensor.dtype(), tensor.shape(), bytes)
        }
    };
    if let Ok(harmed) = harmed {
        graph.insert(name, harmed);
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn broken_poses_come_back_bit_for_bit(
        harms in vec((0..3_usize, (any::<Index>(), any::<Index>(), 0..11_u8, select(&[DType::I32, DType::F64]))), 1..8),
    ) {
        let mut graphs = poses(1, 3, 14);
        for (index, how) in harms {
            harm(&mut graphs[index], how);
        }
        assert_round_trip(&graphs, &ConvertOptions::new());
    }
}

#[test]
fn a_second_writer_is_kept_out_of_an_empty_folder() {
    let folder = tempfile::tempdir().unwrap();
    let first = CompactWriter::create(folder.path(), &ConvertOptions::new()).unwrap();
    assert_refused(
        convert(&open("list.pt"), folder.path(), &ConvertOptions::new()),
        ErrorKind::InvalidArgument,
        &["another conversion"],
    );
    assert_eq!(
        first.finish().unwrap().to_string(),
        "0 graphs in 0 shards: 0 B of tensors stored in 0 B"
    );
    assert_eq!(contents(folder.path()).len(), 1);
}

#[test]
fn hidden_entries_that_keep_a_folder_from_being_empty_are_named() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(".assay-Ab12Cd.partial"), "").unwrap();
    assert_refused(
        CompactWriter::create(folder.path(), &ConvertOptions::new()),
        ErrorKind::InvalidArgument,
        &["not empty", ".assay-Ab12Cd.partial", "killed"],
    );
}
