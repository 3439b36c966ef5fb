//! `guesswork grade`, when it is given an assignment.

use std::path::{Path, PathBuf};

use super::arguments::{AssignmentOptions, GradeArguments};
use crate::classroom::assignments::{
    Assignment, AutograderOptions, Class, ClassMarks, HandedIn, HomeCommand, Marker, OutFolder,
    Overrides, Roster, RosterOptions, SOLUTION_SEEDS, WrittenFolder, write_autograder,
};
use crate::cli::class::key::private_seed;
use crate::cli::class::marking::{mark, read_dictionary};
use crate::cli::outputs::{self, OutputKind};
use crate::cli::{Context, Failure, Outcome, Status};
use crate::process::file_name;
use crate::report;
use crate::support::chance::Seed;
use crate::support::files;
use crate::support::printable::one_line;

pub fn run(arguments: &GradeArguments, context: &Context) -> Outcome {
    let GradeArguments { options, class, reports, .. } = arguments;
    let mut assignment = Assignment::read(&arguments.grader)?;
    if arguments.show {
        return context.print(&assignment.text);
    }
    refuse_conflicting_options(arguments, context)?;
    if !options.parts.is_empty() {
        assignment.keep_parts(&options.parts)?;
    }
    let assignment = with_overrides(assignment, arguments, context)?;
    let mut inputs = assignment.inputs();
    let given = [&class.submissions, &options.roster, &options.solution, &context.settings.words];
    inputs.extend(given.into_iter().flatten().cloned());
    let archives = [
        OutputKind::Autograder.if_at(&options.autograder),
        OutputKind::Feedback.if_at(&options.feedback),
    ];
    outputs::check(reports.outputs().chain(archives.into_iter().flatten()), &inputs, context)?;
    if let Some(path) = &options.autograder {
        if options.solution.is_some() {
            ready_marker(&assignment, &inputs, arguments, context)?;
        }
        let options = AutograderOptions {
            memory_mib: class.memory.map(Into::into),
            time_limit: options.time_limit,
            list_options: context.settings.list_options(),
            parts: options.parts.clone(),
        };
        write_autograder(path, &assignment, options)?;
        return context.print(&format!("wrote {}\n", path.display()));
    }
    let context = &context.ignoring_closed_output_if(reports.are_wanted() || options.out.is_some());
    let marker = ready_marker(&assignment, &inputs, arguments, context)?;
    if options.solution.is_some() && class.submissions.is_none() && options.out.is_none() {
        return Ok(Status::SUCCESS);
    }
    grade(&assignment, marker, &inputs, arguments, context)
}

/// Makes the marker, and tries the teacher's solution if there is one.
fn ready_marker<'a>(
    assignment: &'a Assignment,
    inputs: &[PathBuf],
    GradeArguments { options, class, .. }: &GradeArguments,
    context: &Context,
) -> Result<Marker<'a>, Failure> {
    let programs = assignment.programs()?;
    let private: Vec<PathBuf> = inputs.iter().chain(&options.out).cloned().collect();
    let sandbox =
        if class.no_sandbox { None } else { Some(class.new_sandbox(&programs, &[], &private)?) };
    let marker = Marker::new(assignment, sandbox, options.time_limit, &context.interrupt)?;
    let Some(solution) = &options.solution else { return Ok(marker) };
    for check in marker.try_solution(solution)? {
        context.console.warn(&format!(
            "warning: {check:?} passes only with the seed of its recording, so right work that draws its random \
             numbers in another way fails it\n"
        ));
    }
    if !options.json {
        context
            .console
            .say(&format!("The solution earns full marks with {SOLUTION_SEEDS} seeds."))?;
    }
    Ok(marker)
}

