//! `guesswork grade`

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::assignment::{self, AssignmentOptions};
use super::key::private_seed;
use super::{ClassOptions, Examination, Reports, Workplaces, conclude, examine_class};
use crate::classroom::assignments::{Assignment, Examiner, built_in_file};
use crate::classroom::graders::{CheckPlan, Grader, GraderError, Launch, Submission};
use crate::cli::context::parse_seconds;
use crate::cli::{Context, Failure, Outcome, outputs};
use crate::process::Command;
use crate::report::{Sheet, indented, one_line};
use crate::support::chance::Seed;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Debug, clap::Args)]
#[command(mut_arg("submissions", |option| option.help("Grade each subfolder of DIR; for an assignment, also the zip file that an LMS exports")))]
pub struct GradeArguments {
    /// An assignment: ruby-homework, java-number-game or a .toml file. With --program, a grader:
    /// bagels, jotto1, jotto2, numbers, functions or a Rhai script
    #[arg(value_name = "ASSIGNMENT|GRADER")]
    pub grader: PathBuf,
    /// The program for a grader to grade, such as 'ruby bagels.rb'
    #[arg(long, value_name = "COMMAND")]
    pub program: Option<Command>,
    /// Fail a check when the program takes longer than S seconds to answer [default: 5, or the assignment's]
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    pub timeout: Option<Duration>,
    /// Print the assignment or the grader, to copy and change
    #[arg(long, conflicts_with = "program")]
    pub show: bool,
    #[command(flatten)]
    pub class: ClassOptions,
    #[command(flatten)]
    pub options: AssignmentOptions,
    #[command(flatten)]
    pub reports: Reports,
}

pub fn run(arguments: &GradeArguments, context: &Context) -> Outcome {
    if let Some(text) = arguments.grader.to_str().and_then(built_in_file).filter(|_| arguments.show)
    {
        return context.print(text);
    }
    if Assignment::is_named_by(&arguments.grader) {
        return assignment::run(arguments, context);
    }
    let grader = Grader::find(&arguments.grader, Path::new("")).map_err(|error| match error {
        GraderError::Unknown(_) => Failure::usage(format!(
            "{error}; the assignments are ruby-homework, java-number-game and .toml files"
        )),
        _ => error.into(),
    })?;
    if arguments.show {
        return context.print(&grader.script);
    }
    let is_for_an_assignment = arguments.options != AssignmentOptions::default();
    let Some(program) = arguments.program.as_ref().filter(|_| !is_for_an_assignment) else {
        return Err(Failure::usage(format!(
            "{} is a grader, which needs --program and takes none of the options of an assignment, such as ruby-homework",
            grader.name
        )));
    };
    let timeout = arguments.timeout.unwrap_or(DEFAULT_TIMEOUT);
    let program = program.clone().with_memory_mib(arguments.class.memory_mib());
    outputs::check(arguments.reports.outputs(), [&arguments.grader], context)?;
    let context = &context.ignoring_closed_output_if(arguments.reports.are_wanted());
    let Some(submissions) = arguments.class.submissions(context)? else {
        program.find_program()?;
        let workplaces = Workplaces::prepare([&program], None, &arguments.class)?;
        let (program, _copy) = workplaces.place_or_stop(program, Path::new("."))?;
        let submission =
            Submission::new(Launch::new(program.clone(), timeout), CheckPlan::default());
        let checks = grader.run(&submission, &context.host()?)?.checks;
        for check in &checks {
            let mark = if check.has_passed { "ok  " } else { "FAIL" };
            context.print(&format!(
                "{mark} {}\n{}",
                one_line(&check.name),
                indented(&check.output)
            ))?;
        }
        return conclude(Sheet { name: program.to_string(), checks }, &arguments.reports, context);
    };
    // Every student meets the same chance.
    let seed =
        context.settings.seed.map_or_else(|| private_seed(&grader.name), |seed| Ok(Seed(seed)))?;
    let examination =
        Examination { examiner: Examiner::Grader(grader), command: program, seed, timeout };
    examine_class(examination, &submissions, &arguments.class, &arguments.reports, context)
}
