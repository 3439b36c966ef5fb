//! Other programs, for scripts that grade them.

mod evidence;
mod program;
mod submission;

use rhai::{Module, combine_with_exported_module};

use crate::script::library::Topic;
pub use submission::Submission;

/// The script host's own topics, and this one.
pub fn all_topics() -> Vec<Topic> {
    Topic::OWN.into_iter().chain([Topic::Added { title: "Other programs", module }]).collect()
}

fn module() -> Module {
    let mut module = Module::new();
    combine_with_exported_module!(&mut module, "program", program::program);
    combine_with_exported_module!(&mut module, "submission", submission::submission);
    combine_with_exported_module!(&mut module, "evidence", evidence::evidence);
    module
}
