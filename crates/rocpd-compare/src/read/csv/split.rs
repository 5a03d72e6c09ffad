//! Splits a line of standard CSV.

use std::ops::Range;

/// More fields than a spreadsheet has columns.
pub(super) const MAX_FIELDS: usize = 1 << 16;

/// Where a field lies in its line, with its quotes.
pub(super) type Field = Range<usize>;

/// What keeps a line from being standard CSV.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    OpenQuote,
    StrayQuote,
    TooManyFields,
}

/// Splits standard CSV. After a fault, `fields` holds those before it.
pub(super) fn split(line: &[u8], delimiter: u8, fields: &mut Vec<Field>) -> Result<(), Fault> {
    fields.clear();
    let mut start = 0;
    while start <= line.len() {
        if fields.len() == MAX_FIELDS {
            return Err(Fault::TooManyFields);
        }
        let end = start + field_length(&line[start..], delimiter)?;
        fields.push(start..end);
        start = end + 1;
    }
    Ok(())
}

fn field_length(text: &[u8], delimiter: u8) -> Result<usize, Fault> {
    let skip_spaces = |from: usize| from + text[from..].iter().take_while(|&&b| b == b' ').count();
    let mut at = skip_spaces(0);
    if text.get(at) != Some(&b'"') {
        return Ok(text.iter().take_while(|&&byte| byte != delimiter).count());
    }
    while text.get(at) == Some(&b'"') {
        at += 2 + memchr::memchr(b'"', &text[at + 1..]).ok_or(Fault::OpenQuote)?;
    }
    at = skip_spaces(at);
    match text.get(at) {
        Some(&byte) if byte != delimiter => Err(Fault::StrayQuote),
        _ => Ok(at),
    }
}

/// What is between a field's quotes, if it has them.
pub(super) fn inside_quotes(field: &[u8]) -> Option<&[u8]> {
    field.trim_ascii().strip_prefix(b"\"")?.strip_suffix(b"\"")
}

/// A field without quotes and padding.
pub(super) fn bare(field: &[u8]) -> &[u8] {
    inside_quotes(field).unwrap_or(field).trim_ascii()
}
