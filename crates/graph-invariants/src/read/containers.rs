//! Finds the graphs in whatever was saved: lists, dicts of splits, and dataset objects.

use core_tensor::support::{Limit, words};
use core_tensor::torch::{Value, ValueKind};
use core_tensor::{Error, Result};

use super::collated::Collated;
use super::collection::{Collection, is_sequence, is_set};
use super::part::{GRAPHS, Holder, Part};
use super::pyg::{PygGraph, is_graph, is_graph_object, not_a_graph};

/// Folds of splits of subsets of a dataset need five.
const MAX_DEPTH: usize = 8;
/// A pickle can repeat a reference, so a small file can describe any number of these.
const PLACES: Limit = Limit::new(1 << 24, "places to look for graphs in one file");
const MAX_WARNINGS: usize = 20;

/// The parts in order, and a warning for whatever else the file holds.
pub(super) fn find_parts(
    root: Value<'_>,
    split: Option<String>,
) -> Result<(Vec<Part>, Vec<String>)> {
    let mut search = Search::default();
    let place = Place::root(split);
    if !search.visit(root, &place)? {
        if !is_sequence(root) {
            return Err(not_a_graph(root));
        }
        // Any dicts count as graphs here, and the checks tell whether they are.
        let (id, len) = (root.id(), count_graphs(root)?);
        search.add(Holder::List { id, len }, &place)?;
    }
    let hidden = search.num_warnings - search.warnings.len();
    search.warnings.extend(words::and_more(hidden));
    Ok((search.parts, search.warnings))
}

/// Whether a value has any graph in it, as opposed to labels, statistics or a model.
pub(super) fn has_graphs(root: Value<'_>) -> Result<bool> {
    Search::default().visit(root, &Place::root(None))
}

#[derive(Default)]
struct Search {
    parts: Vec<Part>,
    warnings: Vec<String>,
    num_warnings: usize,
    places: usize,
    graphs: usize,
}

/// The way to a value: the keys of the containers around it, and its own.
#[derive(Clone)]
struct Place {
    split: Option<String>,
    key: Option<String>,
    depth: usize,
}

impl Place {
    fn root(split: Option<String>) -> Self {
        Self {
            split,
            key: None,
            depth: 0,
        }
    }

    fn path(&self) -> Option<String> {
        match (&self.split, &self.key) {
            (Some(split), Some(key)) => Some(format!("{split}/{key}")),
            (split, key) => split.clone().or(key.clone()),
        }
    }

    fn inner(&self, key: Option<String>) -> Self {
        Self {
            split: self.path(),
            key,
            depth: self.depth + 1,
        }
    }
}

impl Search {
    /// Adds the graphs in a value, and says whether it is a place for graphs.
    fn visit(&mut self, value: Value<'_>, place: &Place) -> Result<bool> {
        self.places += 1;
        PLACES.check(self.places)?;
        if place.depth > MAX_DEPTH {
            return Ok(false);
        }
        if let Some(collated) = Collated::detect(value, place.path())? {
            return self.add(Holder::Collated(Box::new(collated)), place);
        }
        let may_be_pair = place.depth > 0 || value.kind() == ValueKind::Tuple;
        if is_graph(value) || (may_be_pair && PygGraph::is_labelled(value)) {
            PygGraph::item(value)?;
            return self.add(Holder::Graph(value.id()), place);
        }
        match value.kind() {
            ValueKind::List | ValueKind::Tuple => self.visit_sequence(value, place),
            ValueKind::Dict => {
                let entries = value.entries().into_iter().flatten();
                self.visit_all(entries.map(|(key, own)| (key_text(key), own)), place)
            }
            _ => self.visit_dataset(value, place),
        }
    }

