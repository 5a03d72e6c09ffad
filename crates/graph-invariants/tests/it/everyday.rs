//! The ordinary files of PyG's users. `fixtures/everyday/generate.py` says what each holds.

use graph_invariants::{
    Attribute, ConvertOptions, Dataset, Graph, ValidateOptions, Value, compare_graphs, convert,
};

use crate::support::{assert_same, edited, everyday, findings, open, read_all};

fn sizes(graphs: &[Graph]) -> Vec<(usize, usize)> {
    graphs
        .iter()
        .map(|graph| (graph.num_nodes(), graph.num_edges()))
        .collect()
}

#[test]
fn a_dict_gives_its_graphs_in_order_and_says_what_else_it_holds() {
    let graphs = everyday("splits");
    assert_eq!(sizes(&graphs), [(2, 2), (3, 4), (4, 6), (3, 4), (5, 8)]);
    assert!(
        graphs
            .iter()
            .flat_map(Graph::split)
            .eq(["train", "train", "train", "test", "test"])
    );
    assert!(
        everyday("by_name")
            .iter()
            .flat_map(Graph::source)
            .eq(["1abc", "2def"])
    );

    let folder = tempfile::tempdir().unwrap();
    let report = convert(
        &open("everyday/splits.pt"),
        folder.path(),
        &ConvertOptions::new(),
    )
    .unwrap();
    assert_eq!(
        report.warnings(),
        ["left out `names`, a list of 2 items, which holds no graph"]
    );
}

#[test]
fn a_pickle_gives_the_graphs_of_the_same_object_in_a_pt_file() {
    for name in [
        "nested",
        "hetero",
        "splits",
        "adjacency",
        "loader",
        "private",
    ] {
        let pickled = open(&format!("everyday/{name}.pkl"));
        assert_same(&read_all(&pickled).unwrap(), &everyday(name));

        let folder = tempfile::tempdir().unwrap();
        convert(&pickled, folder.path(), &ConvertOptions::new()).unwrap();
        let converted = Dataset::open(folder.path()).unwrap();
        assert_same(&read_all(&converted).unwrap(), &everyday(name));
    }
}

#[test]
fn a_table_beside_a_graph_is_no_graph_and_a_label_is_an_attribute() {
    let beside = open("everyday/beside_a_table.pt");
    assert_eq!((beside.len(), beside.warnings().len()), (1, 1));
    assert_eq!(everyday("labelled")[1].value("label"), Some(&Value::Int(8)));
}

#[test]
fn a_loader_of_a_subset_of_a_slice_gives_just_those_graphs() {
    assert_eq!(sizes(&everyday("loader")), [(5, 8), (3, 4)]);
}

#[test]
fn a_subclass_is_named_and_may_join_along_another_axis() {
    let graphs = everyday("by_columns");
    assert_eq!(graphs[1].class(), Some("mine.ByColumns"));
    assert_eq!(graphs[1].tensor("triplets").unwrap().shape(), [3, 6]);
    assert!(findings("batchable", &graphs).is_empty());
}

#[test]
fn a_private_attribute_is_read() {
    assert_eq!(everyday("private")[0].value("_fold"), Some(&Value::Int(3)));
}

#[test]
fn a_heterodata_has_its_types_in_its_names_and_may_be_collated() {
    let graphs = everyday("hetero");
    assert_eq!(sizes(&graphs), [(5, 4), (7, 6), (3, 2)]);
    assert!(graphs[0].node_types().eq(["author", "paper"]));
    let writes = graphs[0]
        .tensor("author__writes__paper.edge_index")
        .unwrap();
    assert_eq!(*writes.to_i64().unwrap(), [0, 1, 1, 2]);
    assert_same(&everyday("hetero_collated"), &graphs);
}

