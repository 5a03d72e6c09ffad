//! The keys of a dict as parts of a name.

use super::{Value, ValueKind};
use crate::io::PythonFloat;

/// A key as Python's `str` spells it. `None` for one that has no short spelling, such as a tensor.
pub(super) fn spell_key(key: Value<'_>) -> Option<String> {
    const MAX_TUPLE_KEY_LEN: usize = 16;

    if key.kind() != ValueKind::Tuple {
        return spell_plain_key(key);
    }
    let quoted = |item: Value<'_>| match item.as_str() {
        Some(text) => Some(format!("'{text}'")),
        None => spell_plain_key(item),
    };
    let items = key
        .items()
        .filter(|items| items.len() <= MAX_TUPLE_KEY_LEN)?;
    let items: Vec<_> = items.map(quoted).collect::<Option<_>>()?;
    let comma = if items.len() == 1 { "," } else { "" };
    Some(format!("({}{comma})", items.join(", ")))
}

fn spell_plain_key(key: Value<'_>) -> Option<String> {
    Some(match key.kind() {
        ValueKind::None => "None".to_owned(),
        ValueKind::Bool => if key.as_bool()? { "True" } else { "False" }.to_owned(),
        ValueKind::Int => key.as_i128()?.to_string(),
        ValueKind::Float => PythonFloat(key.as_f64()?).to_string(),
        _ => String::from_utf8_lossy(key.as_bytes()?).into_owned(),
    })
}
