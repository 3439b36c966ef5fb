//! The page for each student, and the one for the class.

use super::feedback::{HomeCommand, SAME_CAUSE, Step, with_one_cause};
use crate::classroom::assignments::marks::{
    ClassMarks, FailureCount, MarkedCheck, MarkedPart, StudentMarks,
};
use crate::classroom::assignments::source::SourceFile;
use crate::classroom::assignments::totals::Total;
use crate::report::{escaped, page};

const FAILURES_SHOWN: usize = 15;

impl ClassMarks {
    /// Makes a student's page. It holds nothing of any other student, so it can be sent as it is.
    pub(super) fn feedback_page(&self, student: &StudentMarks, home: &HomeCommand) -> String {
        let marks = &student.marks;
        let max_score = self.scheme.max_score;
        let total = match self.total(student) {
            Total::Held => {
                format!("No mark yet: {}.", escaped(self.held_for(student).unwrap_or_default()))
            }
            Total::SoFar(points) => format!("<b>{points}</b> of {max_score} points so far"),
            Total::Final(points) => format!("<b>{points}</b> of {max_score} points"),
        };
        let comment = match student.manual.comment.as_str() {
            "" => String::new(),
            comment => format!("<pre class=\"comment\">{}</pre>\n", escaped(comment)),
        };
        let alias =
            student.alias.iter().map(|alias| format!("On the leaderboard you are {alias}."));
        let notes: String = marks
            .notes
            .iter()
            .cloned()
            .chain(alias)
            .map(|note| format!("<p>{}</p>\n", escaped(&note)))
            .collect();
        let body = format!(
            "<h1>{}</h1>\n<p>{}</p>\n<div class=\"mark\">{total}</div>\n{comment}{notes}{}{}{}",
            escaped(&student.name),
            escaped(&self.title),
            self.sum_table(student),
            marks.parts.iter().map(|part| part_section(part, home)).collect::<String>(),
            marks.code.iter().map(code_section).collect::<String>()
        );
        page(&format!("{}: {}", self.title, student.name), &body)
    }

    /// Makes the table that shows how the student's total adds up.
    fn sum_table(&self, student: &StudentMarks) -> String {
        let total = self.total(student);
        if total == Total::Held {
            return String::new();
        }
        let of_checks = student.marks.parts.iter().map(|part| Step {
            label: part.name.clone(),
            points: format!("{} of {}", part.score(), part.max_score()),
        });
        let last = Step { label: "total".to_owned(), points: total.to_string() };
        let row = |Step { label, points }| {
            format!(
                "<tr><td class=\"check\">{}</td><td class=\"points\">{points}</td></tr>\n",
                escaped(&label)
            )
        };
        let rows: String =
            of_checks.chain(self.steps_after_checks(student)).chain([last]).map(row).collect();
        format!("<table class=\"sum\">\n{rows}</table>\n")
    }

    pub(super) fn class_page(&self, leaderboard: Option<&str>) -> String {
        let link = match leaderboard {
            Some(link) => format!(" <a href=\"{link}\">The leaderboard</a> has only aliases."),
            None => String::new(),
        };
        let mut body = format!(
            "<h1>{}</h1>\n<p>{}{link}</p>\n",
            escaped(&self.title),
            escaped(&self.figures())
        );
        let attention: String =
            self.attention().iter().map(|line| format!("<li>{}</li>\n", escaped(line))).collect();
        if !attention.is_empty() {
            body += &format!("<h2>Look at these</h2>\n<ul>\n{attention}</ul>\n");
        }
        let failures: String =
            self.failures().iter().take(FAILURES_SHOWN).map(failure_row).collect();
        if !failures.is_empty() {
            body += &format!("<h2>Most often failed</h2>\n<table>\n{failures}</table>\n");
        }

        let table = self.to_shown_table();
        let cells = |tag: &str, texts: &[String]| -> String {
            texts
                .iter()
                .map(|text| format!("<{tag} class=\"points\">{}</{tag}>", escaped(text)))
                .collect()
        };
        body += &format!(
            "<h2>Students</h2>\n<table>\n<tr><th>name</th>{}</tr>\n",
            cells("th", &table.header[1..])
        );
        for (row, student) in table.rows.iter().zip(&self.students) {
            let link = student.page.as_deref().unwrap_or_default();
            let alias = student
                .alias
                .as_ref()
                .map(|alias| format!(" <small>{alias}</small>"))
                .unwrap_or_default();
            let name = format!("<a href=\"{}\">{}</a>{alias}", escaped(link), escaped(&row[0]));
            body += &format!("<tr><td class=\"name\">{name}</td>{}</tr>\n", cells("td", &row[1..]));
        }
        page(&self.title, &(body + "</table>\n"))
    }

