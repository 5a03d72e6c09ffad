//! Batches, against those of PyG's `Batch.from_data_list`.

use core_tensor::TensorFile;
use graph_invariants::{Batch, BatchOptions, Dataset, ErrorKind, Graph, Tensor, batches};

use crate::support::{assert_refused, everyday, fixture, open};

fn order(options: &BatchOptions) -> Vec<Vec<usize>> {
    let dataset = Dataset::from_graphs((0..8).map(|size| Graph::new().with_num_nodes(size)));
    let indices = |batch: Batch| {
        assert_eq!(
            batch.graph().num_nodes(),
            batch.indices().iter().sum::<usize>()
        );
        batch.indices().to_vec()
    };
    batches(&dataset, options)
        .unwrap()
        .map(|batch| indices(batch.unwrap()))
        .collect()
}

#[test]
fn every_tensor_of_a_batch_is_pygs() {
    for name in ["nested", "hetero"] {
        let expected =
            TensorFile::open(fixture(&format!("everyday/{name}-batch.safetensors"))).unwrap();
        let batch = Batch::from_graphs(&everyday(name)).unwrap();
        let tensors = batch.graph().all_tensors();
        let tensors: Vec<_> = tensors
            .filter(|(_, tensor)| !tensor.dtype().is_text())
            .collect();
        assert_eq!(tensors.len(), expected.names().count(), "{name}");
        for (name, tensor) in tensors {
            assert!(
                tensor.is_identical(&expected.read(&name).unwrap()),
                "{name}"
            );
        }
    }
    let batch = Batch::from_graphs(&everyday("nested")).unwrap();
    assert_eq!(
        batch.graph().value("name"),
        Some(&vec!["m3", "m4", "m6"].into())
    );
}

/// After `torch.manual_seed(42)`, `torch.randperm(8)` is 6, 3, 0, 7, 2, 1, 4, 5.
#[test]
fn the_seeded_order_is_torchs() {
    let options = BatchOptions::new(3).shuffle(42);
    assert_eq!(order(&options), [&[6, 3, 0][..], &[7, 2, 1], &[4, 5]]);
    assert_eq!(order(&options.drop_last(true)).len(), 2);
    assert_eq!(
        order(&BatchOptions::new(2).indices([5, 1, 2])),
        [&[5, 1][..], &[2]]
    );
}

#[test]
fn what_cannot_be_batched_is_refused_by_name() {
    let graph = |width| {
        Graph::new().with(
            "x",
            Tensor::from_vec([1, width], vec![0_u8; width]).unwrap(),
        )
    };
    for (second, words) in [
        (graph(3), "uint8 [1, 3]"),
        (Graph::new(), "missing"),
        (graph(2).with("y", 1), "`y`"),
    ] {
        assert_refused(
            Batch::from_graphs(&[graph(2), second]),
            ErrorKind::FailedCheck,
            &["graph 1 of the batch", words],
        );
    }
    assert_refused(
        Batch::from_graphs(&[]),
        ErrorKind::InvalidArgument,
        &["at least one"],
    );
    assert_refused(
        Batch::from_graphs(&everyday("adjacency")[1..2]),
        ErrorKind::Unsupported,
        &["adj", "sparse"],
    );
    for options in [BatchOptions::new(0), BatchOptions::new(1).indices([3])] {
        assert_refused(
            batches(&open("list.pt"), &options),
            ErrorKind::InvalidArgument,
            &[],
        );
    }
}

#[test]
fn a_subclass_is_batched_only_on_request() {
    let first = |options: &BatchOptions| {
        batches(&open("everyday/pairs.pt"), options)
            .unwrap()
            .next()
            .unwrap()
    };
    assert_refused(
        first(&BatchOptions::new(2)),
        ErrorKind::Unsupported,
        &["pairs.pt", "mine.PairData"],
    );
    let batch = first(
        &BatchOptions::new(2)
            .ignore_class(true)
            .ignore(["edge_index_t"]),
    )
    .unwrap();
    assert_eq!(
        (
            batch.graph().num_nodes(),
            batch.graph().get("edge_index_t").is_none()
        ),
        (7, true)
    );
}
