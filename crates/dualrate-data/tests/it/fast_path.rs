//! Pieces give the general tokenizer's ids, and are used exactly where that is proven.

use dualrate_data::{ContextOptions, Tokenizer};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::support::{empty_scene, fixture_json};

/// A tokenizer file, edited step by step.
struct Pipeline(Value);

impl Pipeline {
    fn of(vocabulary: &str) -> Self {
        Self(fixture_json(&format!("tokenizers/{vocabulary}.json")))
    }

    /// Byte-level steps over a vocabulary whose merges cross every boundary.
    fn split_by(steps: &[Value]) -> Self {
        let sequence = json!({"type": "Sequence", "pretokenizers": steps});
        Self::of("unsplit").with("/pre_tokenizer", sequence)
    }

    fn with(mut self, pointer: &str, value: impl Into<Value>) -> Self {
        *self.0.pointer_mut(pointer).unwrap() = value.into();
        self
    }

    /// `flag` is the one property that is set.
    fn with_added(mut self, content: &str, flag: &str) -> Self {
        let mut token = json!({"id": 9999, "content": content});
        for name in ["single_word", "lstrip", "rstrip", "normalized", "special"] {
            token[name] = (name == flag).into();
        }
        self.0["added_tokens"].as_array_mut().unwrap().push(token);
        self
    }

    fn with_harmless_tokens(self) -> Self {
        self.with_added("), ", "normalized")
            .with_added("obj_", "lstrip")
            .with_added(":", "rstrip")
            .with_added("of", "single_word")
            .with_added("<7>", "special")
    }

    fn load(&self) -> Tokenizer {
        Tokenizer::from_reader(self.0.to_string().as_bytes()).unwrap()
    }
}

fn byte_level(use_regex: bool, add_prefix_space: bool) -> Value {
    json!({
        "type": "ByteLevel", "trim_offsets": true,
        "use_regex": use_regex, "add_prefix_space": add_prefix_space,
    })
}

/// Qwen's `Split`, with parts of its pattern replaced.
fn split(changes: &[(&str, &str)]) -> Value {
    let mut step = Pipeline::of("qwen").0["pre_tokenizer"]["pretokenizers"][0].take();
    for (from, to) in changes {
        let pattern = &mut step["pattern"]["Regex"];
        assert!(pattern.as_str().unwrap().contains(from));
        *pattern = pattern.as_str().unwrap().replace(from, to).into();
    }
    step
}

fn llama2_style() -> Pipeline {
    let steps = json!([
        {"type": "Prepend", "prepend": "▁"},
        {"type": "Replace", "pattern": {"String": " "}, "content": "▁"},
    ]);
    Pipeline::of("metaspace")
        .with("/pre_tokenizer", Value::Null)
        .with(
            "/normalizer",
            json!({"type": "Sequence", "normalizers": steps}),
        )
}

fn word_piece() -> Value {
    let vocab = Pipeline::of("unsplit").0["model"]["vocab"].take();
    json!({
        "type": "WordPiece", "vocab": vocab, "unk_token": "<|endoftext|>",
        "continuing_subword_prefix": "", "max_input_chars_per_word": 100,
    })
}

fn values() -> impl Strategy<Value = f64> {
    let near_tie = (-99_999_999_i32..99_999_999, -1..=1_i64).prop_map(|(n, ulps)| {
        let tie = (f64::from(n) + 0.5) / 1e4;
        f64::from_bits(tie.to_bits().wrapping_add_signed(ulps))
    });
    let edges = vec![0.0, -0.0, 0.001, -1.0, 0.03125, 9999.99995, 1e4, 2.8e14];
    let beyond_the_table = vec![2.9e14, -3e38, f64::NAN, f64::NEG_INFINITY];
    prop_oneof![
        20 => near_tie,
        20 => (-900_f32..900.0).prop_map(f64::from),
        10 => -1e12..1e12,
        20 => prop::sample::select(edges),
        1 => prop::sample::select(beyond_the_table),
    ]
}

