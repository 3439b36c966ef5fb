//! Merges the marks of a run with those of earlier runs. A run changes only the students that it has marked.

use std::collections::{BTreeSet, HashMap};

use super::lms::gradebook::RowKey;
use super::lms::student_names::squeezed;
use super::marks::{ClassMarks, StudentMarks};
use super::totals::Total;
use crate::games::dialogues::wording::counted;

/// The outcome of [`merge`], as indexes into the list of the whole class.
#[derive(Debug, Default)]
pub struct Merged {
    /// The students whose marks are those of this run.
    pub places: Vec<usize>,
    /// The students who keep their earlier marks, because this run was given code that they had already replaced.
    pub given_older_code: Vec<usize>,
}

/// Merges the `newer` marks into `class`. A student is recognized by their row of the roster, or else by a name that
/// fits exactly one student.
pub fn merge(class: &mut Vec<StudentMarks>, newer: &[StudentMarks]) -> Merged {
    let by_row: HashMap<RowKey, usize> =
        class.iter().zip(0..).filter_map(|(it, at)| Some((it.row.clone()?, at))).collect();
    let mut by_name: HashMap<String, BTreeSet<usize>> = HashMap::new();
    for (at, student) in class.iter().enumerate() {
        for name in [&student.name, &student.handed_in_as].into_iter().chain(&student.id) {
            by_name.entry(squeezed(name)).or_default().insert(at);
        }
    }
    let (mut merged, mut replaced) = (Merged::default(), BTreeSet::new());
    for student in newer {
        let namesakes =
            [&student.name, &student.handed_in_as].map(|name| by_name.get(&squeezed(name)));
        let namesakes: BTreeSet<usize> =
            namesakes.into_iter().flatten().flatten().copied().collect();
        let mut possible: Vec<usize> = namesakes
            .difference(&replaced)
            .copied()
            .filter(|&at| may_be_same_student(&class[at], student))
            .collect();
        let has_same_id = |&at: &usize| student.id.is_some() && class[at].id == student.id;
        if possible.iter().any(has_same_id) {
            possible.retain(has_same_id);
        }
        if possible.len() > 1 {
            possible.retain(|&at| class[at].handed_in_as == student.handed_in_as);
        }
        let only = if let [only] = possible[..] { Some(only) } else { None };
        match student.row.as_ref().and_then(|row| by_row.get(row).copied()).or(only) {
            Some(at) => {
                replaced.insert(at);
                if student
                    .marks
                    .code_digest()
                    .is_some_and(|it| class[at].replaced_code.contains(&it))
                {
                    merged.given_older_code.push(at);
                } else {
                    replace(&mut class[at], student);
                    merged.places.push(at);
                }
            }
            None => {
                merged.places.push(class.len());
                class.push(student.clone());
            }
        }
    }
    merged
}

/// Checks whether `name` is what the roster or an export calls a student, or their id.
pub fn is_known_as(student: &StudentMarks, name: &str) -> bool {
    let mut own_names = [&student.name, &student.handed_in_as].into_iter().chain(&student.id);
    own_names.any(|own| squeezed(own) == squeezed(name))
}

/// Records each student's total for the next run to compare with. Returns a line for each total that has changed, and a
/// line that counts the students whom this run has not marked.
pub fn note_changes(class: &mut ClassMarks, merged: &Merged) -> Vec<String> {
    let totals: Vec<Total> = class.students.iter().map(|student| class.total(student)).collect();
    let is_first_run = class.students.iter().all(|student| student.last_total.is_none());
    let mut lines = Vec::new();
    for (student, new) in class.students.iter_mut().zip(totals) {
        match student.last_total.replace(new) {
            Some(old) if old != new => {
                student.earlier_scores.extend(old.mark());
                lines.push(format!("{} had {old}, and now has {new}.", student.label()));
            }
            None if !is_first_run => lines.push(format!("{} is new, with {new}.", student.label())),
            _ => {}
        }
    }
    if !is_first_run && lines.is_empty() {
        lines.push("No mark has changed.".to_owned());
    }
    for &at in &merged.given_older_code {
        let name = class.students[at].label();
        lines.push(format!("{name} keeps their resubmission; this run has their earlier code."));
    }
    if let kept @ 1.. = class.students.len() - merged.places.len() {
        lines
            .push(format!("Not marked again, and kept: {}.", counted(kept, "student", "students")));
    }
    lines
}

/// Checks whether two students of the same name may be one person, judging by their rows of the roster and their ids.
fn may_be_same_student(earlier: &StudentMarks, newer: &StudentMarks) -> bool {
    let has_two_rows = earlier.row.is_some() && newer.row.is_some() && earlier.row != newer.row;
    if has_two_rows || (earlier.row.is_some() && newer.is_in_doubt) {
        return false;
    }
    let has_two_ids = earlier.id.is_some() && newer.id.is_some() && earlier.id != newer.id;
    // Once a roster lists a team's members, the first member replaces the team's entry, although their ids differ.
    let is_of_that_team = earlier.handed_in_as == newer.handed_in_as
        && earlier.name != newer.name
        && newer.feedback_name == earlier.feedback_name;
    !has_two_ids || is_of_that_team
}

/// Replaces a student's earlier marks with newer ones. Details that the newer run may lack are kept: the name, the id,
/// the feedback's file name and, if the code is unchanged, the time at which it was handed in.
fn replace(earlier: &mut StudentMarks, newer: &StudentMarks) {
    let mut student = newer.clone();
    student.page = earlier.page.take();
    student.feedback_name = student.feedback_name.or(earlier.feedback_name.take());
    student.last_total = earlier.last_total;
    student.earlier_scores = std::mem::take(&mut earlier.earlier_scores);
    if student.row.is_none() && student.id.is_none() {
        (student.name, student.id) = (earlier.name.clone(), earlier.id.take());
    } else if student.row.is_some() && student.row == earlier.row {
        student.id = earlier.id.take().or(student.id);
    }
    student.row = student.row.or(earlier.row.take());
    student.replaced_code = std::mem::take(&mut earlier.replaced_code);
    student.has_new_code = student.marks.code_digest() != earlier.marks.code_digest();
    if student.has_new_code && student.marks.code_digest().is_some() {
        student.replaced_code.extend(earlier.marks.code_digest());
    }
    if !student.has_new_code {
        student.is_late |= earlier.is_late;
        student.handed_in_at = student.handed_in_at.or(earlier.handed_in_at);
    }
    *earlier = student;
}
