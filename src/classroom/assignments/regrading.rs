//! Putting the marks of a run among those of earlier runs. It changes only the students that it marked.

use std::collections::{BTreeSet, HashMap};

use super::lms::gradebook::RowKey;
use super::lms::student_names::squeezed;
use super::marks::{ClassMarks, StudentMarks};
use super::totals::Total;
use crate::games::dialogues::wording::counted;

/// Puts the `newer` marks into `class`. A student is recognized by their row of the roster, or else by
/// a name that fits exactly one. Returns the place of each in `class`.
pub fn merge(class: &mut Vec<StudentMarks>, newer: &[StudentMarks]) -> Vec<usize> {
    let by_row: HashMap<RowKey, usize> =
        class.iter().zip(0..).filter_map(|(it, at)| Some((it.row.clone()?, at))).collect();
    let mut by_name: HashMap<String, BTreeSet<usize>> = HashMap::new();
    for (at, student) in class.iter().enumerate() {
        for name in [&student.name, &student.handed_in_as].into_iter().chain(&student.id) {
            by_name.entry(squeezed(name)).or_default().insert(at);
        }
    }
    let (mut places, mut replaced) = (Vec::new(), BTreeSet::new());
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
        if possible.len() > 1 {
            possible.retain(|&at| class[at].handed_in_as == student.handed_in_as);
        }
        let only = if let [only] = possible[..] { Some(only) } else { None };
        match student.row.as_ref().and_then(|row| by_row.get(row).copied()).or(only) {
            Some(at) => {
                replaced.insert(at);
                replace(&mut class[at], student);
                places.push(at);
            }
            None => {
                places.push(class.len());
                class.push(student.clone());
            }
        }
    }
    places
}

/// Notes each student's total for the next run. Returns a line for each total that has changed, and one for the students
/// who are not at the `places` of this run.
pub fn note_changes(class: &mut ClassMarks, places: &[usize]) -> Vec<String> {
    let totals: Vec<Total> = class.students.iter().map(|student| class.total(student)).collect();
    let is_first_run = class.students.iter().all(|student| student.last_total.is_none());
    let mut lines = Vec::new();
    for (student, new) in class.students.iter_mut().zip(totals) {
        match student.last_total.replace(new) {
            Some(old) if old != new => {
                student.earlier_scores.extend(old.mark());
                lines.push(format!("{} had {old}, and now has {new}.", student.name));
            }
            None if !is_first_run => lines.push(format!("{} is new, with {new}.", student.name)),
            _ => {}
        }
    }
    if !is_first_run && lines.is_empty() {
        lines.push("No mark has changed.".to_owned());
    }
    let places: BTreeSet<&usize> = places.iter().collect();
    let kept: Vec<&StudentMarks> = class
        .students
        .iter()
        .enumerate()
        .filter(|(at, _)| !places.contains(at))
        .map(|(_, it)| it)
        .collect();
    if !kept.is_empty() {
        let students = counted(kept.len(), "student", "students");
        lines.push(format!("Not marked again, and kept: {students}."));
    }
    let outdated = kept.iter().filter(|student| student.terms != class.terms).count();
    if outdated > 0 {
        lines.push(format!(
            "Of those, {outdated} had another form of the assignment, or another seed."
        ));
    }
    lines
}

/// Checks whether two namesakes may be the same student, going by their rows of the roster and ids.
fn may_be_same_student(earlier: &StudentMarks, newer: &StudentMarks) -> bool {
    let has_two_rows = earlier.row.is_some() && newer.row.is_some() && earlier.row != newer.row;
    let has_two_ids = earlier.id.is_some() && newer.id.is_some() && earlier.id != newer.id;
    !has_two_rows
        && (!has_two_ids
            || (earlier.handed_in_as == newer.handed_in_as && earlier.name != newer.name))
}

/// Replaces a student's marks. It keeps what only the export of the whole class knew: the name, the id, where the
/// feedback goes, and when the same work was handed in.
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
    student.has_new_code = student.marks.code != earlier.marks.code;
    if !student.has_new_code {
        student.is_late |= earlier.is_late;
        student.handed_in_at = student.handed_in_at.or(earlier.handed_in_at);
    }
    *earlier = student;
}
