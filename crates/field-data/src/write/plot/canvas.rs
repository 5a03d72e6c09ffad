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

    /// The panels from left to right.
    pub(super) fn side_by_side(panels: &[Self]) -> Self {
        let width = panels.iter().map(|panel| panel.width).sum();
        let height = panels.iter().map(|panel| panel.height).max().unwrap_or(0);
        let (mut whole, mut left) = (Self::new(width, height), 0);
        for panel in panels {
            for (row, pixels) in whole
                .pixels
                .chunks_mut(width)
                .zip(panel.pixels.chunks(panel.width))
            {
                row[left..][..panel.width].copy_from_slice(pixels);
            }
            left += panel.width;
        }
        whole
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

    /// A straight line between two pixels, drawn with a square pen of this side.
    pub(super) fn line(
        &mut self,
        from: (usize, usize),
        to: (usize, usize),
        pen: usize,
        colour: Colour,
    ) {
        let steps = from.0.abs_diff(to.0).max(from.1.abs_diff(to.1)).max(1);
        for step in 0..=steps {
            let between =
                |from: usize, to: usize| (from * (steps - step) + to * step + steps / 2) / steps;
            self.fill(
                between(from.0, to.0),
                between(from.1, to.1),
                pen,
                pen,
                colour,
            );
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
