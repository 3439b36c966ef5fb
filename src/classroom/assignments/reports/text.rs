//! Marks on a terminal, and as a table.

use super::{SAME_CAUSE, with_one_cause};
use crate::classroom::assignments::lms::gradebook::Gradebook;
use crate::classroom::assignments::marks::{ClassMarks, MarkedCheck, StudentMarks};
use crate::games::dialogues::wording::counted;
use crate::support::printable::{indented, one_line};
use crate::support::table::{Table, never_a_formula};

const FAILURES_SHOWN: usize = 5;

impl ClassMarks {
    pub fn to_csv(&self) -> String {
        self.to_gradebook().to_csv()
    }

    /// Makes the gradebook of a class that has no roster.
    pub(super) fn to_gradebook(&self) -> Gradebook {
        let Table { header, rows } = self.to_table();
        let as_text =
            |row: Vec<String>| row.iter().map(|cell| never_a_formula(one_line(cell))).collect();
        Gradebook {
            opening: String::new(),
            rows: [header].into_iter().chain(rows).map(as_text).collect(),
            delimiter: b',',
            has_byte_order_mark: true,
            key_columns: vec![0, 1],
            grade_column: 2,
        }
    }

    /// Makes a table with a row for each student, and a column for each part.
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

    /// Returns the teacher's summary of the class.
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
        text + listed("Look at these", &self.attention()).as_str()
            + listed("Since the last run", &self.changes).as_str()
    }

    /// Returns a student's feedback, which shows every failure.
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
                    for (index, MarkedCheck { check, score, max_score }) in
                        checks.iter().enumerate()
                    {
                        let mark = if check.has_passed { "ok  " } else { "FAIL" };
                        text += &format!(
                            "  {mark} {} ({score} of {max_score})\n",
                            one_line(&check.name)
                        );
                        let is_repeated = index > 0 && !check.output.is_empty();
                        text += &indented(&indented(if is_repeated {
                            SAME_CAUSE
                        } else {
                            &check.output
                        }));
                    }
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
            + listed("Look at these", &self.remarks).as_str()
            + listed("Since the last run", &self.changes).as_str()
    }

    pub(super) fn terms(&self) -> String {
        let students = counted(self.students.len(), "student", "students");
        format!("{students}, out of {} points, {}", self.max_score, self.seed)
    }

    /// Returns the table without its empty columns, and without the maximum, which the heading has.
    pub(super) fn to_shown_table(&self) -> Table {
        let mut table = self.to_table();
        for column in (1..table.header.len()).rev() {
            if table.header[column] == "max_score"
                || table.rows.iter().all(|row| row[column].is_empty())
            {
                table.header.remove(column);
                for row in &mut table.rows {
                    row.remove(column);
                }
            }
        }
        table
    }
}

/// Lists the lines under a heading. The text is empty if there are no lines.
fn listed(heading: &str, lines: &[String]) -> String {
    let list: String = lines.iter().map(|line| indented(&one_line(line))).collect();
    if list.is_empty() { list } else { format!("\n{heading}:\n{list}") }
}

impl StudentMarks {
    fn remark(&self) -> String {
        let mut remarks = Vec::new();
        if self.is_late {
            remarks.push("late");
        }
        if self.marks.held_for.is_some() {
            remarks.push("no mark");
        }
        remarks.join(", ")
    }
}
