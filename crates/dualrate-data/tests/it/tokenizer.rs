//! Reading `tokenizer.json`, and filling a context.

use dualrate_data::{ContextOptions, ErrorKind, ProblemKind, Result, Tokenizer};
use serde_json::{Value, json};

use crate::support::{assert_fails, empty_scene, fixture_json, tokenizer};

const TEXT: &str = "Scene: <|endoftext|> café, pos=(12.5000, -3.0000)\n";

fn edited(edit: impl FnOnce(&mut Value)) -> Result<Tokenizer> {
    let mut file = fixture_json("tokenizers/qwen.json");
    edit(&mut file);
    Tokenizer::from_reader(file.to_string().as_bytes())
}

#[test]
fn ids_are_those_of_the_librarys_own_loader() {
    for name in ["qwen", "unsplit", "metaspace"] {
        let file = fixture_json(&format!("tokenizers/{name}.json")).to_string();
        let theirs = tokenizers::Tokenizer::from_bytes(&file).unwrap();
        let ours = Tokenizer::from_reader(file.as_bytes()).unwrap();
        let expected = theirs.encode(TEXT, false).unwrap();
        assert_eq!(ours.encode(TEXT).unwrap(), expected.get_ids());
    }
}

#[test]
fn truncation_padding_and_the_older_layout_change_nothing() {
    let changed = edited(|file| {
        file["truncation"] = json!({"max_length": 3, "strategy": "LongestFirst", "stride": 0});
        file["padding"] = json!({"strategy": {"Fixed": 99}, "direction": "Left", "pad_id": 0});
        file["model"].as_object_mut().unwrap().remove("type");
        for merge in file["model"]["merges"].as_array_mut().unwrap() {
            let [left, right] = [0, 1].map(|side| merge[side].as_str().unwrap());
            *merge = format!("{left} {right}").into();
        }
    });
    let ids = changed.unwrap().encode(TEXT).unwrap();
    assert_eq!(ids, tokenizer().encode(TEXT).unwrap());
}

#[test]
fn the_vocabulary_size_covers_added_tokens_and_gaps() {
    // The file numbers its tokens from 0 to 324.
    let with_added_token = edited(|file| {
        let mut token = file["added_tokens"][0].clone();
        (token["id"], token["content"]) = (325.into(), "<|tool|>".into());
        file["added_tokens"].as_array_mut().unwrap().push(token);
    });
    assert_eq!(with_added_token.unwrap().vocabulary_size(), 326);

    let with_gap = edited(|file| file["model"]["vocab"]["unused"] = 999.into());
    assert_eq!(with_gap.unwrap().vocabulary_size(), 1000);

    let of_words = edited(|file| {
        let vocabulary = json!({"<|endoftext|>": 0, "Frame": 7});
        file["model"] =
            json!({"type": "WordLevel", "vocab": vocabulary, "unk_token": "<|endoftext|>"});
    });
    assert_eq!(of_words.unwrap().vocabulary_size(), 8);
}

#[test]
fn dropout_is_refused_unless_it_is_zero() {
    let with_dropout = |dropout: f64| edited(|file| file["model"]["dropout"] = dropout.into());
    assert_fails(with_dropout(0.1), ErrorKind::Unsupported, "dropout");
    assert!(with_dropout(0.0).is_ok());
}

#[test]
fn an_impossible_merge_is_refused() {
    let merge = json!(["<|endoftext|>", "<|endoftext|>"]);
    let changed = edited(|file| file["model"]["merges"][0] = merge);
    assert_fails(changed, ErrorKind::Malformed, "gives no token");
}

#[test]
fn ill_formed_parts_are_refused_for_their_own_reason() {
    let table = json!({"type": "Precompiled", "precompiled_charsmap": "AQ=="});
    let split = json!({"type": "Split", "pattern": {"Regex": "("}, "behavior": "Isolated", "invert": false});
    let unigram = json!({"type": "Unigram", "unk_id": 5, "vocab": [["a", 0.0]]});
    for (part, value, words) in [
        (
            "normalizer",
            json!({"type": "Sequence", "normalizers": [table]}),
            "Precompiled",
        ),
        (
            "pre_tokenizer",
            json!({"type": "FixedLength", "length": 0}),
            "length is 0",
        ),
        ("pre_tokenizer", split, "parenthesis"),
        ("model", unigram, "UnkIdNotInVocabulary"),
    ] {
        let changed = edited(|file| file[part] = value);
        assert_fails(changed, ErrorKind::Malformed, words);
    }
}

#[test]
fn an_empty_added_token_is_ignored() {
    let changed = edited(|file| file["added_tokens"][0]["content"] = "".into());
    assert_eq!(
        changed.unwrap().encode("a 1").unwrap(),
        tokenizer().encode("a 1").unwrap()
    );
}

#[test]
fn a_context_stops_at_the_first_frame_that_does_not_fit() {
    let tokenizer = tokenizer();
    let mut scene = empty_scene("Scene: <|endoftext|> 7\n", &[0]);
    for value in [0.0, 123456.0, 0.0, 0.0] {
        scene.push_frame(&[[value; 6]]).unwrap();
    }
    let frame = |index| scene.frame_text(index).unwrap() + "\n";
    let (header, suffix) = (scene.header_text(), "\nPredict next frame:");
    let parts = [header, &frame(1), &frame(2), &frame(3), suffix];
    let ids = parts.map(|part| tokenizer.encode(part).unwrap()).concat();
    let within =
        |tokens| tokenizer.context(&scene, 3, &ContextOptions::new().max_ctx_tokens(tokens));

    let exact = within(ids.len()).unwrap();
    assert_eq!((exact.frames(), exact.input_ids()), (1..4, &ids[..]));
    assert_eq!(exact.text(&scene).unwrap(), parts.concat());
    // The short frame 0 would fit here, but frame 1 does not.
    assert_eq!(within(ids.len() - 1).unwrap().frames(), 2..4);

    let bare = [header, suffix].map(|part| tokenizer.encode(part).unwrap().len());
    let problem = |tokens| within(tokens).unwrap_err().problem().unwrap();
    assert_eq!(problem(bare[0] + bare[1]), ProblemKind::FrameOverBudget);
    assert_eq!(
        problem(bare[0] + bare[1] - 1),
        ProblemKind::HeaderOverBudget
    );
}

#[test]
fn a_folder_gives_its_tokenizer_and_another_file_of_it_is_explained() {
    let folder = tempfile::tempdir().unwrap();
    assert_fails(Tokenizer::open(&folder), ErrorKind::Io, "tokenizer.json");
    let file = fixture_json("tokenizers/qwen.json").to_string();
    std::fs::write(folder.path().join("tokenizer.json"), file).unwrap();
    let ids = Tokenizer::open(&folder).unwrap().encode(TEXT).unwrap();
    assert_eq!(ids, tokenizer().encode(TEXT).unwrap());

    let config = br#"{"tokenizer_class": "GPT2Tokenizer", "padding": true}"#;
    let mistaken = Tokenizer::from_reader(&config[..]);
    assert_fails(mistaken, ErrorKind::Malformed, "give the tokenizer.json");
}
