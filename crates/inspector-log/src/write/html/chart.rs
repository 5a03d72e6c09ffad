//! A chart as plain data, and its drawing as SVG.

use std::error::Error;
use std::io;
use std::ops::Range;

pub(super) use colorous::Color;
use core_tensor::Result;
use plotters::prelude::{
    ChartBuilder, Circle, Color as _, IntoDrawingArea, PathElement, RGBColor, Rectangle, SVGBackend,
};

use super::axis::Axis;
use crate::analyse::statistics::Moments;

/// The colours of a chart's series, and so their greatest number.
pub(super) const PALETTE: [Color; 10] = colorous::TABLEAU10;

/// Widths of one, two and three charts side by side.
pub(super) const FULL_WIDTH: u32 = 1200;
pub(super) const HALF_WIDTH: u32 = 590;
pub(super) const THIRD_WIDTH: u32 = 390;

/// The height of a chart without its plotting area.
pub(super) const FRAME_HEIGHT: u32 = TOP_MARGIN + X_AXIS_HEIGHT;
const TOP_MARGIN: u32 = 12;
const X_AXIS_HEIGHT: u32 = 46;

/// In plotters' units, which make 12 pixels of it.
const FONT: (&str, u32) = ("sans-serif", 15);
const CHARACTER_WIDTH: u32 = 8;

/// Lines with fewer points get a dot on each.
const MAX_DOTS: usize = 40;

pub(super) type Point = (f64, f64);

pub(super) struct Chart {
    pub(super) title: &'static str,
    pub(super) size: (u32, u32),
    pub(super) x: Axis,
    pub(super) y: Axis,
    pub(super) marks: Vec<(Color, Mark)>,
}

pub(super) enum Mark {
    /// Measured points, joined.
    Curve(Vec<Point>),
    Line(Vec<Point>),
    /// A filled rectangle between two corners.
    Area(Point, Point),
}

impl Chart {
    pub(super) fn to_svg(&self) -> Result<String> {
        let mut svg = String::new();
        self.draw(&mut svg).map_err(io::Error::other)?;
        // Inline SVG needs no namespace, and without it the page holds no address at all.
        Ok(svg.replacen(" xmlns=\"http://www.w3.org/2000/svg\"", " role=\"img\"", 1))
    }

    fn draw(&self, svg: &mut String) -> Result<(), Box<dyn Error + Send + Sync>> {
        let area = SVGBackend::with_string(svg, self.size).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin_top(TOP_MARGIN)
            .margin_right(42)
            .x_label_area_size(X_AXIS_HEIGHT)
            .y_label_area_size(self.y_axis_width())
            .build_cartesian_2d(self.x.range.clone(), self.y.range.clone())?;
        let mut mesh = chart.configure_mesh();
        if !self.y.has_grid() {
            mesh.disable_y_mesh();
        }
        mesh.bold_line_style(RGBColor(230, 233, 237))
            .max_light_lines(0)
            .x_labels(self.x.max_ticks())
            .y_labels(self.y.max_ticks())
            .x_label_formatter(&|&value| self.x.label(value))
            .y_label_formatter(&|&value| self.y.label(value))
            .axis_style(RGBColor(120, 128, 136))
            .label_style(FONT)
            .x_desc(&self.x.title)
            .y_desc(&self.y.title)
            .draw()?;

        let plot = chart.plotting_area();
        for (Color { r, g, b }, mark) in &self.marks {
            let color = RGBColor(*r, *g, *b);
            match mark {
                Mark::Area(from, to) => plot.draw(&Rectangle::new([*from, *to], color.filled()))?,
                Mark::Line(points) | Mark::Curve(points) => {
                    plot.draw(&PathElement::new(&points[..], color.stroke_width(2)))?;
                }
            }
            if let Mark::Curve(points) = mark
                && points.len() < MAX_DOTS
            {
                let mut dots = points.iter().map(|&at| Circle::new(at, 3, color.filled()));
                dots.try_for_each(|dot| plot.draw(&dot))?;
            }
        }
        Ok(area.present()?)
    }

    fn y_axis_width(&self) -> u32 {
        let title_width = if self.y.title.is_empty() { 0 } else { 20 };
        title_width + 14 + CHARACTER_WIDTH * self.y.label_len() as u32
    }
}

/// A bandwidth that can be drawn and summed. A valid line may hold up to 1e308.
pub(super) fn drawable(bandwidth_gbs: f64) -> f64 {
    bandwidth_gbs.min(1e15)
}

/// The greatest y of some curves.
pub(super) fn highest(curves: &[Vec<Point>]) -> f64 {
    curves
        .iter()
        .flatten()
        .map(|point| point.1)
        .fold(0.0, f64::max)
}

pub(super) fn curve_marks(curves: Vec<Vec<Point>>) -> Vec<(Color, Mark)> {
    PALETTE
        .into_iter()
        .zip(curves.into_iter().map(Mark::Curve))
        .collect()
}

/// Reduces any number of points to their means in equal intervals of x.
pub(super) struct Bins {
    range: Range<f64>,
    pub(super) means: Vec<[Moments; 2]>,
}

impl Bins {
    pub(super) fn new(range: Range<f64>, count: usize) -> Self {
        let means = vec![Default::default(); count];
        Self { range, means }
    }

    /// Points beyond the range count towards its ends.
    pub(super) fn add(&mut self, (x, y): Point) {
        let fraction = (x - self.range.start) / (self.range.end - self.range.start);
        let place = ((fraction * self.means.len() as f64) as usize).min(self.means.len() - 1);
        self.means[place][0].add(x);
        self.means[place][1].add(y);
    }

    /// Where interval `place` starts.
    pub(super) fn edge(&self, place: usize) -> f64 {
        let fraction = place as f64 / self.means.len() as f64;
        self.range.start + fraction * (self.range.end - self.range.start)
    }

    pub(super) fn points(&self) -> Vec<Point> {
        let filled = self.means.iter().filter(|[x, _]| x.count > 0);
        filled.map(|[x, y]| (x.mean, y.mean)).collect()
    }
}
