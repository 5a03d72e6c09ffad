//! The hot paths of `graph-invariants`, on docking poses of a realistic size and on molecules.

#[path = "../../../crates/graph-invariants/tests/it/poses.rs"]
mod poses;
#[path = "../settings.rs"]
mod settings;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use graph_invariants::{
    BatchOptions, ConvertOptions, Dataset, Graph, Schema, Selection, Tensor, ValidateOptions,
    batches, check_graph, convert, validate,
};

const ATOMS: usize = 800;
const MOLECULES: usize = 5000;

fn checks(criterion: &mut Criterion) {
    let graph = poses::pose(0, 0, ATOMS);
    let complete = Schema::new().require("edges_complete").unwrap();

    let mut group = criterion.benchmark_group("graph-invariants/edges");
    group.throughput(Throughput::Elements(graph.num_edges() as u64));
    for (name, schema) in [
        ("docking", Schema::docking()),
        ("pyg", Schema::pyg()),
        ("complete", complete),
    ] {
        let options = ValidateOptions::new().schema(schema);
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert!(check_graph(&graph, &options).unwrap().passed()));
        });
    }
}

fn compact_form(criterion: &mut Criterion) {
    let graphs = poses::poses(4, 8, ATOMS);
    let edges: usize = graphs.iter().map(Graph::num_edges).sum();
    let source = Dataset::from_graphs(graphs);
    let write = || {
        let folder = tempfile::tempdir().unwrap();
        let report = convert(&source, folder.path(), &ConvertOptions::new()).unwrap();
        assert!(report.stored_bytes() * 8 < report.tensor_bytes());
        (folder, report)
    };
    let (folder, report) = write();
    let compact = Dataset::open(folder.path()).unwrap();

    let mut group = criterion.benchmark_group("graph-invariants/tensor bytes");
    group.throughput(Throughput::Bytes(report.tensor_bytes()));
    group.bench_function("convert", |bencher| bencher.iter(write));

    // A step of 11 lands in another complex each time, as a shuffled epoch does.
    for (name, step) in [("read in order", 1), ("read shuffled", 11)] {
        let edges_of = |turn: usize| {
            compact
                .get(turn * step % compact.len())
                .unwrap()
                .num_edges()
        };
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert_eq!((0..compact.len()).map(edges_of).sum::<usize>(), edges));
        });
    }

    let options = ValidateOptions::new()
        .selection(Selection::all())
        .legacy(source.clone());
    group.bench_function("validate with parity", |bencher| {
        bencher.iter(|| {
            let report = validate(&compact, &options).unwrap();
            assert_eq!((report.passed(), report.num_inexact()), (true, Some(0)));
        });
    });
}

/// A chain of atoms of a few kinds, with each bond followed by its reverse.
fn molecule(number: usize) -> Graph {
    let atoms = 8 + number % 32;
    let x = poses::noise(number)
        .take(atoms)
        .flat_map(|share| [(share * 6.0) as i64; 9]);
    let sources = (1..atoms as i64).flat_map(|atom| [atom - 1, atom]);
    let targets = (1..atoms as i64).flat_map(|atom| [atom, atom - 1]);
    let edge_index = Tensor::from_vec([2, 2 * atoms - 2], sources.chain(targets).collect());
    Graph::new()
        .with("x", Tensor::from_vec([atoms, 9], x.collect()).unwrap())
        .with("edge_index", edge_index.unwrap())
}

fn molecules(criterion: &mut Criterion) {
    let source = Dataset::from_graphs((0..MOLECULES).map(molecule));
    let write = || {
        let folder = tempfile::tempdir().unwrap();
        let report = convert(&source, folder.path(), &ConvertOptions::new()).unwrap();
        assert!(report.stored_bytes() * 20 < report.tensor_bytes());
        folder
    };
    let folder = write();
    let compact = Dataset::open(folder.path()).unwrap();
    let schema = Schema::training()
        .require("edges_are_bidirectional")
        .unwrap();
    let options = ValidateOptions::new()
        .schema(schema)
        .selection(Selection::all());

    let mut group = criterion.benchmark_group("graph-invariants/molecules");
    group.throughput(Throughput::Elements(MOLECULES as u64));
    group.bench_function("convert", |bencher| bencher.iter(write));
    group.bench_function("validate", |bencher| {
        bencher.iter(|| assert!(validate(&compact, &options).unwrap().passed()));
    });
    group.bench_function("shuffled epoch", |bencher| {
        bencher.iter(|| {
            let epoch = batches(&compact, &BatchOptions::new(32).shuffle(0)).unwrap();
            assert_eq!(
                epoch
                    .map(|batch| batch.unwrap().num_graphs())
                    .sum::<usize>(),
                MOLECULES
            );
        });
    });
}

criterion_group! {
    name = benches;
    config = settings::short_runs();
    targets = checks, compact_form, molecules
}
criterion_main!(benches);
