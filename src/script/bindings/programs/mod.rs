//! Other programs, for scripts that grade them.

use rhai::Module;

pub fn module() -> Module {
    Module::new()
}
