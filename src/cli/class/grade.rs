//! `guesswork grade`

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use super::{ClassOptions, Reports, conclude, mark_class};
use crate::arena::BackgroundConsole;
use crate::cli::context::{Settings, parse_seconds};
use crate::cli::{Context, Failure, Outcome, outputs};
use crate::files;
use crate::process::Command;
use crate::programs;
use crate::programs::Submission;
use crate::report::{Check, Sheet, indented, one_line};
use crate::script::{self, Session, Source, on_big_stack};

const GRADERS: [(&str, &str); 5] = [
    ("bagels", include_str!("../../../scripts/graders/bagels.rhai")),
    ("jotto1", include_str!("../../../scripts/graders/jotto1.rhai")),
    ("jotto2", include_str!("../../../scripts/graders/jotto2.rhai")),
    ("numbers", include_str!("../../../scripts/graders/numbers.rhai")),
    ("functions", include_str!("../../../scripts/graders/functions.rhai")),
];

#[derive(Debug, clap::Args)]
pub struct GradeArguments {
    /// bagels, jotto1, jotto2, numbers, functions, or a Rhai script of your own
    #[arg(value_name = "GRADER")]
    grader: PathBuf,
    /// The program to grade, such as 'ruby bagels.rb'
    #[arg(long, value_name = "COMMAND", required_unless_present = "show")]
    program: Option<Command>,
    /// Fail a check when the program takes longer than S seconds to answer
    #[arg(long, value_name = "S", default_value = "5", value_parser = parse_seconds)]
    timeout: Duration,
    /// Print the grader's script, to copy and change
    #[arg(long, conflicts_with = "program")]
    show: bool,
    #[command(flatten)]
    class: ClassOptions,
    #[command(flatten)]
    reports: Reports,
}

#[derive(Debug, Clone)]
struct Grader {
    name: String,
    script: String,
    timeout: Duration,
}

pub fn run(arguments: &GradeArguments, context: &Context) -> Outcome {
    let (name, script) = (arguments.grader.display().to_string(), read_script(&arguments.grader)?);
    let Some(program) = &arguments.program else { return context.print(&script) };
    let grader = Grader { name, script, timeout: arguments.timeout };
    let program = program.clone().with_memory_mib(arguments.class.memory.get());
    outputs::check(arguments.reports.outputs(), [&arguments.grader], context)?;
    let context = &context.ignoring_closed_output_if(arguments.reports.are_wanted());

    let Some(submissions) = arguments.class.submissions()? else {
        let checks = grader.grade(program.clone(), context)?;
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
    let settings = Settings { seed: Some(context.seed()), ..context.settings.clone() };
    let interrupt = &context.interrupt;
    mark_class(&submissions, &program, &arguments.class, &arguments.reports, context, |program| {
        let (grader, settings, interrupt) = (grader.clone(), settings.clone(), interrupt.clone());
        let worker = on_big_stack(move || {
            grader.grade(
                program,
                &Context { settings, ..Context::new(Rc::new(BackgroundConsole), interrupt) },
            )
        });
        worker?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

impl Grader {
    fn grade(&self, program: Command, context: &Context) -> Result<Vec<Check>, Failure> {
        let submission = Submission::new(program, self.timeout);
        let mut session = Session::new(context.host()?, &programs::all_topics());
        session.set_variable("submission", rhai::Dynamic::from(submission.clone()));
        match session.run_script(&Source::new(&self.name, &self.script)) {
            Ok(_) => {}
            Err(script::RunError::Console(error)) => return Err(error.into()),
            Err(script::RunError::Script(diagnostic)) => {
                return Err(Failure::new(format!(
                    "the grader failed\n{}",
                    diagnostic.render(false).trim_end()
                )));
            }
        }
        let checks = submission.take_checks();
        if checks.is_empty() {
            return Err(Failure::new(format!("{} never calls submission.check", self.name)));
        }
        Ok(checks)
    }
}

fn read_script(grader: &Path) -> Result<String, Failure> {
    if let Some((_, script)) = GRADERS.iter().find(|(name, _)| grader.as_os_str() == *name) {
        return Ok((*script).to_owned());
    }
    if grader.extension().is_none() && !grader.is_file() {
        let (grader, names) = (grader.display(), GRADERS.map(|(name, _)| name).join(", "));
        return Err(Failure::usage(format!("{grader} is neither a script nor one of {names}")));
    }
    Ok(files::read_text(grader)?)
}
