//! PyG's layouts in a `.pt` file or a pickle, and the promise that whatever converts comes back bit
//! for bit. Seed it with the `.pt` and `.pkl` files in `tests/fixtures`.

#![no_main]

mod common;

use std::io::Cursor;

use graph_invariants::{
    ConvertOptions, Dataset, Schema, Selection, ValidateOptions, convert, validate,
};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(source) = Dataset::from_reader(Cursor::new(input.to_vec())) else {
        return;
    };
    common::exercise(&source);

    let folder = tempfile::tempdir().unwrap();
    if convert(&source, folder.path(), &ConvertOptions::new()).is_ok() {
        let options = ValidateOptions::new()
            .schema(Schema::new())
            .selection(Selection::all());
        let report = validate(
            &Dataset::open(folder.path()).unwrap(),
            &options.legacy(source),
        );
        assert_eq!(report.unwrap().num_inexact(), Some(0));
    }
});
