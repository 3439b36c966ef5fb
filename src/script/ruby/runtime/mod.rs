//! The functions that translated lines call where Rhai's own would give another value than Ruby's.
//!
//! Each is named `ruby_` and Ruby's name for it. Saved scripts and histories hold these names.

mod items;
mod numbers;
mod output;
mod text;

use rhai::{Engine, exported_module};

pub fn install(engine: &mut Engine) {
    engine.register_global_module(exported_module!(items::items).into());
    engine.register_global_module(exported_module!(numbers::numbers).into());
    engine.register_global_module(exported_module!(output::output).into());
    engine.register_global_module(exported_module!(text::text).into());
}
