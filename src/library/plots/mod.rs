//! `plot`: reading a script's values as a chart.
//!
//! The crates that draw charts make either characters or SVG. Here both share their axes.

mod axis;
mod characters;
mod chart;
mod svg;

use std::path::Path;

use rhai::plugin::*;
use rhai::{Array, Map};

use crate::language::host::thrown;
use crate::language::values::hash::Hash;
use crate::language::values::inspect::as_text;
use crate::language::values::iteration::{Sequence, refuse_endless, visit_all};
use crate::language::{Host, Native, mismatch, to_float};
use crate::support::console::Picture;
use crate::support::files::write_atomically;
use crate::support::printable::one_line;
use chart::{Captions, Chart, Point, Series, Style};

const MAX_POINTS: usize = 100_000;
/// Each series has a colour and a mark of its own.
const MAX_SERIES: usize = 8;
const USUAL_COLUMNS: usize = 80;

#[export_module]
pub mod plots {
    /// Draws a series: numbers, which stand at 0, 1, 2 and so on, or pairs `[x, y]`, or a `Hash` from x to y. A map or
    /// a `Hash` of up to eight series draws each under its name. A series has at most 100,000 points.
    ///
    /// The options are `title`, `x_label`, `y_label`, `style`, which is `"lines"` or `"points"`, and `file`. With a
    /// `file`, the plot is written there as SVG, and is not shown. The page shows a picture in the place of characters.
    ///
    /// ```console
    /// >> plot(#{squares: (0..=4).map(|n| n * n), doubles: (0..=4).map(|n| 2 * n)}, #{style: "points"})
    /// ...
    /// * doubles   o squares
    /// => nil
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn plot(context: NativeCallContext, series: Sequence) -> Native<()> {
        plot_with_options(context, series, Map::new())
    }

    #[rhai_fn(name = "plot", volatile, return_raw)]
    pub fn plot_with_options(
        context: NativeCallContext,
        series: Sequence,
        options: Map,
    ) -> Native<()> {
        let (host, Options { style, captions, file }) =
            (Host::of(context.engine()), Options::of(context.engine(), options)?);
        let chart = Chart::new(all_series(&context, series)?, style, captions).map_err(thrown)?;
        let svg = svg::draw(&chart);
        if let Some(file) = file {
            host.check_changing()?;
            return write_atomically(Path::new(&file), &svg).map_err(thrown);
        }
        host.talk(|console| {
            let columns =
                console.screen().width.map_or(USUAL_COLUMNS, |width| width.min(USUAL_COLUMNS));
            console.draw(&Picture { svg, text: characters::draw(&chart, columns) })
        })
    }
}

#[derive(Default)]
struct Options {
    style: Style,
    captions: Captions,
    file: Option<String>,
}

impl Options {
    fn of(engine: &Engine, given: Map) -> Native<Self> {
        let mut options = Self::default();
        for (name, value) in given {
            let text = value.clone().into_string().map_err(|_| mismatch(engine, "string", &value));
            match name.as_str() {
                "title" => options.captions.title = one_line(&text?),
                "x_label" => options.captions.x = one_line(&text?),
                "y_label" => options.captions.y = one_line(&text?),
                "style" => options.style = text?.parse().map_err(thrown)?,
                "file" => options.file = Some(text?),
                _ => {
                    return Err(thrown(format!(
                        "`plot` has no option `{name}`; it has title, x_label, y_label, style and file"
                    )));
                }
            }
        }
        if options.file.as_ref().is_some_and(|file| !file.to_lowercase().ends_with(".svg")) {
            return Err(thrown(
                "a plot is written as SVG, so the name of its file must end in .svg",
            ));
        }
        Ok(options)
    }
}

fn all_series(context: &NativeCallContext, data: Sequence) -> Native<Vec<Series>> {
    let entries = data.read_lock::<Hash>().map(|hash| hash.entries()).unwrap_or_default();
    let named: Vec<(String, Dynamic)> = if let Some(map) = data.read_lock::<Map>() {
        map.iter().map(|(name, values)| (name.to_string(), values.clone())).collect()
    } else if entries.iter().any(|entry| to_float(&entry.value).is_none()) {
        let names = entries.iter().map(|entry| as_text(context.engine(), &entry.key));
        let names = names.collect::<Result<Vec<_>, _>>().map_err(thrown)?;
        names.into_iter().zip(entries.into_iter().map(|entry| entry.value)).collect()
    } else {
        vec![(String::new(), data.clone())]
    };
    if named.len() > MAX_SERIES {
        return Err(thrown(format!("a plot has at most {MAX_SERIES} series")));
    }
    named
        .into_iter()
        .map(|(name, values)| {
            Ok(Series { name: one_line(&name), points: points(context, values)? })
        })
        .collect()
}

fn points(context: &NativeCallContext, mut values: Sequence) -> Native<Vec<Point>> {
    let engine = context.engine();
    if to_float(&values).is_some() {
        return Err(thrown(
            "a series has several numbers; for one count under each name, use `histogram`",
        ));
    }
    refuse_endless(context, &values)?;
    let number =
        |value: &Dynamic| to_float(value).ok_or_else(|| mismatch(engine, "a number", value));
    let mut points = Vec::new();
    visit_all(context, &mut values, |item, index| {
        if index == MAX_POINTS {
            return Err(thrown(format!("a series has at most {MAX_POINTS} points")));
        }
        points.push(match item.read_lock::<Array>().as_deref().map(Vec::as_slice) {
            Some([x, y]) => Point { x: number(x)?, y: number(y)? },
            Some(_) => {
                return Err(thrown(
                    "a point is a pair [x, y]; several series go into a map, under their names",
                ));
            }
            None => Point { x: index as f64, y: number(item)? },
        });
        Ok(())
    })?;
    if values.is::<Hash>() {
        points.sort_by(|left, right| left.x.total_cmp(&right.x));
    }
    Ok(points)
}
