//! The general tokenizer: the steps of the `tokenizers` crate, and then a model.

use std::panic::{self, AssertUnwindSafe};

use core_tensor::{Error, Result};
use tokenizers::models::wordlevel::WordLevel;
use tokenizers::{
    AddedToken, AddedVocabulary, Model as _, ModelWrapper, NormalizerWrapper, OffsetReferential,
    OffsetType, PreTokenizer, PreTokenizerWrapper,
};

use super::bpe::Bpe;

/// A stretch of text once everything but the model has run.
#[derive(Clone, Debug)]
pub(super) enum Segment {
    /// Ids that are already known, such as an added token's.
    Ids(Vec<u32>),
    /// A pre-token, in the model's own spelling.
    Word(String),
}

pub(super) enum Model {
    Bpe(Box<Bpe>),
    Other(Box<ModelWrapper>),
}

/// A tokenizer that adds no special tokens, and neither truncates nor pads.
pub(super) struct Engine {
    pub(super) normalizer: Option<NormalizerWrapper>,
    pub(super) splitter: Option<PreTokenizerWrapper>,
    pub(super) model: Model,
    /// Numbers the added tokens from 0, since it cannot ask our model for their ids.
    added: AddedVocabulary,
    /// The id for each of those numbers.
    added_ids: Vec<u32>,
}

impl Engine {
    pub(super) fn new(
        added_tokens: Vec<AddedToken>,
        normalizer: Option<NormalizerWrapper>,
        splitter: Option<PreTokenizerWrapper>,
        model: Model,
    ) -> Result<Self> {
        let mut added = AddedVocabulary::new();
        guarded(|| added.add_tokens(added_tokens, &WordLevel::default(), normalizer.as_ref()))?;

        // A token that the model lacks gets the next id after the model's own.
        let mut new_ids = model.len() as u32..;
        let tokens = added.get_added_tokens_decoder();
        let id = |number| {
            model
                .id(&tokens[&number].content)
                .or_else(|| new_ids.next())
        };
        let added_ids = (0..tokens.len() as u32).filter_map(id).collect();
        Ok(Self {
            normalizer,
            splitter,
            model,
            added,
            added_ids,
        })
    }

    /// Appends the ids of a text.
    pub(super) fn encode(&self, text: &str, ids: &mut Vec<u32>) -> Result<()> {
        for segment in self.segment(text)? {
            match segment {
                Segment::Ids(known) => ids.extend(known),
                Segment::Word(word) => self.encode_word(&word, ids)?,
            }
        }
        Ok(())
    }

    /// The first half of `encode`: added tokens, normaliser and pre-tokenizer.
    pub(super) fn segment(&self, text: &str) -> Result<Vec<Segment>> {
        let split = guarded(|| {
            let mut split = self
                .added
                .extract_and_normalize(self.normalizer.as_ref(), text);
            if let Some(splitter) = &self.splitter {
                splitter.pre_tokenize(&mut split)?;
            }
            Ok(split)
        })?;
        let added_id = |token: &tokenizers::Token| self.added_ids[token.id as usize];
        let parts = split.get_splits(OffsetReferential::Normalized, OffsetType::None);
        let segments = parts.into_iter().map(|(word, _, tokens)| match tokens {
            Some(tokens) => Segment::Ids(tokens.iter().map(added_id).collect()),
            None => Segment::Word(word.to_owned()),
        });
        Ok(segments.collect())
    }

    /// The second half of `encode`: appends the model's ids for one pre-token.
    pub(super) fn encode_word(&self, word: &str, ids: &mut Vec<u32>) -> Result<()> {
        match &self.model {
            Model::Bpe(bpe) => bpe.encode(word, ids),
            Model::Other(model) => {
                let tokens = guarded(|| model.tokenize(word))?;
                ids.extend(tokens.iter().map(|token| token.id));
                Ok(())
            }
        }
    }

    pub(super) fn added_tokens(&self) -> impl Iterator<Item = &AddedToken> {
        self.added.get_added_tokens_decoder().values()
    }

    pub(super) fn largest_id(&self) -> Option<u32> {
        let of_model = match &self.model {
            Model::Bpe(bpe) => bpe.vocabulary.largest_id(),
            Model::Other(model) => model.get_vocab().into_values().max(),
        };
        self.added_ids.iter().copied().chain(of_model).max()
    }

    pub(super) fn has_id(&self, id: u32) -> bool {
        self.added_ids.contains(&id)
            || match &self.model {
                Model::Bpe(bpe) => bpe.vocabulary.has_id(id),
                Model::Other(model) => model.id_to_token(id).is_some(),
            }
    }
}

impl Model {
    fn id(&self, token: &str) -> Option<u32> {
        match self {
            Self::Bpe(bpe) => bpe.vocabulary.id(token),
            Self::Other(model) => model.token_to_id(token),
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::Bpe(bpe) => bpe.vocabulary.len(),
            Self::Other(model) => model.get_vocab_size(),
        }
    }
}

/// Calls into the library, which panics on flaws that cannot be seen beforehand, such as damage
/// inside a `Precompiled` normaliser's table.
pub(super) fn guarded<T>(call: impl FnOnce() -> tokenizers::Result<T>) -> Result<T> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    outcome
        .unwrap_or_else(|_| Err("its file is inconsistent".into()))
        .map_err(|cause| Error::malformed(cause).context("the tokenizer failed"))
}
