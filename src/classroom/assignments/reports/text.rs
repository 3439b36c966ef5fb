//! Marks on a terminal, and as a table.

use super::feedback::{HomeCommand, SAME_CAUSE, Step, with_one_cause};
use crate::classroom::assignments::lms::gradebook::Gradebook;
use crate::classroom::assignments::marks::{ClassMarks, MarkedCheck, MarkedPart, StudentMarks};
use crate::classroom::assignments::points::Points;
use crate::classroom::assignments::totals::{NOT_YET_MARKED, SchemePart, Total};
use crate::games::dialogues::wording::counted;
use crate::support::printable::{indented, one_line, printable};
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
        let parts = self.scheme.parts.iter().map(|part| part.name.as_str());
        let mut table = Table::new(
            ["name", "id", "score", "max_score"].into_iter().chain(parts).chain(["remark"]),
        );
        let cell = |points: Option<Points>| points.map(|it| it.to_string()).unwrap_or_default();
        for student in &self.students {
            let StudentMarks { name, id, marks, manual, .. } = student;
            let (score, max_score) = (self.total(student).mark(), self.scheme.max_score);
            let first =
                [name.clone(), id.clone().unwrap_or_default(), cell(score), max_score.to_string()];
            let parts = self.scheme.parts.iter().map(|SchemePart { name, .. }| {
                cell(marks.part(name).map(MarkedPart::score).or(manual.parts.get(name).copied()))
            });
            table.rows.push(first.into_iter().chain(parts).chain([self.remark(student)]).collect());
        }
        table
    }

    /// Says why a total is missing, or is not the sum of the parts.
    fn remark(&self, student: &StudentMarks) -> String {
        let mut remarks = Vec::new();
        match self.days_late(student) {
            Some(days @ 1..) => {
                remarks.push(format!("{} late", counted(days as usize, "day", "days")))
            }
            None if student.is_late => remarks.push("late".to_owned()),
            _ => {}
        }
        remarks.extend(student.manual.adjustment.map(|points| format!("adjusted by {points}")));
        match self.total(student) {
            Total::Held => remarks.push("no mark".to_owned()),
            Total::SoFar(points) => {
                remarks.push(format!("{points} so far, the rest {NOT_YET_MARKED}"))
            }
            Total::Final(_) => {}
        }
        remarks.join(", ")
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

    /// Returns the feedback for a single submission that was marked without a class. It shows every failure.
    pub fn to_feedback(&self) -> String {
        let text: String = self.students.iter().map(|it| self.feedback_text(it, None)).collect();
        text + listed("Look at these", &self.remarks).as_str()
            + listed("Since the last run", &self.changes).as_str()
    }

    /// Returns one student's feedback. It holds nothing of any other student.
    pub(super) fn feedback_text(
        &self,
        student: &StudentMarks,
        home: Option<&HomeCommand>,
    ) -> String {
        let (marks, title) = (&student.marks, &self.title);
        let mut text: String = marks.parts.iter().map(|part| part_text(part, home)).collect();
        let steps = self.steps_after_checks(student).into_iter();
        let lines = steps.map(|Step { label, points }| format!("{label}: {points}"));
        text.extend(lines.chain(marks.notes.clone()).map(|line| one_line(&line) + "\n"));
        let max_score = self.scheme.max_score;
        text += &one_line(&match self.total(student) {
            Total::Held => {
                format!("{title} cannot be graded: {}", self.held_for(student).unwrap_or_default())
            }
            Total::SoFar(points) => format!("{title}: {points} of {max_score} so far"),
            Total::Final(points) => format!("{title}: {points} of {max_score}"),
        });
        if !student.manual.comment.is_empty() {
            text += &format!("\n\n{}", printable(&student.manual.comment));
        }
        text + "\n"
    }

    pub(super) fn terms(&self) -> String {
        let students = counted(self.students.len(), "student", "students");
        format!("{students}, out of {} points, {}", self.scheme.max_score, self.seed)
    }

    /// Returns the table without its empty columns, and without `max_score`, which the heading already shows.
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

fn part_text(part: &MarkedPart, home: Option<&HomeCommand>) -> String {
    let mut text = format!("{}: {} of {}\n", one_line(&part.name), part.score(), part.max_score());
    for checks in with_one_cause(part) {
        for (index, marked) in checks.iter().enumerate() {
            let MarkedCheck { check, score, max_score, .. } = marked;
            let mark = if check.has_passed { "ok  " } else { "FAIL" };
            text += &format!("  {mark} {} ({score} of {max_score})\n", one_line(&check.name));
            let is_repeated = index > 0 && !check.output.is_empty();
            text += &indented(&indented(if is_repeated { SAME_CAUSE } else { &check.output }));
            if let Some(command) = home.and_then(|home| home.for_check(part, marked)) {
                text += &indented(&indented(&format!("To see it again: {command}")));
            }
        }
    }
    text
}
