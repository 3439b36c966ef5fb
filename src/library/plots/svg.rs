//! Draws a chart as an SVG image.

use unicode_width::UnicodeWidthStr;

use super::chart::{Chart, Point, Series, Style};

/// These are Okabe and Ito's colours, which people with colour blindness can tell apart.
const COLOURS: [&str; 8] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#f0e442"];
const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 300.0;
const LINE_HEIGHT: f64 = 20.0;
/// No usual character is wider than this, in the font's size of 13.
const CHARACTER_WIDTH: f64 = 8.0;
/// A line with at most this many points has a dot on each.
const MAX_DOTS_ON_A_LINE: usize = 40;

/// The area of the points starts at 0, 0, and the labels are around it.
pub fn draw(chart: &Chart) -> String {
    let (x_labels, y_labels, captions) =
        (chart.x_axis.labels(), chart.y_axis.labels(), &chart.captions);
    let mut parts = Vec::new();
    for (tick, label) in x_labels.iter().enumerate() {
        let x = WIDTH * tick as f64 / chart.x_axis.steps as f64;
        parts.push(format!(r##"<path d="M{x:.1} 0V{HEIGHT}" stroke="#ddd"/>"##));
        parts.push(text(x, HEIGHT + LINE_HEIGHT, "middle", label));
    }
    for (tick, label) in y_labels.iter().rev().enumerate() {
        let y = HEIGHT * tick as f64 / chart.y_axis.steps as f64;
        parts.push(format!(r##"<path d="M0 {y:.1}H{WIDTH}" stroke="#ddd"/>"##));
        parts.push(text(-CHARACTER_WIDTH, y + 4.0, "end", label));
    }
    parts.push(format!(r##"<path d="M0 0V{HEIGHT}H{WIDTH}" fill="none" stroke="#444"/>"##));
    let left = width_of(y_labels.iter()) + 2.0 * LINE_HEIGHT;
    parts.push(format!(
        r#"<g font-weight="bold">{}</g>"#,
        text(WIDTH / 2.0, -LINE_HEIGHT, "middle", &captions.title)
    ));
    parts.push(text(WIDTH / 2.0, HEIGHT + 2.0 * LINE_HEIGHT, "middle", &captions.x));
    parts.push(format!(
        r#"<g transform="rotate(-90)">{}</g>"#,
        text(-HEIGHT / 2.0, LINE_HEIGHT - left, "middle", &captions.y)
    ));
    for (number, (series, colour)) in chart.series.iter().zip(COLOURS).enumerate() {
        parts.push(format!(r#"<g fill="{colour}" stroke="{colour}">{}</g>"#, marks(chart, series)));
        if !series.name.is_empty() {
            let (x, y) = (WIDTH + LINE_HEIGHT, (number as f64 + 0.5) * LINE_HEIGHT);
            parts.push(format!(r#"<circle cx="{x}" cy="{y}" r="5" fill="{colour}"/>"#));
            parts.push(text(x + 10.0, y + 4.0, "start", &series.name));
        }
    }
    let (top, right) =
        (2.0 * LINE_HEIGHT, width_of(chart.series.iter().map(|it| &it.name)) + 2.0 * LINE_HEIGHT);
    let (width, height) = (left + WIDTH + right, top + HEIGHT + 2.5 * LINE_HEIGHT);
    format!(
        concat!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" "#,
            r#"font-family="sans-serif" font-size="13">"#,
            r#"<rect width="100%" height="100%" fill="white"/><g transform="translate({left} {top})">"#,
            "\n{parts}\n</g></svg>\n"
        ),
        width = width,
        height = height,
        left = left,
        top = top,
        parts = parts.join("\n")
    )
}

fn marks(chart: &Chart, series: &Series) -> String {
    let points = chart.placed(series, WIDTH, HEIGHT);
    let mut places: Vec<String> =
        points.iter().map(|Point { x, y }| format!("{x:.1} {y:.1}")).collect();
    places.dedup();
    let mut marks = String::new();
    if chart.style == Style::Lines {
        marks +=
            &format!(r#"<polyline points="{}" fill="none" stroke-width="2"/>"#, places.join(" "));
    }
    if chart.style == Style::Points || points.len() <= MAX_DOTS_ON_A_LINE {
        // A line of no length with round ends is a dot, and takes far fewer bytes than a circle.
        let dots: String = places.iter().map(|place| format!("M{place}h0")).collect();
        marks += &format!(r#"<path d="{dots}" stroke-width="6" stroke-linecap="round"/>"#);
    }
    marks
}

fn text(x: f64, y: f64, anchor: &str, content: &str) -> String {
    let escaped = content.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{escaped}</text>"#)
}

fn width_of<'a>(texts: impl Iterator<Item = &'a String>) -> f64 {
    texts.map(|text| text.width()).max().unwrap_or(0) as f64 * CHARACTER_WIDTH
}
