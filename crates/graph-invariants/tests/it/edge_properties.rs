//! The quick edge checks against their definitions, spelled out by brute force.

use graph_invariants::{Graph, Schema, Tensor, ValidateOptions, check_graph};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::{edge_index, seeded};

type Edge = (i64, i64);

/// Edge lists that are, or only just fail to be, symmetric and sorted one way or the other.
fn edge_lists(nodes: i64) -> impl Strategy<Value = Vec<Edge>> {
    let edges = vec((0..nodes, 0..nodes), 0..90);
    let strays = vec((-1..=nodes, -1..=nodes), 0..2);
    (edges, strays, any::<[bool; 3]>(), 0..3).prop_map(|(mut edges, strays, flags, order)| {
        let [keeps_loops, keeps_repeats, has_strays] = flags;
        edges.retain(|(from, to)| keeps_loops || from != to);
        edges.extend(edges.clone().into_iter().map(|(from, to)| (to, from)));
        edges.extend(strays.into_iter().filter(|_| has_strays));
        match order {
            0 => edges.sort(),
            1 => edges.sort_by_key(|&(from, to)| (to, from)),
            _ => {}
        }
        edges.dedup_by(|a, b| a == b && !keeps_repeats);
        edges
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_lowest_offending_edge_is_found(
        (nodes, edges) in (1..9_i64).prop_flat_map(|nodes| (Just(nodes), edge_lists(nodes))),
    ) {
        let graph = Graph::new().with_num_nodes(nodes as usize).with("edge_index", edge_index(&edges));
        let invariants = check_graph(&graph, &ValidateOptions::new()).unwrap();
        let found = |check| invariants.failure(check).and_then(|failure| failure.edge());
        let first = |offends: &dyn Fn(Edge) -> bool| edges.iter().position(|&edge| offends(edge));
        let count = |edge: Edge| edges.iter().filter(|&&other| other == edge).count();

        prop_assert_eq!(found("edge_bounds"), first(&|(s, t)| s.min(t) < 0 || s.max(t) >= nodes));
        prop_assert_eq!(found("no_self_edges"), first(&|(s, t)| s == t));
        prop_assert_eq!(found("legacy_edge_order"), (1..edges.len()).find(|&k| edges[k] <= edges[k - 1]));
        prop_assert_eq!(found("edges_are_bidirectional"), first(&|(s, t)| count((s, t)) > count((t, s))));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_lowest_node_that_lacks_an_edge_is_found(
        coordinates in vec(-9.0..9.0_f64, 48),
        dimension in 1..5_usize,
        dropped in vec(0..200_usize, 0..3),
    ) {
        let points: Vec<_> = coordinates.chunks(dimension).collect();
        let is_near = |&(s, t): &Edge| {
            let axes = points[s as usize].iter().zip(points[t as usize]);
            s != t && axes.map(|(a, b)| (a - b).powi(2)).sum::<f64>() < 36.0
        };
        let nodes = points.len() as i64;
        let mut edges: Vec<_> = (0..nodes * nodes).map(|k| (k % nodes, k / nodes)).filter(is_near).collect();
        let mut lacking = None;
        for k in dropped {
            if k < edges.len() {
                lacking = lacking.into_iter().chain([edges.remove(k).0 as usize]).min();
            }
        }

        let graph = Graph::new()
            .with("pos", Tensor::from_vec([points.len(), dimension], coordinates.clone()).unwrap())
            .with("edge_index", edge_index(&edges));
        let schema = Schema::pyg().require("edges_complete").unwrap().require("edges_within_cutoff").unwrap();
        let invariants = check_graph(&graph, &ValidateOptions::new().schema(schema)).unwrap();
        prop_assert_eq!(invariants.failure("edges_complete").and_then(|failure| failure.node()), lacking);
        prop_assert_eq!(invariants.passed(), lacking.is_none());
    }
}

#[test]
fn edges_that_only_seem_to_be_listed_with_their_reverses_fail() {
    let first = |edges: &[Edge]| {
        let graph = Graph::new().with("edge_index", edge_index(edges));
        let invariants = check_graph(&graph, &ValidateOptions::new()).unwrap();
        invariants.failure("edges_are_bidirectional")?.edge()
    };
    assert_eq!(first(&[(0, 1), (1, 0), (2, 1), (1, 2)]), None);
    assert_eq!(first(&[(0, 1), (1, 0), (2, 1)]), Some(2));
    assert_eq!(first(&[(0, 1), (1, 0), (2, 1), (1, 3)]), Some(2));
    assert_eq!(first(&[(0, 1), (2, 1), (1, 0), (1, 3)]), Some(1));
    assert_eq!(first(&[(1 << 40, 1), (0, 1), (1, 0)]), Some(0));
}

/// With cells along the first three axes, this would compare ten billion pairs.
#[test]
fn points_that_differ_only_along_a_fourth_axis_are_not_all_compared() {
    let nodes = 100_000;
    let mut pos: Vec<_> = (0..nodes)
        .map(|node| [0.0, 0.0, 0.0, 20.0 * node as f64])
        .collect();
    pos[nodes - 1][3] -= 15.0;
    let graph = Graph::new()
        .with(
            "pos",
            Tensor::from_vec([nodes, 4], pos.into_flattened()).unwrap(),
        )
        .with("edge_index", edge_index(&[]));
    let schema = Schema::pyg().require("edges_complete").unwrap();
    let invariants = check_graph(&graph, &ValidateOptions::new().schema(schema)).unwrap();
    assert_eq!(
        invariants.failure("edges_complete").unwrap().node(),
        Some(nodes - 2)
    );
}
