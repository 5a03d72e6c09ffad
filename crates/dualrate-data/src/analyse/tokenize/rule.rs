//! Decides whether a tokenizer's input may be cut after each run of ASCII digits.
//!
//! It may if either the pre-tokenizer cuts there itself and never looks behind, or the model is a
//! BPE in which no merge crosses such a place; and if no added token that holds a digit can occur
//! in the text. Only pipelines for which this is known are accepted.

use serde_json::Value;
use tokenizers::{NormalizedString, Normalizer};

use super::alphabet::{Alphabet, METASPACE};
use super::bpe::Bpe;
use super::engine::{Engine, Model};
use super::steps::{kind, steps};

/// The `Split` patterns of Qwen 2 and 3, Llama 3, Qwen 3.5 and o200k.
///
/// In each, only the branch `\p{N}` can match a digit, and it matches nothing else; so a match
/// ends with every run of digits. None looks behind, and `(?!\S)` looks ahead only from white
/// space, so never across such an end. Every ASCII character starts a match: the matches leave no
/// gaps.
const KNOWN_PATTERNS: [&str; 4] = [
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?[\p{L}\p{M}]+|\p{N}| ?[^\s\p{L}\p{M}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
    r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+(?i:'s|'t|'re|'ve|'m|'ll|'d)?|[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*(?i:'s|'t|'re|'ve|'m|'ll|'d)?|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+",
];

/// Stands before a piece, in place of the digit that ended the piece before it. It keeps the
/// pipeline from taking the piece for the start of a text, to which it may add a space.
pub(super) const GUARD: &str = "0";

/// The proof that a pipeline allows cutting, with what it asks of the text.
#[derive(Debug)]
pub(super) struct Rule {
    /// A model drops characters that it cannot spell, which lets the numbers around them meet.
    spellable: Alphabet,
    /// The added tokens that hold a digit and can occur in ASCII text.
    digit_tokens: Vec<(Alphabet, String)>,
}

impl Rule {
    /// The rule, or the reason why there is none.
    pub(super) fn prove(engine: &Engine) -> Result<Self, String> {
        let normalizers = steps(engine.normalizer.as_ref(), "normalizers");
        let mut splitters = steps(engine.splitter.as_ref(), "pretokenizers");
        let replaces_space = normalizers.iter().any(replaces_spaces);
        // Gemma splits at spaces after its normaliser has replaced them all, which does nothing.
        // No normaliser that is accepted below makes a new space of ASCII text.
        if replaces_space && matches!(&splitters[..], [only] if splits_at_spaces(only)) {
            splitters.clear();
        }
        let spellable = if cuts_after_numbers(&splitters) {
            require_each(&normalizers, keeps_ascii)?;
            Alphabet::ALL
        } else if splitters.len() <= 1 && splitters.iter().all(is_metaspace) {
            require_each(&normalizers, |step| keeps_ascii(step) || marks_spaces(step))?;
            let marks_space = !splitters.is_empty() || replaces_space;
            spellable_by(plain_bpe(&engine.model)?, marks_space)
        } else {
            let names: Vec<_> = splitters.iter().map(kind).collect();
            let names = names.join(", ");
            return Err(format!(
                "its pre-tokenizer ({names}) is not one that is known to cut after every number"
            ));
        };
        Ok(Self {
            spellable,
            digit_tokens: digit_tokens(engine),
        })
    }

    /// Why a text made of these characters may not be cut, if it may not.
    pub(super) fn objection(&self, alphabet: Alphabet) -> Option<String> {
        if !self.spellable.includes(alphabet) {
            return Some("its model drops characters of the text".to_owned());
        }
        // A piece gets the guard in front, and perhaps a space from the pipeline.
        let alphabet = alphabet.union(GUARD.bytes().chain([b' ']).collect());
        let mut tokens = self.digit_tokens.iter();
        let (_, token) = tokens.find(|(needed, _)| alphabet.includes(*needed))?;
        Some(format!(
            "its added token {token:?} holds a digit and may occur in the text"
        ))
    }
}

fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}