#[track_caller]
fn assert_exact(pipeline: Pipeline) {
    let fast = pipeline.load();
    assert_eq!(fast.slow_reason(), None);
    let general = fast.clone().without_fast_path();
    let library = tokenizers::Tokenizer::from_bytes(pipeline.0.to_string()).unwrap();

    // The last columns may be zero, so that some objects rest and some do not spin.
    let state = (prop::array::uniform6(values()), 1..=3_usize).prop_map(|(mut state, pairs)| {
        state[2 * pairs..].fill(0.0);
        state
    });
    let objects = prop::collection::vec((prop_oneof![0..120_i64, any::<i64>()], state), 0..4);
    let header =
        r"([0-9]{1,5}|[ -~]|[ \n\r\t]{1,2}|'s|aB|/|<7>|<\|endoftext\|>|of ){0,25}[é²]{0,1}1?";
    let mut runner = TestRunner::new(Config {
        cases: 40,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..Config::default()
    });
    let outcome = runner.run(&(header, objects), |(header, objects)| {
        let (ids, states): (Vec<_>, Vec<_>) = objects.into_iter().unzip();
        let mut scene = empty_scene(&header, &ids);
        scene.push_frame(&states).unwrap();
        let options = ContextOptions::new().allow_non_finite(true);
        let context = |t: &Tokenizer| t.context(&scene, 0, &options).unwrap();
        prop_assert_eq!(context(&fast), context(&general));

        let frame = scene.frame_text(0).unwrap() + "\n";
        let encode = |text: &str| library.encode(text, false).unwrap().get_ids().to_vec();
        let expected = [&header, &frame, "\nPredict next frame:"]
            .map(encode)
            .concat();
        prop_assert_eq!(context(&fast).input_ids().to_vec(), expected);
        Ok(())
    });
    outcome.unwrap();
}

#[track_caller]
fn assert_slow(pipeline: Pipeline, words: &str) {
    let tokenizer = pipeline.load();
    let reason = tokenizer.slow_reason().unwrap();
    assert!(reason.contains(words), "{reason}");
}

#[test]
fn exact_for_gpt2() {
    assert_exact(Pipeline::split_by(&[byte_level(true, false)]));
    assert_exact(Pipeline::split_by(&[byte_level(true, true)]).with_harmless_tokens());
}

#[test]
fn exact_for_digits_then_bytes() {
    for is_each in [true, false] {
        let digits = json!({"type": "Digits", "individual_digits": is_each});
        assert_exact(Pipeline::split_by(&[digits, byte_level(is_each, !is_each)]));
    }
}

#[test]
fn exact_for_qwen() {
    assert_exact(Pipeline::of("qwen").with_harmless_tokens());
    let with_marks = split(&[
        (r"?\p{L}+", r"?[\p{L}\p{M}]+"),
        (r"[^\s\p{L}\p{N}]", r"[^\s\p{L}\p{M}\p{N}]"),
    ]);
    assert_exact(Pipeline::split_by(&[with_marks, byte_level(false, false)]));
}

#[test]
fn exact_for_llama3() {
    let steps = [
        split(&[(r"|\p{N}|", r"|\p{N}{1,3}|")]),
        byte_level(false, false),
    ];
    assert_exact(Pipeline::split_by(&steps).with("/model/ignore_merges", true));
}

#[test]
fn exact_for_a_pattern_that_is_inverted_and_removed() {
    let steps = [
        split(&[(r"|\p{N}|", r"|\p{N}{1,3}|")]),
        byte_level(false, false),
    ];
    let inverted = Pipeline::split_by(&steps)
        .with("/pre_tokenizer/pretokenizers/0/behavior", "Removed")
        .with("/pre_tokenizer/pretokenizers/0/invert", true);
    assert_exact(inverted.with_harmless_tokens());
}

