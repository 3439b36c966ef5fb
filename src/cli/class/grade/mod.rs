//! `guesswork grade`, which takes an assignment or a single grader.

mod arguments;
mod assignment;

use std::path::Path;
use std::time::Duration;

use super::key::private_seed;
use super::{Examination, Workplaces, conclude, examine_class};
use crate::classroom::assignments::{Assignment, Examiner, built_in_file};
use crate::classroom::graders::{CheckPlan, Grader, GraderError, Launch, Submission};
use crate::cli::{Context, Failure, Outcome, outputs};
use crate::process::Command;
use crate::report::Sheet;
use crate::support::chance::Seed;
use crate::support::printable::{indented, one_line};
use arguments::AssignmentOptions;
pub use arguments::GradeArguments;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);

pub fn run(arguments: &GradeArguments, context: &Context) -> Outcome {
    if arguments.show
        && let Some(text) = arguments.grader.to_str().and_then(built_in_file)
    {
        return context.print(text);
    }
    if Assignment::is_named_by(&arguments.grader) {
        return assignment::run(arguments, context);
    }
    let grader = Grader::find(&arguments.grader, Path::new("")).map_err(|error| match error {
        GraderError::Unknown(_) => Failure::usage(format!(
            "{error}; the assignments are ruby-homework, rhai-homework, java-number-game and .toml files"
        )),
        _ => error.into(),
    })?;
    if arguments.show {
        return context.print(&grader.script);
    }
    let is_for_an_assignment = arguments.options != AssignmentOptions::default();
    let program = match &arguments.program {
        Some(program) if !is_for_an_assignment => program,
        _ => {
            return Err(Failure::usage(format!(
                "{} is a grader, which needs --program and takes none of the options of an assignment, such as ruby-homework",
                grader.name
            )));
        }
    };
    let timeout = arguments.timeout.unwrap_or(DEFAULT_TIMEOUT);
    let program = program.clone().with_memory_mib(arguments.class.memory_mib());
    outputs::check(arguments.reports.outputs(), [&arguments.grader], context)?;
    let context = &context.ignoring_closed_output_if(arguments.reports.are_wanted());
    let Some(submissions) = arguments.class.submissions(context)? else {
        return grade_one(&grader, program, timeout, arguments, context);
    };
    // All students are graded with the same seed.
    let seed = match context.settings.seed {
        Some(seed) => Seed(seed),
        None => private_seed(&grader.name)?,
    };
    let examination =
        Examination { examiner: Examiner::Grader(grader), command: program, seed, timeout };
    examine_class(examination, &submissions, &arguments.class, &arguments.reports, context)
}

/// Grades the program in the current folder, and prints each check.
fn grade_one(
    grader: &Grader,
    program: Command,
    timeout: Duration,
    arguments: &GradeArguments,
    context: &Context,
) -> Outcome {
    program.find_program()?;
    let workplaces = Workplaces::prepare([&program], None, &arguments.class)?;
    let (program, _copy) = workplaces.place(program, Path::new("."))?;
    let submission = Submission::new(Launch::new(program.clone(), timeout), CheckPlan::default());
    let checks = grader.run(&submission, &context.host()?)?.checks;
    for check in &checks {
        let mark = if check.has_passed { "ok  " } else { "FAIL" };
        context.print(&format!("{mark} {}\n{}", one_line(&check.name), indented(&check.output)))?;
    }
    conclude(Sheet { name: program.to_string(), checks }, &arguments.reports, context)
}
