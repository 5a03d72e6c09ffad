//! A model was ported from PyTorch, and one of its weights lost its sign.

use std::path::Path;

use core_tensor::ndarray::Array1;
use core_tensor::random::Generator;
use core_tensor::{DiffOptions, Result, TensorFile, Tolerance, assert_close, diff};

pub(crate) fn run(data: &Path, _scratch: &Path) -> Result<()> {
    // Opening reads names and shapes only, and runs nothing from the pickle.
    let original = TensorFile::open(data.join("original.pt"))?;
    let port = TensorFile::open(data.join("port.safetensors"))?;

    // The original was saved from DistributedDataParallel, which prefixes every name.
    let options = DiffOptions::new()
        .tolerance(Tolerance::torch())
        .strip_expected_prefix("module.");
    let report = diff(&port, &original, &options)?;
    for (name, outcome) in report.tensors_in_order() {
        let verdict = if outcome.passed() { "ok  " } else { "FAIL" };
        let explanation = outcome.to_string().replace('\n', "\n         ");
        println!("  {verdict} {name}: {explanation}");
    }
    println!("  {report}");

    // In your own tests, compare slices, ndarray arrays or tensors directly.
    let bias: Array1<f32> = port.read("encoder.bias")?.to_array()?;
    assert_close!(bias, original.read("module.encoder.bias")?);

    let order = Generator::new(42).permutation(8);
    println!("  np.random.default_rng(42).permutation(8) is {order:?}");
    Ok(())
}
