//! Which type a scalar has: by its tag, or else by YAML 1.1's rules as PyYAML applies them.

use core_tensor::{Error, ErrorKind, Result};

use super::node::Value;
use super::numbers;

const STANDARD_PREFIX: &str = "tag:yaml.org,2002:";

/// The value of an unquoted scalar without a tag.
pub(super) fn resolve(text: &str) -> Result<Value> {
    Ok(match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Value::Bool(true),
        "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            Value::Bool(false)
        }
        _ if numbers::looks_like_float(text) => construct("float", text)?,
        _ if numbers::looks_like_integer(text) => construct("int", text)?,
        _ => Value::Text(text.into()),
    })
}

/// The value of a scalar that is to have the standard type `name`, such as `int`.
pub(super) fn construct(name: &str, text: &str) -> Result<Value> {
    let value = match name {
        "str" | "timestamp" => Some(Value::Text(text.into())),
        "null" => Some(Value::Null),
        "bool" => match text.to_ascii_lowercase().as_str() {
            "yes" | "true" | "on" => Some(Value::Bool(true)),
            "no" | "false" | "off" => Some(Value::Bool(false)),
            _ => None,
        },
        "int" => numbers::integer(text)?,
        "float" => numbers::float(text).map(Value::Float),
        _ => return Err(unsupported(&format!("!!{name}"), "a scalar")),
    };
    value.ok_or_else(|| Error::malformed(format_args!("{text:?} is not a valid {name}")))
}

/// The name of a standard tag, such as `int` for `!!int`. The bare `!` asks for no type.
pub(super) fn standard_name<'a>(tag: Option<&'a str>, place: &str) -> Result<Option<&'a str>> {
    let name = |tag: &'a str| {
        tag.strip_prefix(STANDARD_PREFIX)
            .ok_or_else(|| unsupported(tag, place))
    };
    tag.filter(|&tag| tag != "!").map(name).transpose()
}

pub(super) fn unsupported(tag: &str, place: &str) -> Error {
    Error::new(
        ErrorKind::Unsupported,
        format_args!(
            "the tag {tag} is not supported on {place}; a configuration holds plain data only"
        ),
    )
}
