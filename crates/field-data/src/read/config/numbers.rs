//! YAML 1.1's numbers: which texts are ones, and their values.

use core_tensor::{Error, Result};

use super::node::Value;

/// Whether an unquoted scalar is an integer.
pub(super) fn looks_like_integer(text: &str) -> bool {
    let (_, body) = split_sign(text);
    let all_in = |digits: &str, radix| !digits.is_empty() && is_digits(digits, radix);
    if let Some(digits) = body.strip_prefix("0x") {
        all_in(digits, 16)
    } else if let Some(digits) = body.strip_prefix("0b") {
        all_in(digits, 2)
    } else if body.starts_with('0') {
        is_digits(body, 8)
    } else {
        is_whole_part(body)
    }
}

/// Whether an unquoted scalar is a float. It needs a dot, and an exponent needs a sign.
pub(super) fn looks_like_float(text: &str) -> bool {
    let (_, body) = split_sign(text);
    if matches!(body, ".inf" | ".Inf" | ".INF") || matches!(text, ".nan" | ".NaN" | ".NAN") {
        return true;
    }
    let Some((whole, rest)) = body.split_once('.') else {
        return false;
    };
    let (fraction, exponent_fits) = match rest.split_once(['e', 'E']) {
        Some((fraction, exponent)) => (fraction, is_exponent(exponent) && !whole.contains(':')),
        None => (rest, true),
    };
    let start_fits = match whole {
        "" => text.starts_with('.') && starts_with_digit(fraction),
        _ => is_whole_part(whole),
    };
    start_fits && is_digits(fraction, 10) && exponent_fits
}

/// The value of an integer in any of its forms, or `None` if it is not one.
pub(super) fn integer(text: &str) -> Result<Option<Value>> {
    let text = text.trim().replace('_', "");
    let (is_negative, body) = split_sign(&text);
    let (radix, digits) = match body.as_bytes() {
        [b'0', b'x', ..] => (16, &body[2..]),
        [b'0', b'b', ..] => (2, &body[2..]),
        [b'0', b'o', ..] => (8, &body[2..]),
        [b'0', ..] => (8, body),
        _ => (10, body),
    };
    let is_base_60 = digits.contains(':');
    let is_group = |group: &str| !group.is_empty() && is_digits(group, radix);
    if !digits.split(':').all(is_group) || (is_base_60 && radix != 10) {
        return Ok(None);
    }
    let decimal = if radix == 10 && !is_base_60 {
        digits.to_owned()
    } else {
        magnitude(digits, radix)?.to_string()
    };
    let signed = if is_negative {
        format!("-{decimal}")
    } else {
        decimal
    };
    Ok(Some(signed.parse().map_or_else(
        |_| Value::LongInteger(signed.as_str().into()),
        Value::Integer,
    )))
}

/// The value of a float in any of its forms, or `None` if it is not one.
pub(super) fn float(text: &str) -> Option<f64> {
    let text = text.replace('_', "").to_ascii_lowercase();
    let (is_negative, body) = split_sign(&text);
    let magnitude = match body {
        ".inf" => f64::INFINITY,
        ".nan" => f64::NAN,
        // From the last group up, as PyYAML does, for the same rounding.
        _ => {
            let (mut total, mut weight) = (0.0, 1.0);
            for group in body.rsplit(':') {
                total += python_float(group)? * weight;
                weight *= 60.0;
            }
            total
        }
    };
    Some(if is_negative { -magnitude } else { magnitude })
}

/// Python's `float(text)`, which allows spaces around it and an underscore between two digits.
pub(super) fn python_float(text: &str) -> Option<f64> {
    let text = text.trim();
    let is_between_digits = |(at, _): (usize, &str)| {
        text[..at].ends_with(|c: char| c.is_ascii_digit()) && starts_with_digit(&text[at + 1..])
    };
    text.match_indices('_')
        .all(is_between_digits)
        .then(|| text.replace('_', "").parse().ok())?
}

/// Groups of digits between colons count in base 60.
fn magnitude(digits: &str, radix: u32) -> Result<u128> {
    let value = digits.split(':').try_fold(0u128, |total, group| {
        total
            .checked_mul(60)?
            .checked_add(u128::from_str_radix(group, radix).ok()?)
    });
    value.ok_or_else(|| {
        Error::limit_exceeded(
            "an integer that is not decimal passes the limit of 128 bits; quote it if it is text",
        )
    })
}

fn split_sign(text: &str) -> (bool, &str) {
    (
        text.starts_with('-'),
        text.strip_prefix(['-', '+']).unwrap_or(text),
    )
}

/// Decimal digits, and then any groups of base 60.
fn is_whole_part(text: &str) -> bool {
    let is_sixtieth =
        |group: &str| matches!(group.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']);
    let mut groups = text.split(':');
    let first = groups.next().unwrap_or_default();
    starts_with_digit(first) && is_digits(first, 10) && groups.all(is_sixtieth)
}

fn is_exponent(text: &str) -> bool {
    let digits = text.strip_prefix(['-', '+']).unwrap_or_default();
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_digits(text: &str, radix: u32) -> bool {
    text.chars().all(|c| c == '_' || c.is_digit(radix))
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}
