//! Running checks in each submission, and showing the sheets that come of it.

use rayon::prelude::*;

use super::options::{ClassOptions, Reports, StudentFolder};
use super::workplace::Workplaces;
use crate::cli::{Context, Failure, Outcome, Status};
use crate::process::Command;
use crate::report::{self, Check, Sheet, Table, indented, one_line};

/// Checks the program of each submission, and shows the evidence and then the class's table.
pub fn mark_class(
    submissions: &[StudentFolder],
    command: &Command,
    class: &ClassOptions,
    reports: &Reports,
    context: &Context,
    mark: impl Fn(Command) -> Result<Vec<Check>, Failure> + Sync,
) -> Outcome {
    let workplaces = Workplaces::prepare([command], Some(submissions), class)?;
    let length = submissions.len() as u64;
    let progress = report::progress_bar(context.console.screen(), length, "submissions");
    let mark_one = |submission: &StudentFolder| {
        let checks = match workplaces.place(command.clone(), &submission.folder) {
            Ok((command, _copy)) => mark(command)?,
            Err(error) => vec![Check::new("can be copied", Some(error.to_string()))],
        };
        progress.inc(1);
        Ok(Sheet { name: submission.name.clone(), checks })
    };
    let sheets: Result<Vec<Sheet>, Failure> =
        class.pool()?.install(|| submissions.par_iter().with_max_len(1).map(mark_one).collect());
    drop(progress);
    let sheets = sheets?;
    let table = report::class_table(&sheets);
    reports.write(&table, &sheets, &[])?;

    for sheet in &sheets {
        // One cause often fails many checks, so the first stands for all. The reports have the rest.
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

/// Ends the checking of a single program, whose failures have been shown.
pub fn conclude(sheet: Sheet, reports: &Reports, context: &Context) -> Outcome {
    let sheets = std::slice::from_ref(&sheet);
    reports.write(&report::class_table(sheets), sheets, &[])?;
    context.console.say(&format!("{} passed, {} failed", sheet.passed(), sheet.failed()))?;
    Ok(Status::success_if(sheet.is_flawless()))
}

/// The names of the checks would make the table too wide, so they stand below it.
fn with_numbered_checks(mut table: Table) -> String {
    let mut legend = "\n".to_owned();
    for (number, name) in (1..).zip(&mut table.header[report::FIXED_COLUMNS.len()..]) {
        legend += &format!("{number}: {}\n", one_line(name));
        *name = number.to_string();
    }
    table.to_text() + legend.as_str()
}
