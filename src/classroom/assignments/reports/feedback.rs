//! The content that a student's feedback page and plain-text feedback have in common.

use crate::classroom::assignments::marks::{ClassMarks, MarkedCheck, MarkedPart, StudentMarks};
use crate::classroom::assignments::points::Points;
use crate::classroom::assignments::totals::NOT_YET_MARKED;
use crate::games::dialogues::wording::counted;
use crate::process::Command;

/// This text replaces the evidence of a failed check when the check before it has the same evidence.
pub const SAME_CAUSE: &str = "For the same reason.";

/// Groups neighbouring checks that fail with the same evidence, as all do after a failed build, so that
/// the evidence is shown once, under the first.
pub fn with_one_cause(part: &MarkedPart) -> impl Iterator<Item = &[MarkedCheck]> {
    part.checks.chunk_by(|one, next| !one.check.has_passed && one.check.output == next.check.output)
}

/// The command with which a student runs the assignment on their own work.
#[derive(Debug, Clone)]
pub struct HomeCommand {
    /// The arguments after `guesswork`, such as `grade` and `ruby-homework`.
    pub arguments: Vec<String>,
}

impl HomeCommand {
    /// Returns the command that reproduces a failed check, or `None` if the check has passed.
    pub(super) fn for_check(&self, part: &MarkedPart, marked: &MarkedCheck) -> Option<String> {
        if marked.check.has_passed {
            return None;
        }
        let seed = marked.seed.iter().flat_map(|seed| ["--seed".to_owned(), seed.0.to_string()]);
        let part = ["--part".to_owned(), part.name.clone()];
        Some(Command::guesswork(self.arguments.iter().cloned().chain(part).chain(seed)).to_string())
    }
}

/// One line of the sum that gives a student's total.
pub struct Step {
    pub label: String,
    pub points: String,
}

impl ClassMarks {
    /// Returns the lines of the sum that come after the checks: the manual parts, the adjustment, and the late days.
    pub(super) fn steps_after_checks(&self, student: &StudentMarks) -> Vec<Step> {
        let mut steps = Vec::new();
        for (name, most) in self.scheme.manual_parts() {
            let points = match student.manual.parts.get(name) {
                Some(mark) => format!("{mark} of {most}"),
                None => format!("{NOT_YET_MARKED}, of {most}"),
            };
            steps.push(Step { label: name.to_owned(), points });
        }
        if let Some(adjustment) = student.manual.adjustment {
            steps.push(Step { label: "adjustment".to_owned(), points: adjustment.to_string() });
        }
        if let Some(days @ 1..) = self.days_late(student) {
            let deadline = self.scheme.deadline;
            let mut label = format!("{} late", counted(days as usize, "day", "days"));
            if deadline.allowed_days > 0 {
                label += &format!(", with {} allowed", deadline.allowed_days);
            }
            let points = match deadline.penalty(days) {
                Points::ZERO => "no cost".to_owned(),
                penalty => format!("-{penalty}"),
            };
            steps.push(Step { label, points });
        }
        steps
    }
}
