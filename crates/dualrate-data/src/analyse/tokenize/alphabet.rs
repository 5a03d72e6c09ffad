//! Sets of ASCII characters.

/// How SentencePiece spells a space.
pub(super) const METASPACE: char = '▁';

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Alphabet(u128);

impl Alphabet {
    pub(super) const ALL: Self = Self(u128::MAX);

    /// The characters of a text, unless one of them is not ASCII.
    pub(super) fn of(text: &str) -> Option<Self> {
        text.is_ascii().then(|| text.bytes().collect())
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) fn includes(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }
}

/// Collects ASCII bytes.
impl FromIterator<u8> for Alphabet {
    fn from_iter<I: IntoIterator<Item = u8>>(bytes: I) -> Self {
        Self(bytes.into_iter().fold(0, |set, byte| set | 1 << byte))
    }
}
