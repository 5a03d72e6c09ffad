//! Random access to pickled collections.

use core_tensor::torch::{Checkpoint, Value, ValueKind};
use core_tensor::{Error, Result};

pub(super) trait Collection<'a>: Copy {
    /// The number of items or entries.
    fn len(self) -> Option<usize>;

    /// An item of a list or tuple, in constant time.
    fn item(self, index: usize) -> Option<Value<'a>>;

    fn expect_item(self, index: usize) -> Result<Value<'a>>;
}

impl<'a> Collection<'a> for Value<'a> {
    fn len(self) -> Option<usize> {
        let items = self.items().map(|items| items.len());
        items.or_else(|| self.entries().map(|entries| entries.len()))
    }

    fn item(self, index: usize) -> Option<Value<'a>> {
        self.items()?.nth(index)
    }

    fn expect_item(self, index: usize) -> Result<Value<'a>> {
        self.item(index).ok_or_else(|| {
            Error::malformed(format_args!(
                "expected a list with an item {index}, found {}",
                self.describe()
            ))
        })
    }
}

/// The value whose [`id`](Value::id) was kept.
pub(super) fn value_at(checkpoint: &Checkpoint, id: usize) -> Value<'_> {
    checkpoint
        .value_at(id)
        .expect("the id comes from this checkpoint")
}

/// To PyG, an attribute that is `None` is absent.
pub(super) fn is_set(value: &Value<'_>) -> bool {
    value.kind() != ValueKind::None
}

pub(super) fn is_sequence(value: Value<'_>) -> bool {
    matches!(value.kind(), ValueKind::List | ValueKind::Tuple)
}

/// The numbers in a list or tuple of counts.
pub(super) fn sizes(value: Value<'_>) -> Option<Vec<usize>> {
    let size = |item: Value<'_>| item.as_i128()?.try_into().ok();
    value.items()?.map(size).collect()
}

pub(super) fn in_attribute(name: &str) -> impl Fn(Error) -> Error {
    move |error| error.context(format_args!("attribute `{name}`"))
}
