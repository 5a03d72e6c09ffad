//! The public view of one value in a checkpoint.

use std::fmt;

use super::numpy::Array;
use super::persistent_id::class_with_source;
use super::pickle::{Node, NodeId, Pickle};
use super::{Checkpoint, rebuild};
use crate::{Result, StoredTensor};

/// One Python value in a [`Checkpoint`].
///
/// A method that does not apply to the value's [`kind`](Self::kind) returns `None`. Values may be
/// shared and may form cycles, so code that walks them must bound its depth and its work;
/// [`id`](Self::id) tells when it meets a value again.
///
/// ```
/// let checkpoint = core_tensor::torch::Checkpoint::open("tests/fixtures/files/checkpoint.pt")?;
///
/// // checkpoint["optimizer"]["param_groups"][0]["lr"]
/// let learning_rate = || {
///     let groups = checkpoint.root().get("optimizer")?.get("param_groups")?;
///     groups.items()?.next()?.get("lr")?.as_f64()
/// };
/// assert_eq!(learning_rate(), Some(1e-3));
/// # Ok::<(), core_tensor::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Value<'a> {
    checkpoint: &'a Checkpoint,
    id: NodeId,
}

/// What a [`Value`] is. NumPy's scalars count as the plain values that they hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ValueKind {
    /// `None`.
    None,
    /// A `bool`.
    Bool,
    /// An `int` of any size.
    Int,
    /// A `float`.
    Float,
    /// A `str`.
    Text,
    /// `bytes` or a `bytearray`.
    Bytes,
    /// A `list`, or a NumPy object array, flattened.
    List,
    /// A `tuple` or a `torch.Size`.
    Tuple,
    /// A `set` or a `frozenset`.
    Set,
    /// A `dict`, an `OrderedDict` or a `defaultdict`.
    Dict,
    /// A tensor, a parameter, a storage or a numeric NumPy array.
    Tensor,
    /// Anything else: an instance of some class, or a class or function itself.
    Object,
}

impl<'a> Value<'a> {
    pub(super) fn new(checkpoint: &'a Checkpoint, id: NodeId) -> Self {
        Self { checkpoint, id }
    }

    /// Returns what kind of Python value this is.
    pub fn kind(self) -> ValueKind {
        match self.node() {
            Node::None => ValueKind::None,
            Node::Bool(_) => ValueKind::Bool,
            Node::Int(_) | Node::Long(_) => ValueKind::Int,
            Node::Float(_) => ValueKind::Float,
            Node::Text(_) => ValueKind::Text,
            Node::Bytes(_) | Node::Span(_) => ValueKind::Bytes,
            Node::List(_) => ValueKind::List,
            Node::Tuple(_) => ValueKind::Tuple,
            Node::Set(_) => ValueKind::Set,
            Node::Dict(_) => ValueKind::Dict,
            _ if rebuild::is_tensor(self.pickle(), self.id) => ValueKind::Tensor,
            _ if self.array_of_objects().is_some() => ValueKind::List,
            _ => ValueKind::Object,
        }
    }

    /// Returns the value of a `bool`.
    pub fn as_bool(self) -> Option<bool> {
        match self.node() {
            Node::Bool(value) => Some(*value),
            _ => None,
        }
    }

    /// Returns the value of an `int`, if it fits.
    pub fn as_i128(self) -> Option<i128> {
        self.pickle().integer(self.id)
    }

    /// Returns the value of a `float`.
    pub fn as_f64(self) -> Option<f64> {
        match self.node() {
            Node::Float(value) => Some(*value),
            _ => None,
        }
    }