/// Marks the class, or else the current folder, and writes the reports. The roster and the `--out` folder are checked
/// first, so that a mistake in them is reported before the slow marking starts.
fn grade(
    assignment: &Assignment,
    mut marker: Marker<'_>,
    inputs: &[PathBuf],
    arguments: &GradeArguments,
    context: &Context,
) -> Outcome {
    let GradeArguments { options, class, reports, .. } = arguments;
    let submissions = class.submissions.as_deref();
    let found =
        submissions.map(|path| Class::find(path, assignment, &context.interrupt)).transpose()?;
    let encoding = context.settings.encoding.unwrap_or(encoding_rs::UTF_8);
    let roster_options = RosterOptions { grade_column: options.grade_column.as_deref(), encoding };
    let roster = match (&options.roster, &found) {
        (Some(path), Some(found)) => Some(Roster::read(path, &roster_options, assignment, found)?),
        _ => None,
    };
    let prepare =
        |path| OutFolder::prepare(path, assignment.title(), submissions, inputs, encoding);
    let mut out = options.out.as_deref().map(prepare).transpose()?;
    if let Some(out) = &mut out {
        options.remove.iter().try_for_each(|name| out.remove(name))?;
    }
    let roster = roster.or_else(|| out.as_ref()?.roster().cloned());
    let is_class = submissions.is_some() || out.as_ref().is_some_and(OutFolder::is_of_a_class);
    let students = match found.zip(submissions) {
        Some((found, path)) => class_or_one_student(found, path, out.as_ref()),
        // If `--out` holds a class and there are no submissions, only the teacher's sheet of marks is read.
        None if is_class => Class::of(Vec::new()),
        None => Class::of(vec![HandedIn::of_folder(Path::new("."))]),
    };
    let with_roster = |mut marks: ClassMarks| {
        if let Some(roster) = &roster {
            roster.join(&students, &mut marks);
        }
        marks
    };
    if let Some(out) = &out {
        out.check_sheet(
            &with_roster(ClassMarks::unmarked(assignment, &students)),
            roster.as_ref(),
        )?;
        if is_class && !options.regrade {
            marker.remember(out.students());
        }
    }

    let mut marks = with_roster(mark(&marker, &students, class, context)?);
    let home = home_command(arguments, context);
    let written =
        out.map(|out| out.write(&mut marks, roster.as_ref(), &marker, &home)).transpose()?;
    if is_class && written.is_none() {
        marks.note_what_needs_attention();
    }
    reports.write_with(&|| marks.to_csv(), &|| report::junit(&marks.to_sheets()), &|| {
        marks.to_gradescope()
    })?;
    context.console.write(&match (options.json, is_class) {
        (true, _) => marks.to_json(&home),
        (false, true) => marks.to_summary(),
        (false, false) => marks.to_feedback(),
    })?;
    if let Some(written) = written {
        write_extras(&written, roster.as_ref(), &home, options, context)?;
    }
    if let Some(warning) = roster.and_then(|roster| roster.warning(assignment)) {
        context.console.warn(&format!("warning: {warning}\n"));
    }
    Ok(Status::success_if(is_class || marks.is_flawless()))
}

/// Decides whether `path` holds a class or one student's work. A folder that holds only `ann-lee/src/hw.rb` looks like
/// a class with a student `src`. It counts as one student's if earlier runs have a student with the folder's name, and
/// none with the name of anything inside it.
fn class_or_one_student(found: Class, path: &Path, out: Option<&OutFolder>) -> Class {
    let one = Class::of(vec![HandedIn::of_folder(path)]);
    let is_one =
        |out: &OutFolder| path.is_dir() && !out.knows_any_of(&found) && out.knows_any_of(&one);
    if out.is_some_and(is_one) { one } else { found }
}

/// Writes the feedback zip and the students' code if they were asked for, and lists the files that the run has written.
fn write_extras(
    written: &WrittenFolder,
    roster: Option<&Roster>,
    home: &HomeCommand,
    options: &AssignmentOptions,
    context: &Context,
) -> Result<(), Failure> {
    if let Some(folder) = &options.unpack {
        written.unpack(folder)?;
    }
    if let Some(zip) = &options.feedback {
        for line in written.write_feedback(zip, home)? {
            context.console.warn(&format!("warning: {}\n", one_line(&line)));
        }
    }
    if options.json {
        return Ok(());
    }
    let paths = written.main_files.iter().chain(&options.feedback).chain(&options.unpack);
    let names: Vec<String> = paths.map(|path| path.display().to_string()).collect();
    let column = match roster {
        Some(roster) => format!("; the marks are in the column {:?}", roster.grade_column()),
        None => String::new(),
    };
    Ok(context.console.say(&format!("\nwrote {}{column}", one_line(&names.join(", "))))?)
}

/// Builds the command with which a student can repeat the grading at home. It names the teacher's files without their
/// folders, since a student keeps them beside their work.
fn home_command(arguments: &GradeArguments, context: &Context) -> HomeCommand {
    let mut words = vec!["grade".to_owned(), file_name(&arguments.grader)];
    if let Some(list) = &context.settings.words {
        words.extend(["--words".to_owned(), file_name(list)]);
        words.extend(context.settings.list_options());
    }
    if let Some(timeout) = arguments.timeout {
        words.extend(["--timeout".to_owned(), timeout.as_secs_f64().to_string()]);
    }
    if let Some(memory) = arguments.class.memory {
        words.extend(["--memory".to_owned(), memory.to_string()]);
    }
    HomeCommand { arguments: words }
}

fn refuse_conflicting_options(
    arguments: &GradeArguments,
    context: &Context,
) -> Result<(), Failure> {
    let options = &arguments.options;
    let complaint = if arguments.program.is_some() {
        "an assignment has its own commands, so it takes no --program"
    } else if !context.settings.picks.is_empty() {
        "an assignment takes no --picks; its seed makes it repeat"
    } else if arguments.reports.gradescope.is_some() && arguments.class.submissions.is_some() {
        "--gradescope writes the results of one submission, so it cannot go with --submissions"
    } else if !options.parts.is_empty()
        && options.roster.is_some()
        && options.grade_column.is_none()
    {
        "the marks of some parts need a column of their own in the roster; name it with --grade-column"
    } else if options.unpack.as_ref().is_some_and(|folder| is_occupied(folder)) {
        "--unpack needs a folder that is new or empty"
    } else {
        return Ok(());
    };
    Err(Failure::usage(complaint))
}

fn is_occupied(folder: &Path) -> bool {
    folder.exists() && !folder.read_dir().is_ok_and(|mut entries| entries.next().is_none())
}

fn with_overrides(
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
    Ok(assignment.load_and_validate(overrides, &context.interrupt)?)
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
