//! The functions with which a script runs and grades other programs.

mod dialogue;
mod evidence;
mod grader;
mod program;
mod submission;
mod wording;

use rhai::{Module, combine_with_exported_module};

use crate::library::Topic;
pub use grader::{Grader, GraderError, SUBMISSION_VARIABLE};
pub use submission::{CheckPlan, GraderRun, Launch, Parameters, Submission};

/// Returns the library's own topics, and the one for running other programs.
pub fn all_topics() -> Vec<Topic> {
    Topic::OWN.into_iter().chain([Topic::Added { title: "Other programs", module }]).collect()
}

fn module() -> Module {
    let mut module = Module::new();
    combine_with_exported_module!(&mut module, "program", program::program);
    combine_with_exported_module!(&mut module, "dialogue", dialogue::dialogue);
    combine_with_exported_module!(&mut module, "submission", submission::submission);
    combine_with_exported_module!(&mut module, "evidence", evidence::evidence);
    module
}
