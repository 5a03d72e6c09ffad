//! Identical graphs, conflicts and leaks.

use graph_invariants::{
    Dataset, DuplicatesOptions, DuplicatesReport, Graph, GraphPlace, Tensor, duplicates,
    flagged_graphs,
};

use crate::support::{fixture, on_threads, open};

fn graph(x: i64, y: i64) -> Graph {
    Graph::new()
        .with("x", Tensor::from(vec![x, 0]))
        .with("y", Tensor::scalar(y))
}

fn find(graphs: impl IntoIterator<Item = Graph>, options: &DuplicatesOptions) -> DuplicatesReport {
    duplicates(&[Dataset::from_graphs(graphs)], options).unwrap()
}

#[test]
fn groups_with_conflicting_labels_come_first() {
    let graphs = [
        graph(1, 0),
        graph(1, 0),
        graph(2, 0),
        graph(3, 0),
        graph(1, 0).with("name", "other"),
        graph(2, 1),
    ];
    let report = find(graphs, &DuplicatesOptions::new());
    assert_eq!(
        report.to_string(),
        "FAILED: 3 of 6 graphs repeat an earlier one, in 2 groups; 1 group with conflicting labels"
    );
    let groups: Vec<Vec<_>> = report
        .groups()
        .iter()
        .map(|group| group.graphs().iter().map(GraphPlace::index).collect())
        .collect();
    assert_eq!(groups, [&[2, 5][..], &[0, 1, 4]]);
    assert!(report.repeats(0).eq([1, 4, 5]));
}

#[test]
fn shape_dtype_and_node_count_tell_graphs_apart_and_the_order_of_attributes_does_not() {
    let zeros = |shape: [usize; 2]| Tensor::from_vec(shape, vec![0_i32; 2]).unwrap();
    let with_z = |z: Tensor| graph(0, 0).with("z", z);
    let distinct = [
        with_z(zeros([1, 2])),
        with_z(zeros([2, 1])),
        with_z(Tensor::from_vec([2, 1], vec![0_f32; 2]).unwrap()),
        with_z(zeros([1, 2])).with_num_nodes(9),
    ];
    assert!(find(distinct.clone(), &DuplicatesOptions::new()).passed());
    assert_eq!(
        find(distinct.clone(), &DuplicatesOptions::new().ignore(["z"])).num_repeats(),
        2
    );
    assert_eq!(
        find(distinct, &DuplicatesOptions::new().labels(["z"])).num_conflicts(),
        1
    );

    let reordered = Graph::new()
        .with("z", zeros([1, 2]))
        .with("x", Tensor::from(vec![0_i64, 0]));
    assert_eq!(
        find(
            [with_z(zeros([1, 2])), reordered],
            &DuplicatesOptions::new()
        )
        .num_repeats(),
        1
    );
}

#[test]
fn graphs_with_nothing_to_compare_do_not_pass() {
    let report = find(
        [Graph::new().with("smiles", "CC")],
        &DuplicatesOptions::new(),
    );
    assert_eq!((report.passed(), report.warnings().len()), (false, 1));
    assert!(!find([], &DuplicatesOptions::new()).passed());
}

#[test]
fn a_leak_between_splits_is_counted_and_flagged_in_the_later_one() {
    let splits = open("everyday/splits.pt");
    let report = duplicates(std::slice::from_ref(&splits), &DuplicatesOptions::new()).unwrap();
    assert_eq!(
        report.leaks()[0].to_string(),
        "1 of 2 graphs of test are also in train"
    );

    let named = open("everyday/by_name.pt");
    let file = tempfile::NamedTempFile::new().unwrap();
    let both = duplicates(&[splits.clone(), named.clone()], &DuplicatesOptions::new());
    both.unwrap().save(&file).unwrap();
    assert_eq!(flagged_graphs(&file, &splits).unwrap(), [3]);
    assert_eq!(flagged_graphs(&file, &named).unwrap(), [0, 1]);
}

#[test]
fn a_stored_report_of_version_1_still_flags_its_graphs() {
    // The first graph of `test` is the second of `train`.
    let flagged = flagged_graphs(
        fixture("stored/duplicates-1.json"),
        &open("everyday/splits.pt"),
    );
    assert_eq!(flagged.unwrap(), [3]);
}

#[test]
fn the_report_is_the_same_on_any_threads() {
    let graphs = || (0..200).map(|index| graph(index % 70, index % 2));
    let json = |threads| {
        on_threads(threads, || {
            serde_json::to_value(find(graphs(), &DuplicatesOptions::new())).unwrap()
        })
    };
    assert_eq!(json(1), json(8));
}
