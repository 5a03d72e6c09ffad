//! How a comparison of files pairs tensors, and what its report tells.

use core_tensor::{
    DType, DiffOptions, DiffReport, Hint, Outcome, Result, SafetensorsWriter, Tensor, TensorFile,
    Tolerance, diff, diff_tensors,
};
use serde_json::json;

type Named<'a> = &'a [(&'a str, Tensor)];

/// Values that no other seed gives.
fn wave(seed: u8, shape: &[usize]) -> Tensor {
    let values =
        (0..shape.iter().product()).map(|i: usize| (i as f32 + f32::from(seed) / 9.0).sin());
    Tensor::from_vec(shape, values.collect()).unwrap()
}

fn file_of(tensors: Named<'_>) -> TensorFile {
    let mut writer = SafetensorsWriter::new().keep_order(true);
    for (name, tensor) in tensors {
        writer.push(*name, tensor.clone());
    }
    let mut bytes = Vec::new();
    writer.write_to(&mut bytes).unwrap();
    TensorFile::from_bytes(bytes).unwrap()
}

/// The report, which must be the same from a file as from memory.
fn report(actual: Named<'_>, expected: Named<'_>, options: DiffOptions) -> Result<DiffReport> {
    let expected = file_of(expected);
    let report = diff(&file_of(actual), &expected, &options)?;
    assert_eq!(report, diff_tensors(actual.to_vec(), &expected, &options)?);
    Ok(report)
}

fn fixture(name: &str) -> TensorFile {
    TensorFile::open(format!("tests/fixtures/files/{name}")).unwrap()
}

#[test]
fn the_first_failure_is_in_the_expected_order() {
    let [right, wrong] = [1, 2].map(|seed| wave(seed, &[3]));
    let actual = [
        ("extra", wave(3, &[2])),
        ("attention", wrong.clone()),
        ("norm", wrong),
    ];
    let expected = [("norm", right.clone()), ("attention", right)];
    let report = report(&actual, &expected, DiffOptions::new()).unwrap();

    let order: Vec<_> = report.tensors_in_order().map(|(name, _)| name).collect();
    assert_eq!(order, ["norm", "attention", "extra"]);
    assert_eq!(report.tensors().next().unwrap().0, "attention");
    assert_eq!(json!(report)["first_failure"], "norm");
    assert_eq!(
        report.to_string(),
        "FAILED: 3 of 3 tensors differ, first `norm`"
    );
    assert!(format!("{report:#}").contains("\n3 of 3 elements differ"));
}

#[test]
fn passing_tensors_get_a_relative_error_on_request() {
    // ‖(0, 5)‖ / ‖(3, 4)‖ is 1 however often they repeat, and wherever a NaN stands.
    let repeated = |pair: [f32; 2], last| Tensor::from([pair.repeat(9), vec![last]].concat());
    for last in [0.0, f32::NAN] {
        let actual = [("a", repeated([3.0, 9.0], last))];
        let expected = [("a", repeated([3.0, 4.0], last))];
        let error = |options: DiffOptions| {
            let options = options.tolerance(Tolerance::new().atol(5.0));
            let report = report(&actual, &expected, options).unwrap();
            assert!(report.passed());
            report.get("a")?.comparison()?.relative_l2()
        };
        assert_eq!(error(DiffOptions::new()), None);
        assert_eq!(error(DiffOptions::new().relative_errors(true)), Some(1.0));
    }
}

#[test]
fn names_are_stripped_then_renamed_by_the_first_rule_then_selected() {
    let tensor = wave(1, &[2]);
    let actual = ["m.layer.10.ln.1.gamma", "m.head", "step"].map(|name| (name, tensor.clone()));
    let expected = ["h.10.ln_1.weight", "out"].map(|name| (name, tensor.clone()));
    let options = DiffOptions::new()
        .strip_actual_prefix("m.")
        .rename_actual("layer.*.ln.*.gamma", "h.*.ln_*.weight")
        .rename_actual("layer.*", "unused.*")
        .rename_expected("out", "head")
        .select("h*");
    assert_eq!(
        report(&actual, &expected, options).unwrap().to_string(),
        "PASSED: 2 of 2 tensors agree; 1 tensor excluded"
    );
}

#[test]
fn a_rule_that_cannot_be_meant_is_an_error() {
    let tensors = [("a", wave(1, &[2])), ("b", wave(2, &[2]))];
    let new = DiffOptions::new;
    for (options, words) in [
        (new().rename_actual("typo", "a"), "matches `typo`"),
        (new().rename_expected("a", "b"), "have one name, `b`"),
        (new().rename_actual("a", "*"), "more `*`"),
        (new().transpose_expected("typo"), "matches `typo`"),
        (
            new().tolerance_for("typo", Tolerance::exact()),
            "matches `typo`",
        ),
        (
            new().tolerance_for("a", Tolerance::new().atol(-1.0)),
            "`a`: atol",
        ),
        (
            new().rename_actual("*", "x.*").common_only(true),
            "in both files",
        ),
    ] {
        let error = report(&tensors, &tensors, options).unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
    let twice = [("a", vec![1]), ("a", vec![2])];
    assert!(diff_tensors(twice, &file_of(&tensors), &new()).is_err());
}

#[test]
fn transposing_swaps_the_last_two_axes_and_squeezing_drops_a_batch_of_one() {
    let (stack, bias) = (wave(1, &[2, 3, 4]), wave(2, &[4]));
    let actual = [
        ("w", stack.permute([0, 2, 1]).unwrap()),
        ("b", bias.clone()),
    ];
    let expected = [("w", stack), ("b", bias.reshape([1, 4]).unwrap())];
    let passed = |options| report(&actual, &expected, options).unwrap().passed();
    let squeezing = || DiffOptions::new().squeeze(true);
    assert!(passed(squeezing().transpose_actual("*")));
    assert!(passed(squeezing().transpose_expected("w")));
    assert!(!passed(squeezing()));
    assert!(!passed(DiffOptions::new().transpose_actual("*")));
}

#[test]
fn the_last_tolerance_that_matches_holds() {
    let named = |value: f32| ["logits", "loss", "hidden"].map(|name| (name, vec![value].into()));
    let options = DiffOptions::new()
        .tolerance_for("lo*", Tolerance::new().atol(1.0))
        .tolerance_for("loss", Tolerance::exact());
    let report = report(&named(1.0), &named(1.5), options).unwrap();
    assert!(
        report
            .failures()
            .map(|(name, _)| name)
            .eq(["hidden", "loss"])
    );
}

#[test]
fn hints_name_the_usual_causes() {
    let (square, oblong) = (wave(1, &[5, 5]), wave(2, &[2, 6]));
    let (row, wte, fine) = (wave(3, &[7]), wave(4, &[3, 3]), wave(5, &[8]));
    let actual = [
        ("square", square.transpose()),
        ("oblong", oblong.transpose()),
        ("row", row.reshape([1, 7]).unwrap()),
        ("cast", fine.to_dtype(DType::BF16).unwrap()),
        ("wte", wte.clone()),
        ("lm_head", wte.clone()),
        ("gamma", wave(6, &[4])),
    ];
    let expected = [
        ("square", square),
        ("oblong", oblong),
        ("row", row),
        ("cast", fine),
        ("wte", wte),
        ("weight", wave(6, &[4])),
    ];
    let report = report(&actual, &expected, DiffOptions::new()).unwrap();
    assert_eq!(report.hint("square"), Some(&Hint::Transposed));
    assert_eq!(
        json!(report)["hints"],
        json!({
            "square": {"kind": "transposed"},
            "oblong": {"kind": "transposed"},
            "row": {"kind": "unit_axes"},
            "cast": {"kind": "rounded"},
            "lm_head": {"kind": "matches_expected", "name": "wte"},
            "gamma": {"kind": "matches_expected", "name": "weight"},
            "weight": {"kind": "matches_actual", "name": "gamma"},
        })
    );
}

#[test]
fn a_hint_needs_all_values_and_more_than_a_constant() {
    let square = wave(1, &[40, 40]);
    let mut values: Vec<f32> = square.clone().into_vec().unwrap();
    values[1] += 1.0;
    let almost = Tensor::from_vec([40, 40], values).unwrap();
    let zeros = Tensor::from(vec![0.0_f32; 4]);
    let actual = [
        ("w", almost.transpose()),
        ("copy", almost),
        ("x", zeros.clone()),
    ];
    let report = report(&actual, &[("w", square), ("y", zeros)], DiffOptions::new()).unwrap();
    assert_eq!(json!(report)["hints"], json!({}));
}

#[test]
fn what_is_left_out_is_named_and_counted() {
    let (checkpoint, model) = (fixture("checkpoint.pt"), fixture("model.safetensors"));
    let options = DiffOptions::new()
        .strip_actual_prefix("model.")
        .common_only(true);
    let report = diff(&checkpoint, &model, &options).unwrap();
    let names: Vec<_> = report
        .left_out_of_actual()
        .iter()
        .map(|(name, _)| name)
        .collect();
    assert_eq!(names[0], "epoch");
    assert!(names.last().unwrap().starts_with("optimizer."));
    assert!(report.passed() && report.left_out_of_expected().is_empty());
    assert!(report.to_string().contains("on one side only left out"));
    assert!(report.to_string().ends_with("not compared"));
}

#[test]
fn plain_numbers_are_compared_on_request() {
    let checkpoint = fixture("checkpoint.pt");
    let options = DiffOptions::new().plain_numbers(true).select("epoch");
    for (epoch, passes) in [(7_i64, true), (8, false)] {
        let report = diff_tensors([("epoch", Tensor::scalar(epoch))], &checkpoint, &options);
        assert_eq!(report.unwrap().passed(), passes);
    }
}

#[test]
fn an_unreadable_tensor_is_named_among_the_others() {
    let file = fixture("undecodable.pt");
    let error = diff(&file, &file, &DiffOptions::new()).unwrap_err();
    let report = diff(&file, &file, &DiffOptions::new().keep_going(true)).unwrap();

    let (name, outcome) = report.first_failure().unwrap();
    assert_eq!(*outcome, Outcome::Unreadable(error.to_string()));
    assert_eq!(json!(report)["tensors"][name]["reason"], "unreadable");
    assert!(report.tensors().any(|(_, outcome)| outcome.passed()));
    assert!(
        report
            .require_readable()
            .unwrap_err()
            .message()
            .contains(name)
    );
}
