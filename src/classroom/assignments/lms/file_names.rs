//! The names that Canvas, Moodle and Autolab give to what a student hands in, and what they add
//! to the name of a second copy.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::process::file_name;

/// The system that an export comes from. It determines what the ids in the export mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Canvas,
    Moodle,
    Gradescope,
    Autolab,
    /// GitHub Classroom.
    Classroom,
    /// Folders or files that the teacher has named.
    Plain,
}

/// The file name that an LMS requires for the feedback on one submission.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FeedbackName {
    /// Moodle splits a name at its first four underscores, and finds the participant by the second field
    /// (`mod/assign/feedback/file/importziplib.php`).
    Moodle(String),
    /// Canvas needs the ids of the student and of one of their files. It shows the feedback under the name of that
    /// file, so the feedback must be plain text (`infer_comment_context_from_filename` in `abstract_assignment.rb`).
    Canvas(String),
}

/// The information in the name that an LMS gave to a file or a folder of its export.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LmsName<'a> {
    pub origin: Origin,
    pub student: String,
    pub id: Option<&'a str>,
    pub is_late: bool,
    /// Autolab numbers a student's hand-ins from 1.
    pub version: u64,
    /// The student's own name for the file. It is empty for a folder of Moodle's.
    pub file: String,
    pub feedback_name: Option<FeedbackName>,
}

impl<'a> LmsName<'a> {
    pub fn parse(name: &'a str) -> Option<Self> {
        [Self::of_moodle, Self::of_autolab, Self::of_canvas_quiz, Self::of_canvas]
            .iter()
            .find_map(|read| read(name))
    }

    /// Parses `Full name_17_assignsubmission_file`. In an export without folders, `_` and the file's name follow.
    fn of_moodle(name: &'a str) -> Option<Self> {
        let (owner, rest) = name.split_once("_assignsubmission_")?;
        let (student, id) = match owner.rsplit_once('_') {
            Some((student, id)) if is_number(id) => (student, Some(id)),
            _ => (owner, None),
        };
        let file = rest.split_once('_').map(|(_, file)| file).unwrap_or_default();
        let (student, file) = (student.to_owned(), file.to_owned());
        let feedback_name = id.map(|id| {
            let name = student.replace('_', " ");
            FeedbackName::Moodle(format!("{name}_{id}_assignsubmission_file_feedback.html"))
        });
        Some(Self { feedback_name, ..Self::of(Origin::Moodle, student, id, file) })
    }

    /// Parses `login@example.edu_2_handin.rb`.
    fn of_autolab(name: &'a str) -> Option<Self> {
        let at_sign = name.find('@')?;
        let (email, rest) = name.split_at(at_sign + name[at_sign..].find('_')?);
        let (version, file) = rest[1..].split_once('_')?;
        let (student, version, file) = (email.to_owned(), version.parse().ok()?, file.to_owned());
        Some(Self { version, ..Self::of(Origin::Autolab, student, None, file) })
    }

    /// Parses `last_first17_question_5001_4097_hw9.rb`.
    fn of_canvas_quiz(name: &'a str) -> Option<Self> {
        let (owner, rest) = name.split_once("_question_")?;
        let (student, id) =
            owner.split_at(owner.trim_end_matches(|it: char| it.is_ascii_digit()).len());
        let [question, file_id, file] = rest.splitn(3, '_').collect::<Vec<_>>()[..] else {
            return None;
        };
        // A name that fails these tests is not from a quiz: a student's own file name may contain `_question_`.
        if ![id, question, file_id].into_iter().all(is_number)
            || student.ends_with('_')
            || student.split('_').any(is_number)
        {
            return None;
        }
        let (student, file) = (student.to_owned(), file.to_owned());
        Some(Self::of(Origin::Canvas, student, Some(id), file))
    }

    /// Parses `lastfirst_LATE_17_4097_hw9.rb`, `lastfirst_17_text.html` or `LATE_anon_x7Qa_4097_hw9.rb`.
    fn of_canvas(name: &'a str) -> Option<Self> {
        let fields: Vec<&str> = name.split('_').collect();
        let is_id_at = |at: usize| {
            let is_anonymous = matches!(fields[..at], ["anon"] | ["LATE", "anon"]);
            let has_a_file = match fields[at + 1..] {
                ["text.html" | "link.html"] => true,
                [file_id, _, ..] => is_number(file_id),
                _ => false,
            };
            has_a_file && (is_anonymous || is_number(fields[at]))
        };
        let at = (1..fields.len()).find(|&at| is_id_at(at))?;
        let words: Vec<&str> = fields[..at].iter().copied().filter(|&it| it != "LATE").collect();
        let student = match words.join("_") {
            unnamed if unnamed.is_empty() || unnamed == "anon" => format!("student {}", fields[at]),
            student => student,
        };
        let file = fields[(at + 2).min(fields.len() - 1)..].join("_");
        let feedback_name = if is_number(fields[at + 1]) {
            Some(FeedbackName::Canvas(format!("{}_feedback.txt", fields[..at + 2].join("_"))))
        } else {
            None
        };
        let is_late = words.len() < at;
        Some(Self {
            is_late,
            feedback_name,
            ..Self::of(Origin::Canvas, student, Some(fields[at]), file)
        })
    }

