//! Putting the marks of a run among those of earlier runs. It changes only the students that it marked.

use std::collections::{BTreeSet, HashMap};

use super::lms::gradebook::RowKey;
use super::lms::student_names::squeezed;
use super::marks::StudentMarks;
use super::points::Points;
use crate::games::dialogues::wording::counted;

/// Puts the `newer` marks into `class`. A student is recognized by their row of the roster, or else by
/// a name that fits exactly one. Returns a line for each change, and one for the marks that stay.
pub fn merge(class: &mut Vec<StudentMarks>, newer: &[StudentMarks]) -> Vec<String> {
    let earlier_count = class.len();
    let by_row: HashMap<RowKey, usize> =
        class.iter().zip(0..).filter_map(|(it, at)| Some((it.row.clone()?, at))).collect();
    let mut by_name: HashMap<String, BTreeSet<usize>> = HashMap::new();
    for (at, student) in class.iter().enumerate() {
        for name in [&student.name, &student.handed_in_as].into_iter().chain(&student.id) {
            by_name.entry(squeezed(name)).or_default().insert(at);
        }
    }
    let (mut lines, mut replaced) = (Vec::new(), BTreeSet::new());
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
                lines.extend(replace(&mut class[at], student));
            }
            None => {
                if earlier_count > 0 {
                    lines.push(format!(
                        "{} is new, with {}.",
                        student.name,
                        shown(student.marks.score())
                    ));
                }
                class.push(student.clone());
            }
        }
    }
    let kept: Vec<&StudentMarks> =
        (0..earlier_count).filter(|at| !replaced.contains(at)).map(|at| &class[at]).collect();
    if earlier_count > 0 && lines.is_empty() {
        lines.push("No mark has changed.".to_owned());
    }
    if !kept.is_empty() {
        lines.push(format!(
            "Not marked again, and kept: {}.",
            counted(kept.len(), "student", "students")
        ));
    }
    let outdated = kept
        .iter()
        .filter(|student| newer.first().is_some_and(|it| it.terms != student.terms))
        .count();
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

/// Replaces a student's marks, and returns a line if the score changes. It keeps what only the export
/// of the whole class knew: the name, the id, and that the same work was late.
fn replace(earlier: &mut StudentMarks, newer: &StudentMarks) -> Option<String> {
    let (old, new) = (earlier.marks.score(), newer.marks.score());
    let mut student = newer.clone();
    student.page = earlier.page.take();
    student.earlier_scores = std::mem::take(&mut earlier.earlier_scores);
    if old != new
        && let Some(old) = old
    {
        student.earlier_scores.push(old);
    }
    if student.row.is_none() && student.id.is_none() {
        (student.name, student.id) = (earlier.name.clone(), earlier.id.take());
    }
    student.is_late |= earlier.is_late && student.marks.fingerprint == earlier.marks.fingerprint;
    *earlier = student;
    if old == new {
        None
    } else {
        Some(format!("{} had {}, and now has {}.", earlier.name, shown(old), shown(new)))
    }
}

fn shown(score: Option<Points>) -> String {
    score.map_or("no mark".to_owned(), |score| score.to_string())
}
