//! A dot font for numbers and the axes' names, so that a picture needs no font on the machine.

/// The side of one dot, in pixels.
pub(super) const DOT: usize = 2;
pub(super) const HEIGHT: usize = GLYPHS.len() * DOT;

const CHARACTERS: &str = "0123456789.-exy";
/// The columns of one glyph, with the space after it.
const PITCH: usize = 6;
const GLYPHS: [&str; 7] = [
    ".###. ..#.. .###. ####. ...#. ##### ..##. ##### .###. .###. ..... ..... ..... ..... ..... ",
    "#...# .##.. #...# ....# ..##. #.... .#... ....# #...# #...# ..... ..... ..... ..... #...# ",
    "#...# ..#.. ....# ....# .#.#. ####. #.... ...#. #...# #...# ..... ..... .###. #...# #...# ",
    "#...# ..#.. ...#. .###. #..#. ....# ####. ..#.. .###. .#### ..... .###. #...# .#.#. #...# ",
    "#...# ..#.. ..#.. ....# ##### ....# #...# .#... #...# ....# ..... ..... ##### ..#.. .#### ",
    "#...# ..#.. .#... ....# ...#. #...# #...# .#... #...# ...#. .##.. ..... #.... .#.#. ....# ",
    ".###. .###. ##### ####. ...#. .###. .###. .#... .###. .##.. .##.. ..... .###. #...# .###. ",
];

/// The width of `text` in pixels.
pub(super) fn width(text: &str) -> usize {
    text.len() * PITCH * DOT
}

/// The top left pixel of every dot of `text`.
pub(super) fn dots(text: &str) -> Vec<(usize, usize)> {
    let mut dots = Vec::new();
    for (place, character) in text.chars().enumerate() {
        let Some(glyph) = CHARACTERS.find(character) else {
            continue;
        };
        for (y, line) in GLYPHS.iter().enumerate() {
            let inked = line[glyph * PITCH..][..PITCH].match_indices('#');
            dots.extend(inked.map(|(x, _)| ((place * PITCH + x) * DOT, y * DOT)));
        }
    }
    dots
}
