//! Pickles, read into a graph of plain data.

mod calls;
mod input;
mod latin1;
mod machine;
mod span;
mod stack;
mod tree;

pub(super) use input::Input;
pub(super) use machine::load;
pub(crate) use tree::NodeId;
pub(super) use tree::{Node, Object, Pickle};
