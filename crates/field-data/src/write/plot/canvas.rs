//! Pixels, and their PNG form.

use std::io::{self, Write};

use core_tensor::Result;

use super::font;

pub(super) type Colour = [u8; 3];

pub(super) const INK: Colour = [32, 32, 32];
const PAPER: Colour = [255, 255, 255];

pub(super) struct Canvas {
    width: usize,
    height: usize,
    pixels: Vec<Colour>,
}

impl Canvas {
    pub(super) fn new(width: usize, height: usize) -> Self {
        Self {
            width,
            height,
            pixels: vec![PAPER; width * height],
        }
    }

    pub(super) fn fill(
        &mut self,
        left: usize,
        top: usize,
        width: usize,
        height: usize,
        colour: Colour,
    ) {
        for row in top..top + height {
            self.pixels[row * self.width + left..][..width].fill(colour);
        }
    }

    pub(super) fn text(&mut self, left: usize, top: usize, text: &str) {
        for (x, y) in font::dots(text) {
            self.fill(left + x, top + y, font::DOT, font::DOT, INK);
        }
    }

    pub(super) fn write_png(&self, writer: &mut dyn Write) -> Result<()> {
        let mut encoder = png::Encoder::new(writer, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let written = encoder.write_header().and_then(|mut image| {
            image.write_image_data(self.pixels.as_flattened())?;
            image.finish()
        });
        written.map_err(|error| match error {
            png::EncodingError::IoError(error) => error.into(),
            error => io::Error::other(error).into(),
        })
    }
}
