//! What a plot shows, however it is drawn.

use std::str::FromStr;

use super::axis::Axis;

#[derive(Debug, thiserror::Error)]
pub enum BadChart {
    #[error("there is nothing to plot")]
    Empty,
    #[error("a plot takes only finite numbers of at most 300 digits")]
    TooLarge,
    #[error("the style of a plot is \"lines\" or \"points\", not {0:?}")]
    Style(String),
}

const MAX_SIZE: f64 = 1e300;

#[derive(Debug, Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug)]
pub struct Series {
    /// It is empty for a series that is plotted alone.
    pub name: String,
    pub points: Vec<Point>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Lines,
    Points,
}

impl FromStr for Style {
    type Err = BadChart;

    fn from_str(name: &str) -> Result<Self, BadChart> {
        match name {
            "lines" => Ok(Self::Lines),
            "points" => Ok(Self::Points),
            _ => Err(BadChart::Style(name.to_owned())),
        }
    }
}

/// A caption that was not given is empty.
#[derive(Debug, Default)]
pub struct Captions {
    pub title: String,
    pub x: String,
    pub y: String,
}

#[derive(Debug)]
pub struct Chart {
    pub series: Vec<Series>,
    pub style: Style,
    pub captions: Captions,
    pub x_axis: Axis,
    pub y_axis: Axis,
}

impl Chart {
    pub fn new(series: Vec<Series>, style: Style, captions: Captions) -> Result<Self, BadChart> {
        let points = || series.iter().flat_map(|series| &series.points);
        if points().next().is_none() {
            return Err(BadChart::Empty);
        }
        if !points().all(|point| point.x.abs() < MAX_SIZE && point.y.abs() < MAX_SIZE) {
            return Err(BadChart::TooLarge);
        }
        let x_axis = Axis::covering(points().map(|point| point.x));
        let y_axis = Axis::covering(points().map(|point| point.y));
        Ok(Self { series, style, captions, x_axis, y_axis })
    }

    /// Returns the points of a series on a surface of this size, whose top left corner is 0, 0.
    pub fn placed(&self, series: &Series, width: f64, height: f64) -> Vec<Point> {
        let place = |point: &Point| Point {
            x: self.x_axis.fraction(point.x) * width,
            y: (1.0 - self.y_axis.fraction(point.y)) * height,
        };
        series.points.iter().map(place).collect()
    }
}
