//! Which row of a roster a submission belongs to. Where that is in doubt, it belongs to none.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::columns::{RosterColumns, RosterFormat, participant_number};
use crate::grading::class::{Author, Class};
use crate::grading::lms_names::{Origin, is_number};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum RosterMatch {
    Row(usize),
    /// With the reason, which follows the student's name.
    Refused(&'static str),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum StudentKey {
    /// A number that means something only within Canvas or Moodle.
    LmsId(String),
    Id(String),
    GithubLogin(String),
    Name(String),
}

/// One for each author of the class, in order.
pub fn match_all(rows: &[Vec<String>], columns: &RosterColumns, class: &Class) -> Vec<RosterMatch> {
    let mut index: HashMap<StudentKey, BTreeSet<usize>> = HashMap::new();
    for &row in &columns.students {
        for key in keys_of_row(&rows[row], columns) {
            index.entry(key).or_default().insert(row);
        }
    }
    let find = |(origin, author): (Origin, &Author)| {
        let found = keys_of_author(author, origin, columns.format)
            .into_iter()
            .find_map(|key| index.get(&key));
        match Vec::from_iter(found.into_iter().flatten())[..] {
            [&row] => RosterMatch::Row(row),
            [] => RosterMatch::Refused("is not on the roster"),
            _ => RosterMatch::Refused("fits several rows of the roster"),
        }
    };
    let authors =
        class.submissions.iter().flat_map(|it| it.authors.iter().map(|author| (it.origin, author)));
    let matches: Vec<RosterMatch> = authors.map(find).collect();
    let mut claims: HashMap<&RosterMatch, usize> = HashMap::new();
    matches.iter().for_each(|found| *claims.entry(found).or_default() += 1);
    let unless_shared = |found: &RosterMatch| match found {
        RosterMatch::Row(_) if claims[found] > 1 => {
            RosterMatch::Refused("fits the same row of the roster as another submission")
        }
        _ => found.clone(),
    };
    matches.iter().map(unless_shared).collect()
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
        keys.extend(id.split_once('@').map(|(login, _)| StudentKey::Id(login.to_owned())));
        keys.push(StudentKey::Id(id));
    }
    keys.extend(columns.github_login.and_then(cell).map(StudentKey::GithubLogin));
    // The family name may stand first or last.
    let mut words = words_of(&columns.name_in(row));
    for _ in 0..words.len() {
        words.rotate_left(1);
        keys.push(StudentKey::Name(words.concat()));
    }
    keys
}

/// The surest first.
fn keys_of_author(author: &Author, origin: Origin, format: RosterFormat) -> Vec<StudentKey> {
    let lower = |text: &String| text.trim().to_lowercase();
    let (id, own_name) = (author.id.as_ref().map(lower), lower(&author.name));
    let name = StudentKey::Name(words_of(&author.name).concat());
    match (origin, format) {
        (Origin::Canvas, RosterFormat::Canvas) | (Origin::Moodle, RosterFormat::Moodle) => {
            id.map(StudentKey::LmsId).into_iter().collect()
        }
        (Origin::Canvas | Origin::Moodle, _) => vec![name],
        (Origin::Gradescope, _) => id
            .into_iter()
            .chain(author.email.as_ref().map(lower))
            .map(StudentKey::Id)
            .chain([name])
            .collect(),
        (Origin::Classroom | Origin::Plain, _) => {
            // A repository is named for its assignment and a login, with a number after a clash.
            let unnumbered = own_name.rsplit_once('-').filter(|(_, number)| is_number(number));
            let logins = [&own_name[..]]
                .into_iter()
                .chain(unnumbered.map(|(rest, _)| rest))
                .flat_map(|whole| {
                    let ends = whole.match_indices('-').filter(|_| origin == Origin::Plain);
                    [whole].into_iter().chain(ends.map(|(at, _)| &whole[at + 1..]))
                });
            let logins = logins.map(|login| StudentKey::GithubLogin(login.to_owned()));
            let mut keys = vec![
                StudentKey::GithubLogin(own_name.clone()),
                StudentKey::Id(own_name.clone()),
                name,
            ];
            keys.extend(logins);
            keys
        }
    }
}

/// Without accents, since exports drop or keep them as they please.
fn words_of(name: &str) -> Vec<String> {
    let plain: String =
        name.nfd().filter(|&it| !is_combining_mark(it)).flat_map(char::to_lowercase).collect();
    plain
        .split(|it: char| !it.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}
