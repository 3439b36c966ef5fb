//! Formats passed and failed checks as a class's table, as JUnit XML and as Gradescope's results.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::support::printable::{one_line, printable};
use crate::support::table::Table;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    pub has_passed: bool,
    /// The evidence of a failure, or a remark on a pass.
    pub output: String,
}

impl Check {
    pub fn new(name: impl Into<String>, evidence: Option<String>) -> Self {
        let has_passed = evidence.is_none();
        Self { name: name.into(), has_passed, output: evidence.unwrap_or_default() }
    }
}

/// The checks of one program.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sheet {
    pub name: String,
    pub checks: Vec<Check>,
}

impl Sheet {
    pub fn passed(&self) -> usize {
        self.checks.iter().filter(|check| check.has_passed).count()
    }

    pub fn failed(&self) -> usize {
        self.checks.len() - self.passed()
    }

    pub fn is_flawless(&self) -> bool {
        self.failed() == 0 && self.passed() > 0
    }
}

/// A column of Gradescope's leaderboard.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Score {
    pub name: String,
    pub value: serde_json::Number,
    pub is_less_better: bool,
}

/// The columns of [`class_table`] that come before the checks.
pub const FIXED_COLUMNS: [&str; 3] = ["submission", "passed", "failed"];

/// Returns a table with a row for each sheet, and a column for each check.
pub fn class_table(sheets: &[Sheet]) -> Table {
    let names = sheets.iter().map(|sheet| &sheet.checks).max_by_key(|checks| checks.len());
    let names: Vec<&str> = names.into_iter().flatten().map(|check| check.name.as_str()).collect();
    let mut table = Table::new(FIXED_COLUMNS.iter().chain(&names).copied());
    for sheet in sheets {
        let mut checks: Vec<&Check> = sheet.checks.iter().collect();
        let marks = names.iter().map(|&name| {
            let found = checks.iter().position(|check| check.name == name);
            found.map_or("", |at| if checks.remove(at).has_passed { "ok" } else { "FAIL" })
        });
        let counts = [sheet.name.clone(), sheet.passed().to_string(), sheet.failed().to_string()];
        table.rows.push(counts.into_iter().chain(marks.map(Into::into)).collect());
    }
    table
}

pub fn junit(sheets: &[Sheet]) -> String {
    let mut report = Report::new("guesswork");
    for sheet in sheets {
        let mut suite = TestSuite::new(one_line(&sheet.name));
        suite.add_test_cases(sheet.checks.iter().map(|check| test_case(sheet, check)));
        report.add_test_suite(suite);
    }
    report.to_string().expect("writing to memory cannot fail")
}

fn test_case(sheet: &Sheet, check: &Check) -> TestCase {
    let output = printable(&check.output);
    let mut case = TestCase::new(one_line(&check.name), TestCaseStatus::success());
    case.set_classname(one_line(&sheet.name));
    if !check.has_passed {
        case.status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        let message = output.lines().map(str::trim).collect::<Vec<_>>().join("; ");
        case.status.set_message(message).set_description(output);
    } else if !output.is_empty() {
        case.set_system_out(output);
    }
    case
}

/// Returns Gradescope's results as JSON. Each check is worth one point.
pub fn gradescope(sheets: &[Sheet], leaderboard: &[Score]) -> String {
    let tests = sheets.iter().flat_map(|sheet| {
        let prefix = if sheets.len() > 1 { format!("{}: ", sheet.name) } else { String::new() };
        sheet.checks.iter().map(move |check| {
            gradescope_test(
                &format!("{prefix}{}", check.name),
                check,
                u8::from(check.has_passed),
                1,
            )
        })
    });
    let leaderboard = leaderboard.iter().map(gradescope_column);
    let results = json!({
        "tests": tests.collect::<Vec<_>>(),
        "leaderboard": leaderboard.collect::<Vec<_>>(),
    });
    format!("{results:#}\n")
}

pub fn gradescope_test<N: Serialize>(name: &str, check: &Check, score: N, max_score: N) -> Value {
    json!({
        "name": one_line(name),
        "name_format": "text",
        "score": score,
        "max_score": max_score,
        "status": if check.has_passed { "passed" } else { "failed" },
        "output": printable(&check.output),
        "output_format": "text",
    })
}

pub fn gradescope_column(score: &Score) -> Value {
    let order = if score.is_less_better { "asc" } else { "desc" };
    json!({ "name": one_line(&score.name), "value": score.value, "order": order })
}
