//! Games, candidate sets and the solver, for scripts.

use rhai::Module;

pub fn module() -> Module {
    Module::new()
}
