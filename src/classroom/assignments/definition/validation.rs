//! Finds the mistakes in an assignment that would otherwise look like failures of the students.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Assignment, ContestEntry, ExaminerPath, InnerPath, PartEntry};
use crate::classroom::arena::Role;
use crate::classroom::assignments::deadline::LatePenalty;
use crate::classroom::assignments::examiner::Examiner;
use crate::classroom::assignments::manual_columns::{self, is_same_header};
use crate::classroom::assignments::points::Points;
use crate::language::closest;
use crate::process::Command;
use crate::support::interrupt::Interrupt;

const MAX_GAMES: u32 = 1_000_000;

/// Checks an assignment. The error describes its first mistake.
pub fn check(assignment: &Assignment, interrupt: &Interrupt) -> Result<(), String> {
    let file = &assignment.file;
    if file.files.is_empty() || file.parts.is_empty() {
        return Err("an assignment needs at least one of `files` and one of `parts`".to_owned());
    }
    if let Some((both, _)) = assignment.all_provided().find(|(name, _)| file.files.contains(name)) {
        return Err(format!("{} is both handed in and provided", both.display()));
    }
    let is_plain =
        |name: &&String| name.chars().all(|it| it.is_ascii_alphanumeric() || "+-.:=~".contains(it));
    if let Some(odd) = file.packages.iter().find(|name| !is_plain(name)) {
        return Err(format!("{odd:?} is not the name of a package"));
    }
    if let Some(LatePenalty::Points(points)) = file.late_penalty
        && Points::ZERO < points
        && points < Points::ONE
    {
        return Err(format!(
            "a `late_penalty` of {points} may mean points or a share; write the share, as in \"10%\""
        ));
    }
    if file.replace.contains_key("") {
        return Err("`replace` cannot replace an empty text".to_owned());
    }
    for command in assignment.commands() {
        check_command(assignment, command)?;
    }
    let mut names = BTreeSet::new();
    for part in &file.parts {
        let checked = if names.insert(&part.name) {
            check_part(assignment, part, interrupt)
        } else {
            Err("two parts have this name".to_owned())
        };
        checked.map_err(|mistake| format!("in the part {:?}: {mistake}", part.name))?;
    }
    Ok(())
}

/// Refuses a command with a word that looks like the name of one of the assignment's files, but is not one.
fn check_command(assignment: &Assignment, command: &Command) -> Result<(), String> {
    let file = &assignment.file;
    let provided = assignment.all_provided().map(|(name, _)| name);
    let known: Vec<&Path> =
        file.files.iter().chain(provided).chain(&file.words).map(|it| &**it).collect();
    let words = command.arguments().iter().map(|word| word.to_string_lossy().into_owned());
    let own_program =
        if command.find_program() == Ok(None) { Some(command.program()) } else { None };
    for word in words.chain(own_program.clone()) {
        let path = Path::new(word.trim_start_matches('@').trim_start_matches("./"));
        let is_of_a_known_kind =
            path.extension().is_some() && known.iter().any(|it| it.extension() == path.extension());
        let is_never_built = own_program.as_ref() == Some(&word) && file.build.is_empty();
        let is_a_name =
            path.is_relative() && !word.starts_with('-') && !word.contains([' ', '*', '=']);
        if is_a_name
            && (is_of_a_known_kind || is_never_built)
            && !known.iter().any(|it| path.starts_with(it))
        {
            return Err(format!(
                "the command `{command}` names {word}, which is in neither `files` nor `provided`"
            ));
        }
    }
    Ok(())
}

