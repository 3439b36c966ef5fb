//! What a teacher should look at before the marks go out.

use std::collections::{BTreeMap, HashMap};

use super::marks::{ClassMarks, StudentMarks};
use super::points::Points;
use super::totals::{ManualMarks, NOT_YET_MARKED, Total};
use crate::games::dialogues::wording::counted;

/// If a class has at least this many students and none has any points, the assignment is probably at fault.
const SUSPICIOUS_ZEROS: usize = 3;

impl ClassMarks {
    /// Returns a line for each thing that a teacher should look at before the marks go out.
    pub(super) fn attention(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let is_zero = |student: &StudentMarks| {
            student.marks.score() == Some(Points::ZERO) && !student.marks.parts.is_empty()
        };
        if self.students.len() >= SUSPICIOUS_ZEROS && self.students.iter().all(is_zero) {
            lines.push("Nobody has any points: try the assignment with --solution.".to_owned());
        }
        for student in &self.students {
            let (name, marks) = (student.label(), &student.marks);
            if let Some(reason) = self.held_for(student) {
                lines.push(format!("{name} has no mark: {reason}."));
            }
            // A zero for the largest part often has one small cause, such as a typing error, which a
            // teacher may want to forgive.
            if let Some(largest) = marks.parts.iter().max_by_key(|part| part.max_score())
                && largest.score() == Points::ZERO
                && marks.notes.is_empty()
            {
                lines.push(format!("{name} has no points for {}.", largest.name));
            }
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

    /// Flags the students who share a name, and adds remarks on copied code, late work and doubtful totals. The
    /// teacher's sheet must have been read first.
    pub fn note_what_needs_attention(&mut self) {
        let mut counts: HashMap<String, usize> = HashMap::new();
        for student in &self.students {
            *counts.entry(student.name.clone()).or_default() += 1;
        }
        for student in &mut self.students {
            student.has_namesake = counts[&student.name] > 1;
        }
        self.remarks.extend([self.copies(), self.lateness(), self.doubtful_totals()].concat());
    }

    /// Returns a line for each group of students whose files differ only in comments, spacing and names.
    fn copies(&self) -> Vec<String> {
        let mut owners: BTreeMap<(&str, u64), Vec<String>> = BTreeMap::new();
        for student in self.one_for_each_submission() {
            let code = student.marks.code.iter();
            for (file, shape) in code.filter_map(|it| Some((&it.name, it.shape?))) {
                owners.entry((file, shape)).or_default().push(student.label());
            }
        }
        let mut shared: BTreeMap<Vec<String>, Vec<&str>> = BTreeMap::new();
        for ((file, _), names) in owners.into_iter().filter(|(_, names)| names.len() > 1) {
            shared.entry(names).or_default().push(file);
        }
        let line = |(names, files): (Vec<String>, Vec<&str>)| {
            let (names, files) = (names.join("; "), files.join(", "));
            format!("The same {files}, but for comments, spacing and names: {names}.")
        };
        shared.into_iter().map(line).collect()
    }

    fn lateness(&self) -> Vec<String> {
        let (deadline, mut lines) = (self.scheme.deadline, Vec::new());
        let has_times = self.students.iter().any(|student| student.handed_in_at.is_some());
        if deadline.due.is_some() && !has_times {
            lines.push(
                "The export has no times, so late days come only from manual.csv.".to_owned(),
            );
        }
        for student in &self.students {
            let name = student.label();
            match (student.manual.days_late, deadline.days_late(student.handed_in_at)) {
                (None, None) if student.is_late => lines.push(format!(
                    "{name} is late, but the export does not say by how much; enter days_late in manual.csv."
                )),
                (None, None) if deadline.due.is_some() && has_times => lines.push(format!(
                    "{name}'s work has no time, or an extension; enter days_late in manual.csv."
                )),
                (Some(entered), Some(exported)) if entered != exported => lines.push(format!(
                    "{name} has {entered} for days_late in manual.csv, which counts; the export says {exported}."
                )),
                _ => {}
            }
            if let Some(days) = self.days_late(student).filter(|&it| it > deadline.allowed_days)
                && deadline.daily_penalty.is_none()
            {
                let days = counted(days as usize, "day", "days");
                lines.push(format!(
                    "{name} is {days} late, and the assignment has no late_penalty."
                ));
            }
        }
        lines
    }

    fn doubtful_totals(&self) -> Vec<String> {
        let (max_score, mut lines, mut incomplete) = (self.scheme.max_score, Vec::new(), 0);
        for student in &self.students {
            if student.has_new_code && student.manual != ManualMarks::default() {
                lines.push(format!(
                    "{} has handed in new code, and their row in manual.csv still counts.",
                    student.label()
                ));
            }
            match self.total(student) {
                Total::SoFar(_) => incomplete += 1,
                Total::Final(points) if points > max_score => lines.push(format!(
                    "{} has {points}, which is more than the {max_score} that an LMS expects.",
                    student.label()
                )),
                Total::Final(_) | Total::Held => {}
            }
        }
        let is_outdated =
            |it: &&StudentMarks| it.terms != self.terms && self.held_for(it).is_none();
        if let outdated @ 1.. = self.students.iter().filter(is_outdated).count() {
            lines.push(format!(
                "For {}, the marks come from another form of the assignment, or another seed; give their work to --submissions again.",
                counted(outdated, "student", "students")
            ));
        }
        if incomplete > 0 {
            lines.push(format!(
                "For {}, a part is {NOT_YET_MARKED}, so the gradebook has no total; enter it in manual.csv, in the folder of --out.",
                counted(incomplete, "student", "students")
            ));
        }
        lines
    }
}
