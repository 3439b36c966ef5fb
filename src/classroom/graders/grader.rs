//! A grader, which is a script that checks a program.

use std::path::Path;
use std::rc::Rc;

use super::submission::{GraderRun, Submission};
use crate::language::{Host, RunError, Source};
use crate::ruby::MixedSession;
use crate::support::console::ConsoleError;
use crate::support::files::{self, FileError};

const BUILT_IN: [(&str, &str); 7] = [
    ("bagels", include_str!("../../../scripts/graders/bagels.rhai")),
    ("jotto1", include_str!("../../../scripts/graders/jotto1.rhai")),
    ("jotto2", include_str!("../../../scripts/graders/jotto2.rhai")),
    ("numbers", include_str!("../../../scripts/graders/numbers.rhai")),
    ("functions", include_str!("../../../scripts/graders/functions.rhai")),
    ("ruby-methods", include_str!("../../../scripts/graders/ruby-methods.rhai")),
    ("java-classes", include_str!("../../../scripts/graders/java-classes.rhai")),
];

/// The variable through which a grader reaches the program that it checks.
pub const SUBMISSION_VARIABLE: &str = "submission";

#[derive(Debug, thiserror::Error)]
pub enum GraderError {
    #[error("{0} is neither a script nor one of {names}", names = BUILT_IN.map(|(name, _)| name).join(", "))]
    Unknown(String),
    #[error(transparent)]
    Unreadable(#[from] FileError),
    #[error("the grader failed\n{0}")]
    Script(String),
    #[error("{0} never calls submission.check")]
    Idle(String),
    #[error("the grader left out its check {0:?}")]
    LeftOut(String),
    #[error(transparent)]
    Console(#[from] ConsoleError),
}

#[derive(Debug, Clone)]
pub struct Grader {
    pub name: String,
    pub script: String,
}

impl Grader {
    pub fn built_in(name: &Path) -> Option<Self> {
        let &(name, script) = BUILT_IN.iter().find(|(known, _)| name.as_os_str() == *known)?;
        Some(Self { name: name.to_owned(), script: script.to_owned() })
    }

    /// Returns the built-in grader of this name, or else the script of this name in `folder`.
    pub fn find(name: &Path, folder: &Path) -> Result<Self, GraderError> {
        if let Some(grader) = Self::built_in(name) {
            return Ok(grader);
        }
        let path = folder.join(name);
        if name.extension().is_none() && !path.is_file() {
            return Err(GraderError::Unknown(name.display().to_string()));
        }
        Ok(Self { name: path.display().to_string(), script: files::read_text(&path)? })
    }

    pub fn run(&self, submission: &Submission, host: &Rc<Host>) -> Result<GraderRun, GraderError> {
        host.on_own_stack(|| {
            let mut session = MixedSession::new(host.clone(), &super::all_topics());
            session.set_variable(SUBMISSION_VARIABLE, rhai::Dynamic::from(submission.clone()));
            match session.run_script(&Source::new(&self.name, &self.script)) {
                Ok(_) => Ok(()),
                Err(RunError::Console(error)) => Err(error.into()),
                Err(RunError::Script(diagnostic)) => {
                    Err(GraderError::Script(diagnostic.render(false).trim_end().to_owned()))
                }
            }
        })?;
        let run = submission.take_run();
        if run.check_names.is_empty() { Err(GraderError::Idle(self.name.clone())) } else { Ok(run) }
    }
}
