//! Spells numeric dtypes in JSON as PyTorch prints them.

use serde::{Deserialize, Deserializer, Serializer};

use crate::DType;

pub(super) fn serialize<S: Serializer>(dtype: &DType, serializer: S) -> Result<S::Ok, S::Error> {
    let prefix = if dtype.is_text() { "" } else { "torch." };
    serializer.collect_str(&format_args!("{prefix}{dtype}"))
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<DType, D::Error> {
    DType::deserialize(deserializer)
}
