//! Stretches of recent lines, with what they meant.

use super::cursor::Cursor;

/// More than the communicators or operations that a process takes turns with.
const CAPACITY: usize = 16;

/// Where both a communicator's id and an operation's name lie within their stretch.
const FINGERPRINT_OFFSET: usize = 17;

pub(super) struct Recent<'a, T> {
    entries: Vec<Entry<'a, T>>,
    oldest: usize,
}

struct Entry<'a, T> {
    fingerprint: Option<u128>,
    text: &'a [u8],
    meaning: T,
}

impl<'a, T> Recent<'a, T> {
    pub(super) fn new() -> Self {
        Self {
            entries: Vec::with_capacity(CAPACITY),
            oldest: 0,
        }
    }

    /// Finds a stretch that comes next and that `finish` accepts, given the cursor after it.
    #[inline(always)]
    pub(super) fn find<R>(
        &self,
        cursor: Cursor<'a>,
        finish: impl Fn(&T, Cursor<'a>) -> Option<R>,
    ) -> Option<R> {
        let wanted = fingerprint(cursor.rest());
        for entry in &self.entries {
            let mut after = cursor;
            if entry.fingerprint == wanted
                && after.accept(entry.text)
                && let Some(found) = finish(&entry.meaning, after)
            {
                return Some(found);
            }
        }
        None
    }

    pub(super) fn remember(&mut self, text: &'a [u8], meaning: T) {
        let entry = Entry {
            fingerprint: fingerprint(text),
            text,
            meaning,
        };
        if self.entries.len() < CAPACITY {
            self.entries.push(entry);
        } else {
            self.entries[self.oldest] = entry;
            self.oldest = (self.oldest + 1) % CAPACITY;
        }
    }
}

#[inline(always)]
fn fingerprint(text: &[u8]) -> Option<u128> {
    let bytes = text.get(FINGERPRINT_OFFSET..)?.first_chunk()?;
    Some(u128::from_ne_bytes(*bytes))
}
