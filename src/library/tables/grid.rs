//! A script's rows, brought into columns.

use std::collections::{HashMap, HashSet};

use rhai::{Array, Dynamic, Engine, Map, NativeCallContext};

use crate::language::classes::Instance;
use crate::language::host::thrown;
use crate::language::values::hash::Hash;
use crate::language::values::inspect::as_text;
use crate::language::values::iteration::{Sequence, to_array};
use crate::language::values::list::is_array_or_list;
use crate::language::{Native, closest, mismatch};
use crate::support::memory::check_room;
use crate::support::table::{BYTE_ORDER_MARK, Table, never_a_formula, write_rows};

const MAX_DECIMALS: usize = 3;
/// Rounding would make a smaller float 0, and a larger one is better read with its exponent.
const ROUNDED_SIZES: std::ops::Range<f64> = 0.001..1e15;

/// Every row has a cell for each column, which is `nil` where the script gave none.
pub struct Grid {
    /// It is empty for rows that are arrays, unless the script gave one.
    header: Vec<String>,
    rows: Vec<Array>,
}

impl Grid {
    /// With no `columns`, all are taken, in the order in which they first come up.
    pub fn of(context: &NativeCallContext, rows: &Sequence, columns: &[Dynamic]) -> Native<Self> {
        let engine = context.engine();
        if rows.is_map() || rows.is_string() {
            return Err(mismatch(engine, "a sequence of rows", rows));
        }
        let header =
            columns.iter().map(|name| text_of(engine, name)).collect::<Native<Vec<_>>>()?;
        let rows = to_array(context, rows)?;
        let mut grid = if rows.first().is_some_and(is_array_or_list) {
            Self::of_arrays(context, header, &rows)?
        } else {
            Self::of_records(engine, header, &rows)?
        };
        let width = grid.rows.iter().map(Vec::len).fold(grid.header.len(), usize::max);
        check_cells(grid.rows.len(), width)?;
        for row in &mut grid.rows {
            row.resize(width, Dynamic::UNIT);
        }
        Ok(grid)
    }

    fn of_arrays(
        context: &NativeCallContext,
        header: Vec<String>,
        rows: &[Dynamic],
    ) -> Native<Self> {
        let cells = |row: &Dynamic| {
            if !is_array_or_list(row) {
                return Err(mismatch(context.engine(), "an array, as the first row is", row));
            }
            let cells = to_array(context, row)?;
            if !header.is_empty() && cells.len() > header.len() {
                return Err(thrown(format!(
                    "a row has {} cells, but the header has {}",
                    cells.len(),
                    header.len()
                )));
            }
            Ok(cells)
        };
        Ok(Self { rows: rows.iter().map(cells).collect::<Native<_>>()?, header })
    }

    fn of_records(engine: &Engine, mut header: Vec<String>, rows: &[Dynamic]) -> Native<Self> {
        let records =
            rows.iter().map(|row| named_cells(engine, row)).collect::<Native<Vec<_>>>()?;
        let mut seen = HashSet::new();
        let all_names = records.iter().flatten().map(|(name, _)| name);
        let names: Vec<String> = all_names.filter(|&name| seen.insert(name)).cloned().collect();
        if let Some(unknown) =
            header.iter().find(|name| !records.is_empty() && !seen.contains(name))
        {
            let hint = closest(unknown, &names).map(|name| format!("; did you mean {name:?}?"));
            return Err(thrown(format!(
                "no row has a column {unknown:?}{}",
                hint.unwrap_or_default()
            )));
        }
        if header.is_empty() {
            header = names;
        }
        check_cells(records.len(), header.len())?;
        let cells = |record: Vec<(String, Dynamic)>| {
            let record: HashMap<String, Dynamic> = record.into_iter().collect();
            header.iter().map(|name| record.get(name).cloned().unwrap_or_default()).collect()
        };
        Ok(Self { rows: records.into_iter().map(cells).collect(), header })
    }

    pub fn to_text(&self, engine: &Engine) -> Native<String> {
        let mut table =
            Table { header: self.header.clone(), rows: vec![Vec::new(); self.rows.len()] };
        for column in 0..self.rows.first().map_or(0, Vec::len) {
            let floats = self.rows.iter().filter_map(|row| float_to_round(&row[column]));
            let decimals = floats.map(decimals_needed).max().unwrap_or(0);
            for (cells, row) in table.rows.iter_mut().zip(&self.rows) {
                cells.push(match float_to_round(&row[column]) {
                    Some(float) => format!("{float:.decimals$}"),
                    None => text_of(engine, &row[column])?,
                });
            }
        }
        Ok(table.to_text())
    }

    pub fn to_csv(&self, engine: &Engine) -> Native<String> {
        let guarded = |text: String| if is_number(&text) { text } else { never_a_formula(text) };
        let mut rows: Vec<Vec<String>> = Vec::new();
        for row in &self.rows {
            let cells = row.iter().map(|cell| text_of(engine, cell).map(guarded));
            rows.push(cells.collect::<Native<_>>()?);
        }
        let header: Vec<String> = self.header.iter().cloned().map(guarded).collect();
        let text = header_line(header) + write_rows(&rows, b',').as_str();
        Ok(if text.is_ascii() { text } else { format!("{BYTE_ORDER_MARK}{text}") })
    }
}

/// A reader takes the delimiter from the header, so a name with another delimiter in it gets quotes too.
fn header_line(names: Vec<String>) -> String {
    if names.iter().any(|name| name.contains([';', '\t'])) {
        let quoted: Vec<String> =
            names.iter().map(|name| format!("\"{}\"", name.replace('"', "\"\""))).collect();
        quoted.join(",") + "\n"
    } else if names.is_empty() {
        String::new()
    } else {
        write_rows(&[names], b',')
    }
}

/// Rows that share no column would make far more cells than they have values.
fn check_cells(rows: usize, columns: usize) -> Native<()> {
    check_room(rows.saturating_mul(columns).saturating_mul(size_of::<Dynamic>())).map_err(thrown)
}

fn text_of(engine: &Engine, value: &Dynamic) -> Native<String> {
    as_text(engine, value).map_err(thrown)
}

fn named_cells(engine: &Engine, row: &Dynamic) -> Native<Vec<(String, Dynamic)>> {
    if let Some(map) = row.read_lock::<Map>() {
        return Ok(map.iter().map(|(name, value)| (name.to_string(), value.clone())).collect());
    }
    if let Some(instance) = Instance::within(row) {
        return Ok(instance
            .values()
            .into_iter()
            .map(|(name, value)| (name.to_string(), value))
            .collect());
    }
    let Some(hash) = row.read_lock::<Hash>().map(|hash| hash.clone()) else {
        return Err(mismatch(engine, "a map, a Hash, an instance or an array as a row", row));
    };
    hash.entries()
        .into_iter()
        .map(|entry| Ok((text_of(engine, &entry.key)?, entry.value)))
        .collect()
}

fn float_to_round(cell: &Dynamic) -> Option<f64> {
    cell.as_float().ok().filter(|&float| float == 0.0 || ROUNDED_SIZES.contains(&float.abs()))
}

fn decimals_needed(float: f64) -> usize {
    float.to_string().split_once('.').map_or(1, |(_, decimals)| decimals.len().min(MAX_DECIMALS))
}

/// A negative number starts as a formula may, but is none.
fn is_number(text: &str) -> bool {
    !text.starts_with('+') && text.parse::<f64>().is_ok_and(f64::is_finite)
}
