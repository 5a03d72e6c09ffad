//! Format 2: its packings, blocks made by hand from its description, and what it keeps of a graph.

use graph_invariants::{
    ConvertOptions, DType, Dataset, ErrorKind, Graph, Result, Tensor, convert, validate,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value as Json, json};

use crate::forge::{block, seal_as};
use crate::poses::{noise, poses};
use crate::support::{
    all, assert_refused, assert_same, compact, contents, edge_index, everyday, open, read_all,
    seeded,
};

/// Reads a graph whose only attribute is a tensor of this shape.
fn read(dtype: &str, shape: &[u64], data: Json, streams: &[u8]) -> Result<Vec<i64>> {
    let header = json!({
        "first": 0,
        "graphs": [0],
        "outlines": [{"keys": [{"name": "a"}], "columns": [0]}],
        "columns": [{"tensors": {"dtype": dtype, "count": 1, "shape": shape, "data": data}}],
    });
    let folder = tempfile::tempdir().unwrap();
    seal_as(
        2,
        folder.path(),
        &[block(header.to_string().as_bytes(), streams)],
    );
    let graph = Dataset::open(folder.path())?.get(0)?;
    Ok(graph.tensor("a").unwrap().to_i64()?.into_owned())
}

fn table(relative: bool) -> Json {
    let (table, codes) = (json!({"planes": [4]}), json!({"planes": [3]}));
    json!({"table": {"width": 2, "rows": 2, "relative": relative, "table": table, "codes": codes}})
}

fn round_trip(graphs: &[Graph]) -> Vec<Graph> {
    let folder = compact(graphs, &ConvertOptions::new());
    let read = read_all(&Dataset::open(folder.path()).unwrap()).unwrap();
    assert_same(&read, graphs);
    read
}

/// Chains of atoms of a few kinds, with each bond followed by its reverse.
fn molecules(count: usize) -> Vec<Graph> {
    let molecule = |number: usize| {
        let atoms = 5 + number % 17;
        let kinds = noise(number)
            .take(atoms)
            .map(|share| (share * share * 6.0) as i64);
        let x = kinds.flat_map(|kind| [kind, -kind, 300 * kind]).collect();
        let bonds: Vec<_> = (1..atoms as i64)
            .flat_map(|atom| [(atom - 1, atom), (atom, atom - 1)])
            .collect();
        let lengths: Vec<_> = noise(number)
            .take(atoms - 1)
            .flat_map(|length| [length; 2])
            .collect();
        Graph::new()
            .with("x", Tensor::from_vec([atoms, 3], x).unwrap())
            .with("edge_index", edge_index(&bonds))
            .with("edge_weight", Tensor::from(lengths))
            .with("name", format!("m{number}"))
    };
    (0..count).map(molecule).collect()
}

#[test]
fn each_packing_is_read_as_described() {
    assert_eq!(
        read("int32", &[2], json!({"planes": [2, 2]}), &[1, 2, 0, 1]).unwrap(),
        [1, 258]
    );
    assert_eq!(
        read("int16", &[3], json!({"zigzag": [3]}), &[1, 2, 3]).unwrap(),
        [-1, 1, -2]
    );
    assert_eq!(
        read("int64", &[3, 2], table(false), &[5, 6, 7, 8, 0, 0, 2]).unwrap(),
        [5, 6, 7, 8, 7, 8]
    );
    assert_eq!(
        read("int64", &[3, 2], table(true), &[5, 6, 7, 8, 0, 0, 2]).unwrap(),
        [5, 6, 7, 8, 5, 6]
    );
    for (from_source, targets) in [(true, [5, 5]), (false, [2, 3])] {
        let steps = json!({"planes": [2]});
        let edges =
            json!({"edges": {"from_source": from_source, "sources": steps, "targets": steps}});
        assert_eq!(
            read("int64", &[2, 2], edges, &[3, 1, 2, 1]).unwrap(),
            [[3, 4], targets].concat()
        );
    }
    for (reverses, ends) in [
        ("next", [3, 5, 4, 5, 5, 3, 5, 4]),
        ("second_half", [3, 4, 5, 5, 5, 5, 3, 4]),
    ] {
        let steps = json!({"planes": [2]});
        let edges = json!({"edges": {"from_source": true, "reverses": reverses, "sources": steps, "targets": steps}});
        assert_eq!(read("int64", &[2, 4], edges, &[3, 1, 2, 1]).unwrap(), ends);
    }
}

#[test]
fn a_block_that_does_not_add_up_is_refused() {
    let planes = |lengths: &[usize]| json!({"planes": lengths});
    for (shape, data, streams, words) in [
        (
            &[3, 2][..],
            table(false),
            &[5, 6, 7, 8, 0, 3, 1][..],
            "out of its table",
        ),
        (
            &[3, 2],
            table(true),
            &[5, 6, 7, 8, 1, 0, 0],
            "out of its table",
        ),
        (&[5], table(false), &[0; 7], "does not fit"),
        (&[2], planes(&[]), &[], "does not fit"),
        (&[2], planes(&[2, 2, 2]), &[0; 6], "does not fit"),
        (&[9], planes(&[9]), &[0], "its 9 bytes"),
        (&[1 << 30], planes(&[1]), &[0], "does not hold"),
    ] {
        assert_refused(
            read("int16", shape, data, streams),
            ErrorKind::Malformed,
            &["only.safetensors", "graph 0", words],
        );
    }
    assert_refused(
        read("int16", &[1 << 40, 1 << 20], planes(&[1]), &[0]),
        ErrorKind::LimitExceeded,
        &["16 GiB"],
    );
}

