//! Pictures of fields.

use std::io::Cursor;

use field_data::ErrorKind::{FailedCheck, InvalidArgument};
use field_data::ndarray::{Array4, ArrayD, array};
use field_data::{ArrayPath, FieldPlot, PlotOptions, Prediction, Target};

use crate::support::*;

// The ends of matplotlib's viridis.
const LOW: [u8; 3] = [0x44, 0x01, 0x54];
const HIGH: [u8; 3] = [0xfd, 0xe7, 0x25];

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
fn a_field_needs_one_or_two_axes() {
    let grid = |shape: &[usize], index| {
        FieldPlot::new(ArrayD::<f32>::zeros(shape), index).map(|plot| plot.grid())
    };
    assert_eq!(grid(&[2, 1, 3, 5], 1).unwrap(), (3, 5));
    assert_eq!(grid(&[2, 16], 0).unwrap(), (4, 4));
    assert_eq!(grid(&[2, 15], 0).unwrap(), (15, 1));
    assert_fails(grid(&[2, 0], 0), InvalidArgument, "empty");
    assert_fails(grid(&[1, 2, 2, 2], 0), InvalidArgument, "two axes");
    assert_fails(grid(&[2, 16], 2), InvalidArgument, "index 2");
}

#[test]
fn a_named_axis_is_a_line_even_if_its_length_is_a_square() {
    const BLUE: [u8; 3] = [49, 104, 142];
    let values = [0.0, 3.0, f64::NAN, 1.5];
    assert!(FieldPlot::new(values, 0).unwrap().is_folded());
    let plot = FieldPlot::of(&Target::new(values), &PlotOptions::new().grid_axes([0])).unwrap();
    assert!(plot.is_line() && !plot.is_folded());
    // The three finite points, the middle of the only segment, the gap and its mark.
    assert_eq!(
        colours(&plot, [(0, 319), (170, 0), (512, 160), (85, 160)]),
        [BLUE; 4]
    );
    assert_eq!(
        colours(&plot, [(341, 80), (341, 319)]),
        [[255; 3], [255, 0, 255]]
    );
}

#[test]
fn a_field_is_chosen_by_number_or_by_place() {
    let values = Array4::from_shape_fn((2, 4, 5, 3), |(sample, _, _, channel)| {
        (10 * sample + channel) as f32
    });
    let flat = Prediction::new((&values * 3.0).to_shape((2, 60)).unwrap());
    let (target, options) = (Target::new(values), PlotOptions::new().grid_axes([1, 2]));
    for chosen in [
        options.clone().index(5),
        options.clone().multi_index([1, 2]),
    ] {
        let plot = FieldPlot::compare(&target, &flat, &chosen).unwrap();
        assert_eq!(
            (plot.grid(), plot.min(), plot.max(), plot.max_abs()),
            ((4, 5), Some(12.0), Some(12.0), Some(24.0))
        );
    }
    for place in [&[1, 3][..], &[1, 1, 1]] {
        let outside = options.clone().multi_index(place.to_vec());
        assert_fails(
            FieldPlot::of(&target, &outside),
            InvalidArgument,
            "lengths [2, 3]",
        );
    }
    assert_fails(
        FieldPlot::compare(&target, &Prediction::new([1.0]), &options),
        FailedCheck,
        "shape",
    );
}

#[test]
fn truth_and_prediction_share_a_scale_and_the_error_has_its_own() {
    // The ends of matplotlib's inferno.
    const NONE: [u8; 3] = [0x00, 0x00, 0x04];
    const MOST: [u8; 3] = [0xfc, 0xff, 0xa4];
    let truth = Target::new(array![[[1.0, 2.0], [3.0, 4.0]]]);
    let prediction = Prediction::new(array![[[1.0, f64::NAN], [4.0, 9.0]]]);
    let plot = FieldPlot::compare(&truth, &prediction, &PlotOptions::new()).unwrap();
    assert_eq!((plot.max_abs(), plot.non_finite()), (Some(5.0), 1));
    // A panel with labels of five characters is 700 pixels wide.
    let corners = |left| [(left, 511), (left, 0), (left + 511, 511), (left + 511, 0)];
    assert_eq!(
        colours(&plot, corners(700)),
        [LOW, [255, 0, 255], HIGH, HIGH]
    );
    assert_eq!(colours(&plot, [(1400, 511), (1911, 0)]), [NONE, MOST]);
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
