//! The functions that translated Ruby calls where Rhai's own would give a different value from Ruby's.
//!
//! Each name starts with `ruby_`, which is usually followed by the name of Ruby's method.

mod items;
mod numbers;
mod output;
mod text;

use rhai::{Engine, exported_module};

use crate::language::Host;
use crate::language::direct_calls::{ShortCut, ShortCuts};
use crate::language::natives::Natives;
use crate::library::reals::{SMALL_DIV, SMALL_MODULO};

pub fn install(engine: &mut Engine, natives: &Natives) {
    natives.register(engine, exported_module!(items::items));
    natives.register(engine, exported_module!(numbers::numbers));
    natives.register(engine, exported_module!(output::output));
    natives.register(engine, exported_module!(text::text));
    add_short_cuts(&Host::of(engine).short_cuts);
}

fn add_short_cuts(short_cuts: &ShortCuts) {
    short_cuts.add("ruby_at", 2, ShortCut::Index);
    short_cuts.add("ruby_add", 2, ShortCut::Integer(i64::checked_add));
    short_cuts.add("ruby_divide", 2, SMALL_DIV);
    short_cuts.add("ruby_modulo", 2, SMALL_MODULO);
    short_cuts.add("ruby_compare", 2, ShortCut::Integer(|a, b| Some(a.cmp(&b) as i64)));
    short_cuts.add("ruby_equal", 2, ShortCut::Test(|a, b| a == b));
}
