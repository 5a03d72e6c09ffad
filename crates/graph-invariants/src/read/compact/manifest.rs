//! Opens a manifest, and tells ours from another program's.

use std::io::Read;
use std::path::Path;

use core_tensor::io::TextReader;
use core_tensor::support::{Limit, check_version, json_version, parse_json};
use core_tensor::{Error, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::model::compact::manifest::{FORMAT, MANIFEST_NAME, Manifest, VERSION};

const MANIFEST_BYTES: Limit = Limit::new(128 << 20, "bytes in a manifest (128 MiB)");

#[derive(Deserialize)]
struct Named {
    format: String,
}

pub(super) fn open_manifest(path: &Path) -> Result<Manifest> {
    let text = MANIFEST_BYTES.read_to_end(TextReader::open(path)?)?;
    parse_json::<IgnoredAny>(&text, "manifest")?;
    if !serde_json::from_slice(&text).is_ok_and(|Named { format }| format == FORMAT) {
        return Err(Error::unsupported(format_args!(
            "this manifest is another program's (its format is not {FORMAT:?}); \
             convert the dataset from its .pt file instead"
        )));
    }
    let version = json_version(&text, "manifest")?;
    check_version(version.unwrap_or(1), VERSION, "manifest")?;

    let manifest: Manifest = parse_json(&text, "manifest")?;
    manifest.check()?;
    Ok(manifest)
}

/// Whether a file is JSON, which no `.pt` file is.
pub(crate) fn is_manifest(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_text = path.is_file()
        && TextReader::open(path).is_ok_and(|text| text.take(256).read_to_end(&mut start).is_ok());
    (is_text && start.trim_ascii_start().starts_with(b"{")) || path.ends_with(MANIFEST_NAME)
}
