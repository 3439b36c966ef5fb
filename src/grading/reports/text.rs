//! Marks on a terminal, and as a table.

use super::with_one_cause;
use crate::dialogues::wording::counted;
use crate::grading::marks::{ClassMarks, MarkedCheck, StudentMarks};
use crate::report::{BYTE_ORDER_MARK, Table, indented, one_line};

const FAILURES_SHOWN: usize = 5;

impl ClassMarks {
    pub fn to_csv(&self) -> String {
        BYTE_ORDER_MARK.to_owned() + self.to_table().to_csv().as_str()
    }

    /// A row for each student, and a column for each part.
    fn to_table(&self) -> Table {
        let parts = self.part_names.iter().map(String::as_str);
        let mut table = Table::new(
            ["name", "id", "score", "max_score"].into_iter().chain(parts).chain(["remark"]),
        );
        for student in &self.students {
            let StudentMarks { name, id, marks, .. } = student;
            let score = marks.score().map(|score| score.to_string()).unwrap_or_default();
            let first =
                [name.clone(), id.clone().unwrap_or_default(), score, self.max_score.to_string()];
            let parts = self.part_names.iter().map(|name| {
                marks.part(name).map(|part| part.score().to_string()).unwrap_or_default()
            });
            table.rows.push(first.into_iter().chain(parts).chain([student.remark()]).collect());
        }
        table
    }

    /// For the teacher.
    pub fn to_summary(&self) -> String {
        let mut text = format!(
            "{}\n\n{}",
            one_line(&format!("{}: {}", self.title, self.terms())),
            self.to_shown_table().to_text()
        );
        let failures = self.failures();
        if !failures.is_empty() {
            text += "\nMost often failed:\n";
        }
        for count in failures.iter().take(FAILURES_SHOWN) {
            text +=
                &indented(&one_line(&format!("{} of {}  {}", count.failed, count.of, count.check)));
        }
        let attention = self.attention();
        if !attention.is_empty() {
            text += "\nLook at these:\n";
        }
        attention.iter().fold(text, |text, line| text + indented(&one_line(line)).as_str())
    }

    /// For a student, with every failure.
    pub fn to_feedback(&self) -> String {
        let mut text = String::new();
        for StudentMarks { marks, .. } in &self.students {
            for part in &marks.parts {
                text += &format!(
                    "{}: {} of {}\n",
                    one_line(&part.name),
                    part.score(),
                    part.max_score()
                );
                for checks in with_one_cause(part) {
                    for MarkedCheck { check, score, max_score } in checks {
                        let mark = if check.has_passed { "ok  " } else { "FAIL" };
                        text += &format!(
                            "  {mark} {} ({score} of {max_score})\n",
                            one_line(&check.name)
                        );
                    }
                    text += &indented(&indented(&checks[0].check.output));
                }
            }
            text.extend(marks.notes.iter().map(|note| one_line(note) + "\n"));
            text += &one_line(&match &marks.held_for {
                Some(reason) => format!("{} cannot be graded: {reason}", self.title),
                None => format!(
                    "{}: {} of {}",
                    self.title,
                    marks.score().unwrap_or_default(),
                    self.max_score
                ),
            });
        }
        text + "\n"
    }

    pub(super) fn terms(&self) -> String {
        let students = counted(self.students.len(), "student", "students");
        format!("{students}, out of {} points, seed {}", self.max_score, self.seed)
    }

    /// Without the maximum, which the heading has, and without empty columns.
    pub(super) fn to_shown_table(&self) -> Table {
        let mut table = self.to_table();
        for column in (1..table.header.len()).rev() {
            if table.header[column] == "max_score"
                || table.rows.iter().all(|row| row[column].is_empty())
            {
                table
                    .rows
                    .iter_mut()
                    .chain([&mut table.header])
                    .for_each(|row| drop(row.remove(column)));
            }
        }
        table
    }
}

impl StudentMarks {
    fn remark(&self) -> String {
        let remarks = [(self.is_late, "late"), (self.marks.held_for.is_some(), "no mark")];
        remarks
            .iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, remark)| *remark)
            .collect::<Vec<_>>()
            .join(", ")
    }
}
