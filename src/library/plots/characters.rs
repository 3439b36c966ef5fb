//! Draws a chart in characters.

use super::chart::{Chart, Point, Style};

const MARKS: [char; 8] = ['*', 'o', '+', 'x', '%', '=', '@', '&'];
/// This stands where the points of several series meet.
const SHARED_MARK: char = '#';
const MAX_ROWS: usize = 16;

/// Draws the chart within so many columns, unless its labels need more.
pub fn draw(chart: &Chart, columns: usize) -> String {
    let (x_labels, y_labels) = (chart.x_axis.labels(), chart.y_axis.labels());
    let longest = |labels: &[String]| labels.iter().map(String::len).max().unwrap_or(0);
    let margin = longest(&y_labels);
    // Each step has a whole number of cells, so that every tick lies exactly on one.
    let room = columns.saturating_sub(margin + longest(&x_labels) + 3);
    let (step_width, step_height) =
        ((room / chart.x_axis.steps).max(1), MAX_ROWS / chart.y_axis.steps);
    let (width, height) = (step_width * chart.x_axis.steps, step_height * chart.y_axis.steps);

    let mut lines: Vec<String> = [&chart.captions.title, &chart.captions.y]
        .into_iter()
        .filter(|it| !it.is_empty())
        .cloned()
        .collect();
    for (row, cells) in surface(chart, width, height).into_iter().enumerate() {
        let label = if row % step_height == 0 {
            y_labels[(height - row) / step_height].as_str()
        } else {
            ""
        };
        lines.push(format!("{label:>margin$} |{}", String::from_iter(cells)));
    }
    let rule = (0..=width).map(|column| if column % step_width == 0 { '+' } else { '-' });
    lines.push(format!("{:margin$}  {}", "", String::from_iter(rule)));
    lines.push(label_line(&x_labels, margin + 2, step_width));
    if !chart.captions.x.is_empty() {
        lines.push(format!("{:margin$}  {:^width$}", "", chart.captions.x));
    }
    let named = chart.series.iter().zip(MARKS).filter(|(series, _)| !series.name.is_empty());
    let legend: Vec<String> =
        named.map(|(series, mark)| format!("{mark} {}", series.name)).collect();
    if !legend.is_empty() {
        lines.push(legend.join("   "));
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

fn surface(chart: &Chart, width: usize, height: usize) -> Vec<Vec<char>> {
    let mut cells = vec![vec![' '; width + 1]; height + 1];
    for (series, mark) in chart.series.iter().zip(MARKS) {
        let mut put = |Point { x, y }| {
            let cell = &mut cells[y.round() as usize][x.round() as usize];
            *cell = if *cell == ' ' || *cell == mark { mark } else { SHARED_MARK };
        };
        let points = chart.placed(series, width as f64, height as f64);
        points.iter().copied().for_each(&mut put);
        if chart.style == Style::Lines {
            points.array_windows().flat_map(|&[from, to]| between(from, to)).for_each(put);
        }
    }
    cells
}

/// Returns a point for each cell on the way from one point to the next.
fn between(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let (across, down) = (to.x - from.x, to.y - from.y);
    let steps = across.abs().max(down.abs()).ceil();
    (1..steps as usize).map(move |step| Point {
        x: from.x + across * step as f64 / steps,
        y: from.y + down * step as f64 / steps,
    })
}

/// Centres each label under its tick, and leaves out one that would touch the label before it.
fn label_line(labels: &[String], first_column: usize, step_width: usize) -> String {
    let mut line = String::new();
    for (tick, label) in labels.iter().enumerate() {
        let start = (first_column + tick * step_width).saturating_sub(label.len() / 2);
        if line.is_empty() || start > line.len() {
            line = format!("{line:start$}{label}");
        }
    }
    line
}
