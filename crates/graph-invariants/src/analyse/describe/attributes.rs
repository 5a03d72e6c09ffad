//! What all graphs together hold under each name.

use std::collections::{BTreeMap, BTreeSet};

use core_tensor::{DType, Result, Scalar, Tensor};
use foldhash::HashSet;

use super::AttributeSummary;
use super::by_name::ByName;
use crate::analyse::check::Length;
use crate::model::{Key, Tree, item_axis};
use crate::{Attribute, Dim, Graph, Value};

/// A label with more different values is taken for a quantity, and they are not counted.
const MAX_LABELS: usize = 1000;

#[derive(Default)]
pub(super) struct Attributes(ByName<Seen>);

#[derive(Default)]
struct Seen {
    graphs: usize,
    kinds: HashSet<(&'static str, Option<DType>)>,
    /// For each rank.
    shapes: BTreeMap<usize, Vec<Axis>>,
    has_no_shape: bool,
    integers: Option<[i64; 2]>,
    floats: Option<[f64; 2]>,
    non_finite: u64,
    labels: BTreeMap<i64, u64>,
    is_not_categorical: bool,
}

/// What an axis has always measured.
#[derive(Clone, Copy)]
struct Axis {
    fixed: Option<usize>,
    is_nodes: bool,
    is_edges: bool,
}

impl Attributes {
    pub(super) fn add(&mut self, graph: &Graph) -> Result<()> {
        if !graph.is_typed() {
            let counts = [graph.num_nodes(), graph.num_edges()];
            for (key, attribute) in graph.entries() {
                self.0.entry(&key.name)?.add(key, attribute, counts);
            }
            return Ok(());
        }
        let stores = graph.stores();
        for own in &stores {
            let counts = [own.extent(&stores)[0], own.graph.num_edges()];
            for (key, attribute) in own.graph.entries() {
                self.0
                    .entry(&own.qualify(&key.name))?
                    .add(key, attribute, counts);
            }
        }
        Ok(())
    }

    pub(super) fn join(&mut self, later: Self) -> Result<()> {
        for (name, later) in later.0.entries {
            self.0.entry(&name)?.join(later);
        }
        Ok(())
    }

    pub(super) fn summaries(self) -> Vec<AttributeSummary> {
        let entries = self.0.entries.into_iter();
        entries.map(|(name, seen)| seen.summary(name)).collect()
    }
}

impl Seen {
    fn add(&mut self, key: &Key, attribute: &Attribute, [nodes, edges]: [usize; 2]) {
        self.graphs += 1;
        self.kinds.insert((
            kind(key, attribute),
            attribute.elements().map(Tensor::dtype),
        ));
        self.is_not_categorical |= !matches!(key.name.as_str(), "y" | "label");
        let axis = |&length: &usize| Axis {
            fixed: Some(length),
            is_nodes: length == nodes,
            is_edges: length == edges,
        };
        match attribute.shape() {
            Some(shape) => self.add_shape(shape.iter().map(axis)),
            None => self.has_no_shape = true,
        }
        match (attribute.elements(), attribute.as_value()) {
            (Some(tensor), _)
                if !tensor.dtype().is_float()
                    && let Ok(values) = tensor.to_i64() =>
            {
                self.add_integers(&values)
            }
            (Some(tensor), _) => self.add_floats(&tensor.to_f64().unwrap_or_default()),
            (_, Some(&Value::Bool(flag))) => self.add_integers(&[flag.into()]),
            (_, Some(&Value::Int(number))) if let Ok(number) = number.try_into() => {
                self.add_integers(&[number])
            }
            (_, value) => self.add_floats(value.and_then(Value::as_f64).as_slice()),
        }
    }

    fn add_shape(&mut self, axes: impl ExactSizeIterator<Item = Axis> + Clone) {
        let known = self
            .shapes
            .entry(axes.len())
            .or_insert_with(|| axes.clone().collect());
        for (known, axis) in known.iter_mut().zip(axes) {
            known.fixed = known.fixed.filter(|_| known.fixed == axis.fixed);
            known.is_nodes &= axis.is_nodes;
            known.is_edges &= axis.is_edges;
        }
    }

    fn add_integers(&mut self, values: &[i64]) {
        widen(&mut self.integers, values.iter().copied());
        if !self.is_not_categorical {
            values.iter().for_each(|&value| self.add_label(value, 1));
        }
    }

    fn add_floats(&mut self, values: &[f64]) {
        // Adding 0 makes -0 into 0, so that the order of the graphs does not choose between them.
        let finite = || {
            values
                .iter()
                .filter(|value| value.is_finite())
                .map(|value| value + 0.0)
        };
        widen(&mut self.floats, finite());
        self.non_finite += (values.len() - finite().count()) as u64;
        if !self.is_not_categorical {
            self.is_not_categorical = finite().any(|value| value != value as i64 as f64);
            finite().for_each(|value| self.add_label(value as i64, 1));
        }
    }

