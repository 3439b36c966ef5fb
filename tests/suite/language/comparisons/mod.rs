//! Random programs, held to something that shares none of guesswork's code.
//!
//! `RANDOM_PROGRAMS=20000 cargo test comparisons` runs more of them.

mod nested_changes;
mod real_ruby;
mod stock_rhai;

use guesswork::Session;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::common::Silent;

fn session() -> Session {
    Session::builder(Silent).seed(0).build()
}

/// One source of chance for each program.
fn programs(by_default: u64) -> impl Iterator<Item = StdRng> {
    let count = std::env::var("RANDOM_PROGRAMS").map_or(by_default, |count| count.parse().unwrap());
    (0..count).map(StdRng::seed_from_u64)
}

/// Each rule has a capital letter. In its forms, `$` and a letter stand for that rule.
type Grammar = [(char, &'static [&'static str])];

/// Below the last level a rule takes its first form, which must therefore end.
fn expand(grammar: &Grammar, rule: char, levels: usize, chance: &mut StdRng) -> String {
    let forms = grammar.iter().find(|(letter, _)| *letter == rule).unwrap().1;
    let is_leaf = forms.iter().all(|form| !form.contains('$'));
    let form = if is_leaf || (levels > 0 && chance.random_ratio(9, 10)) {
        forms.choose(chance).unwrap()
    } else {
        forms[0]
    };
    let mut pieces = form.split('$');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (letter, rest) = piece.split_at(1);
        text += &expand(grammar, letter.parse().unwrap(), levels.saturating_sub(1), chance);
        text += rest;
    }
    text
}

/// Shows the shortest differences, which are the easiest to understand.
#[track_caller]
fn assert_none(mut differences: Vec<String>) {
    differences.sort_by_key(String::len);
    let shortest = differences[..differences.len().min(12)].join("\n\n");
    assert!(differences.is_empty(), "{} differ:\n{shortest}", differences.len());
}