fn check_part(
    assignment: &Assignment,
    part: &PartEntry,
    interrupt: &Interrupt,
) -> Result<(), String> {
    if part.manual.is_some() {
        return check_manual_part(assignment, part);
    }
    if part.tests.iter().all(|test| test.points.is_empty()) && part.contests.is_empty() {
        return Err("it has no test or contest with points, and no `manual`".to_owned());
    }
    let mut parameters = Vec::new();
    for test in &part.tests {
        check_files(assignment, test.files.iter().flatten())?;
        let (ExaminerPath::Grader(name), Examiner::Grader(grader)) =
            (&test.examiner, &assignment.examiners[&test.examiner])
        else {
            continue;
        };
        // When it is asked to run no checks, a grader only reports the names of its checks and parameters.
        let (command, no_checks) = (test.command.clone(), Some(Vec::new()));
        let offered =
            assignment.run_grader(grader, part, command, no_checks, assignment.seed, interrupt);
        let offered = offered.map_err(|error| error.to_string())?;
        let owner = format!("the grader {}", name.display());
        for (name, _) in &test.points {
            expect_among(name, &offered.check_names, &owner, "check")?;
            if offered.check_names.iter().filter(|other| *other == name).count() > 1 {
                return Err(format!("{owner} has two checks {name:?}"));
            }
        }
        parameters.extend(offered.parameter_names);
    }
    for name in part.parameters.keys() {
        expect_among(name, &parameters, "its graders", "parameter")?;
    }
    for contest in &part.contests {
        let checked = check_contest(assignment, contest);
        checked.map_err(|mistake| format!("the contest {:?} {mistake}", contest.name))?;
    }
    Ok(())
}

fn check_manual_part(assignment: &Assignment, part: &PartEntry) -> Result<(), String> {
    let has_other_keys = !part.tests.is_empty()
        || !part.contests.is_empty()
        || !part.parameters.is_empty()
        || part.choice.is_some();
    if has_other_keys {
        return Err("a part with `manual` has only that and its name".to_owned());
    }
    let manual_parts = assignment.file.parts.iter().filter(|other| other.manual.is_some());
    let columns = manual_columns::header(manual_parts.map(|other| other.name.as_str()));
    if columns.iter().filter(|column| is_same_header(column, &part.name)).count() > 1 {
        return Err("another column of manual.csv has this name".to_owned());
    }
    Ok(())
}

fn expect_among(name: &String, known: &[String], owner: &str, kind: &str) -> Result<(), String> {
    if known.contains(name) {
        return Ok(());
    }
    let help = match closest(name, known.iter().map(String::as_str)) {
        Some(near) => format!("did you mean {near:?}?"),
        None => format!("there are {known:?}"),
    };
    Err(format!("{name:?} is no {kind} of {owner}; {help}"))
}

fn check_files<'a>(
    assignment: &Assignment,
    mut needed: impl Iterator<Item = &'a InnerPath>,
) -> Result<(), String> {
    match needed.find(|file| !assignment.file.files.contains(file)) {
        Some(file) => {
            Err(format!("needs {}, which is not in the assignment's `files`", file.display()))
        }
        None => Ok(()),
    }
}

fn check_contest(assignment: &Assignment, contest: &ContestEntry) -> Result<(), String> {
    check_files(assignment, contest.files.iter().flatten().chain(&contest.script))?;
    assignment.game_of(contest).map_err(|error| format!("has no game: {error}"))?;
    let is_finder = contest.role == Role::Finder;
    let mistake = match (contest.full_at, contest.zero_at) {
        _ if contest.command.is_some() == contest.script.is_some() => {
            "needs either `command` or `script`"
        }
        _ if contest.liar && !is_finder => "has a liar, which only a finder can meet",
        _ if contest.games > MAX_GAMES => "has more than the limit of a million games",
        (None, None) if contest.games > 0 || contest.liar => return Ok(()),
        _ if contest.games == 0 => "needs some `games`",
        (Some(full), Some(zero)) if (full - zero).is_normal() && (full < zero) == is_finder => {
            return Ok(());
        }
        _ if is_finder => {
            "needs `full_at` below `zero_at`, since fewer guesses are better for a finder"
        }
        _ => "needs `full_at` above `zero_at`, since more guesses are better for a keeper",
    };
    Err(mistake.to_owned())
}
