//! Sorting a script's values into the rows of a histogram.

use std::collections::BTreeMap;

use rhai::{Dynamic, Map, NativeCallContext};

use crate::language::Native;
use crate::language::host::thrown;
use crate::language::integers::{compare, integer, mismatch, to_float};
use crate::language::values::hash::Hash;
use crate::language::values::inspect::as_text;
use crate::language::values::iteration::to_array;
use crate::support::bars::Bar;

/// With more different numbers than this, they are grouped into bins.
const MAX_NUMBER_ROWS: usize = 40;
/// The range of the numbers is at most this many bins wide.
const MAX_BINS: f64 = 20.0;

pub fn rows(context: &NativeCallContext, values: &Dynamic) -> Native<Vec<Bar>> {
    let engine = context.engine();
    let label = |value: &Dynamic| as_text(engine, value).map_err(thrown);
    let row = |label: String, count: &Dynamic| {
        let number = count.as_int().ok().and_then(|count| count.try_into().ok());
        Ok(Bar { label, count: number.ok_or_else(|| mismatch(engine, "a count", count))? })
    };
    if let Some(counts) = values.read_lock::<Map>() {
        return counts.iter().map(|(name, count)| row(name.to_string(), count)).collect();
    }
    if let Some(counts) = values.read_lock::<Hash>() {
        return counts
            .entries()
            .iter()
            .map(|entry| row(label(&entry.key)?, &entry.value))
            .collect();
    }
    let mut all = to_array(context, values)?;
    if !all.iter().all(|value| compare(value, value).is_some()) {
        let mut counts = BTreeMap::new();
        for value in &all {
            *counts.entry(label(value)?).or_insert(0) += 1;
        }
        return Ok(counts.into_iter().map(|(label, count)| Bar { label, count }).collect());
    }
    all.sort_unstable_by(|left, right| compare(left, right).unwrap_or(std::cmp::Ordering::Equal));
    let runs = all.chunk_by(|left, right| compare(left, right).is_some_and(|order| order.is_eq()));
    if let (Some(Ok(least)), Some(Ok(most))) =
        (all.first().map(Dynamic::as_int), all.last().map(Dynamic::as_int))
        && most.abs_diff(least) < MAX_NUMBER_ROWS as u64
        && all.iter().all(Dynamic::is_int)
    {
        // A number that never came up is worth seeing too.
        let mut rows: Vec<Bar> =
            (least..=most).map(|number| Bar { label: number.to_string(), count: 0 }).collect();
        for (number, run) in runs.filter_map(|run| Some((run[0].as_int().ok()?, run))) {
            rows[number.abs_diff(least) as usize].count = run.len() as u64;
        }
        return Ok(rows);
    }
    if runs.clone().count() <= MAX_NUMBER_ROWS {
        return runs
            .map(|run| Ok(Bar { label: label(&run[0])?, count: run.len() as u64 }))
            .collect();
    }
    bins(&all)
}

/// Groups numbers into bins of equal width, which is 1, 2 or 5 times a power of ten. `sorted` must
/// hold only numbers.
fn bins(sorted: &[Dynamic]) -> Native<Vec<Bar>> {
    let numbers: Vec<f64> = sorted.iter().filter_map(to_float).collect();
    let (least, most) = (numbers[0], numbers[numbers.len() - 1]);
    let magnitude = ((most - least) / MAX_BINS).log10().floor();
    let widths = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * 10f64.powf(magnitude));
    let width = widths.into_iter().find(|width| (most - least) / width <= MAX_BINS);
    let width = width.filter(|width| width.is_normal() && (most / width).abs() < 1e15);
    let width = width
        .ok_or_else(|| thrown("these numbers are too large to be grouped; scale them first"))?;
    let are_integers = sorted.iter().all(|value| integer(value).is_some());
    let places = if are_integers { 0 } else { (-magnitude).max(0.0) as usize };
    let index = |number: f64| (number / width).floor() as i64;
    let row = |at: i64| Bar {
        label: format!("{:.places$}..{:.places$}", at as f64 * width, (at + 1) as f64 * width),
        count: numbers.iter().filter(|&&number| index(number) == at).count() as u64,
    };
    Ok((index(least)..=index(most)).map(row).collect())
}
