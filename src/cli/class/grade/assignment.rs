//! `guesswork grade`, when it is given an assignment.

use std::path::{Path, PathBuf};

use super::arguments::{AssignmentOptions, GradeArguments};
use crate::classroom::assignments::{
    Assignment, AutograderOptions, Class, ClassMarks, HandedIn, Marker, OutFolder, Overrides,
    Roster, RosterOptions, write_autograder,
};
use crate::cli::class::key::private_seed;
use crate::cli::class::marking::{mark, read_dictionary};
use crate::cli::outputs::{self, OutputKind};
use crate::cli::{Context, Failure, Outcome, Status};
use crate::report::{self};
use crate::support::chance::Seed;
use crate::support::files;
use crate::support::printable::one_line;

pub fn run(arguments: &GradeArguments, context: &Context) -> Outcome {
    let GradeArguments { options, class, reports, .. } = arguments;
    let assignment = Assignment::read(&arguments.grader)?;
    if arguments.show {
        return context.print(&assignment.text);
    }
    refuse_conflicting_options(arguments, context)?;
    let assignment = settled(assignment, arguments, context)?;
    let mut inputs = assignment.inputs();
    inputs.extend(
        [&class.submissions, &options.roster, &context.settings.words]
            .into_iter()
            .flatten()
            .cloned(),
    );
    outputs::check(
        reports.outputs().chain(OutputKind::Autograder.if_at(&options.autograder)),
        &inputs,
        context,
    )?;
    if let Some(path) = &options.autograder {
        let (memory_mib, time_limit) = (class.memory.map(Into::into), options.time_limit);
        let list_options = context.settings.list_options();
        write_autograder(
            path,
            &assignment,
            AutograderOptions { memory_mib, time_limit, list_options },
        )?;
        return context.print(&format!("wrote {}\n", path.display()));
    }
    let context = &context.ignoring_closed_output_if(reports.are_wanted() || options.out.is_some());
    grade(&assignment, &inputs, arguments, context)
}

/// Marks the class, or else the current folder, and writes the reports. The roster and the folder of
/// `--out` are checked first, so that a mistake in them shows before the long marking.
fn grade(
    assignment: &Assignment,
    inputs: &[PathBuf],
    arguments: &GradeArguments,
    context: &Context,
) -> Outcome {
    let GradeArguments { options, class, reports, .. } = arguments;
    let programs = assignment.programs()?;
    let private: Vec<PathBuf> = inputs.iter().chain(&options.out).cloned().collect();
    let sandbox =
        if class.no_sandbox { None } else { Some(class.new_sandbox(&programs, &[], &private)?) };
    let marker = Marker::new(assignment, sandbox, options.time_limit, &context.interrupt)?;
    let students = match &class.submissions {
        Some(path) => Class::find(path, assignment, &context.interrupt)?,
        None => Class::of(vec![HandedIn::of_folder(Path::new("."))]),
    };
    let encoding = context.settings.encoding.unwrap_or(encoding_rs::UTF_8);
    let roster_options = RosterOptions { grade_column: options.grade_column.as_deref(), encoding };
    let roster = match &options.roster {
        Some(path) => Some(Roster::read(path, &roster_options, assignment, &students)?),
        None => None,
    };
    let submissions = class.submissions.as_deref();
    let out = match &options.out {
        Some(path) => {
            Some(OutFolder::prepare(path, assignment.title(), submissions, inputs, encoding)?)
        }
        None => None,
    };
    let roster = roster.or_else(|| out.as_ref()?.roster().cloned());

    let mut marks = mark(&marker, &students, class, context)?;
    if let Some(roster) = &roster {
        roster.join(&students, &mut marks);
    }
    let written = out.map(|out| out.write(&mut marks, roster.as_ref(), &marker)).transpose()?;
    reports.write_with(&|| marks.to_csv(), &|| report::junit(&marks.to_sheets()), &|| {
        marks.to_gradescope()
    })?;

    context.console.write(&shown(&marks, arguments))?;
    if !options.json
        && let Some(written) = written
    {
        let names: Vec<String> = written.iter().map(|path| path.display().to_string()).collect();
        let column = match &roster {
            Some(roster) => format!("; the marks are in the column {:?}", roster.grade_column()),
            None => String::new(),
        };
        context.console.say(&format!("\nwrote {}{column}", one_line(&names.join(", "))))?;
    }
    if let Some(warning) = roster.and_then(|roster| roster.warning(assignment)) {
        context.console.warn(&format!("warning: {warning}\n"));
    }
    Ok(Status::success_if(class.submissions.is_some() || marks.is_flawless()))
}

fn shown(marks: &ClassMarks, arguments: &GradeArguments) -> String {
    match (arguments.options.json, &arguments.class.submissions) {
        (true, _) => marks.to_json(),
        (false, Some(_)) => marks.to_summary(),
        (false, None) => marks.to_feedback(),
    }
}

fn refuse_conflicting_options(
    arguments: &GradeArguments,
    context: &Context,
) -> Result<(), Failure> {
    let complaint = if arguments.program.is_some() {
        "an assignment has its own commands, so it takes no --program"
    } else if !context.settings.picks.is_empty() {
        "an assignment takes no --picks; its seed makes it repeat"
    } else if arguments.reports.gradescope.is_some() && arguments.class.submissions.is_some() {
        "--gradescope writes the results of one submission, so it cannot go with --submissions"
    } else {
        return Ok(());
    };
    Err(Failure::usage(complaint))
}

fn settled(
    assignment: Assignment,
    arguments: &GradeArguments,
    context: &Context,
) -> Result<Assignment, Failure> {
    let list = context.settings.words.clone().or_else(|| assignment.dictionary_path());
    let dictionary = list.map(|path| read_dictionary(path, context)).transpose()?;
    let overrides = Overrides {
        seed: seed_for(&assignment, &arguments.options, context)?,
        timeout: arguments.timeout,
        memory_mib: arguments.class.memory.map(Into::into),
        dictionary,
    };
    Ok(assignment.settle(overrides, &context.interrupt)?)
}

fn seed_for(
    assignment: &Assignment,
    options: &AssignmentOptions,
    context: &Context,
) -> Result<Seed, Failure> {
    if let Some(path) = &options.seed_file {
        let seed = files::read_text(path)?.trim().parse();
        return seed
            .map(Seed)
            .map_err(|_| Failure::new(format!("{} holds no seed", path.display())));
    }
    let purpose = if options.autograder.is_some() { "autograder" } else { "class" };
    match context.settings.seed.map(Seed).or(assignment.own_seed()) {
        Some(seed) => Ok(seed),
        None => private_seed(&format!("{purpose} {}", assignment.title())),
    }
}
