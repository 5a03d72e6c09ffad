//! The BPE model gives the ids of the `tokenizers` crate, whatever its vocabulary and settings.

use dualrate_data::Tokenizer;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Map, Value, json};

/// A file with few letters, so that merges overlap, repeat and give one token in several ways.
/// `x` is unknown, and `é` and `y` have only their bytes.
fn file(choices: &[(Index, Index)], flags: [bool; 6]) -> Value {
    let [
        has_prefix,
        has_suffix,
        has_unknown,
        fuse_unk,
        byte_fallback,
        ignore_merges,
    ] = flags;
    let prefix = if has_prefix { "##" } else { "" };
    let suffix = if has_suffix { "</w>" } else { "" };
    let mut tokens = Vec::new();
    for letter in ["a", "b", "▁"] {
        for (before, after) in [("", ""), (prefix, ""), ("", suffix), (prefix, suffix)] {
            tokens.push(format!("{before}{letter}{after}"));
        }
    }
    let mut merges = Vec::new();
    for (left, right) in choices {
        let (left, right) = (left.get(&tokens).clone(), right.get(&tokens).clone());
        if let Some(added) = right.strip_prefix(prefix).filter(|_| left.len() < 20) {
            tokens.push(format!("{left}{added}"));
            // Ranks need not follow the order in which the tokens were formed.
            merges.insert(
                merges.len() - merges.len().min(left.len() % 3),
                [left, right],
            );
        }
    }
    tokens.extend(["<unk>", "<0xC3>", "<0xA9>", "<0x79>", "bab", "<s>"].map(String::from));

    let mut vocab = Map::new();
    for token in tokens {
        let id = vocab.len();
        vocab.entry(token).or_insert(id.into());
    }
    let added = ["<new>", "<s>", "<new>", "bbb"].map(|content| {
        json!({
            "id": 0, "content": content, "special": true,
            "single_word": false, "lstrip": false, "rstrip": false, "normalized": false,
        })
    });
    let model = json!({
        "type": "BPE", "vocab": vocab, "merges": merges, "unk_token": has_unknown.then_some("<unk>"),
        "continuing_subword_prefix": prefix, "end_of_word_suffix": suffix,
        "fuse_unk": fuse_unk, "byte_fallback": byte_fallback, "ignore_merges": ignore_merges,
    });
    json!({"added_tokens": added, "pre_tokenizer": {"type": "WhitespaceSplit"}, "model": model})
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn ids_are_the_librarys(
        choices in prop::collection::vec(any::<(Index, Index)>(), 0..40),
        flags: [bool; 6],
        text in "([ab▁]{1,9}|a{2,7}|[xyé]{1,3}| | bab |<s>|<new>){0,30}",
    ) {
        let file = file(&choices, flags).to_string();
        let theirs = tokenizers::Tokenizer::from_bytes(&file).unwrap();
        let expected = theirs.encode(text.as_str(), false).unwrap();
        let ours = Tokenizer::from_reader(file.as_bytes()).unwrap();
        prop_assert_eq!(ours.encode(&text).unwrap(), expected.get_ids());
    }
}

/// The library panics on a merge that is longer than every token.
#[test]
fn a_damaged_model_is_refused_with_its_flaw() {
    let rest = r#""vocab": 0, "vocab": {"a": 0, "b": 1}, "merges": [["a", "b"]]"#;
    for kind in [r#""type": "BPE","#, ""] {
        let file = format!("{{\"model\": {{{kind}\n{rest}}}}}");
        let error = Tokenizer::from_reader(file.as_bytes()).unwrap_err();
        let message = error.to_string();
        assert!(message.contains("line 2"), "{message}");
        assert!(message.contains("tokens with their ids"), "{message}");
    }
}
