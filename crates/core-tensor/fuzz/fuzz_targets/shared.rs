//! What all targets do with a file.

use core_tensor::{TensorFile, Tolerance, compare};

/// A sound view may be a gigabyte large, which would only slow the search down.
const MAX_READ_BYTES: usize = 1 << 20;

/// Reads every tensor that opens, and checks that it agrees with itself.
pub fn exercise(bytes: Vec<u8>) {
    let Ok(file) = TensorFile::from_bytes(bytes) else {
        return;
    };
    _ = file.left_out();
    let file = file.with_plain_numbers().unwrap_or(file);
    for stored in file.names().take(64).filter_map(|name| file.get(name).ok()) {
        if stored
            .shape()
            .element_count()
            .saturating_mul(stored.dtype().size())
            > MAX_READ_BYTES
        {
            continue;
        }
        let Ok(tensor) = stored.read() else {
            continue;
        };
        assert!(
            compare(&tensor, &tensor, &Tolerance::exact())
                .unwrap()
                .passed()
        );
        if let Ok(by_rows) = stored.for_rows() {
            assert!(by_rows.read().unwrap().is_identical(&tensor));
        }
        _ = (tensor.to_i64(), tensor.to_strings());
        if let Some(&len) = tensor.shape().last() {
            let (axis, half) = (tensor.shape().len() - 1, len / 2..len);
            let part = stored.narrow(axis, half.clone()).unwrap().read().unwrap();
            assert!(part.is_identical(&tensor.narrow(axis, half).unwrap()));
        }
    }
}
