//! The tokens of a line. Each method takes a strict subset of JSON, and gives `None` for the rest.

use core_tensor::support::digits;

/// Longer strings and lists are left to the full checks, which know the limit of a line's length.
pub(super) const MAX_REPEATS: usize = 4096;

const POWERS_OF_TEN: [u64; 9] = [
    1,
    10,
    100,
    1_000,
    10_000,
    100_000,
    1_000_000,
    10_000_000,
    100_000_000,
];

/// Any number of this many digits is exact as an `f64`.
const EXACT_DIGITS: usize = 15;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a [u8]) -> Self {
        Self { rest: text }
    }

    pub(super) fn rest(self) -> &'a [u8] {
        self.rest
    }

    /// The bytes that were passed since `earlier`.
    pub(super) fn since(self, earlier: Self) -> &'a [u8] {
        &earlier.rest[..earlier.rest.len() - self.rest.len()]
    }

    #[inline(always)]
    pub(super) fn starts_with(self, literal: &[u8]) -> bool {
        self.rest.starts_with(literal)
    }

    #[inline(always)]
    pub(super) fn expect(&mut self, literal: &[u8]) -> Option<()> {
        self.rest = self.rest.strip_prefix(literal)?;
        Some(())
    }

    /// Passes `literal` if it comes next.
    #[inline(always)]
    pub(super) fn accept(&mut self, literal: &[u8]) -> bool {
        self.expect(literal).is_some()
    }

    /// Closes the last section and the line, and returns the lines after it.
    #[inline(always)]
    pub(super) fn end_line(mut self) -> Option<&'a [u8]> {
        (self.accept(b"}}\n") || self.accept(b"}}\r\n")).then_some(self.rest)
    }

    /// A string whose only escape is `\/`.
    pub(super) fn text_after(&mut self, key: &[u8]) -> Option<String> {
        self.expect(key)?;
        self.expect(b"\"")?;
        let mut bytes = self.rest.iter().take(MAX_REPEATS);
        let len = bytes.position(|&byte| byte == b'"' || byte < b' ')?;
        let text = str::from_utf8(&self.rest[..len]).ok()?;
        self.rest = self.rest[len..].strip_prefix(b"\"")?;
        if !text.contains('\\') {
            return Some(text.to_owned());
        }
        Some(text.replace("\\/", "/")).filter(|text| !text.contains('\\'))
    }

    /// A string if its key comes next. Only the outer `None` gives up.
    pub(super) fn optional_text_after(&mut self, key: &[u8]) -> Option<Option<String>> {
        if !self.starts_with(key) {
            return Some(None);
        }
        self.text_after(key).map(Some)
    }

    #[inline(always)]
    pub(super) fn integer_after(&mut self, key: &[u8]) -> Option<u64> {
        self.expect(key)?;
        self.integer()
    }

    /// An integer of up to 18 digits. If a fraction follows, the next token fails.
    #[inline(always)]
    pub(super) fn integer(&mut self) -> Option<u64> {
        Some(self.whole_digits()?.0)
    }

    /// A number without sign or exponent, with up to eight decimals.
    #[inline(always)]
    pub(super) fn float_after(&mut self, key: &[u8]) -> Option<f64> {
        self.expect(key)?;
        let (whole, whole_len) = self.whole_digits()?;
        if !self.accept(b".") {
            return Some(whole as f64);
        }
        let (fraction, fraction_len) = self.up_to_eight_digits();
        if fraction_len == 0 || whole_len + fraction_len > EXACT_DIGITS {
            return None;
        }
        // Both operands are exact, so the quotient is rounded as a full parser would round it.
        let scale = POWERS_OF_TEN[fraction_len];
        Some((whole * scale + fraction) as i64 as f64 / scale as i64 as f64)
    }

    /// The value and the number of digits.
    #[inline(always)]
    fn whole_digits(&mut self) -> Option<(u64, usize)> {
        let starts_with_zero = self.starts_with(b"0");
        let (mut value, mut len) = self.up_to_eight_digits();
        if len == 0 || (starts_with_zero && len > 1) {
            return None;
        }
        while len.is_multiple_of(8) && self.rest.first().is_some_and(u8::is_ascii_digit) {
            let (more, more_len) = self.up_to_eight_digits();
            len += more_len;
            if len > 18 {
                return None;
            }
            value = value * POWERS_OF_TEN[more_len] + more;
        }
        Some((value, len))
    }

    #[inline(always)]
    fn up_to_eight_digits(&mut self) -> (u64, usize) {
        let bytes = self.rest.first_chunk().copied();
        let word = u64::from_le_bytes(bytes.unwrap_or_else(|| padded(self.rest)));
        let len = digits::count(word);
        self.rest = &self.rest[len..];
        (digits::value(word, len), len)
    }
}

#[cold]
fn padded(short: &[u8]) -> [u8; 8] {
    std::array::from_fn(|index| short.get(index).copied().unwrap_or(0))
}
