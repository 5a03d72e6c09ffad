//! Whole models, and the values of a PyTorch file that are no ordinary tensors.

use core_tensor::{DType, Format, Tensor, TensorFile, Tolerance, assert_close};

use super::{assert_counts_to_five, left_out};

fn open(name: &str) -> TensorFile {
    super::open(&format!("../models/{name}"))
}

#[test]
fn a_whole_model_has_the_names_of_its_state_dict_in_their_order() {
    let (whole, weights) = (open("whole.pt"), open("state_dict.pt"));
    assert_eq!(
        Vec::from_iter(whole.names_in_order()),
        Vec::from_iter(weights.names_in_order())
    );
    assert_eq!(weights.names_in_order().next(), Some("0.weight_ih_l0"));
    assert!(left_out(&whole).contains(&"1.weight".to_owned()));
}

#[test]
fn arguments_that_repeat_an_objects_items_are_dropped_and_other_sharing_is_not() {
    let names = ["output.logits", "tied", "pair.0", "pair.1"];
    assert_eq!(Vec::from_iter(open("shared.pt").names_in_order()), names);
}

#[test]
fn plain_values_are_named_and_numbers_become_tensors_on_request() {
    for file in ["plain.pt", "protocol1.pt", "protocol1_older_form.pt"].map(open) {
        assert!(file.names().eq(["weight"]));
        assert_counts_to_five(&file.read("weight").unwrap());
        let numbers = [
            "loss",
            "ids",
            "ragged.0",
            "ragged.1",
            "args.is_tied",
            "args.seed",
        ];
        let others = ["weight.row_scale", "labels", "huge", "device"];
        assert_eq!(left_out(&file), [&others[..], &numbers].concat());

        let file = file.with_plain_numbers().unwrap();
        assert_eq!(left_out(&file), others);
        assert!(file.names_in_order().skip(1).eq(numbers));
        assert_counts_to_five(&file.read("ids").unwrap());
        for (name, expected) in [
            ("loss", Tensor::scalar(0.25_f64)),
            ("ragged.1", Tensor::from(vec![2.0_f64, 3.5])),
            ("args.is_tied", Tensor::scalar(true)),
            ("args.seed", Tensor::scalar(1_i64 << 40)),
        ] {
            assert!(file.read(name).unwrap().is_identical(&expected), "{name}");
        }
    }
}

#[test]
fn no_array_is_dropped_or_read_as_something_else() {
    let file = open("arrays.pt");
    let narrow = file.read("bfloat16").unwrap();
    assert_eq!(narrow.dtype(), DType::BF16);
    assert_counts_to_five(&narrow);
    assert_eq!(
        file.read("text").unwrap().to_strings().unwrap(),
        ["a", "bc"]
    );
    for (name, words) in [
        ("masked", "masked"),
        ("records", "V6"),
        ("dates", "M8"),
        ("scaled", "Scaled"),
    ] {
        let error = file.get(name).unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
}

#[test]
fn every_code_of_the_newer_narrow_floats_widens_as_in_torch() {
    for file in ["narrow.pt", "narrow.safetensors"].map(open) {
        for name in ["float8_e8m0fnu", "float8_e4m3fnuz", "float8_e5m2fnuz"] {
            let narrow = file.read(name).unwrap();
            assert_eq!(narrow.dtype().to_string(), name);
            let wide = file.read(&format!("{name}.wide")).unwrap();
            assert_close!(narrow.to_f32().unwrap(), wide, Tolerance::exact());
        }
    }
}

#[test]
fn torchscript_gives_its_attributes_and_its_constants() {
    let file = open("scripted.pt");
    assert_eq!(file.format(), Format::TorchScript);
    assert_eq!(
        Vec::from_iter(file.names()),
        ["CONSTANTS.c0", "layer.weight"]
    );
    assert_counts_to_five(&file.read("layer.weight").unwrap());
    assert_eq!(
        *file.read("CONSTANTS.c0").unwrap().values::<f32>().unwrap(),
        [7.0, 8.0]
    );
}