#[test]
fn exact_for_o200k() {
    let contraction = "(?i:'s|'t|'re|'ve|'m|'ll|'d)";
    let (upper, lower) = (
        r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]",
        r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]",
    );
    let words = format!(
        r"{upper}*{lower}+{contraction}?|[^\r\n\p{{L}}\p{{N}}]?{upper}+{lower}*{contraction}?"
    );
    let pattern = split(&[
        (&format!("{contraction}|"), ""),
        (r"\p{L}+", &words),
        (r"|\p{N}|", r"|\p{N}{1,3}|"),
        (r"+[\r\n]*", r"+[\r\n/]*"),
    ]);
    assert_exact(Pipeline::split_by(&[pattern, byte_level(false, false)]).with_harmless_tokens());
}

#[test]
fn exact_for_gemma() {
    let split = json!({
        "type": "Split", "pattern": {"String": " "}, "behavior": "MergedWithPrevious", "invert": false,
    });
    let replace = json!({"type": "Replace", "pattern": {"String": " "}, "content": "▁"});
    let gemma = || {
        let pipeline = Pipeline::of("metaspace").with("/pre_tokenizer", split.clone());
        pipeline.with("/normalizer", replace.clone())
    };
    assert_exact(gemma().with_harmless_tokens());
    assert_slow(gemma().with("/normalizer", Value::Null), "pre-tokenizer");
    assert_slow(gemma().with("/pre_tokenizer/invert", true), "pre-tokenizer");
    let crossing = Pipeline::of("unsplit").0["model"].take();
    assert_slow(gemma().with("/model", crossing), "crosses");
}

#[test]
fn exact_for_any_model_behind_such_a_pre_tokenizer() {
    assert_exact(Pipeline::split_by(&[byte_level(true, false)]).with("/model", word_piece()));
}

#[test]
fn exact_for_sentencepiece() {
    assert_exact(Pipeline::of("metaspace"));
    assert_exact(llama2_style().with_harmless_tokens());
    let always = Pipeline::of("metaspace").with("/pre_tokenizer/prepend_scheme", "always");
    assert_exact(
        always
            .with("/pre_tokenizer/split", true)
            .with_harmless_tokens(),
    );
}

#[test]
fn slow_for_an_unknown_pre_tokenizer() {
    let whole_decimals = split(&[(r"|\p{N}|", r"|[\p{N}.]+|")]);
    let steps = [whole_decimals, byte_level(false, false)];
    assert_slow(Pipeline::split_by(&steps), "Split, ByteLevel");
    assert_slow(Pipeline::of("unsplit"), "pre-tokenizer");
    let inverted = Pipeline::of("qwen").with("/pre_tokenizer/pretokenizers/0/invert", true);
    assert_slow(inverted, "pre-tokenizer");
}

#[test]
fn slow_for_a_normaliser_that_changes_ascii() {
    let stripped = json!({"type": "Strip", "strip_left": true, "strip_right": true});
    assert_slow(Pipeline::of("qwen").with("/normalizer", stripped), "Strip");
}

#[test]
fn slow_for_a_model_that_looks_across_the_cut() {
    let unsplit = || Pipeline::of("unsplit").with("/pre_tokenizer", Value::Null);
    assert_slow(unsplit(), "crosses the end of a number");
    assert_slow(unsplit().with("/model", word_piece()), "not BPE");
    assert_slow(
        llama2_style().with("/model/ignore_merges", true),
        "whole words",
    );
    let tiny = json!({"type": "BPE", "vocab": {"0": 0}, "merges": []});
    assert_slow(llama2_style().with("/model", tiny), "digit 1");
    let digits: serde_json::Map<_, _> = (0..10).map(|d| (d.to_string(), d.into())).collect();
    let only_digits = json!({"type": "BPE", "vocab": digits, "merges": []});
    assert_slow(llama2_style().with("/model", only_digits), "drops");
}

#[test]
fn slow_for_an_added_token_that_holds_a_digit() {
    assert_slow(Pipeline::of("qwen").with_added("7, ", ""), "\"7, \"");
    assert_slow(llama2_style().with_added("▁77.", "special"), "77.");
    let compatible = Pipeline::of("qwen").with("/normalizer/type", "NFKC");
    assert_slow(compatible.with_added("²)", "normalized"), "²");
}
