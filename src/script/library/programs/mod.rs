//! Other programs, for scripts that grade them.

mod conversation;
mod evidence;
mod program;
mod submission;

use rhai::{Module, combine_with_exported_module};

pub use submission::Submission;

pub fn module() -> Module {
    let mut module = Module::new();
    combine_with_exported_module!(&mut module, "program", program::program);
    combine_with_exported_module!(&mut module, "submission", submission::submission);
    combine_with_exported_module!(&mut module, "evidence", evidence::evidence);
    module
}
