//! Marks a class, and shows the results of a single grader or of transcripts.

use std::path::PathBuf;
use std::time::Duration;

use super::options::{ClassOptions, Reports, StudentFolder};
use super::workplace::Workplaces;
use crate::classroom::assignments::{
    Assignment, Class, ClassMarks, Examiner, HandedIn, Marker, Overrides, OwnDictionary,
};
use crate::cli::{Context, Failure, Outcome, Status, words};
use crate::games::rules::Dictionary;
use crate::process::Command;
use crate::report::{self, Sheet};
use crate::support::chance::Seed;
use crate::support::files;
use crate::support::printable::{indented, one_line};
use crate::support::table::Table;

/// What `grade GRADER` and `test` run in each student's folder.
pub struct Examination {
    pub examiner: Examiner,
    pub command: Command,
    pub seed: Seed,
    pub timeout: Duration,
}

/// Marks the class with a progress bar, on the number of threads that the options give.
pub fn mark(
    marker: &Marker<'_>,
    students: &Class,
    class: &ClassOptions,
    context: &Context,
) -> Result<ClassMarks, Failure> {
    let count = students.submissions.len() as u64;
    let progress = report::progress_bar(context.console.screen(), count, "submissions");
    Ok(class.pool()?.install(|| marker.mark(students, &progress))?)
}

pub fn read_dictionary(path: PathBuf, context: &Context) -> Result<OwnDictionary, Failure> {
    let words = Dictionary::new(words::read(&path, context)?.words);
    Ok(OwnDictionary { words, bytes: files::read_bytes(&path, files::MAX_TEXT_BYTES)?, path })
}

/// Marks the class as if the examination were an assignment. Shows each student's first failed check, and then the
/// class's table.
pub fn examine_class(
    Examination { examiner, command, seed, timeout }: Examination,
    submissions: &[StudentFolder],
    class: &ClassOptions,
    reports: &Reports,
    context: &Context,
) -> Outcome {
    let sandbox = Workplaces::prepare([&command], Some(submissions), class)?.sandbox;
    let list = context.settings.words.clone();
    let overrides = Overrides {
        seed,
        timeout: Some(timeout),
        memory_mib: Some(class.memory_mib()),
        dictionary: list.map(|path| read_dictionary(path, context)).transpose()?,
    };
    let assignment = Assignment::of_examiner(examiner, command, overrides);
    let marker = Marker::new(&assignment, sandbox, None, &context.interrupt)?;
    let handed_in = |it: &StudentFolder| HandedIn::of_student(it.name.clone(), &it.folder);
    let students = Class::of(submissions.iter().map(handed_in).collect());
    let sheets = mark(&marker, &students, class, context)?.to_sheets();
    let table = report::class_table(&sheets);
    reports.write(&table, &sheets, &[])?;

    for sheet in &sheets {
        // One cause often fails many checks, so only the first failure is shown. The reports have the rest.
        if let Some(check) = sheet.checks.iter().find(|check| !check.has_passed) {
            let name = one_line(&format!("{}: {}", sheet.name, check.name));
            context.console.say(&format!("FAIL {name}\n{}", indented(&check.output)))?;
        }
    }
    context.console.write(&with_numbered_checks(table))?;
    let flawless = sheets.iter().filter(|sheet| sheet.is_flawless()).count();
    context.console.say(&format!("\n{flawless} passed, {} failed", sheets.len() - flawless))?;
    Ok(Status::success_if(flawless == sheets.len()))
}

/// Writes the reports and prints the totals for a single program. The caller has already shown its failures.
pub fn conclude(sheet: Sheet, reports: &Reports, context: &Context) -> Outcome {
    let sheets = std::slice::from_ref(&sheet);
    reports.write(&report::class_table(sheets), sheets, &[])?;
    context.console.say(&format!("{} passed, {} failed", sheet.passed(), sheet.failed()))?;
    Ok(Status::success_if(sheet.is_flawless()))
}

/// Formats the table with a number in place of each check's name, and a legend below it. The names would make the table
/// too wide.
fn with_numbered_checks(mut table: Table) -> String {
    let mut legend = "\n".to_owned();
    for (number, name) in (1..).zip(&mut table.header[report::FIXED_COLUMNS.len()..]) {
        legend += &format!("{number}: {}\n", one_line(name));
        *name = number.to_string();
    }
    table.to_text() + legend.as_str()
}