fn cuts_after_numbers(splitters: &[Value]) -> bool {
    match splitters {
        [only] => kind(only) == "ByteLevel" && only["use_regex"] == true,
        [first, second] => {
            kind(second) == "ByteLevel" && (kind(first) == "Digits" || is_known_split(first))
        }
        _ => false,
    }
}

fn is_known_split(step: &Value) -> bool {
    let pattern = step["pattern"]["Regex"].as_str().unwrap_or_default();
    // Removing what lies between the matches is isolating them, since nothing lies there.
    let keeps_matches = match step["invert"].as_bool() {
        Some(true) => step["behavior"] == "Removed",
        _ => step["behavior"] == "Isolated",
    };
    kind(step) == "Split" && keeps_matches && KNOWN_PATTERNS.contains(&pattern)
}

fn splits_at_spaces(step: &Value) -> bool {
    kind(step) == "Split" && step["pattern"]["String"] == " " && step["invert"] == false
}

fn is_metaspace(step: &Value) -> bool {
    kind(step) == "Metaspace" && step["replacement"] == METASPACE.to_string()
}

fn keeps_ascii(step: &Value) -> bool {
    matches!(kind(step), "NFC" | "NFD" | "NFKC" | "NFKD")
}

fn marks_spaces(step: &Value) -> bool {
    replaces_spaces(step) || kind(step) == "Prepend" && step["prepend"] == METASPACE.to_string()
}

fn replaces_spaces(step: &Value) -> bool {
    kind(step) == "Replace"
        && step["pattern"]["String"] == " "
        && step["content"] == METASPACE.to_string()
}

fn require_each(normalizers: &[Value], is_harmless: fn(&Value) -> bool) -> Result<(), String> {
    match normalizers.iter().find(|step| !is_harmless(step)) {
        Some(step) => Err(format!("its normaliser {} may change the text", kind(step))),
        None => Ok(()),
    }
}

/// The model, if it treats the two sides of a cut independently.
fn plain_bpe(model: &Model) -> Result<&Bpe, String> {
    let Model::Bpe(bpe) = model else {
        return Err("its model is not BPE, and no pre-tokenizer cuts after numbers".to_owned());
    };
    if !bpe.is_plain() {
        return Err("its model looks up whole words, or marks their parts".to_owned());
    }
    if let Some(digit) = (0..10).find(|digit| bpe.vocabulary.id(&digit.to_string()).is_none()) {
        return Err(format!("the digit {digit} is not a token"));
    }
    match &bpe.crossing_merge {
        Some((left, right)) => Err(format!(
            "its merge of {left:?} and {right:?} crosses the end of a number"
        )),
        None => Ok(bpe),
    }
}

fn spellable_by(bpe: &Bpe, marks_space: bool) -> Alphabet {
    let can_spell = |&byte: &u8| match byte {
        b' ' if marks_space => bpe.can_spell(&METASPACE.to_string()),
        _ => bpe.can_spell(&char::from(byte).to_string()),
    };
    (0..128).filter(can_spell).collect()
}

fn digit_tokens(engine: &Engine) -> Vec<(Alphabet, String)> {
    let mut found = Vec::new();
    for token in engine.added_tokens() {
        let mut matched = NormalizedString::from(token.content.as_str());
        if let Some(normalizer) = engine.normalizer.as_ref().filter(|_| token.normalized) {
            // The normalisers that the rule accepts cannot fail.
            _ = normalizer.normalize(&mut matched);
        }
        let text = matched.get().replace(METASPACE, " ");
        if let Some(alphabet) = Alphabet::of(&text).filter(|_| text.contains(is_digit)) {
            found.push((alphabet, token.content.clone()));
        }
    }
    // The reason that is given should not depend on the order of a hash map.
    found.sort_unstable_by(|a, b| a.1.cmp(&b.1));
    found
}
