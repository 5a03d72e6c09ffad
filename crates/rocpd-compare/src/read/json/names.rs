//! The names of counters and of ROCTx ranges. A profile is sound without them, so whatever has
//! another shape is passed over.

use core_tensor::Result;
use foldhash::HashMap;

use super::keys;
use super::scanner::Scanner;

pub(super) type Names = HashMap<u64, String>;

/// Reads `counters`.
pub(super) fn counters(json: &mut Scanner<'_>) -> Result<Names> {
    list(json, b"id", b"name")
}

/// Reads `strings`, for its `correlation_id.external`.
pub(super) fn ranges(json: &mut Scanner<'_>) -> Result<Names> {
    member(json, b"correlation_id", |json| {
        member(json, b"external", |json| list(json, b"key", b"value"))
    })
}

/// Reads any value, and gives it if it is a string with something in it.
pub(super) fn name(json: &mut Scanner<'_>) -> Result<Option<String>> {
    if json.peek()? != b'"' {
        return json.skip().map(|()| None);
    }
    Ok(Some(json.string()?).filter(|name| !name.is_empty()))
}

fn member(
    json: &mut Scanner<'_>,
    wanted: &[u8],
    read: impl Fn(&mut Scanner<'_>) -> Result<Names>,
) -> Result<Names> {
    let mut names = Names::default();
    if json.peek()? != b'{' {
        return json.skip().map(|()| names);
    }
    json.enter_object()?;
    while let Some(key) = json.next_key()? {
        if key == wanted {
            names = read(json)?;
        } else {
            json.skip()?;
        }
    }
    Ok(names)
}

fn list(json: &mut Scanner<'_>, id_key: &[u8], name_key: &[u8]) -> Result<Names> {
    let mut names = Names::default();
    if json.peek()? != b'[' {
        return json.skip().map(|()| names);
    }
    json.each_item(|json| {
        if json.peek()? != b'{' {
            return json.skip();
        }
        let (mut id, mut text) = (None, None);
        json.enter_object()?;
        while let Some(key) = json.next_key()? {
            match key {
                _ if key == id_key => id = keys::wrapped(json, b"handle")?.if_integer(),
                _ if key == name_key => text = name(json)?,
                _ => json.skip()?,
            }
        }
        names.extend(id.zip(text));
        Ok(())
    })?;
    Ok(names)
}