#[test]
fn lists_and_dicts_of_tensors_are_separated_and_text_arrays_read() {
    let (listed, collated) = (everyday("nested"), everyday("nested_collated"));
    let parity = compare_graphs(
        &collated[1],
        &listed[1],
        &ValidateOptions::new().exact(true),
    )
    .unwrap();
    for name in [
        "conformers",
        "residues",
        "distances",
        "face",
        "edge_index",
        "name",
    ] {
        assert!(parity.get(name).unwrap().passed(), "{name}");
    }
    let Some(Attribute::Nested(residues)) = listed[0].get("residues") else {
        panic!("the array of text was not read");
    };
    assert_eq!(
        residues.tensors()[0].1.to_strings().unwrap()[..2],
        ["GLY", "Å"]
    );
}

#[test]
fn parity_looks_into_nested_attributes() {
    let (nested, adjacency) = (everyday("nested"), everyday("adjacency"));
    let reason = |graphs: &[Graph], one: usize, other: usize, name| {
        let parity = compare_graphs(&graphs[one], &graphs[other], &ValidateOptions::new()).unwrap();
        parity.get(name).unwrap().reason().map(str::to_owned)
    };
    assert_eq!(
        reason(&nested, 0, 1, "conformers").unwrap(),
        "shape_mismatch"
    );
    assert_eq!(
        reason(&adjacency, 1, 3, "adj").unwrap(),
        "structure_mismatch"
    );
}

#[test]
fn every_form_of_adjacency_is_counted_and_checked() {
    let graphs = everyday("adjacency");
    assert_eq!(
        sizes(&graphs),
        [(4, 0), (4, 3), (4, 3), (4, 3), (4, 3), (4, 3)]
    );
    for graph in graphs.chunks(1) {
        assert!(findings("no_self_edges", graph)[0].contains("edge 2: found 2 → 2"));
        assert!(findings("edges_are_bidirectional", graph)[0].contains("1 of 0 → 1"));
        assert!(findings("no_isolated_nodes", graph)[0].contains("node 3"));
    }
    let events = everyday("temporal");
    assert_eq!(sizes(&events), [(4, 2)]);
    assert!(findings("no_self_edges", &events)[0].contains("3 → 3"));
}

#[test]
fn the_checks_of_a_heterodata_name_the_type() {
    let sound = everyday("hetero");
    for check in [
        "edges_are_bidirectional",
        "no_self_edges",
        "no_duplicate_edges",
        "index_bounds",
        "has_nodes",
        "batchable",
    ] {
        assert!(findings(check, &sound).is_empty(), "{check}");
    }
    let writes = "author__writes__paper.edge_index";
    let edit = |at: usize, node| {
        [edited(&sound[0], writes, |ends: &mut [i64]| {
            ends[at] = node
        })]
    };
    assert_eq!(
        findings("masks", &edit(0, 2)),
        [
            "edge_bounds: graph 0: author__writes__paper: edge 0: found 2 → 1, expected a source in 0..2 and a target in 0..3"
        ]
    );
    assert!(
        findings("edges_are_bidirectional", &edit(3, 0))[0]
            .contains("author__writes__paper: edge 1: found 1 of author 1 → paper 0")
    );
    assert!(findings("no_isolated_nodes", &sound)[0].contains("paper: node 0"));
    let nan = edited(&sound[0], "author.x", |x: &mut [f32]| x[2] = f32::NAN);
    assert!(findings("masks", &[nan])[0].contains("author.x: node 1: found NaN"));
    let countless = sound[0].clone().with_node_type("venue");
    assert!(findings("masks", &[countless])[0].contains("venue: found no node count"));
}

#[test]
fn ignoring_a_types_features_keeps_its_node_count() {
    let folder = tempfile::tempdir().unwrap();
    let options = ConvertOptions::new().ignore(["author.x"]);
    convert(&open("everyday/hetero.pt"), folder.path(), &options).unwrap();
    assert_eq!(
        Dataset::open(folder.path())
            .unwrap()
            .get(1)
            .unwrap()
            .num_nodes(),
        7
    );
}