    /// Returns the value of a `str`.
    pub fn as_str(self) -> Option<&'a str> {
        self.pickle().text(self.id)
    }

    /// Returns the value of `bytes`, or of a `str` as UTF-8, since Python 2 had one type for both.
    ///
    /// Long `bytes` in a file of `pickle.dump` are read at the first call, and give `None` if that
    /// fails.
    pub fn as_bytes(self) -> Option<&'a [u8]> {
        self.pickle().bytes(self.id)
    }

    /// Returns the items of a list, tuple or set, or of an object that has some, as a subclass of
    /// `list` does. Skipping with `nth` takes constant time.
    pub fn items(self) -> Option<impl ExactSizeIterator<Item = Value<'a>> + Clone + use<'a>> {
        let own_items = || {
            let object = self.pickle().object(self.id)?;
            (!object.items.is_empty()).then_some(&object.items[..])
        };
        let ids = self
            .pickle()
            .sequence(self.id)
            .or_else(own_items)
            .or_else(|| self.array_of_objects())?;
        Some(Items {
            parent: self,
            ids: ids.iter(),
        })
    }

    /// Returns the keys and values of a dict, in order, or of an object that has some, as a
    /// subclass of `dict` does.
    pub fn entries(
        self,
    ) -> Option<impl ExactSizeIterator<Item = (Value<'a>, Value<'a>)> + Clone + use<'a>> {
        let entries = self.pickle().entries(self.id)?.iter();
        Some(entries.map(move |&[key, value]| (self.at(key), self.at(value))))
    }

    /// Returns the value under a text key of a dict. It searches the [`entries`](Self::entries) one
    /// by one.
    pub fn get(self, key: &str) -> Option<Self> {
        self.pickle().get(self.id, key).map(|id| self.at(id))
    }

    /// Returns `module.name` of the class or function that makes an object, or of a class itself.
    ///
    /// ```
    /// let model = core_tensor::torch::Checkpoint::open("tests/fixtures/files/whole_model.pt")?;
    /// assert_eq!(model.root().class_name(), Some("torch.nn.modules.container.Sequential"));
    /// let training = model.root().state().and_then(|state| state.get("training"));
    /// assert_eq!(training.and_then(|value| value.as_bool()), Some(true));
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    pub fn class_name(self) -> Option<&'a str> {
        let pickle = self.pickle();
        let class = pickle
            .object(self.id)
            .map_or(self.id, |object| object.callable);
        pickle
            .global(class)
            .or_else(|| class_with_source(pickle, class))
    }

    /// Returns the tuple of arguments from which an object is made, such as a named tuple's fields.
    pub fn arguments(self) -> Option<Self> {
        Some(self.at(self.pickle().object(self.id)?.arguments))
    }

    /// Returns an object's state: for most classes, the dict of its attributes.
    pub fn state(self) -> Option<Self> {
        Some(self.at(self.pickle().object(self.id)?.state?))
    }

    /// Returns the tensor, if the value is one. None of its data is read yet.
    ///
    /// # Errors
    /// It is of a kind that cannot be decoded, such as sparse, or its storage is absent, cut short
    /// or too small.
    pub fn tensor(self) -> Result<Option<StoredTensor>> {
        let is_tensor = rebuild::is_tensor(self.pickle(), self.id);
        is_tensor
            .then(|| self.checkpoint.tensor_at(self.id))
            .transpose()
    }

    /// Returns a number that two values of one checkpoint share if they are the same Python object.
    pub fn id(self) -> usize {
        self.id.0 as usize
    }

    /// Describes the value in a few words for a message, such as `a list of 3 items`.
    pub fn describe(self) -> String {
        let items = self.items().map_or(0, |items| items.len());
        let counted = |what, count| {
            format!(
                "{what} of {count} item{}",
                if count == 1 { "" } else { "s" }
            )
        };
        match self.kind() {
            ValueKind::None => "None".into(),
            ValueKind::Bool => "a bool".into(),
            ValueKind::Int => "an int".into(),
            ValueKind::Float => "a float".into(),
            ValueKind::Text => "a str".into(),
            ValueKind::Bytes => "bytes".into(),
            ValueKind::List => counted("a list", items),
            ValueKind::Tuple => counted("a tuple", items),
            ValueKind::Set => counted("a set", items),
            ValueKind::Dict => counted("a dict", self.entries().map_or(0, |entries| entries.len())),
            ValueKind::Tensor => "a tensor".into(),
            ValueKind::Object => format!(
                "an object of {}",
                self.class_name().unwrap_or("an unknown class")
            ),
        }
    }

    pub(super) fn node_id(self) -> NodeId {
        self.id
    }

    /// Whether it is a tensor or any NumPy array of values, be it one that cannot be decoded.
    pub(super) fn is_array(self) -> bool {
        rebuild::is_array(self.pickle(), self.id)
    }

    /// The attributes of a parameter, or of an instance of a subclass of `Tensor`.
    pub(super) fn tensor_attributes(self) -> Option<Self> {
        rebuild::attributes(self.pickle(), self.id).map(|id| self.at(id))
    }

    pub(super) fn keywords(self) -> Option<Self> {
        Some(self.at(self.pickle().object(self.id)?.keywords?))
    }

    fn at(self, id: NodeId) -> Self {
        Self { id, ..self }
    }

    fn pickle(self) -> &'a Pickle {
        self.checkpoint.pickle()
    }

    fn node(self) -> &'a Node {
        self.pickle().node(self.id)
    }

    fn array_of_objects(self) -> Option<&'a [NodeId]> {
        Array::at(self.pickle(), self.id)?.objects()
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Value").field(&self.describe()).finish()
    }
}

/// `Iterator::map` would visit every item that `nth` skips.
#[derive(Clone)]
struct Items<'a> {
    parent: Value<'a>,
    ids: std::slice::Iter<'a, NodeId>,
}

impl<'a> Iterator for Items<'a> {
    type Item = Value<'a>;

    fn next(&mut self) -> Option<Value<'a>> {
        self.ids.next().map(|&id| self.parent.at(id))
    }

    fn nth(&mut self, skipped: usize) -> Option<Value<'a>> {
        self.ids.nth(skipped).map(|&id| self.parent.at(id))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.ids.size_hint()
    }
}

impl ExactSizeIterator for Items<'_> {}
