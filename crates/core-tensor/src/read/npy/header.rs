//! The Python dictionary at the start of a `.npy` array.

use super::Descr;
use crate::{Error, Result, Shape};

pub(super) struct Header {
    pub(super) descr: Descr,
    pub(super) is_column_major: bool,
    pub(super) shape: Shape,
}

impl Header {
    pub(super) fn parse(text: &[u8]) -> Result<Self> {
        let mut parser = Parser { rest: text };
        let (mut descr, mut is_column_major, mut shape) = (None, None, None);
        parser.expect("{")?;
        while !parser.eat("}") {
            let key = parser.string()?;
            parser.expect(":")?;
            match key {
                "descr" => descr = Some(parser.descr()?),
                "fortran_order" => is_column_major = Some(parser.boolean()?),
                "shape" => shape = Some(parser.shape()?),
                _ => {
                    return Err(Error::malformed(format_args!(
                        "the .npy header has the unknown key '{key}'"
                    )));
                }
            }
            parser.separator("}")?;
        }
        if !parser.rest.trim_ascii().is_empty() {
            return Err(parser.unexpected("its end"));
        }
        let lacks = |key| Error::malformed(format_args!("the .npy header lacks the key '{key}'"));
        Ok(Self {
            descr: descr.ok_or_else(|| lacks("descr"))?,
            is_column_major: is_column_major.ok_or_else(|| lacks("fortran_order"))?,
            shape: shape.ok_or_else(|| lacks("shape"))?,
        })
    }
}

struct Parser<'a> {
    rest: &'a [u8],
}

impl<'a> Parser<'a> {
    fn is_next(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_ascii_start();
        self.rest.starts_with(token.as_bytes())
    }

    fn eat(&mut self, token: &str) -> bool {
        self.is_next(token) && self.rest.split_off(..token.len()).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`{token}`")))
        }
    }

    /// A comma, which may be left out before `closing`.
    fn separator(&mut self, closing: &str) -> Result<()> {
        if self.is_next(closing) {
            Ok(())
        } else {
            self.expect(",")
        }
    }

    /// The longest start whose bytes all pass `test`, if it is text.
    fn take_while(&mut self, test: impl Fn(u8) -> bool) -> Option<&'a str> {
        let len = self.rest.iter().take_while(|&&byte| test(byte)).count();
        str::from_utf8(self.rest.split_off(..len)?).ok()
    }

    fn string(&mut self) -> Result<&'a str> {
        // Python 2 marks text so.
        self.eat("u");
        let quote = ["'", "\""].into_iter().find(|quote| self.eat(quote));
        let quote = quote.ok_or_else(|| self.unexpected("a string"))?;
        let text = self.take_while(|byte| [byte] != quote.as_bytes());
        self.expect(quote)?;
        text.ok_or_else(|| Error::malformed("the .npy header holds a string that is not UTF-8"))
    }

    fn descr(&mut self) -> Result<Descr> {
        if self.is_next("[") {
            return Err(Error::unsupported_dtype(format_args!(
                "a record array is not supported (descr {})",
                self.excerpt()
            )));
        }
        Descr::parse(self.string()?)
    }

    fn boolean(&mut self) -> Result<bool> {
        if self.eat("True") {
            Ok(true)
        } else if self.eat("False") {
            Ok(false)
        } else {
            Err(self.unexpected("True or False"))
        }
    }

    fn shape(&mut self) -> Result<Shape> {
        let mut lengths = Vec::new();
        self.expect("(")?;
        while !self.eat(")") {
            let before = Self { rest: self.rest };
            let digits = self.take_while(|byte| byte.is_ascii_digit());
            let len = digits.and_then(|digits| digits.parse().ok());
            lengths.push(len.ok_or_else(|| before.unexpected("the length of an axis"))?);
            // Python 2 marks long integers so.
            self.eat("L");
            self.separator(")")?;
        }
        Shape::try_from(lengths)
    }

    fn excerpt(&self) -> String {
        let rest = self.rest.trim_ascii();
        let shown = &rest[..rest.len().min(60)];
        let more = if shown.len() < rest.len() { "…" } else { "" };
        format!("{}{more}", String::from_utf8_lossy(shown))
    }

    fn unexpected(&self, wanted: &str) -> Error {
        Error::malformed(format_args!(
            "the .npy header should have {wanted} at `{}`",
            self.excerpt()
        ))
    }
}
