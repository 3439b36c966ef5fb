//! The Number Game's classes.

use rhai::Module;

pub fn module() -> Module {
    Module::new()
}
