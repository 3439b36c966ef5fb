//! Matches each submission with its rows of a roster. A submission whose match is in doubt gets no row.

use std::collections::{BTreeSet, HashMap};

use super::columns::{RosterColumns, RosterFormat, participant_number};
use crate::classroom::assignments::lms::class::{Author, Class};
use crate::classroom::assignments::lms::file_names::{Origin, is_number};
use crate::classroom::assignments::lms::student_names::{spellings, squeezed};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RosterMatch {
    Student(usize),
    Team(Vec<usize>),
    /// Canvas exports a group's work under the group's name and the id of one member.
    OneOfAGroup(usize),
    Refused(Doubt),
}

/// Why a submission belongs to no row. Each message is printed after the student's name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Doubt {
    #[error("is not on the roster")]
    Unknown,
    #[error("fits several rows of the roster")]
    SeveralRows,
    #[error("fits the same row of the roster as another submission")]
    SameRow,
    #[error("fits the roster's {0} in one way, and {1} in another")]
    Disagreement(String, String),
}

impl RosterMatch {
    pub fn rows(&self) -> &[usize] {
        match self {
            Self::Student(row) | Self::OneOfAGroup(row) => std::slice::from_ref(row),
            Self::Team(rows) => rows,
            Self::Refused(_) => &[],
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum StudentKey {
    /// A number that means something only within Canvas or Moodle.
    LmsId(String),
    Id(String),
    GithubLogin(String),
    Name(String),
    Team(String),
}

type Rows = BTreeSet<usize>;

struct Index<'a> {
    rows: &'a [Vec<String>],
    columns: &'a RosterColumns,
    by_key: HashMap<StudentKey, Rows>,
}

/// Returns a match for each author of the class, in order. A row that two of them claim goes to neither.
pub fn match_all(rows: &[Vec<String>], columns: &RosterColumns, class: &Class) -> Vec<RosterMatch> {
    let mut index = Index { rows, columns, by_key: HashMap::new() };
    for &row in &columns.students {
        for key in keys_of_row(&rows[row], columns) {
            index.by_key.entry(key).or_default().insert(row);
        }
    }
    let authors =
        class.submissions.iter().flat_map(|it| it.authors.iter().map(|author| (it.origin, author)));
    let mut matches: Vec<RosterMatch> =
        authors.map(|(origin, author)| index.find(author, origin)).collect();
    let mut claims = vec![0; rows.len()];
    for &row in matches.iter().flat_map(RosterMatch::rows) {
        claims[row] += 1;
    }
    for found in &mut matches {
        if found.rows().iter().any(|&row| claims[row] > 1) {
            *found = RosterMatch::Refused(Doubt::SameRow);
        }
    }
    matches
}

impl Index<'_> {
    fn get(&self, key: StudentKey) -> Option<&Rows> {
        self.by_key.get(&key)
    }

    fn find(&self, author: &Author, origin: Origin) -> RosterMatch {
        let lower = |text: &String| text.trim().to_lowercase();
        let (id, own_name) = (author.id.as_ref().map(lower), lower(&author.name));
        let by_name = self.get(StudentKey::Name(squeezed(&author.name)));
        let by_lms_id = id.clone().and_then(|id| self.get(StudentKey::LmsId(id)));
        match (origin, self.columns.format) {
            (Origin::Moodle, _) => self.find_in_moodle(author, by_lms_id, by_name),
            (Origin::Canvas, RosterFormat::Canvas) if by_lms_id.is_none() => {
                RosterMatch::Refused(Doubt::Unknown)
            }
            (Origin::Canvas, RosterFormat::Canvas) => match self.agreed([by_lms_id, by_name]) {
                RosterMatch::Student(row) if !self.is_named(row, &author.name) => {
                    RosterMatch::OneOfAGroup(row)
                }
                found => found,
            },
            (Origin::Canvas, _) => self.agreed([by_name]),
            (Origin::Gradescope, _) => {
                let [by_id, by_email] =
                    [id, author.email.as_ref().map(lower)].map(|it| self.get(StudentKey::Id(it?)));
                self.agreed([by_id, by_email, by_name])
            }
            (Origin::Autolab, _) => {
                let login = own_name.split('@').next().unwrap_or_default().to_owned();
                self.agreed([self
                    .get(StudentKey::Id(own_name))
                    .or_else(|| self.get(StudentKey::Id(login)))])
            }
            (Origin::Classroom | Origin::Plain, _) => {
                let by_login = self.get(StudentKey::GithubLogin(own_name.clone()));
                match self.agreed([by_login, self.get(StudentKey::Id(own_name.clone())), by_name]) {
                    RosterMatch::Refused(Doubt::Unknown) => {
                        self.agreed([self.find_repository(&own_name, origin)])
                    }
                    found => found,
                }
            }
        }
    }

    /// Matches a folder of Moodle's. It has the name and number of a participant or of a team, and a
    /// team may have the same number as a participant.
    fn find_in_moodle(
        &self,
        author: &Author,
        by_number: Option<&Rows>,
        by_name: Option<&Rows>,
    ) -> RosterMatch {
        let name = squeezed(&author.name);
        let participant = if self.columns.format == RosterFormat::Moodle {
            by_number.and_then(Rows::first)
        } else {
            None
        };
        // In blind marking, the folder's name is the identifier without its number, such as `Participant`. Older
        // versions of Moodle put the group before a student's name.
        let is_theirs = |row: usize| {
            let own_name = squeezed(&self.columns.name_in(&self.rows[row]));
            let identifier = squeezed(&self.rows[row][0]);
            name.ends_with(&own_name)
                || self.is_named(row, &author.name)
                || identifier.trim_end_matches(|it: char| it.is_ascii_digit()) == name
        };
        match (participant, self.get(StudentKey::Team(name.clone()))) {
            (Some(&row), _) if is_theirs(row) => self.agreed([by_number]),
            (_, Some(team)) if by_name.is_none_or(|named| named == team) => {
                RosterMatch::Team(Vec::from_iter(team.clone()))
            }
            (_, Some(team)) => self.disagreement(team.first(), by_name.and_then(Rows::first)),
            (Some(row), None) => self.disagreement(Some(row), by_name.and_then(Rows::first)),
            (None, None) if self.columns.format == RosterFormat::Moodle => {
                RosterMatch::Refused(Doubt::Unknown)
            }
            (None, None) => self.agreed([by_name]),
        }
    }

    /// Finds the rows whose GitHub login is in a repository's name. That name is
    /// `ASSIGNMENT-LOGIN`, followed by a number if the name was taken. In an export of GitHub
    /// Classroom, the assignment has already been stripped from `name`.
    fn find_repository(&self, name: &str, origin: Origin) -> Option<&Rows> {
        let unnumbered =
            name.rsplit_once('-').filter(|(_, number)| is_number(number)).map(|(rest, _)| rest);
        let mut logins = Vec::new();
        for whole in [name].into_iter().chain(unnumbered) {
            logins.push(whole);
            if origin == Origin::Plain {
                logins.extend(whole.match_indices('-').map(|(at, _)| &whole[at + 1..]));
            }
        }
        logins.into_iter().find_map(|login| self.get(StudentKey::GithubLogin(login.to_owned())))
    }

    /// Finds the one row that all the evidence allows. Each item is the set of rows that fit one detail of the student,
    /// such as the id or the name. An item that is `None` is ignored.
    fn agreed<'r>(&self, evidence: impl IntoIterator<Item = Option<&'r Rows>>) -> RosterMatch {
        let mut evidence = evidence.into_iter().flatten();
        let Some(mut rows) = evidence.next().cloned() else {
            return RosterMatch::Refused(Doubt::Unknown);
        };
        for more in evidence {
            if rows.is_disjoint(more) {
                return self.disagreement(rows.first(), more.first());
            }
            rows = &rows & more;
        }
        match Vec::from_iter(rows)[..] {
            [row] => RosterMatch::Student(row),
            _ => RosterMatch::Refused(Doubt::SeveralRows),
        }
    }