    fn of(origin: Origin, student: String, id: Option<&'a str>, file: String) -> Self {
        Self { origin, student, id, is_late: false, version: 0, file, feedback_name: None }
    }
}

/// Checks whether `file` has the name of `expected`, ignoring capitals, an added `.txt`, and what an
/// LMS or a desktop adds to a second copy.
pub fn is_a_name_for(file: &Path, expected: &Path) -> bool {
    let [name, wanted] = [file, expected].map(|path| file_name(path).to_lowercase());
    let (stem, extension) = wanted.split_at(wanted.rfind('.').unwrap_or(wanted.len()));
    let added = [&name[..], name.trim_end_matches(".txt")]
        .into_iter()
        .find_map(|name| name.strip_prefix(stem)?.strip_suffix(extension));
    added.is_some_and(|added| {
        let mut words = added.split(['-', ' ', '(', ')']);
        let is_part_of_a_uuid =
            |word: &str| added.len() > 32 && word.chars().all(|it| it.is_ascii_hexdigit());
        words.next() == Some("")
            && words.all(|word| {
                matches!(word, "" | "copy") || is_number(word) || is_part_of_a_uuid(word)
            })
    })
}

/// Returns `Helper.java` for `Helper-1.java`, and `None` for a name without a number.
pub fn without_number(file: &Path) -> Option<PathBuf> {
    let (stem, number) = file.file_stem()?.to_str()?.rsplit_once('-')?;
    let name = format!("{stem}.{}", file.extension()?.to_str()?);
    if is_number(number) { Some(file.with_file_name(name)) } else { None }
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    fn read(name: &str) -> Option<String> {
        let LmsName { student, id, is_late, file, .. } = LmsName::parse(name)?;
        Some(format!("{student}|{}|{is_late}|{file}", id.unwrap_or("none")))
    }

    #[test]
    fn each_form_gives_the_student_and_the_file() {
        for (name, parts) in [
            ("teama_17_4097_hw9-1.rb", "teama|17|false|hw9-1.rb"),
            ("team_a_LATE_17_4097_my_1_2_hw.zip", "team_a|17|true|my_1_2_hw.zip"),
            ("aa_ann17_question_5_6_hw9.rb", "aa_ann|17|false|hw9.rb"),
            ("ann_17_4097_hw9_question_1_2_b.rb", "ann|17|false|hw9_question_1_2_b.rb"),
            ("a_b@example.edu_2_my_hw.rb", "a_b@example.edu|none|false|my_hw.rb"),
            ("_17_link.html", "student 17|17|false|link.html"),
            ("LATE_anon_x7Qa_4097_hw9.rb", "student x7Qa|x7Qa|true|hw9.rb"),
            ("Team É_17_assignsubmission_file", "Team É|17|false|"),
            ("Team É_17_assignsubmission_file_", "Team É|17|false|"),
            ("Team_17_assignsubmission_file_my_hw9.rb", "Team|17|false|my_hw9.rb"),
            ("Default team_assignsubmission_onlinetext", "Default team|none|false|"),
        ] {
            assert_eq!(read(name).as_deref(), Some(parts));
        }
        assert_eq!(["hw9.rb", "team_17_hw9.rb", "17_18"].map(read), [None, None, None]);
    }

    #[test]
    fn a_name_may_have_what_systems_add_to_it() {
        let is_hw9 = |name: &&str| is_a_name_for(name.as_ref(), "hw9.rb".as_ref());
        let uuid = "hw9-0b1f6c1e-52a4-4f0e-9d5b-3c2f1a7e8d90.rb";
        let right = [
            "a/HW9.RB",
            "hw9-1.rb",
            "hw9 (2).rb",
            "hw9(1).rb",
            "hw9 copy 2.rb",
            "hw9.rb.txt",
            uuid,
        ];
        assert!(right.iter().all(is_hw9));
        assert!(
            !["hw90.rb", "hw9_test.rb", "hw9-bad.rb", "myhw9.rb", "hw9.rb~", "hw9.txt"]
                .iter()
                .any(is_hw9)
        );
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn a_file_of_canvas_keeps_any_name(student in "[b-z]{1,5}", file in "[a-z0-9_. é]{1,12}") {
            prop_assert_eq!(read(&format!("{student}_5_6_{file}")), Some(format!("{student}|5|false|{file}")));
        }
    }
}
