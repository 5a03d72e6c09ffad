//! Pieces give the general tokenizer's ids for any header, id and state.

#![no_main]

use std::sync::LazyLock;

use dualrate_data::{ContextOptions, Scene, Tensor, Tokenizer};

static TOKENIZERS: LazyLock<[Tokenizer; 3]> = LazyLock::new(|| {
    let unsplit = include_str!("../../tests/fixtures/tokenizers/unsplit.json");
    let files = [
        &unsplit.replace(r#""use_regex":false"#, r#""use_regex":true"#),
        include_str!("../../tests/fixtures/tokenizers/qwen.json"),
        include_str!("../../tests/fixtures/tokenizers/metaspace.json"),
    ];
    files.map(|json| Tokenizer::from_reader(json.as_bytes()).unwrap())
});

libfuzzer_sys::fuzz_target!(|input: (u8, i64, [f64; 6], &str)| {
    let (choice, id, state, header) = input;
    let fast = &TOKENIZERS[usize::from(choice) % TOKENIZERS.len()];
    assert_eq!(fast.slow_reason(), None);

    let features = Tensor::from_vec([1, 1], vec![0.0_f32]).unwrap();
    let mut scene = Scene::new(header, &[id], &features, [0.0; 2], 1.0).unwrap();
    scene.push_frame(&[state]).unwrap();

    let options = ContextOptions::new()
        .max_ctx_tokens(usize::MAX)
        .allow_non_finite(true);
    let context = |tokenizer: &Tokenizer| tokenizer.context(&scene, 0, &options).unwrap();
    assert_eq!(context(fast), context(&fast.clone().without_fast_path()));
});
