//! Pictures of fields.

use std::io::Cursor;

use field_data::ErrorKind::InvalidArgument;
use field_data::ndarray::ArrayD;
use field_data::{ArrayPath, FieldPlot};

use crate::support::*;

/// The colours at these pixels, counted from the top left corner of the field.
fn colours<const N: usize>(plot: &FieldPlot, pixels: [(usize, usize); N]) -> [[u8; 3]; N] {
    const MARGIN: usize = 32;
    let mut png = Vec::new();
    plot.write_png(&mut png).unwrap();
    let mut reader = png::Decoder::new(Cursor::new(png)).read_info().unwrap();
    let mut image = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut image).unwrap().width as usize;
    pixels.map(|(x, y)| image.as_chunks().0[(MARGIN + y) * width + MARGIN + x])
}

#[test]
fn x_runs_right_and_y_up() {
    // The ends of matplotlib's viridis.
    const LOW: [u8; 3] = [0x44, 0x01, 0x54];
    const HIGH: [u8; 3] = [0xfd, 0xe7, 0x25];
    let plot = FieldPlot::new([-2.0, f64::NAN, 6.0, -2.0], 0).unwrap();
    assert_eq!(
        (plot.min(), plot.max(), plot.non_finite()),
        (Some(-2.0), Some(6.0), 1)
    );
    let corners = [(0, 511), (0, 0), (511, 511), (511, 0)];
    assert_eq!(colours(&plot, corners), [LOW, [255, 0, 255], HIGH, LOW]);
    assert_eq!(colours(&plot, [(550, 0), (550, 511)]), [HIGH, LOW]);
}

#[test]
fn degenerate_ranges_are_drawn() {
    let corner = |values: [f64; 4]| colours(&FieldPlot::new(values, 0).unwrap(), [(0, 511)])[0];
    assert_eq!(corner([f64::INFINITY; 4]), [255, 0, 255]);
    let middle = corner([1.0, 0.0, 2.0, 0.0]);
    assert_eq!(corner([3.0; 4]), middle);
    assert_eq!(corner([0.0, f64::MIN, f64::MAX, 0.0]), middle);
}

#[test]
fn a_field_needs_two_axes_or_a_square_length() {
    let grid = |shape: &[usize], index| {
        FieldPlot::new(ArrayD::<f32>::zeros(shape), index).map(|plot| plot.grid())
    };
    assert_eq!(grid(&[2, 1, 3, 5], 1).unwrap(), (3, 5));
    assert_eq!(grid(&[2, 16], 0).unwrap(), (4, 4));
    assert_fails(grid(&[2, 15], 0), InvalidArgument, "square");
    assert_fails(grid(&[1, 2, 2, 2], 0), InvalidArgument, "two axes");
    assert_fails(grid(&[2, 16], 2), InvalidArgument, "index 2");
}

#[test]
fn a_field_is_read_from_a_file() {
    let array = ArrayPath::new(fixture("v1/prepared.safetensors")).name("targets");
    assert_eq!(FieldPlot::open(&array, 2).unwrap().max(), Some(24.0));
    assert_fails(
        FieldPlot::open(&array, 3),
        InvalidArgument,
        "prepared.safetensors",
    );
}

#[test]
fn too_wide_a_plot() {
    let field = field_data::ndarray::Array3::<u8>::zeros((1, 2, 8193));
    assert_fails(
        FieldPlot::new(field, 0),
        field_data::ErrorKind::LimitExceeded,
        "8192",
    );
}
