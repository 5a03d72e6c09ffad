//! JSON in the layout of Python's `json.dumps(value, indent=2, ensure_ascii=False)`.

use std::io::{self, Write};
use std::path::Path;

use core_tensor::Error;
use core_tensor::io::AtomicFile;
use core_tensor::support::InFile;
use serde::Serialize;

use super::python_json::AsPython;

/// Writes `value` as Python's `json.dumps(value, indent=2, ensure_ascii=False)` would, and a
/// newline.
///
/// Keys keep the order in which `value` gives them, and an `f32` is widened as in Python. Floats
/// that are not finite become `"nan"`, `"inf"` and `"-inf"`, so the result is strict JSON.
///
/// ```
/// let mut text = Vec::new();
/// field_data::write_json(&mut text, &[1e-5, 2.0, f64::NAN])?;
/// assert_eq!(text, b"[\n  1e-05,\n  2.0,\n  \"nan\"\n]\n");
/// # Ok::<(), field_data::Error>(())
/// ```
///
/// # Errors
/// Writing fails, or `value` has no JSON form, like a map whose keys are lists.
pub fn write_json(mut writer: impl Write, value: &(impl Serialize + ?Sized)) -> crate::Result<()> {
    serde_json::to_writer_pretty(&mut writer, &AsPython::value(value)).map_err(|error| {
        if error.is_io() {
            io::Error::from(error).into()
        } else {
            Error::invalid_argument(error)
        }
    })?;
    Ok(writer.write_all(b"\n")?)
}

/// Saves `value` to a file in the layout of [`write_json`], creating the folders above `path`.
///
/// The file is written under a unique name, synced and renamed. Whatever other threads and
/// processes write at the same time, a reader sees one writer's whole document.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("runs/1/config.json");
/// let config: field_data::Config = "epochs: 10".parse()?;
/// field_data::save_json(&path, &config)?;
/// assert_eq!(std::fs::read_to_string(&path)?, "{\n  \"epochs\": 10\n}\n");
/// # Ok::<(), field_data::Error>(())
/// ```
///
/// # Errors
/// Writing fails, or `value` has no JSON form. An earlier file is then intact, and no temporary
/// one stays behind.
pub fn save_json(path: impl AsRef<Path>, value: &(impl Serialize + ?Sized)) -> crate::Result<()> {
    let mut file = AtomicFile::create(&path)?;
    write_json(&mut file, value).in_file(path)?;
    Ok(file.commit_synced()?)
}
