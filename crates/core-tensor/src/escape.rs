//! Makes text from a file safe to show on a terminal.

use std::borrow::Cow;

/// Spells out control characters and changes of writing direction, so that text from a file
/// cannot move the cursor, start a line of its own or reorder what is around it.
///
/// ```
/// assert_eq!(core_tensor::escape_controls("a\x1b[2J\n"), r"a\u{1b}[2J\n");
/// ```
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    if !text.contains(needs_escape) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if needs_escape(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    Cow::Owned(escaped)
}

fn needs_escape(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