    fn disagreement(&self, one: Option<&usize>, other: Option<&usize>) -> RosterMatch {
        let name = |row: Option<&usize>| {
            row.map_or("nobody".to_owned(), |&row| self.columns.name_in(&self.rows[row]))
        };
        RosterMatch::Refused(Doubt::Disagreement(name(one), name(other)))
    }

    /// Checks whether `name` may be that of the student in `row`. An export may drop the letters that
    /// have accents, and an anonymous one has only a number.
    fn is_named(&self, row: usize, name: &str) -> bool {
        let own_name = self.columns.name_in(&self.rows[row]);
        let without_accented: String = own_name.chars().filter(char::is_ascii).collect();
        name.starts_with("student ")
            || [own_name, without_accented].iter().any(|it| spellings(it).contains(&squeezed(name)))
    }
}

fn keys_of_row(row: &[String], columns: &RosterColumns) -> Vec<StudentKey> {
    let cell = |column: usize| Some(row[column].trim().to_lowercase()).filter(|it| !it.is_empty());
    let mut keys = Vec::from_iter(match columns.format {
        RosterFormat::Canvas => cell(columns.ids[0]).map(StudentKey::LmsId),
        RosterFormat::Moodle => {
            participant_number(&row[0]).map(|it| StudentKey::LmsId(it.to_owned()))
        }
        RosterFormat::Other => None,
    });
    for id in columns.ids.iter().filter_map(|&column| cell(column)) {
        if let Some((login, _)) = id.split_once('@') {
            keys.push(StudentKey::Id(login.to_owned()));
        }
        keys.push(StudentKey::Id(id));
    }
    keys.extend(columns.github_login.and_then(cell).map(StudentKey::GithubLogin));
    keys.extend(columns.team.and_then(cell).map(|team| StudentKey::Team(squeezed(&team))));
    keys.extend(spellings(&columns.name_in(row)).into_iter().map(StudentKey::Name));
    keys
}
