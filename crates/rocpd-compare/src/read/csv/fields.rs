//! Splits a row into the header's columns.
//!
//! No CSV library can: rocprofv3 puts a kernel's name in quotes without escaping those inside it.

use core_tensor::{Error, Result};

use super::header::Header;
use super::lines::Lines;
use super::split::{Fault, Field, MAX_FIELDS, bare, inside_quotes, split};

/// Splits the current line into the header's columns, and reads on if a quoted field holds a line
/// break. `false` for an empty row.
pub(super) fn split_row(
    lines: &mut Lines<'_>,
    header: &Header,
    fields: &mut Vec<Field>,
) -> Result<bool> {
    let mut outcome = split(lines.text(), header.delimiter, fields);
    if outcome.is_ok() && are_empty(lines.text(), fields) {
        return Ok(false);
    }
    if outcome.is_ok() && fits(lines.text(), fields, header) {
        return Ok(true);
    }
    // Once another program has saved the file, standard CSV means what it says.
    if (outcome.is_err() || header.is_profilers_own())
        && let Some(around_name) = split_around_name(lines.text(), header, fields)
    {
        *fields = around_name;
        return Ok(true);
    }
    if outcome == Err(Fault::OpenQuote) && extend_to_closing_quote(lines)? {
        let whole = split(lines.text(), header.delimiter, fields);
        if whole.is_ok() && fits(lines.text(), fields, header) {
            return Ok(true);
        }
        outcome = Err(Fault::OpenQuote);
    }
    Err(malformed_row(outcome, fields.len(), header.width))
}

fn are_empty(line: &[u8], fields: &[Field]) -> bool {
    fields
        .iter()
        .all(|field| bare(&line[field.clone()]).is_empty())
}

fn fits(line: &[u8], fields: &[Field], header: &Header) -> bool {
    let surplus = fields.get(header.width..);
    surplus.is_some_and(|surplus| are_empty(line, surplus))
}

/// Takes the fields after the name from the right, and all that is left over for the name.
fn split_around_name(line: &[u8], header: &Header, so_far: &[Field]) -> Option<Vec<Field>> {
    let name = header
        .index(header.table.name_column())
        .filter(|_| !header.is_export())?;
    let mut fields = so_far.get(..name)?.to_vec();
    let start = fields.last().map_or(0, |field| field.end + 1);

    let mut end = line.len();
    for _ in name + 1..header.width {
        let delimiter = start + memchr::memrchr(header.delimiter, line.get(start..end)?)?;
        if bare(&line[delimiter + 1..end]).contains(&b'"') {
            return None;
        }
        fields.push(delimiter + 1..end);
        end = delimiter;
    }
    let quoted_name = inside_quotes(line.get(start..end)?)?;
    // Where numbers are quoted too, this is a surplus field and not a part of the name.
    let last_piece = quoted_name
        .rsplit(|&byte| byte == header.delimiter)
        .next()?;
    if matches!(last_piece, [b'"', rest @ ..] if rest.iter().all(u8::is_ascii_digit))
        && so_far.len() > header.width
    {
        return None;
    }
    fields.push(start..end);
    fields[name..].reverse();
    Some(fields)
}

fn extend_to_closing_quote(lines: &mut Lines<'_>) -> Result<bool> {
    let mut is_open = true;
    while is_open {
        let before = lines.text().len();
        if !lines.extend()? {
            return Ok(false);
        }
        is_open ^= memchr::memchr_iter(b'"', &lines.text()[before..]).count() % 2 == 1;
    }
    Ok(true)
}

fn malformed_row(outcome: Result<(), Fault>, found: usize, width: usize) -> Error {
    match outcome {
        Ok(()) if found < width => Error::malformed(format_args!(
            "too few fields: the row has {found} and the header {width}; is the file cut short?"
        )),
        Ok(()) => Error::malformed(format_args!(
            "too many fields: the row has {found} and the header {width}"
        )),
        Err(Fault::OpenQuote) => Error::malformed("a quote is not closed; is the row cut short?"),
        Err(Fault::StrayQuote) => Error::malformed(format_args!(
            "the row has a stray quote, or too few of the header's {width} fields"
        )),
        Err(Fault::TooManyFields) => {
            Error::limit_exceeded(format_args!("the row has over {MAX_FIELDS} fields"))
        }
    }
}