    fn add_label(&mut self, label: i64, count: u64) {
        if !self.is_not_categorical {
            *self.labels.entry(label).or_default() += count;
            self.is_not_categorical = self.labels.len() > MAX_LABELS;
        }
    }

    fn join(&mut self, later: Self) {
        self.graphs += later.graphs;
        self.kinds.extend(later.kinds);
        self.has_no_shape |= later.has_no_shape;
        later
            .shapes
            .values()
            .for_each(|axes| self.add_shape(axes.iter().copied()));
        widen(&mut self.integers, later.integers.into_iter().flatten());
        widen(&mut self.floats, later.floats.into_iter().flatten());
        self.non_finite += later.non_finite;
        self.is_not_categorical |= later.is_not_categorical;
        later
            .labels
            .into_iter()
            .for_each(|(label, count)| self.add_label(label, count));
    }

    fn summary(mut self, name: String) -> AttributeSummary {
        let words = self.kinds.iter().map(|(kind, dtype)| {
            format!(
                "{kind}{}",
                dtype.map_or(String::new(), |dtype| dtype.to_string())
            )
        });
        let dtypes: HashSet<_> = self.kinds.iter().map(|(_, dtype)| *dtype).collect();
        let shape = self
            .shapes
            .values()
            .next()
            .filter(|_| self.shapes.len() == 1 && !self.has_no_shape);
        let range = match (self.integers, self.floats) {
            (integers, Some(_)) => {
                widen(
                    &mut self.floats,
                    integers.into_iter().flatten().map(|bound| bound as f64),
                );
                self.floats.map(|bounds| bounds.map(Scalar::Float))
            }
            (integers, None) => integers.map(|bounds| bounds.map(Scalar::Int)),
        };
        let (min, max) = range.map(|[min, max]| (min, max)).unzip();
        AttributeSummary {
            graphs: self.graphs,
            kinds: words.collect::<BTreeSet<_>>().into_iter().collect(),
            dtype: dtypes
                .iter()
                .next()
                .copied()
                .flatten()
                .filter(|_| dtypes.len() == 1),
            shape: shape.map(|axes| dims(&name, axes)),
            min,
            max,
            non_finite: self.non_finite,
            label_counts: (!self.is_not_categorical && !self.labels.is_empty())
                .then_some(self.labels),
            is_tensor: !self.has_no_shape,
            name,
        }
    }
}

/// Where a length is both fixed and a count, as in a single graph, the count is the likelier
/// meaning on the axis that PyG joins, and the number on the others.
fn dims(name: &str, axes: &[Axis]) -> Vec<Length> {
    let own_name = name.rsplit('.').next().unwrap_or(name);
    let dim = |(place, axis): (usize, &Axis)| {
        let (nodes, edges) = (
            axis.is_nodes.then_some(Dim::Nodes),
            axis.is_edges.then_some(Dim::Edges),
        );
        let count = if own_name.contains("edge") {
            edges.or(nodes)
        } else {
            nodes.or(edges)
        };
        let fixed = axis.fixed.map(Dim::Fixed);
        let is_joined = place == item_axis(own_name, axes.len()) || own_name.starts_with("adj");
        Length(
            if is_joined {
                count.or(fixed)
            } else {
                fixed.or(count)
            }
            .unwrap_or(Dim::Any),
        )
    };
    axes.iter().enumerate().map(dim).collect()
}

fn widen<T: PartialOrd + Copy>(range: &mut Option<[T; 2]>, mut values: impl Iterator<Item = T>) {
    let first = range.or_else(|| values.next().map(|first| [first; 2]));
    let wider = |[least, most]: [T; 2], value: T| {
        [
            if value < least { value } else { least },
            if value > most { value } else { most },
        ]
    };
    *range = first.map(|first| values.fold(first, wider));
}

/// The words before the dtype, if there is one.
fn kind(key: &Key, attribute: &Attribute) -> &'static str {
    match attribute {
        Attribute::Tensor(_) if key.is_numpy => "NumPy ",
        Attribute::Tensor(_) => "",
        Attribute::Value(Value::Bool(_)) => "Python bool",
        Attribute::Value(Value::Int(_)) => "Python int",
        Attribute::Value(Value::Float(_)) => "Python float",
        Attribute::Value(Value::Text(_)) => "text",
        Attribute::Value(Value::Dict(_)) => "dict",
        Attribute::Value(_) => "list",
        Attribute::Nested(nested) => match *nested.0 {
            Tree::Numpy(_) => "NumPy ",
            Tree::Sparse(_) => "sparse ",
            Tree::Dict(_) => "dict of tensors",
            _ => "list of tensors",
        },
        Attribute::Opaque(_) => "other object",
        Attribute::Undecoded(_) => "undecoded tensor",
    }
}
