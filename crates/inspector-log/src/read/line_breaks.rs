//! Where lines end. As in Python, that is at LF, CRLF or a lone CR.

use memchr::memchr2;

/// The longest line that is read, without its line break.
pub(super) const MAX_LINE_LEN: usize = 16 << 20;

/// The first line of `text`, and the lines after it unless the first has no line break.
pub(super) fn split_line(text: &[u8]) -> (&[u8], Option<&[u8]>) {
    let Some(end) = memchr2(b'\n', b'\r', text) else {
        return (text, None);
    };
    let break_len = if text[end..].starts_with(b"\r\n") {
        2
    } else {
        1
    };
    (&text[..end], Some(&text[end + break_len..]))
}
