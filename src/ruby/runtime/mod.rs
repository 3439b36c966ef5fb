//! The functions that translated lines call where Rhai's own would give another value than Ruby's.
//!
//! Each is named `ruby_` and Ruby's name for it.

mod items;
mod numbers;
mod output;
mod text;

use rhai::{Engine, exported_module};

use crate::language::natives::Natives;

pub fn install(engine: &mut Engine, natives: &Natives) {
    natives.register(engine, exported_module!(items::items));
    natives.register(engine, exported_module!(numbers::numbers));
    natives.register(engine, exported_module!(output::output));
    natives.register(engine, exported_module!(text::text));
}
