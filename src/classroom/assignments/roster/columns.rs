//! Which system a roster is from, and what its columns hold.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::classroom::assignments::definition::Assignment;
use crate::classroom::assignments::lms::class::Class;
use crate::classroom::assignments::lms::file_names::{Origin, is_number};
use crate::classroom::assignments::lms::student_names::squeezed;

pub const NO_HEADER: &str =
    "it needs a header such as name, id or email, and a row for each student";
/// Headers are compared by their letters and digits, in lower case.
const NAME_HEADERS: [&str; 4] = ["student", "fullname", "name", "studentname"];
const GIVEN_NAME_HEADERS: [&str; 3] = ["firstname", "givenname", "first"];
const FAMILY_NAME_HEADERS: [&str; 4] = ["lastname", "surname", "familyname", "last"];
const ID_HEADERS: [&str; 15] = [
    "id",
    "sid",
    "studentid",
    "studentnumber",
    "idnumber",
    "userid",
    "sisuserid",
    "sisloginid",
    "identifier",
    "login",
    "username",
    "netid",
    "githubusername",
    "email",
    "emailaddress",
];
const TEAM_HEADERS: [&str; 3] = ["group", "team", "groupname"];
const GRADE_HEADERS: [&str; 4] = ["grade", "score", "mark", "points"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RosterFormat {
    Canvas,
    Moodle,
    Other,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RosterColumns {
    pub format: RosterFormat,
    /// The columns that together hold a student's name.
    pub names: Vec<usize>,
    /// The columns that hold ids. For Canvas or Moodle, the first holds the id that its export has.
    pub ids: Vec<usize>,
    pub github_login: Option<usize>,
    pub team: Option<usize>,
    /// The column in which Moodle says when the work was last changed.
    pub handed_in_at: Option<usize>,
    /// The column for the marks. It is one past the last column if it is to be added.
    pub grade: usize,
    /// The row and column of the grade's maximum.
    pub points_possible: Option<(usize, usize)>,
    /// The rows that are students.
    pub students: Vec<usize>,
}

impl RosterColumns {
    pub fn find(
        rows: &[Vec<String>],
        grade_column: Option<&str>,
        assignment: &Assignment,
        class: &Class,
    ) -> Result<Self, String> {
        let header: Vec<String> = rows[0].iter().map(|cell| plain(cell)).collect();
        let all = |names: &[&str]| -> Vec<usize> {
            names.iter().filter_map(|name| header.iter().position(|own| own == name)).collect()
        };
        let first = |names: &[&str]| all(names).first().copied();
        let mut filled = rows[1..].iter().filter(|row| !row[0].trim().is_empty());
        let has_participants = filled.all(|row| participant_number(&row[0]).is_some());
        let is_from_moodle = class.submissions.iter().any(|it| it.origin == Origin::Moodle);
        let format = if has_participants && (is_from_moodle || first(&["maximumgrade"]).is_some()) {
            RosterFormat::Moodle
        } else if ["student", "lastname"].contains(&&*header[0])
            && all(&["id", "section"]).len() == 2
        {
            RosterFormat::Canvas
        } else {
            RosterFormat::Other
        };

        let halves = first(&GIVEN_NAME_HEADERS).into_iter().chain(first(&FAMILY_NAME_HEADERS));
        let mut names: Vec<usize> =
            first(&NAME_HEADERS).map_or_else(|| halves.collect(), |it| vec![it]);
        let mut ids = all(&ID_HEADERS);
        let mut team = first(&TEAM_HEADERS);
        if format == RosterFormat::Moodle {
            // Moodle's headers are in the teacher's language, so its columns are recognized by their contents.
            let folders: HashSet<String> =
                class.submissions.iter().map(|it| squeezed(&it.authors[0].name)).collect();
            let identifier = squeezed(&rows[1][0]);
            let is_blind = folders
                .contains(identifier.trim_end_matches(|it: char| it.is_ascii_digit()))
                || header.get(1).is_none_or(|second| second == "status");
            names = if is_blind { Vec::new() } else { vec![1] };
            let names_folders = |&column: &usize| {
                rows[1..].iter().any(|row| folders.contains(&squeezed(&row[column])))
            };
            if team.is_none() && is_from_moodle {
                team = (2..header.len()).find(names_folders);
            }
            ids.insert(0, 0);
        }
        if names.is_empty() && ids.is_empty() {
            return Err(NO_HEADER.to_owned());
        }
        let is_student = |&row: &usize| match format {
            RosterFormat::Canvas => !rows[row][ids[0]].trim().is_empty(),
            _ => names.iter().chain(&ids).any(|&column| !rows[row][column].trim().is_empty()),
        };
        let students: Vec<usize> = (1..rows.len()).filter(is_student).collect();
        let github_login = first(&["githubusername"]);
        let mut columns = Self {
            format,
            names,
            ids,
            github_login,
            team,
            handed_in_at: first(&["lastmodifiedsubmission"]),
            grade: header.len(),
            points_possible: None,
            students,
        };
        columns.grade = match grade_column {
            Some(name) => columns.named_grade(rows, name)?,
            None => columns.likely_grade(rows, assignment)?,
        };
        columns.points_possible = match format {
            RosterFormat::Canvas => {
                (rows.iter().position(|row| row.iter().any(|it| plain(it) == "pointspossible")))
                    .map(|row| (row, columns.grade))
            }
            RosterFormat::Moodle => {
                columns.moodle_maximum(rows).map(|column| (columns.students[0], column))
            }
            RosterFormat::Other => None,
        };
        Ok(columns)
    }

    /// Returns the columns that tell one student's row from another's.
    pub fn identifying(&self) -> Vec<usize> {
        let columns = self.ids.first().into_iter().chain(&self.names);
        columns.copied().collect()
    }

    pub fn name_in(&self, row: &[String]) -> String {
        let name =
            self.names.iter().map(|&column| row[column].trim()).collect::<Vec<_>>().join(" ");
        let mut ids = self.ids.iter().map(|&column| row[column].trim());
        if name.trim().is_empty() {
            ids.find(|id| !id.is_empty()).unwrap_or_default().to_owned()
        } else {
            name
        }
    }

    fn named_grade(&self, rows: &[Vec<String>], name: &str) -> Result<usize, String> {
        let is_named = |header: &str| {
            [header, canvas_title(header).unwrap_or(header)].map(plain).contains(&plain(name))
        };
        match (0..rows[0].len()).filter(|&column| is_named(&rows[0][column])).collect::<Vec<_>>()[..]
        {
            [column] if self.names.contains(&column) || self.ids.contains(&column) => Err(format!(
                "the column {name:?} says who a student is, so it cannot take the marks"
            )),
            [column] => Ok(column),
            [] if self.format == RosterFormat::Other => Ok(rows[0].len()),
            _ => Err(format!(
                "{name:?} is not the name of exactly one of its columns: {:?}",
                rows[0]
            )),
        }
    }

    /// Guesses the column for the marks: one that is named like the assignment, or else the only empty column of marks,
    /// or else a new one. Moodle's worksheet always has a grade column, so none is added to it.
    fn likely_grade(&self, rows: &[Vec<String>], assignment: &Assignment) -> Result<usize, String> {
        let header = &rows[0];
        let stems = assignment.file.files.iter().filter_map(|file| file.file_stem()?.to_str());
        let own_names: Vec<String> = stems.chain([assignment.title()]).map(plain).collect();
        let title_at =
            |column: usize| plain(canvas_title(&header[column]).unwrap_or(&header[column]));
        let columns_where = |test: &dyn Fn(usize) -> bool| {
            (0..header.len()).filter(|&it| test(it)).collect::<Vec<_>>()
        };
        let is_empty = |&column: &usize| {
            self.students.iter().all(|&row| matches!(rows[row][column].trim(), "" | "EX" | "N/A"))
        };
        let possible = match self.format {
            RosterFormat::Canvas => {
                columns_where(&|column| canvas_title(&header[column]).is_some())
            }
            RosterFormat::Moodle => {
                let before_the_maximum = self.moodle_maximum(rows).map(|column| column - 1);
                let found =
                    header.iter().position(|it| plain(it) == "grade").or(before_the_maximum);
                return found.ok_or_else(|| {
                    format!("name the column for the marks with --grade-column, among {header:?}")
                });
            }
            RosterFormat::Other => columns_where(&|column| {
                GRADE_HEADERS.contains(&&*title_at(column)) && is_empty(&column)
            }),
        };
        let named = columns_where(&|column| {
            own_names.contains(&title_at(column)) && !self.ids.contains(&column)
        });
        let empty: Vec<usize> = possible.iter().copied().filter(is_empty).collect();
        match (&named[..], &empty[..], &possible[..]) {
            ([column], ..) | ([], [column], _) => Ok(*column),
            ([], _, []) => Ok(header.len()),
            _ => {
                let titles: Vec<&String> = possible.iter().map(|&column| &header[column]).collect();
                Err(format!("name the column for the marks with --grade-column, among {titles:?}"))
            }
        }
    }

    /// Finds the column of the maximum grade, which has the same number for all students. If several do, the one with
    /// the English header is preferred, and then one whose number has decimals.
    fn moodle_maximum(&self, rows: &[Vec<String>]) -> Option<usize> {
        let first = &rows[*self.students.first()?];
        let is_maximum = |&column: &usize| {
            first[column].splitn(2, ['.', ',']).all(is_number)
                && self.students.iter().all(|&row| rows[row][column] == first[column])
        };
        let likeliness = |&column: &usize| {
            (plain(&rows[0][column]) == "maximumgrade", !is_number(&first[column]))
        };
        (3..first.len()).filter(is_maximum).max_by_key(likeliness)
    }
}

/// Returns `17` for `Participant 17`, in any language.
pub fn participant_number(identifier: &str) -> Option<&str> {
    let number = identifier.trim().trim_start_matches(|it: char| !it.is_ascii_digit());
    let has_a_word = identifier.trim().chars().count() > number.len() + 1;
    if is_number(number) && has_a_word { Some(number) } else { None }
}

/// Returns `Homework 9` for `Homework 9 (4097)`.
fn canvas_title(header: &str) -> Option<&str> {
    let (title, id) = header.trim().strip_suffix(')')?.rsplit_once(" (")?;
    if is_number(id) { Some(title) } else { None }
}

fn plain(header: &str) -> String {
    header.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