    fn figures(&self) -> String {
        let mut scores: Vec<f64> =
            self.students.iter().filter_map(|it| Some(self.total(it).so_far()?.to_f64())).collect();
        scores.sort_by(f64::total_cmp);
        let (count, terms) = (scores.len(), self.terms());
        if count == 0 {
            return format!("{terms}.");
        }
        let (mean, median) = (
            scores.iter().sum::<f64>() / count as f64,
            scores[(count - 1) / 2].midpoint(scores[count / 2]),
        );
        let is_final = self.students.iter().all(|it| !matches!(self.total(it), Total::SoFar(_)));
        let label = if is_final { "Mean" } else { "So far, mean" };
        format!(
            "{terms}. {label} {mean:.1}, median {median:.1}, from {} to {}.",
            scores[0],
            scores[count - 1]
        )
    }
}

fn part_section(part: &MarkedPart, home: &HomeCommand) -> String {
    let mut rows = String::new();
    for checks in with_one_cause(part) {
        for (index, marked) in checks.iter().enumerate() {
            let MarkedCheck { check, score, max_score, .. } = marked;
            let (class, status) = match (check.has_passed, score.to_f64() > 0.0) {
                (true, _) => ("ok", "ok"),
                (_, true) => ("ok", "partly"),
                _ => ("failed", "failed"),
            };
            rows += &format!(
                "<tr class=\"{class}\"><td class=\"status\">{status}</td><td class=\"check\">{}</td>\
                 <td class=\"points\">{score} of {max_score}</td></tr>\n",
                escaped(&check.name)
            );
            if !check.output.is_empty() || !check.has_passed {
                let output = if index == 0 { &check.output } else { SAME_CAUSE };
                let again = home.for_check(part, marked).map(|command| {
                    format!("<small>To see it again: <code>{}</code></small>", escaped(&command))
                });
                let (evidence, again) = (evidence(output), again.unwrap_or_default());
                rows += &format!("<tr><td></td><td colspan=\"2\">{evidence}{again}</td></tr>\n");
            }
        }
    }
    format!(
        "<h2>{}: {} of {}</h2>\n<table>\n{rows}</table>\n",
        escaped(&part.name),
        part.score(),
        part.max_score()
    )
}

/// Shows one file of the student's code. The style sheet numbers its lines, so that a teacher's
/// comment can refer to them.
fn code_section(SourceFile { name, text, is_cut, .. }: &SourceFile) -> String {
    let line = |line: &str| format!("<span>{}</span>\n", escaped(&line.replace('\t', "    ")));
    let lines: String = text.lines().map(line).collect();
    let rest = if *is_cut { "<p>The rest is too long to show.</p>\n" } else { "" };
    format!("<h2>{}</h2>\n<pre class=\"screen code\">{lines}</pre>\n{rest}", escaped(name))
}

/// Turns a check's output into HTML. Lines that start with a bar quote the program's screen.
fn evidence(output: &str) -> String {
    let lines: Vec<&str> = output.lines().collect();
    let block = |lines: &[&str]| {
        let texts: Vec<&str> =
            lines.iter().map(|line| line.strip_prefix("| ").unwrap_or(line)).collect();
        let class = if lines[0].starts_with("| ") { "screen" } else { "rule" };
        format!("<pre class=\"{class}\">{}</pre>", escaped(&texts.join("\n")))
    };
    lines.chunk_by(|one, next| one.starts_with("| ") == next.starts_with("| ")).map(block).collect()
}

fn failure_row(FailureCount { check, failed, of }: &FailureCount) -> String {
    format!(
        "<tr><td class=\"check\">{}</td><td class=\"points\">{failed} of {of}</td>\
         <td><div class=\"share\"><i style=\"width:{}%\"></i></div></td></tr>\n",
        escaped(check),
        (failed * 100).div_ceil(*of)
    )
}
