//! Marks for other programs: as JSON, as JUnit's sheets, and as Gradescope's results.

use serde::Serialize;
use serde_json::json;

use super::feedback::HomeCommand;
use crate::classroom::arena::Role;
use crate::classroom::assignments::marks::{
    ClassMarks, MarkedCheck, MarkedPart, Marks, StudentMarks,
};
use crate::classroom::assignments::points::Points;
use crate::classroom::assignments::totals::Adjustment;
use crate::report::{Check, Score, Sheet, gradescope_column, gradescope_test};
use crate::support::printable::printable;

#[derive(Serialize)]
struct JsonClass<'a> {
    title: &'a str,
    seed: u64,
    students: Vec<JsonStudent<'a>>,
    unplaced: &'a [String],
    absent: &'a [String],
    remarks: &'a [String],
    changes: &'a [String],
}

#[derive(Serialize)]
struct JsonStudent<'a> {
    name: &'a str,
    id: Option<&'a str>,
    score: Option<Points>,
    score_so_far: Option<Points>,
    max_score: Points,
    late: bool,
    days_late: Option<u32>,
    late_penalty: Points,
    adjustment: Option<f64>,
    comment: &'a str,
    held_for: Option<&'a str>,
    notes: &'a [String],
    alias: Option<&'a str>,
    parts: Vec<JsonPart<'a>>,
}

#[derive(Serialize)]
struct JsonPart<'a> {
    name: &'a str,
    score: Option<Points>,
    max_score: Points,
    checks: Vec<JsonCheck<'a>>,
}

#[derive(Serialize)]
struct JsonCheck<'a> {
    name: &'a str,
    passed: bool,
    score: Points,
    max_score: Points,
    output: String,
    command: Option<String>,
}

impl<'a> JsonPart<'a> {
    fn of(part: &'a MarkedPart, home: &HomeCommand) -> Self {
        let check = |marked: &'a MarkedCheck| JsonCheck {
            name: &marked.check.name,
            passed: marked.check.has_passed,
            score: marked.score,
            max_score: marked.max_score,
            output: printable(&marked.check.output),
            command: home.for_check(part, marked),
        };
        let checks = part.checks.iter().map(check).collect();
        Self { name: &part.name, score: Some(part.score()), max_score: part.max_score(), checks }
    }
}

impl ClassMarks {
    fn json_student<'a>(
        &'a self,
        student: &'a StudentMarks,
        home: &HomeCommand,
    ) -> JsonStudent<'a> {
        let StudentMarks { marks, manual, .. } = student;
        let (total, days_late) = (self.total(student), self.days_late(student));
        let manual_parts = self.scheme.manual_parts().map(|(name, max_score)| JsonPart {
            name,
            score: manual.parts.get(name).copied(),
            max_score,
            checks: Vec::new(),
        });
        JsonStudent {
            name: &student.name,
            id: student.id.as_deref(),
            score: total.mark(),
            score_so_far: total.so_far(),
            max_score: self.scheme.max_score,
            late: days_late.map_or(student.is_late, |days| days > 0),
            days_late,
            late_penalty: self.scheme.deadline.penalty(days_late.unwrap_or(0)),
            adjustment: manual.adjustment.map(|adjustment| match adjustment {
                Adjustment::Add(points) => points.to_f64(),
                Adjustment::Subtract(points) => -points.to_f64(),
            }),
            comment: &manual.comment,
            held_for: self.held_for(student),
            notes: &marks.notes,
            alias: student.alias.as_deref(),
            parts: marks
                .parts
                .iter()
                .map(|part| JsonPart::of(part, home))
                .chain(manual_parts)
                .collect(),
        }
    }

    pub fn to_json(&self, home: &HomeCommand) -> String {
        let students = self.students.iter().map(|student| self.json_student(student, home));
        let Self { title, seed, unplaced, absent, remarks, changes, .. } = self;
        let class = JsonClass {
            title,
            seed: seed.0,
            students: students.collect(),
            unplaced,
            absent,
            remarks,
            changes,
        };
        serde_json::to_string(&class).expect("all keys are strings") + "\n"
    }

    pub fn to_sheets(&self) -> Vec<Sheet> {
        let sheet = |StudentMarks { name, marks, .. }: &StudentMarks| {
            let checks = marks.checks().map(|(part, marked)| Check {
                name: part.full_name(marked),
                ..marked.check.clone()
            });
            let held = marks
                .held_for
                .iter()
                .map(|reason| Check::new("can be graded", Some(reason.clone())));
            Sheet { name: name.clone(), checks: checks.chain(held).collect() }
        };
        self.students.iter().map(sheet).collect()
    }

    /// Returns Gradescope's results for the first student, who on Gradescope is the only one. The results have only the
    /// points of the checks, since Gradescope handles manual marks and late days itself. They show no seeds, since
    /// students can resubmit there.
    pub fn to_gradescope(&self) -> String {
        let marks = &self.students[0].marks;
        let test = |(part, marked): (&MarkedPart, &MarkedCheck)| {
            gradescope_test(&part.full_name(marked), &marked.check, marked.score, marked.max_score)
        };
        let held = marks
            .held_for
            .iter()
            .map(|reason| format!("This cannot be graded: {reason}. Hand it in again."));
        let results = json!({
            "score": marks.score().unwrap_or_default(),
            "output": printable(&held.chain(marks.notes.clone()).collect::<Vec<_>>().join("\n")),
            "output_format": "text",
            "tests": marks.checks().map(test).collect::<Vec<_>>(),
            "leaderboard": means(marks).iter().map(gradescope_column).collect::<Vec<_>>(),
        });
        format!("{results:#}\n")
    }
}

fn means(marks: &Marks) -> Vec<Score> {
    let standings =
        marks.parts.iter().flat_map(|part| part.standings.iter().map(move |(_, it)| (part, it)));
    let means = standings.filter_map(|(part, standing)| {
        let value =
            serde_json::Number::from_f64((standing.games.as_ref()?.mean() * 1e3).round() / 1e3)?;
        let name = format!("{}: guesses per game", part.name);
        Some(Score { name, value, is_less_better: standing.role == Role::Finder })
    });
    means.collect()
}
