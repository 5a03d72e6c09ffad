//! A model's tokens and their ids, in three allocations however many there are.

use std::fmt;
use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use serde::de::{DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

pub(super) struct Vocabulary {
    /// All the tokens, end to end.
    text: String,
    tokens: HashTable<Token>,
    hasher: RandomState,
}

/// The limit on a tokenizer file keeps every place within 32 bits.
#[derive(Clone, Copy)]
struct Token {
    start: u32,
    end: u32,
    id: u32,
}

impl Vocabulary {
    fn new(text: String, listed: Vec<Token>) -> Self {
        let hasher = RandomState::default();
        let hash = |token: &Token| hasher.hash_one(token.bytes(&text));
        let mut tokens = HashTable::with_capacity(listed.len());
        for token in listed {
            let is_same = |other: &Token| other.bytes(&text) == token.bytes(&text);
            tokens.entry(hash(&token), is_same, hash).insert(token);
        }
        Self {
            text,
            tokens,
            hasher,
        }
    }

    #[inline]
    pub(super) fn id(&self, token: &str) -> Option<u32> {
        let token = token.as_bytes();
        let is_same = |other: &Token| other.bytes(&self.text) == token;
        Some(self.tokens.find(self.hasher.hash_one(token), is_same)?.id)
    }

    pub(super) fn has_id(&self, id: u32) -> bool {
        self.tokens.iter().any(|token| token.id == id)
    }

    pub(super) fn largest_id(&self) -> Option<u32> {
        self.tokens.iter().map(|token| token.id).max()
    }

    pub(super) fn len(&self) -> usize {
        self.tokens.len()
    }
}

impl Token {
    fn bytes<'a>(&self, text: &'a str) -> &'a [u8] {
        &text.as_bytes()[self.start as usize..self.end as usize]
    }
}

impl<'de> Deserialize<'de> for Vocabulary {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(VocabularyVisitor)
    }
}

struct VocabularyVisitor;

impl<'de> Visitor<'de> for VocabularyVisitor {
    type Value = Vocabulary;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("tokens with their ids")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Vocabulary, A::Error> {
        let (mut text, mut tokens) = (String::new(), Vec::new());
        let mut start = 0;
        while let Some(end) = map.next_key_seed(AppendTo(&mut text))? {
            let id = map.next_value()?;
            tokens.push(Token { start, end, id });
            start = end;
        }
        Ok(Vocabulary::new(text, tokens))
    }
}

/// Reads a string onto the end of a text, and gives the text's new length.
pub(super) struct AppendTo<'a>(pub(super) &'a mut String);

impl<'de> DeserializeSeed<'de> for AppendTo<'_> {
    type Value = u32;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<u32, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for AppendTo<'_> {
    type Value = u32;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a token")
    }

    fn visit_str<E>(self, token: &str) -> Result<u32, E> {
        self.0.push_str(token);
        Ok(self.0.len() as u32)
    }
}
