//! Tests conditions on a graph with types, and names the type in each failure.

use std::cell::OnceCell;

use core_tensor::Tensor;

use super::condition::{Condition, Scope};
use super::subject::{Context, Subject};
use super::symmetry::feature_digests;
use super::{Failure, Field, Outcome};
use crate::Graph;
use crate::model::{Store, StoreGraph};

/// The outcomes of the conditions, in order.
pub(super) fn test_all<'c>(
    graph: &Graph,
    fields: &[Field],
    context: Context<'_>,
    conditions: impl Iterator<Item = &'c Condition>,
) -> Vec<Outcome> {
    let stores = graph.stores();
    let own_fields = |place| -> Vec<_> {
        fields
            .iter()
            .filter_map(|field| field_in(graph, place, field))
            .collect()
    };
    let own_fields: Vec<_> = (0..stores.len()).map(own_fields).collect();
    let subjects: Vec<_> = stores
        .iter()
        .zip(&own_fields)
        .map(|(own, fields)| {
            let mut subject = Subject::new(&own.graph, fields, context);
            [subject.nodes, subject.targets] = own.extent(&stores);
            subject.store = own.store;
            subject
        })
        .collect();
    let joined = OnceCell::new();

    let test = |condition: &Condition| match condition {
        Condition::Custom(_) | Condition::Builtin(Scope::Whole, _) => {
            condition.test(&Subject::new(graph, fields, context))
        }
        Condition::Builtin(Scope::Joined, _) => {
            match joined.get_or_init(|| Joined::new(&stores, &subjects)) {
                Some(joined) => joined.test(condition, context),
                None => Outcome::Unknown,
            }
        }
        Condition::Builtin(scope, _) => in_each(&subjects, |_, subject| {
            let is_in_scope = match subject.store {
                Some(Store::Nodes(_)) => *scope != Scope::EdgeTypes,
                Some(Store::Edges(_)) => *scope != Scope::NodeTypes,
                None => *scope == Scope::Stores,
            };
            is_in_scope.then(|| condition.test(subject))
        }),
        Condition::Field(field, test) => in_each(&subjects, |place, subject| {
            Some(Condition::Field(field_in(graph, place, field)?, *test).test(subject))
        }),
    };
    conditions.map(test).collect()
}

/// `test` gives `None` for a store that it does not apply to. It must apply to one.
fn in_each(
    subjects: &[Subject<'_>],
    test: impl Fn(usize, &Subject<'_>) -> Option<Outcome>,
) -> Outcome {
    let outcomes = subjects.iter().enumerate().filter_map(|(place, subject)| {
        let outcome = test(place, subject)?;
        Some(match subject.store {
            Some(store) => outcome.map_failure(|failure| failure.in_type(store)),
            None => outcome,
        })
    });
    outcomes.reduce(Outcome::and).unwrap_or(Outcome::Unknown)
}

/// The field under its name in one of the graph's [stores](Graph::stores), if it applies there.
fn field_in(graph: &Graph, place: usize, field: &Field) -> Option<Field> {
    let outline = graph.outline();
    let (owner, own_name) = outline.locate(&field.name);
    let applies =
        owner.unwrap_or(outline.types.len()) == place || (owner.is_none() && field.is_optional);
    applies.then(|| Field {
        name: own_name.to_owned(),
        ..field.clone()
    })
}

/// The edges of all types, with the nodes numbered through all types.
struct Joined<'a> {
    graph: Graph,
    /// Each type with its first node, or its first edge.
    node_types: Vec<(&'a str, usize)>,
    edge_types: Vec<(&'a Store, usize)>,
}

impl<'a> Joined<'a> {
    /// `None` if there is no type with edges, or one has edges that lead to no node.
    fn new(stores: &'a [StoreGraph<'a>], subjects: &[Subject<'a>]) -> Option<Self> {
        let (mut node_types, mut nodes) = (Vec::new(), 0_i64);
        for (name, own) in stores
            .iter()
            .filter_map(|own| Some((own.node_type()?, own)))
        {
            node_types.push((name, nodes as usize));
            nodes = nodes.checked_add(own.graph.num_nodes().try_into().ok()?)?;
        }
        let first_of = |wanted: &str| {
            let found = node_types.iter().find(|(name, _)| *name == wanted);
            found.map_or(0, |(_, first)| *first as i64)
        };

        let (mut sources, mut targets, mut edge_types) = (Vec::new(), Vec::new(), Vec::new());
        let (mut digests, mut has_features) = (Vec::new(), false);
        for subject in subjects {
            let Some(store @ Store::Edges([source, _, target])) = subject.store else {
                continue;
            };
            let edges = subject.bounded_edges()?;
            edge_types.push((store, sources.len()));
            let offsets = [first_of(source), first_of(target)];
            sources.extend(edges.sources().iter().map(|node| node + offsets[0]));
            targets.extend(edges.targets().iter().map(|node| node + offsets[1]));
            let own = feature_digests(subject.graph, edges.len());
            has_features |= own.is_some() && edges.len() > 0;
            digests.extend(own.into_iter().flatten().map(|digest| digest as i64));
            digests.resize(sources.len(), 0);
        }
        let edge_index = Tensor::from_vec([2, sources.len()], [sources, targets].concat()).ok()?;
        let mut graph = Graph::new()
            .with_num_nodes(nodes as usize)
            .with("edge_index", edge_index);
        if has_features {
            graph.insert("edge_attr", Tensor::from(digests));
        }
        (!edge_types.is_empty()).then_some(Self {
            graph,
            node_types,
            edge_types,
        })
    }

    fn test(&self, condition: &Condition, context: Context<'_>) -> Outcome {
        let mut subject = Subject::new(&self.graph, &[], context);
        subject.node_types = &self.node_types;
        condition.test(&subject).map_failure(|failure| {
            let own = Failure::new(failure.found(), failure.expected());
            let edge = failure.edge().and_then(|edge| {
                let (store, first) = self.edge_types.iter().rfind(|(_, first)| *first <= edge)?;
                Some((store, edge - first))
            });
            match (edge, failure.node().and_then(|node| subject.type_of(node))) {
                (Some((store, edge)), _) => own.at_edge(edge).in_type(store),
                (_, Some((node_type, node))) => own.at_node(node).in_field(node_type),
                _ => own,
            }
        })
    }
}
