//! Trying an assignment on the teacher's own solution, before any student is marked by it.

use std::collections::BTreeSet;
use std::path::Path;

use super::definition::ExaminerPath;
use super::lms::class::HandedIn;
use super::marker::Marker;
use super::marking::{MarkingError, Setting};
use super::marks::Marks;
use crate::support::files::FileError;
use crate::support::printable::{indented, one_line};

/// The solution is marked with this many seeds, of which the first is the class's.
pub const SOLUTION_SEEDS: usize = 5;

/// The recordings are replayed with this many seeds that are not theirs.
const OTHER_SEEDS: usize = 2;

#[derive(Debug, thiserror::Error)]
pub enum SolutionError {
    #[error(transparent)]
    Marking(#[from] MarkingError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error("the solution does not earn full marks with seed {number} of {SOLUTION_SEEDS}, so nobody was marked\n{}", .failures.trim_end())]
    Fails { number: usize, failures: String },
}

impl Marker<'_> {
    /// Makes sure that the solution passes each check. Returns the checks that it passes only with the seed of their
    /// recording, and so only because it draws its random numbers as it does.
    pub fn try_solution(&self, folder: &Path) -> Result<BTreeSet<String>, SolutionError> {
        folder.metadata().map_err(FileError::reading(folder))?;
        let (solution, own) = (HandedIn::of_folder(folder), &self.setting);
        let other_seed = |number: usize| own.with_seed(own.seed.branch(&format!("trial {number}")));
        for number in 1..=SOLUTION_SEEDS {
            let marks = if number == 1 {
                own.mark(&solution)?
            } else {
                other_seed(number)?.mark(&solution)?
            };
            let failures = failures_in(&marks);
            if !failures.is_empty() {
                return Err(SolutionError::Fails { number, failures });
            }
        }
        let mut tied_to_seed = BTreeSet::new();
        if own.assignment.tests().any(|test| matches!(test.examiner, ExaminerPath::Transcript(_))) {
            // These seeds have passed above, so only the recordings can fail now.
            for number in (2..=SOLUTION_SEEDS).take(OTHER_SEEDS) {
                let marks = Setting { uses_recorded_seeds: false, ..other_seed(number)? }
                    .mark(&solution)?;
                let failed = marks.checks().filter(|(_, marked)| !marked.check.has_passed);
                tied_to_seed.extend(failed.map(|(part, marked)| part.full_name(marked)));
            }
        }
        Ok(tied_to_seed)
    }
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