#[test]
fn small_graphs_shrink_sevenfold_and_are_read_in_any_order() {
    let graphs = molecules(2500);
    let folder = compact(&graphs, &ConvertOptions::new());
    let tensors = graphs.iter().flat_map(Graph::tensors);
    let plain: usize = tensors.map(|(_, tensor)| tensor.bytes().len()).sum();
    assert!(contents(folder.path())[1].1.len() * 7 < plain);

    let dataset = Dataset::open(folder.path()).unwrap();
    assert_same(&read_all(&dataset).unwrap(), &graphs);
    for index in [2499, 0, 1024, 1023, 1700] {
        assert_same(&[dataset.get(index).unwrap()], &graphs[index..=index]);
    }
}

#[test]
fn a_large_tensor_that_graphs_share_is_stored_once() {
    let x = Tensor::from(noise(1).take(70_000).collect::<Vec<_>>());
    let mut graphs = molecules(1);
    graphs.extend((0..5).map(|y| Graph::new().with("x", x.clone()).with("y", y)));
    round_trip(&graphs);
    let folder = compact(&graphs, &ConvertOptions::new().shard_graphs(3));
    assert!(
        contents(folder.path())
            .iter()
            .map(|(_, bytes)| bytes.len())
            .sum::<usize>()
            < 300_000
    );
}

#[test]
fn classes_names_splits_types_and_nested_attributes_survive() {
    for name in [
        "nested",
        "hetero",
        "splits",
        "by_name",
        "pairs",
        "private",
        "temporal",
        "adjacency",
    ] {
        let graphs = everyday(name);
        let read = round_trip(&graphs);
        let about = |graph: &Graph| {
            format!(
                "{:?}",
                (
                    graph.class(),
                    graph.split(),
                    graph.source(),
                    Vec::from_iter(graph.edge_types())
                )
            )
        };
        assert!(
            read.iter().map(about).eq(graphs.iter().map(about)),
            "{name}"
        );
        let options = all().legacy(Dataset::from_graphs(graphs));
        let report = validate(&Dataset::from_graphs(read), &options).unwrap();
        assert_eq!(
            (report.num_inexact(), report.num_other_class()),
            (Some(0), 0),
            "{name}"
        );
    }
}

#[test]
fn format_1_refuses_or_names_what_it_cannot_hold() {
    let scratch = tempfile::tempdir().unwrap();
    let format_1 = |name: &str| {
        convert(
            &open(&format!("everyday/{name}.pt")),
            scratch.path().join(name),
            &ConvertOptions::new().format(1),
        )
    };
    assert_refused(
        format_1("hetero"),
        ErrorKind::Unsupported,
        &["HeteroData", "format 1"],
    );
    assert_refused(
        format_1("nested"),
        ErrorKind::Unsupported,
        &["conformers", "format 2"],
    );
    assert_eq!(
        format_1("pairs").unwrap().warnings(),
        ["format 1 does not record the class mine.PairData"]
    );

    let stored = Dataset::open(scratch.path().join("pairs")).unwrap();
    assert_eq!(
        validate(&stored, &all().legacy(open("everyday/pairs.pt")))
            .unwrap()
            .num_other_class(),
        2
    );
}

#[test]
fn stored_datasets_of_format_2_still_open() {
    for (name, graphs) in [
        ("nested", everyday("nested")),
        ("hetero", everyday("hetero")),
        ("packings", molecules(40)),
        ("records", poses(1, 6, 45)),
    ] {
        assert_same(&read_all(&open(&format!("v2/{name}"))).unwrap(), &graphs);
    }
}

fn tensors() -> impl Strategy<Value = Vec<Tensor>> {
    use DType::{BF16, Bool, C64, F32, F64, I8, I32, I64, U64, Unicode};
    let dtype = select(vec![
        I64,
        I64,
        I32,
        U64,
        I8,
        Bool,
        BF16,
        F32,
        F64,
        C64,
        Unicode(2),
    ]);
    let byte = prop_oneof![8 => Just(0_u8), 2 => Just(255), 1 => any::<u8>()];
    let shapes = vec(
        prop_oneof![
            vec(0..4_usize, 0..4),
            (0..700_usize).prop_map(|edges| vec![2, edges]),
            (0..700_usize).prop_map(|rows| vec![rows, 2])
        ],
        1..4,
    );
    (dtype, shapes, vec(byte, 1..2500)).prop_map(|(dtype, shapes, bytes)| {
        let tensor = |shape: Vec<usize>| {
            let len = shape.iter().product::<usize>() * dtype.size();
            Tensor::from_bytes(
                dtype,
                shape,
                bytes.iter().copied().cycle().take(len).collect(),
            )
            .unwrap()
        };
        shapes.into_iter().map(tensor).collect()
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_tensors_come_back_bit_for_bit(tensors in tensors()) {
        round_trip(&Vec::from_iter(tensors.into_iter().map(|tensor| Graph::new().with("some_index", tensor))));
    }
}
