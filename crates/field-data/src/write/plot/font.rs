//! A dot font for numbers and a few words, so that a picture needs no font on the machine.

/// The side of one dot, in pixels.
pub(super) const DOT: usize = 2;
pub(super) const HEIGHT: usize = ROWS * DOT;

const ROWS: usize = 7;
/// The columns of one glyph, with the space after it.
const PITCH: usize = 6;
const SHEETS: [(&str, [&str; ROWS]); 2] = [("0123456789.-exy", DIGITS), ("cdhinoprtu|", LETTERS)];
const DIGITS: [&str; ROWS] = [
    ".###. ..#.. .###. ####. ...#. ##### ..##. ##### .###. .###. ..... ..... ..... ..... ..... ",
    "#...# .##.. #...# ....# ..##. #.... .#... ....# #...# #...# ..... ..... ..... ..... #...# ",
    "#...# ..#.. ....# ....# .#.#. ####. #.... ...#. #...# #...# ..... ..... .###. #...# #...# ",
    "#...# ..#.. ...#. .###. #..#. ....# ####. ..#.. .###. .#### ..... .###. #...# .#.#. #...# ",
    "#...# ..#.. ..#.. ....# ##### ....# #...# .#... #...# ....# ..... ..... ##### ..#.. .#### ",
    "#...# ..#.. .#... ....# ...#. #...# #...# .#... #...# ...#. .##.. ..... #.... .#.#. ....# ",
    ".###. .###. ##### ####. ...#. .###. .###. .#... .###. .##.. .##.. ..... .###. #...# .###. ",
];
const LETTERS: [&str; ROWS] = [
    "..... ....# #.... ..#.. ..... ..... ..... ..... .#... ..... ..#.. ",
    "..... ....# #.... ..... ..... ..... ..... ..... .#... ..... ..#.. ",
    ".###. .#### #.##. .##.. #.##. .###. ####. #.##. ###.. #...# ..#.. ",
    "#.... #...# ##..# ..#.. ##..# #...# #...# ##..# .#... #...# ..#.. ",
    "#.... #...# #...# ..#.. #...# #...# #...# #.... .#... #...# ..#.. ",
    "#...# #...# #...# ..#.. #...# #...# ####. #.... .#..# #..## ..#.. ",
    ".###. .#### #...# .###. #...# .###. #.... #.... ..##. .##.# ..#.. ",
];

/// The width of `text` in pixels.
pub(super) fn width(text: &str) -> usize {
    text.len() * PITCH * DOT
}

/// The top left pixel of every dot of `text`.
pub(super) fn dots(text: &str) -> Vec<(usize, usize)> {
    let mut dots = Vec::new();
    for (place, character) in text.chars().enumerate() {
        let find = |&(characters, sheet): &(&str, _)| Some((characters.find(character)?, sheet));
        let Some((glyph, sheet)) = SHEETS.iter().find_map(find) else {
            continue;
        };
        for (y, line) in sheet.iter().enumerate() {
            let inked = line[glyph * PITCH..][..PITCH].match_indices('#');
            dots.extend(inked.map(|(x, _)| ((place * PITCH + x) * DOT, y * DOT)));
        }
    }
    dots
}
