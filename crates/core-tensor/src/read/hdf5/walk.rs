//! Finds every dataset, and names it for the groups that lead there.

use hdf5_pure::{Dataset, Group, Object, Superblock};

use super::library::{Library, translate};
use super::links::Links;
use super::metadata::Metadata;
use super::{datatype, matlab};
use crate::read::LeftOut;
use crate::support::{Limit, words};
use crate::{Error, Result};

const DEPTH: Limit = Limit::new(64, "levels of HDF5 groups");
/// A group may be linked from any number of places, and so have any number of names.
const NAME_BYTES: Limit = Limit::new(64 << 20, "bytes in the names of an HDF5 file");

#[derive(Default)]
pub(super) struct Tree {
    pub(super) is_matlab: bool,
    /// Each dataset, or why what has its name cannot be read.
    pub(super) arrays: Vec<Result<Dataset>>,
    pub(super) left_out: LeftOut,
    /// Everything that may have attributes, by its path.
    objects: Vec<(String, Object)>,
}

impl Tree {
    /// The attributes, as `path@name`. Those of a MATLAB file only describe its variables.
    pub(super) fn attributes(&self) -> LeftOut {
        let mut attributes = Vec::new();
        for (path, object) in self.objects.iter().filter(|_| !self.is_matlab) {
            let found = match object {
                Object::Group(group) => group.attr_datatypes(),
                Object::Dataset(dataset) => dataset.attr_datatypes(),
                _ => continue,
            };
            let Ok(found) = found else {
                attributes.push((
                    format!("{path}@"),
                    "attributes that cannot be listed".into(),
                ));
                continue;
            };
            let mut names = Vec::from_iter(found.into_keys());
            names.sort_unstable();
            let named = |name| (format!("{path}@{name}"), "an attribute".to_owned());
            attributes.extend(names.into_iter().map(named));
        }
        attributes
    }
}

/// The names of the tree's arrays, and the tree.
pub(super) fn list(library: &Library, is_matlab: bool) -> Result<(Vec<String>, Tree)> {
    let file = library.open()?;
    let mut walk = Walk {
        library,
        superblock: file.superblock(),
        ancestors: Vec::new(),
        name_bytes: 0,
        names: Vec::new(),
        tree: Tree::default(),
    };
    walk.tree.is_matlab = is_matlab;
    walk.visit_group(String::new(), file.root())?;
    Ok((walk.names, walk.tree))
}

struct Walk<'a> {
    library: &'a Library,
    superblock: &'a Superblock,
    /// The addresses of the groups that the walk is inside.
    ancestors: Vec<u64>,
    name_bytes: usize,
    names: Vec<String>,
    tree: Tree,
}

impl Walk<'_> {
    fn visit_group(&mut self, path: String, group: Group) -> Result<()> {
        if self.tree.is_matlab && !path.is_empty() {
            if matlab::is_internal(&path) {
                return Ok(());
            }
            if let Err(error) = matlab::require_struct(&group) {
                self.add(path, Err(error));
                return Ok(());
            }
        }
        let address = self.library.address_of(&group)?;
        if self.ancestors.contains(&address) {
            self.leave_out(path, "a link to a group that contains it".into());
            return Ok(());
        }
        self.ancestors.push(address);
        DEPTH.check(self.ancestors.len())?;
        self.tree
            .objects
            .push((path.clone(), Object::Group(group.clone())));

        let links = Links::read(
            Metadata::new(&self.library.source, self.superblock),
            address,
        )?;
        let Members { datasets, groups } = Members::of(&group, &links)?;
        let listed = (datasets.len() + groups.len()) as u64;
        for (name, dataset) in datasets {
            let path = self.join(&path, &name)?;
            self.visit_dataset(path, dataset);
        }
        for (name, group) in groups {
            let path = self.join(&path, &name)?;
            self.visit_group(path, group)?;
        }
        if links.unnamed > listed {
            let types = group.named_datatypes().map_err(translate)?.len() as u64;
            if let count @ 1.. = links.unnamed.saturating_sub(listed + types) {
                let path = self.join(&path, "*")?;
                self.leave_out(path, words::counted(count, "soft or external link"));
            }
        }
        self.visit_links(&path, links)?;
        self.ancestors.pop();
        Ok(())
    }

    fn visit_dataset(&mut self, path: String, dataset: Dataset) {
        let object = Object::Dataset(Box::new(dataset.clone()));
        self.tree.objects.push((path.clone(), object));
        if datatype::is_text(&dataset) || self.tree.is_matlab && matlab::is_text(&dataset) {
            self.leave_out(path, "text".into());
        } else {
            self.add(path, Ok(dataset));
        }
    }

    /// What a soft link leads to is listed under its own name. What an external one does is not.
    fn visit_links(&mut self, group: &str, links: Links) -> Result<()> {
        for (name, target) in links.soft {
            let path = self.join(group, &name)?;
            self.leave_out(path, format!("a soft link to `{target}`"));
        }
        for name in links.external {
            let path = self.join(group, &name)?;
            let error = Error::unsupported("an external link is not followed; open its file");
            self.add(path, Err(error));
        }
        Ok(())
    }

    fn join(&mut self, group: &str, name: &str) -> Result<String> {
        self.name_bytes += group.len() + 1 + name.len();
        NAME_BYTES.check(self.name_bytes)?;
        let separator = if group.is_empty() { "" } else { "/" };
        Ok(format!("{group}{separator}{name}"))
    }

    fn add(&mut self, path: String, array: Result<Dataset>) {
        self.names.push(path);
        self.tree.arrays.push(array);
    }

    fn leave_out(&mut self, path: String, what: String) {
        self.tree.left_out.push((path, what));
    }
}

#[derive(Default)]
struct Members {
    datasets: Vec<(String, Dataset)>,
    groups: Vec<(String, Group)>,
}

impl Members {
    fn of(group: &Group, links: &Links) -> Result<Self> {
        use hdf5_pure::Error::{NotADataset, NotAGroup};

        if links.soft.is_empty() {
            return Ok(Self {
                datasets: group.iter_datasets().map_err(translate)?.collect(),
                groups: group.iter_groups().map_err(translate)?.collect(),
            });
        }
        // Slower, since each lookup reads the whole group.
        let mut members = Self::default();
        for name in &links.hard {
            match group.dataset(name) {
                Ok(dataset) => members.datasets.push((name.clone(), dataset)),
                Err(NotADataset(_)) => match group.group(name) {
                    Ok(group) => members.groups.push((name.clone(), group)),
                    // A named datatype, which holds no values.
                    Err(NotAGroup(_)) => {}
                    Err(error) => return Err(translate(error)),
                },
                Err(error) => return Err(translate(error)),
            }
        }
        Ok(members)
    }
}
