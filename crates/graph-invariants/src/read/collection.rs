//! Random access to pickled collections.

use core_tensor::torch::Value;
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