    fn visit_sequence(&mut self, sequence: Value<'_>, place: &Place) -> Result<bool> {
        let items = || sequence.items().into_iter().flatten();
        let Some(first) = items().next() else {
            return Ok(false);
        };
        // Among graphs any dict counts as one, so that a broken one is checked and not skipped.
        let is_alike = |item: Value<'_>| {
            is_item(item) || (item.kind() == ValueKind::Dict && !is_graph_object(first))
        };
        // A tuple may hold anything beside its graphs, but in a list that is a mistake.
        if items().any(is_item) && (sequence.kind() == ValueKind::List || items().all(is_alike)) {
            let (id, len) = (sequence.id(), count_graphs(sequence)?);
            return self.add(Holder::List { id, len }, place);
        }
        if !items().any(|item| item.len().is_some() || item.state().is_some()) {
            return Ok(false);
        }
        self.visit_all(
            (0..).map(|index: usize| index.to_string()).zip(items()),
            place,
        )
    }

    fn visit_all<'a>(
        &mut self,
        entries: impl Iterator<Item = (String, Value<'a>)>,
        place: &Place,
    ) -> Result<bool> {
        let (mut has_graphs, mut others, mut num_others) = (false, Vec::new(), 0);
        for (key, value) in entries {
            let inner = place.inner(Some(key.clone()));
            let path = inner.path().unwrap_or_default();
            let under_key = |error: Error| error.context(format_args!("under `{key}`"));
            if self.visit(value, &inner).map_err(under_key)? {
                has_graphs = true;
            } else if is_set(&value) {
                num_others += 1;
                if others.len() < MAX_WARNINGS {
                    others.push((path, value));
                }
            }
        }
        if has_graphs {
            self.num_warnings += num_others - others.len();
            for (path, value) in others {
                self.warn(format!(
                    "left out `{path}`, {}, which holds no graph",
                    value.describe()
                ));
            }
        }
        Ok(has_graphs)
    }

    /// An `InMemoryDataset`, or a `Subset` or `DataLoader` around any dataset.
    fn visit_dataset(&mut self, object: Value<'_>, place: &Place) -> Result<bool> {
        let Some(state) = object.state() else {
            return Ok(false);
        };
        let find = |keys: &[&str]| keys.iter().find_map(|key| state.get(key).filter(is_set));
        let before = self.parts.len();
        let is_found = match (
            find(&["_data", "data"]),
            state.get("slices"),
            find(&["dataset"]),
        ) {
            (Some(data), Some(slices), _) => {
                let collated = Collated::new(data, slices, None, place.path())?;
                self.add(Holder::Collated(Box::new(collated)), place)?
            }
            (_, _, Some(dataset)) => self.visit(dataset, &place.inner(None))?,
            _ => false,
        };
        if !is_found {
            return Ok(false);
        }
        if let Some(indices) = find(&["_indices", "__indices__", "indices"]) {
            let [part] = &mut self.parts[before..] else {
                return Err(Error::unsupported(
                    "found a subset of several datasets at once",
                ));
            };
            part.select(indices)?;
            self.graphs += part.len();
            GRAPHS.check(self.graphs)?;
        }
        if let Some(transform) = find(&["transform"]) {
            self.warn(format!(
                "the dataset's transform, {}, is not applied",
                transform.describe()
            ));
        }
        Ok(true)
    }

    fn add(&mut self, holder: Holder, place: &Place) -> Result<bool> {
        let (split, name) = match holder {
            Holder::Graph(_) => (place.split.clone(), place.key.clone()),
            _ => (place.path(), None),
        };
        let part = Part {
            holder,
            subset: None,
            split,
            name,
        };
        self.graphs += part.len();
        GRAPHS.check(self.graphs)?;
        self.parts.push(part);
        Ok(true)
    }

    fn warn(&mut self, warning: String) {
        self.num_warnings += 1;
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings
                .push(core_tensor::escape_controls(&warning).into_owned());
        }
    }
}

fn is_item(value: Value<'_>) -> bool {
    is_graph(value) || PygGraph::is_labelled(value)
}

fn count_graphs(list: Value<'_>) -> Result<usize> {
    let mut items = list.items().into_iter().flatten();
    items.try_fold(0, |index, item| match PygGraph::item(item) {
        Ok(_) => Ok(index + 1),
        Err(error) => Err(error.context(format_args!("item {index} of the list"))),
    })
}

fn key_text(key: Value<'_>) -> String {
    let number = || key.as_i128().map(|number| number.to_string());
    let text = key.as_str().map(str::to_owned).or_else(number);
    text.unwrap_or_else(|| key.describe())
}
