//! Trying an assignment on the teacher's own solution, before any student is marked by it.

use std::collections::BTreeSet;
use std::path::Path;

use tempfile::TempDir;

use super::definition::{Assignment, ExaminerPath};
use super::lms::class::HandedIn;
use super::marker::Marker;
use super::marking::mark;
use super::marks::Marks;
use super::setting::{MarkingError, Setting};
use crate::process::{Allowance, CopyError, copy_tree, temporary_folder, visible_files};
use crate::support::printable::{indented, one_line};

/// The solution is marked with this many seeds. The first is the seed that the class is marked with.
pub const SOLUTION_SEEDS: usize = 5;

/// The transcripts are also replayed with this many seeds other than their recorded ones.
const OTHER_SEEDS: usize = 2;

#[derive(Debug, thiserror::Error)]
pub enum SolutionError {
    #[error(transparent)]
    Marking(#[from] MarkingError),
    #[error("cannot copy the solution: {0}")]
    Copy(#[from] CopyError),
    #[error("the solution does not earn full marks with seed {number} of {SOLUTION_SEEDS}, so nobody was marked\n{}", .failures.trim_end())]
    Fails { number: usize, failures: String },
}

impl Marker<'_> {
    /// Makes sure that the solution passes each check. Returns the checks that it passes only with a transcript's
    /// recorded seed. Those checks depend on the exact way in which the solution draws its random numbers.
    pub fn try_solution(&self, folder: &Path) -> Result<BTreeSet<String>, SolutionError> {
        let own = &self.setting;
        let code = code_alone(folder, own.assignment)?;
        let solution = HandedIn::of_student("the solution".to_owned(), code.path());
        let other_seed = |number: usize| own.with_seed(own.seed.branch(&format!("trial {number}")));
        for number in 1..=SOLUTION_SEEDS {
            let marks = if number == 1 {
                mark(own, &solution)?
            } else {
                mark(&other_seed(number)?, &solution)?
            };
            let failures = failures_in(&marks);
            if !failures.is_empty() {
                return Err(SolutionError::Fails { number, failures });
            }
        }
        let mut tied_to_seed = BTreeSet::new();
        if own.assignment.tests().any(|test| matches!(test.examiner, ExaminerPath::Transcript(_))) {
            // The solution has passed with these seeds above, so only a transcript that loses its
            // recorded seed can fail.
            for number in (2..=SOLUTION_SEEDS).take(OTHER_SEEDS) {
                let setting = Setting { uses_recorded_seeds: false, ..other_seed(number)? };
                let marks = mark(&setting, &solution)?;
                let failed = marks.checks().filter(|(_, marked)| !marked.check.has_passed);
                tied_to_seed.extend(failed.map(|(part, marked)| part.full_name(marked)));
            }
        }
        Ok(tied_to_seed)
    }
}

/// Copies only the files with an extension that students hand in. A word list or a compiled class that was left in the
/// solution's folder would hide that the assignment neither provides nor builds it.
fn code_alone(folder: &Path, assignment: &Assignment) -> Result<TempDir, CopyError> {
    let (copy, mut allowance) = (temporary_folder()?, Allowance::ONE_SUBMISSION);
    for file in visible_files(folder) {
        let file = file?;
        if assignment.is_code(&file) {
            let within = file.strip_prefix(folder).expect("the walk starts there");
            let within = if file == folder {
                Path::new(file.file_name().unwrap_or_default())
            } else {
                within
            };
            copy_tree(&file, &copy.path().join(within), &mut allowance)?;
        }
    }
    Ok(copy)
}

fn failures_in(marks: &Marks) -> String {
    let mut text: String = marks.held_for.iter().map(|reason| indented(reason)).collect();
    for (part, marked) in marks.checks().filter(|(_, marked)| !marked.check.has_passed) {
        text += &format!(
            "FAIL {}\n{}",
            one_line(&part.full_name(marked)),
            indented(&marked.check.output)
        );
    }
    text
}
