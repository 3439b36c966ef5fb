//! The marks of a check, a part, a submission and a class.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::class::{Author, Class, HandedIn};
use super::definition::Assignment;
use super::gradebook::RowKey;
use super::points::Points;
use crate::classroom::arena::PublicResult;
use crate::report::Check;
use crate::support::chance::Seed;

/// An alias is a number of five digits.
const ALIASES: std::ops::Range<u64> = 10_000..100_000;
/// With so many submissions and no points, the fault is more likely the teacher's.
const SUSPICIOUS_ZEROS: usize = 3;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MarkedCheck {
    pub check: Check,
    pub score: Points,
    pub max_score: Points,
}

impl MarkedCheck {
    /// With all the points or none.
    pub fn new(check: Check, max_score: Points) -> Self {
        Self { score: if check.has_passed { max_score } else { Points::ZERO }, max_score, check }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MarkedPart {
    pub name: String,
    pub checks: Vec<MarkedCheck>,
    /// In each contest that ranks, by its index among the assignment's.
    pub standings: Vec<(usize, PublicResult)>,
}

impl MarkedPart {
    /// That of one of its checks, among those of all parts.
    pub fn full_name(&self, marked: &MarkedCheck) -> String {
        let (prefix, name) = (format!("{}: ", self.name), &marked.check.name);
        if self.name.is_empty() || name.starts_with(&prefix) {
            name.clone()
        } else {
            prefix + name.as_str()
        }
    }

    pub fn score(&self) -> Points {
        self.checks.iter().map(|check| check.score).sum()
    }

    pub fn max_score(&self) -> Points {
        self.checks.iter().map(|check| check.max_score).sum()
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Marks {
    /// Those that count. There are none if the work is held.
    pub parts: Vec<MarkedPart>,
    /// Why the work has no mark until a person has looked at it.
    pub held_for: Option<String>,
    pub notes: Vec<String>,
    /// Follows from the work itself, so that an alias stays the same and no classmate can work it out.
    pub(super) fingerprint: u64,
}

impl Marks {
    pub fn score(&self) -> Option<Points> {
        self.held_for.is_none().then(|| self.parts.iter().map(MarkedPart::score).sum())
    }

    pub fn checks(&self) -> impl Iterator<Item = (&MarkedPart, &MarkedCheck)> {
        self.parts.iter().flat_map(|part| part.checks.iter().map(move |check| (part, check)))
    }

    pub fn part(&self, name: &str) -> Option<&MarkedPart> {
        self.parts.iter().find(|part| part.name == name)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StudentMarks {
    pub name: String,
    pub id: Option<String>,
    pub is_late: bool,
    pub marks: Marks,
    /// On the leaderboard, if they are on one.
    pub alias: Option<String>,
    /// The name in the export, which may be a team's.
    pub(super) handed_in_as: String,
    /// Their row of the roster.
    pub(super) row: Option<RowKey>,
    /// The fingerprint of the assignment that they were marked by.
    pub(super) terms: u64,
    /// What earlier runs gave them. A roster that has one of these did not get it from the teacher.
    pub(super) earlier_scores: Vec<Points>,
    /// Their page of feedback, within the folder of `--out`.
    pub(super) page: Option<String>,
}

#[derive(Clone)]
pub struct ClassMarks {
    pub(super) title: String,
    pub(super) seed: Seed,
    pub(super) max_score: Points,
    pub(super) part_names: Vec<String>,
    pub(super) students: Vec<StudentMarks>,
    /// What belongs to no student, or to none of the roster, each with the reason.
    pub(super) unplaced: Vec<String>,
    /// Those of the roster who have handed in nothing.
    pub(super) absent: Vec<String>,
    /// More for the teacher to look at.
    pub(super) remarks: Vec<String>,
    /// What differs from the earlier marks in the folder of `--out`.
    pub(super) changes: Vec<String>,
}

impl ClassMarks {
    /// `marks` are those of the class's submissions, in order.
    pub(super) fn new(assignment: &Assignment, class: &Class, marks: Vec<Marks>) -> Self {
        let (terms, mut taken) = (assignment.fingerprint(), HashSet::new());
        let mut students = Vec::new();
        for (HandedIn { authors, is_late, .. }, marks) in class.submissions.iter().zip(marks) {
            let count = ALIASES.end - ALIASES.start;
            let first = marks.fingerprint % count;
            let mut numbers = (first..ALIASES.end).map(|number| ALIASES.start + number);
            let is_ranked = marks.parts.iter().any(|part| !part.standings.is_empty());
            let number = numbers.find(|&number| taken.insert(number)).filter(|_| is_ranked);
            students.extend(authors.iter().map(|Author { name, id, .. }| StudentMarks {
                name: name.clone(),
                id: id.clone(),
                is_late: *is_late,
                marks: marks.clone(),
                alias: number.map(|number| format!("player {number}")),
                handed_in_as: name.clone(),
                row: None,
                terms,
                earlier_scores: Vec::new(),
                page: None,
            }));
        }
        Self {
            title: assignment.title().to_owned(),
            seed: assignment.seed,
            max_score: assignment.max_score(),
            part_names: assignment.file.parts.iter().map(|part| part.name.clone()).collect(),
            students,
            unplaced: class.unplaced.clone(),
            absent: Vec::new(),
            remarks: Vec::new(),
            changes: Vec::new(),
        }
    }

    /// Whether each check that counts has passed.
    pub fn is_flawless(&self) -> bool {
        self.students.iter().all(|StudentMarks { marks, .. }| {
            marks.held_for.is_none() && marks.checks().all(|(_, marked)| marked.check.has_passed)
        })
    }

    /// What a teacher should look at before the marks go out, a line for each.
    pub(super) fn attention(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let is_zero = |student: &StudentMarks| student.marks.score() == Some(Points::ZERO);
        if self.students.len() >= SUSPICIOUS_ZEROS && self.students.iter().all(is_zero) {
            lines
                .push("Nobody has any points: try the assignment on your own solution.".to_owned());
        }
        for StudentMarks { name, marks, .. } in &self.students {
            lines.extend(
                marks.held_for.iter().map(|reason| format!("{name} has no mark: {reason}.")),
            );
            // That is often one small cause, such as a typing error, which a teacher may want to forgive.
            let largest = marks.parts.iter().max_by_key(|part| part.max_score());
            let lost =
                largest.filter(|part| part.score() == Points::ZERO && marks.notes.is_empty());
            lines.extend(lost.map(|part| format!("{name} has no points for {}.", part.name)));
            lines.extend(marks.notes.iter().map(|note| format!("{name}: {note}")));
        }
        lines.extend_from_slice(&self.remarks);
        lines.extend(self.unplaced.iter().map(|line| format!("{line}.")));
        lines.extend(
            self.absent
                .iter()
                .map(|name| format!("{name} is on the roster, and has no submission.")),
        );
        lines
    }

    /// The checks that anybody failed, the most often failed first.
    pub(super) fn failures(&self) -> Vec<FailureCount> {
        let mut counts: Vec<FailureCount> = Vec::new();
        let mut places = HashMap::new();
        for (part, marked) in self.students.iter().flat_map(|student| student.marks.checks()) {
            let place = *places.entry((&part.name, &marked.check.name)).or_insert_with(|| {
                counts.push(FailureCount { check: part.full_name(marked), failed: 0, of: 0 });
                counts.len() - 1
            });
            counts[place].of += 1;
            counts[place].failed += usize::from(!marked.check.has_passed);
        }
        counts.retain(|count| count.failed > 0);
        counts.sort_by_key(|count| std::cmp::Reverse(count.failed));
        counts
    }
}

#[derive(Debug)]
pub struct FailureCount {
    pub check: String,
    pub failed: usize,
    /// The students for whom the check counts.
    pub of: usize,
}
