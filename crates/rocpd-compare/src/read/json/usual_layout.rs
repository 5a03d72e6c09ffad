//! A dispatch record exactly as rocprofv3 lays it out. Any other is left to [`super::keys`].

use super::record::{Info, Record};
use super::scanner::Cursor;
use crate::model::Cell;

#[inline]
pub(super) fn dispatch(text: &mut Cursor<'_>) -> Option<Record> {
    text.after(br#"{"size":"#)?;
    text.after(br#","kind":"#)?;
    text.after(br#","operation":"#)?;
    let thread = text.after(br#","thread_id":"#)?;
    let correlation = text.after(br#","correlation_id":{"internal":"#)?;
    let range = text.after(br#","external":"#)?;
    let record = Record {
        thread,
        correlation,
        range,
        start: text.after(br#"},"start_timestamp":"#)?,
        end: text.after(br#","end_timestamp":"#)?,
        info: info(text)?,
        stream: text.after(br#"},"stream_id":{"handle":"#)?,
    };
    text.text(b"}}").map(|()| record)
}

#[inline]
fn info(text: &mut Cursor<'_>) -> Option<Info> {
    text.after(br#","dispatch_info":{"size":"#)?;
    Some(Info {
        agent: text.after(br#","agent_id":{"handle":"#)?,
        queue: text.after(br#"},"queue_id":{"handle":"#)?,
        kernel_id: text.after(br#"},"kernel_id":"#)?,
        id: text.after(br#","dispatch_id":"#)?,
        scratch: text.after(br#","private_segment_size":"#)?,
        lds: text.after(br#","group_segment_size":"#)?,
        workgroup: size(text, br#","workgroup_size":{"x":"#)?,
        grid: size(text, br#","grid_size":{"x":"#)?,
    })
}

#[inline]
fn size<const N: usize>(text: &mut Cursor<'_>, opening: &[u8; N]) -> Option<[Cell; 3]> {
    let size = [
        text.after(opening)?,
        text.after(br#","y":"#)?,
        text.after(br#","z":"#)?,
    ];
    text.text(b"}").map(|()| size)
}

#[cfg(test)]
mod tests {
    use super::super::keys;
    use super::super::scanner::Scanner;

    /// Every number differs, so that no two fields can be confused.
    const RECORD: &[u8] = br#"{"size":184,"kind":11,"operation":2,"thread_id":21,"correlation_id":{"internal":22,"external":23},"start_timestamp":9223372036854775807,"end_timestamp":24,"dispatch_info":{"size":72,"agent_id":{"handle":25},"queue_id":{"handle":26},"kernel_id":27,"dispatch_id":28,"private_segment_size":29,"group_segment_size":30,"workgroup_size":{"x":31,"y":32,"z":33},"grid_size":{"x":34,"y":35,"z":36}},"stream_id":{"handle":37}}"#;

    /// Whether the template takes `text`, in which case the general reader must agree with it.
    fn is_taken(text: &[u8]) -> bool {
        let (mut first, mut second) = (text, text);
        let (mut fast, mut general) = (Scanner::new(&mut first), Scanner::new(&mut second));
        let Some(record) = fast
            .peek()
            .ok()
            .and_then(|_| fast.try_template(super::dispatch))
        else {
            return false;
        };
        assert_eq!(record, keys::dispatch(&mut general).unwrap());
        assert_eq!(fast.position(), general.position());
        true
    }

    #[test]
    fn the_template_agrees_with_the_general_reader_on_every_edit_that_it_takes() {
        assert!(is_taken(RECORD));
        let mut taken = 0;
        for place in 0..RECORD.len() {
            let (before, after) = RECORD.split_at(place);
            assert!(!is_taken(before));
            for edit in ["", "0", "9", "-", ".", "e1", " ", ",", "}", "\""].map(str::as_bytes) {
                taken += usize::from(is_taken(&[before, edit, after].concat()));
                taken += usize::from(is_taken(&[before, edit, &after[1..]].concat()));
            }
        }
        assert!(taken > RECORD.len(), "only {taken} edits were compared");
    }
}
