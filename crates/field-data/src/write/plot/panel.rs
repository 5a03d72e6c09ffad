//! One field with its scale: in colours beside a bar, or as a line.

use colorous::Gradient;

use super::canvas::{Canvas, Colour, INK};
use super::font;
use super::scale::Scale;

/// Small fields are magnified by a whole factor to about this many pixels.
const PREFERRED_SIDE: usize = 512;
/// A thinner picture is stretched.
const MIN_SIDE: usize = 64;
const LINE_HEIGHT: usize = 320;
const PEN: usize = 2;
const MARGIN: usize = 32;
const BAR_WIDTH: usize = 24;
const MIN_BAR_HEIGHT: usize = 256;
const GAP: usize = 8;
/// Magenta, which neither viridis nor inferno holds.
const NOT_FINITE: Colour = [255, 0, 255];
pub(super) const FAINT: Colour = [190, 190, 190];

/// A field of `columns` by `rows` points in colours.
pub(super) fn picture(
    title: &str,
    values: &[f64],
    (columns, rows): (usize, usize),
    scale: Option<Scale>,
    gradient: Gradient,
) -> Canvas {
    let zoom = (PREFERRED_SIDE / columns.max(rows)).max(1);
    let [across, up] = [columns, rows].map(|len| zoom.max(MIN_SIDE.div_ceil(len)));
    let (width, height) = (columns * across, rows * up);
    let (bar_left, bar_height) = (2 * MARGIN + width, height.max(MIN_BAR_HEIGHT));
    let mut canvas = labelled(title, bar_left + BAR_WIDTH, bar_height, scale);
    let colour = |fraction: Option<f64>| {
        fraction.map_or(NOT_FINITE, |fraction| {
            gradient.eval_continuous(fraction).into_array()
        })
    };

    for (point, &value) in values.iter().enumerate() {
        let (left, top) = (point / rows * across, (rows - 1 - point % rows) * up);
        let fraction = scale
            .filter(|_| value.is_finite())
            .map(|scale| scale.fraction(value));
        canvas.fill(MARGIN + left, MARGIN + top, across, up, colour(fraction));
    }
    canvas.text(MARGIN + width / 2, MARGIN + height + GAP, "x");
    canvas.text(GAP, MARGIN + height / 2, "y");
    for row in 0..bar_height {
        let fraction = scale.map(|_| 1.0 - row as f64 / (bar_height - 1) as f64);
        canvas.fill(bar_left, MARGIN + row, BAR_WIDTH, 1, colour(fraction));
    }
    canvas
}

/// Lines of the same length, at least two points, on one scale. Later ones lie on top.
pub(super) fn lines(title: &str, lines: &[(&[f64], Colour)]) -> Canvas {
    let scale = Scale::of(lines.iter().flat_map(|(values, _)| *values));
    let (width, height) = (PREFERRED_SIDE + PEN, LINE_HEIGHT + PEN);
    let mut canvas = labelled(title, MARGIN + width, LINE_HEIGHT, scale);
    canvas.fill(MARGIN, MARGIN + height, width, 1, INK);
    canvas.fill(MARGIN + width, MARGIN, 1, height + 1, INK);
    canvas.text(MARGIN + width / 2, MARGIN + height + GAP, "x");

    for &(values, colour) in lines {
        let last = values.len() - 1;
        let column = |point| MARGIN + (point as f64 / last as f64 * PREFERRED_SIDE as f64) as usize;
        let pixel = |point: usize| {
            let value = values.get(point).filter(|value| value.is_finite())?;
            Some((column(point), row_of(scale?.fraction(*value), LINE_HEIGHT)))
        };
        for point in 0..=last {
            match pixel(point) {
                Some(from) => canvas.line(from, pixel(point + 1).unwrap_or(from), PEN, colour),
                None => canvas.fill(column(point), MARGIN + height - GAP, PEN, GAP, NOT_FINITE),
            }
        }
    }
    canvas
}

/// An empty panel with its title, and the labels of a scale of this height from `right` on.
fn labelled(title: &str, right: usize, height: usize, scale: Option<Scale>) -> Canvas {
    let labels = scale.map(Scale::labels).unwrap_or_default();
    let widest = labels.iter().map(|(_, text)| font::width(text)).max();
    let width = right + GAP + widest.unwrap_or(0) + MARGIN;
    let mut canvas = Canvas::new(width, height + 2 * MARGIN);
    canvas.text(MARGIN, MARGIN - GAP - font::HEIGHT, title);
    for (fraction, text) in labels {
        let row = row_of(fraction, height);
        canvas.fill(right, row, GAP / 2, 1, INK);
        canvas.text(right + GAP, row - font::HEIGHT / 2, &text);
    }
    canvas
}

fn row_of(fraction: f64, height: usize) -> usize {
    MARGIN + ((1.0 - fraction) * (height - 1) as f64).round() as usize
}
