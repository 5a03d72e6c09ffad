//! The pickle machine's stack, marks and memo.

use super::NodeId;
use crate::{Error, Result};

/// Python 2 starts its memo at 1, and an optimised pickle may skip some numbers.
const MAX_MEMO_GAP: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Stack {
    values: Vec<NodeId>,
    marks: Vec<usize>,
    memo: Vec<Option<NodeId>>,
}

impl Stack {
    pub(super) fn push(&mut self, id: NodeId) {
        self.values.push(id);
    }

    pub(super) fn mark(&mut self) {
        self.marks.push(self.values.len());
    }

    pub(super) fn top(&self) -> Result<NodeId> {
        self.peek().ok_or_else(underflow)
    }

    pub(super) fn peek(&self) -> Option<NodeId> {
        self.values[self.floor()..].last().copied()
    }

    /// The top `N` values, the topmost last.
    pub(super) fn pop<const N: usize>(&mut self) -> Result<[NodeId; N]> {
        let popped = *self.values[self.floor()..]
            .last_chunk()
            .ok_or_else(underflow)?;
        self.values.truncate(self.values.len() - N);
        Ok(popped)
    }

    /// Drops the top value, or the top mark if that is higher.
    pub(super) fn discard(&mut self) -> Result<()> {
        self.pop::<1>()
            .map(drop)
            .or_else(|_| self.pop_to_mark().map(drop))
    }

    pub(super) fn pop_to_mark(&mut self) -> Result<Vec<NodeId>> {
        let mark = self
            .marks
            .pop()
            .ok_or_else(|| Error::malformed("a mark is missing"))?;
        Ok(self.values.split_off(mark))
    }

    pub(super) fn memo_len(&self) -> usize {
        self.memo.len()
    }

    /// Returns how many slots the memo grew by.
    pub(super) fn remember(&mut self, slot: usize) -> Result<usize> {
        let growth = slot.saturating_add(1).saturating_sub(self.memo.len());
        if growth > MAX_MEMO_GAP {
            return Err(Error::malformed(format_args!(
                "memo slot {slot} is out of sequence"
            )));
        }
        self.memo.resize(self.memo.len() + growth, None);
        self.memo[slot] = Some(self.top()?);
        Ok(growth)
    }

    pub(super) fn recall(&self, slot: usize) -> Result<NodeId> {
        let remembered = self.memo.get(slot).copied().flatten();
        remembered.ok_or_else(|| Error::malformed(format_args!("memo slot {slot} is empty")))
    }

    fn floor(&self) -> usize {
        self.marks.last().copied().unwrap_or(0)
    }
}

fn underflow() -> Error {
    Error::malformed("the stack has too few values")
}
