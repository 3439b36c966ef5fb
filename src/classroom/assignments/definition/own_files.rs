//! The teacher's files that an assignment names: graders, transcripts, and what is put beside the work.

use std::path::{Path, PathBuf};

use super::built_in::{BUILT_IN_PREFIX, built_in_file};
use super::{Assignment, AssignmentFile, ExaminerPath, InnerPath, PartEntry};
use crate::classroom::assignments::examiner::Examiner;
use crate::classroom::graders::Grader;
use crate::process::{visible_entries, visible_files};
use crate::support::digest::digest;
use crate::support::files::{self, FileError, has_extension};
use crate::transcript::{Commands, Document};

/// Where one of the teacher's files comes from.
#[derive(Debug)]
pub enum Provided {
    BuiltIn(&'static str),
    /// The path of a file or a folder that the teacher has made.
    Own(PathBuf),
}

impl Assignment {
    /// Resolves `source`, a value in a `provided` table, to a built-in file or a path in the assignment's folder.
    pub fn provided_from(&self, source: &str) -> Provided {
        built_in_file(source)
            .map_or_else(|| Provided::Own(self.folder.join(source)), Provided::BuiltIn)
    }

    /// Returns the name and the source of each file that the assignment or one of its tests provides.
    pub fn all_provided(&self) -> impl Iterator<Item = (&InnerPath, &String)> {
        self.file.provided.iter().chain(self.tests().flat_map(|test| &test.provided))
    }

    /// Makes sure that the provided files are there, and reads the graders and the transcripts.
    pub(super) fn find_files(&mut self) -> Result<(), String> {
        for (_, source) in self.all_provided() {
            if let Provided::Own(path) = self.provided_from(source)
                && (source.starts_with(BUILT_IN_PREFIX) || !path.exists())
            {
                return Err(format!("there is no file {source} to provide"));
            }
        }
        let paths: Vec<ExaminerPath> = self.tests().map(|test| test.examiner.clone()).collect();
        for path in paths {
            let examiner = self.read_examiner(&path)?;
            self.examiners.insert(path, examiner);
        }
        Ok(())
    }

    fn read_examiner(&self, path: &ExaminerPath) -> Result<Examiner, String> {
        match path {
            ExaminerPath::Grader(name) => Grader::find(name, &self.folder)
                .map(Examiner::Grader)
                .map_err(|error| error.to_string()),
            ExaminerPath::Transcript(name) => {
                let text = files::read_text(&self.folder.join(name));
                // Students see the document's name, so it leaves out the teacher's folder.
                let document =
                    Document::parse(name, text.map_err(|error| error.to_string())?, Commands::Any);
                if document.runs.is_empty() {
                    return Err(format!("the transcript {} has no run", name.display()));
                }
                Ok(Examiner::Transcripts(vec![document]))
            }
        }
    }

    /// Returns the teacher's files, which no student's program may read and no output may replace.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let provided = self.all_provided().map(|(_, source)| self.folder.join(source));
        let examiners = self.examiners.keys().map(|examiner| match examiner {
            ExaminerPath::Grader(name) | ExaminerPath::Transcript(name) => self.folder.join(name),
        });
        let own = [PathBuf::from(&self.name), self.folder.clone()];
        provided.chain(examiners).chain(self.dictionary_path()).chain(own).collect()
    }

    /// Lists the teacher's files that the marking reads. The list includes the scripts beside a grader, since the
    /// grader may import them.
    pub fn own_files(&self) -> Result<Vec<PathBuf>, FileError> {
        let mut paths = Vec::new();
        for (_, source) in self.all_provided() {
            if let Provided::Own(path) = self.provided_from(source) {
                paths.extend(visible_files(&path).collect::<Result<Vec<_>, _>>()?);
            }
        }
        for examiner in self.examiners.keys() {
            match examiner {
                ExaminerPath::Transcript(name) => paths.push(self.folder.join(name)),
                ExaminerPath::Grader(name) if Grader::built_in(name).is_some() => {}
                ExaminerPath::Grader(name) => {
                    let script = self.folder.join(name);
                    let folder = script.parent().filter(|it| !it.as_os_str().is_empty());
                    let beside = visible_entries(folder.unwrap_or(Path::new(".")))?.into_iter();
                    paths.extend(beside.filter(|it| it.is_file() && has_extension(it, "rhai")));
                    paths.push(script);
                }
            }
        }
        Ok(paths)
    }

    /// Returns a digest of everything in the assignment that can change the mark of a check. The deadline and the
    /// manual parts are not included.
    pub(super) fn take_fingerprint(&self) -> Result<u64, FileError> {
        // The pattern names every key, so that a new key does not compile until it is handled here.
        let AssignmentFile {
            files,
            text_files,
            replace,
            provided,
            words,
            build,
            spacing_and_case_penalty,
            parts,
            // These keys have been read into fields of `self`, which are digested below.
            dictionary: _,
            seed: _,
            timeout: _,
            memory: _,
            // These keys do not affect the mark of any check.
            title: _,
            needs: _,
            packages: _,
            due: _,
            late_days: _,
            late_penalty: _,
        } = &self.file;
        let parts: Vec<&PartEntry> = parts.iter().filter(|part| part.manual.is_none()).collect();
        let keys =
            (files, text_files, replace, provided, words, build, spacing_and_case_penalty, parts);
        let settings =
            (self.seed, self.timeout, self.memory_mib, self.dictionary.answers().words());
        let mut fingerprint = digest(&[format!("{keys:?} {settings:?}").as_bytes()]);
        let mut add = |bytes: &[u8]| fingerprint = digest(&[&fingerprint.to_be_bytes(), bytes]);
        add(self.own_dictionary.as_ref().map_or(&[], |own| &own.bytes));
        for path in self.own_files()? {
            add(&std::fs::read(&path).map_err(FileError::reading(&path))?);
        }
        Ok(fingerprint)
    }
}
