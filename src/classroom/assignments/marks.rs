//! The marks of a check, a part, a submission and a class.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::deadline::Moment;
use super::definition::Assignment;
use super::lms::class::{Author, Class};
use super::lms::file_names::FeedbackName;
use super::lms::gradebook::RowKey;
use super::points::Points;
use super::source::SourceFile;
use super::totals::{ManualMarks, MarkScheme, Total};
use crate::classroom::arena::PublicResult;
use crate::report::Check;
use crate::support::chance::Seed;
use crate::support::digest::digest;

/// An alias is a number of five digits.
const ALIASES: std::ops::Range<u64> = 10_000..100_000;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MarkedCheck {
    pub check: Check,
    pub score: Points,
    pub max_score: Points,
    /// The value of `--seed` with which the check makes the same random choices again. It is `None` if the check needs
    /// no seed, or if the seed must stay private.
    pub seed: Option<Seed>,
}

impl MarkedCheck {
    /// Gives all the points to a check that has passed, and none to one that has failed.
    pub fn new(check: Check, max_score: Points) -> Self {
        let score = if check.has_passed { max_score } else { Points::ZERO };
        Self { score, max_score, check, seed: None }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MarkedPart {
    pub name: String,
    pub checks: Vec<MarkedCheck>,
    /// The result in each ranked contest, with the contest's index in the assignment.
    pub standings: Vec<(usize, PublicResult)>,
}

impl MarkedPart {
    /// Returns a check's name with this part's name before it, to tell it from other parts' checks.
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
    /// The parts that count. There are none if the work is held.
    pub parts: Vec<MarkedPart>,
    /// The reason why the work is held, which means that it gets no mark until a person has looked at it.
    pub held_for: Option<String>,
    pub notes: Vec<String>,
    /// A digest of the student's name and code. The alias is derived from it, so that the alias is the same in each run
    /// and no classmate can work it out.
    pub(super) fingerprint: u64,
    /// A digest of the work and of the conditions under which it was marked. A later run that gets
    /// the same digest reuses these marks.
    pub(super) made_from: Option<u64>,
    #[serde(default)]
    pub(super) code: Vec<SourceFile>,
}

impl Marks {
    /// Adds up the points of the checks.
    pub fn score(&self) -> Option<Points> {
        if self.held_for.is_some() {
            return None;
        }
        Some(self.parts.iter().map(MarkedPart::score).sum())
    }

    pub(super) fn code_digest(&self) -> Option<u64> {
        let texts: Vec<&[u8]> = self.code.iter().map(|file| file.text.as_bytes()).collect();
        if texts.is_empty() { None } else { Some(digest(&texts)) }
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
    /// Whether the export says that the work is late, without saying by how much.
    pub is_late: bool,
    pub(super) handed_in_at: Option<Moment>,
    pub marks: Marks,
    /// The teacher's entries for this student, which are read from `manual.csv` on each run.
    #[serde(skip)]
    pub(super) manual: ManualMarks,
    /// Whether this run has replaced the student's code from an earlier run with different code.
    #[serde(skip)]
    pub(super) has_new_code: bool,
    /// Whether the submission's match with the roster is ambiguous. Such a submission must not replace the work of any
    /// student on the roster.
    #[serde(skip)]
    pub(super) is_in_doubt: bool,
    #[serde(skip)]
    pub(super) has_namesake: bool,
    /// The digests of the code that a resubmission has replaced.
    #[serde(default)]
    pub(super) replaced_code: Vec<u64>,
    /// The student's name on the leaderboards, if they are on one.
    pub alias: Option<String>,
    /// The name in the export, which may be a team's.
    pub(super) handed_in_as: String,
    /// The student's row of the roster.
    pub(super) row: Option<RowKey>,
    /// The fingerprint that the assignment had when this student was marked.
    pub(super) terms: u64,
    /// The total that the last run wrote.
    pub(super) last_total: Option<Total>,
    /// The totals that earlier runs gave. If the roster has one of these as the mark, the teacher did not enter it, so
    /// it may be overwritten.
    pub(super) earlier_scores: Vec<Points>,
    /// The student's page of feedback, within the folder of `--out`.
    pub(super) page: Option<String>,
    pub(super) feedback_name: Option<FeedbackName>,
}

impl StudentMarks {
    /// Returns the name for a line of a list, with the id if another student has that name too.
    pub(super) fn label(&self) -> String {
        match &self.id {
            Some(id) if self.has_namesake => format!("{} ({id})", self.name),
            _ => self.name.clone(),
        }
    }
}

#[derive(Clone)]
pub struct ClassMarks {
    pub(super) title: String,
    pub(super) seed: Seed,
    /// The fingerprint of the assignment.
    pub(super) terms: u64,
    pub(super) scheme: MarkScheme,
    pub(super) students: Vec<StudentMarks>,
    /// A line for each thing that belongs to no student, or to nobody on the roster, with the reason.
    pub(super) unplaced: Vec<String>,
    /// The students on the roster who have handed in nothing.
    pub(super) absent: Vec<String>,
    /// Other things that the teacher should look at.
    pub(super) remarks: Vec<String>,
    /// What differs from the earlier marks in the folder of `--out`.
    pub(super) changes: Vec<String>,
}

impl ClassMarks {
    /// Makes the marks of a class. `marks` has one item for each of the class's submissions, in the same order.
    pub(super) fn new(assignment: &Assignment, class: &Class, marks: Vec<Marks>) -> Self {
        let (terms, mut taken) = (assignment.fingerprint, HashSet::new());
        let mut students = Vec::new();
        for (handed_in, marks) in class.submissions.iter().zip(marks) {
            // Every submission reserves an alias number, but only one that is in a ranked contest gets an alias.
            let number = take_alias_number(marks.fingerprint, &mut taken);
            let is_ranked = marks.parts.iter().any(|part| !part.standings.is_empty());
            let number = if is_ranked { number } else { None };
            students.extend(handed_in.authors.iter().map(|Author { name, id, .. }| StudentMarks {
                name: name.clone(),
                id: id.clone(),
                is_late: handed_in.is_late,
                handed_in_at: handed_in.time,
                manual: ManualMarks::default(),
                has_new_code: false,
                is_in_doubt: false,
                has_namesake: false,
                replaced_code: Vec::new(),
                marks: marks.clone(),
                alias: number.map(|number| format!("player {number}")),
                handed_in_as: name.clone(),
                row: None,
                terms,
                last_total: None,
                earlier_scores: Vec::new(),
                page: None,
                feedback_name: handed_in.feedback_name.clone(),
            }));
        }
        Self {
            title: assignment.title().to_owned(),
            seed: assignment.seed,
            terms,
            scheme: MarkScheme::of(assignment),
            students,
            unplaced: class.unplaced.clone(),
            absent: Vec::new(),
            remarks: Vec::new(),
            changes: Vec::new(),
        }
    }

    /// Lists the class's students without marks, so that the roster and `manual.csv` can be checked
    /// before the marking starts.
    pub fn unmarked(assignment: &Assignment, class: &Class) -> Self {
        Self::new(assignment, class, vec![Marks::default(); class.submissions.len()])
    }

    /// Checks whether each check that counts has passed.
    pub fn is_flawless(&self) -> bool {
        self.students.iter().all(|StudentMarks { marks, .. }| {
            marks.held_for.is_none() && marks.checks().all(|(_, marked)| marked.check.has_passed)
        })
    }

    /// Returns one student for each submission. The first member of a team stands for it.
    pub(super) fn one_for_each_submission(&self) -> impl Iterator<Item = &StudentMarks> {
        let mut seen = HashSet::new();
        self.students.iter().filter(move |student| seen.insert(student.marks.fingerprint))
    }

    /// Returns the number of days by which the work is late. A number in `manual.csv` overrides the export's time, so
    /// that the teacher can grant an extension.
    pub(super) fn days_late(&self, student: &StudentMarks) -> Option<u32> {
        student.manual.days_late.or(self.scheme.deadline.days_late(student.handed_in_at))
    }

    /// Returns the reason why the student's mark is held back until a person has acted, or `None` if it is not.
    pub(super) fn held_for<'a>(&self, student: &'a StudentMarks) -> Option<&'a str> {
        let parts = student.marks.parts.iter().map(|part| (part.name.as_str(), part.max_score()));
        let is_outdated = student.terms != self.terms && !self.scheme.has_exactly(parts);
        match &student.marks.held_for {
            Some(reason) => Some(reason),
            None if is_outdated => Some(
                "the assignment has other points than when the work was marked; give it to --submissions again",
            ),
            None => None,
        }
    }

    pub(super) fn total(&self, student: &StudentMarks) -> Total {
        if self.held_for(student).is_some() {
            return Total::Held;
        }
        let days_late = self.days_late(student).unwrap_or(0);
        self.scheme.total(student.marks.score().unwrap_or_default(), &student.manual, days_late)
    }

    /// Returns the checks that anybody failed, the most often failed first.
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

/// Takes the first free number, counting up from the one that `fingerprint` picks, and then from the least.
fn take_alias_number(fingerprint: u64, taken: &mut HashSet<u64>) -> Option<u64> {
    let first = ALIASES.start + fingerprint % (ALIASES.end - ALIASES.start);
    (first..ALIASES.end).chain(ALIASES.start..first).find(|&number| taken.insert(number))
}

#[derive(Debug)]
pub struct FailureCount {
    pub check: String,
    pub failed: usize,
    /// The number of students for whom the check counts.
    pub of: usize,
}
