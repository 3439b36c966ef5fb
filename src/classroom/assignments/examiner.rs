//! What runs the checks of one test of an assignment: a grader, or transcripts.

use std::time::Duration;

use crate::classroom::graders::Grader;
use crate::process::{Command, SeederError, Seeders};
use crate::report::Check;
use crate::support::chance::Seed;
use crate::support::interrupt::Interrupt;
use crate::transcript::{Document, Fault, Run, check_program, nearly_follows};

#[derive(Debug)]
pub enum Examiner {
    Grader(Grader),
    /// A test in an assignment's file has exactly one transcript. `guesswork test` may give several.
    Transcripts(Vec<Document>),
}

/// Makes a check from each run of a transcript. A check is named after the file, and also after the run's line if the
/// file has several runs.
pub fn transcript_checks(document: &Document, faults: &[Option<Fault>]) -> Vec<Check> {
    let path = document.path.display();
    let mut checks = Vec::new();
    for (run, fault) in document.runs.iter().zip(faults) {
        let name = if faults.len() > 1 { format!("{path}:{}", run.line) } else { path.to_string() };
        checks.push(Check::new(name, fault.as_ref().map(|fault| format!("{path}:{fault}"))));
    }
    checks
}

/// How a student's program is checked against transcripts.
pub struct Replay<'a> {
    /// The seed for a run that has none of its own.
    pub seed: Option<Seed>,
    pub uses_recorded_seeds: bool,
    pub seeders: &'a Seeders,
    pub time_limit: Duration,
    pub interrupt: &'a Interrupt,
}

impl Replay<'_> {
    /// Replays each run of the documents, and returns a check for each.
    pub fn each_run(
        &self,
        documents: &[Document],
        command: &Command,
    ) -> Result<Vec<Check>, SeederError> {
        let mut checks = Vec::new();
        for document in documents {
            let faults = document.runs.iter().map(|run| self.fault_in(run, command));
            checks.extend(transcript_checks(document, &faults.collect::<Result<Vec<_>, _>>()?));
        }
        Ok(checks)
    }

    /// Returns the evidence of the first run that fails. Each line of the diff starts with `| `, as
    /// quoted output of a program does.
    pub fn first_fault(
        &self,
        document: &Document,
        command: &Command,
    ) -> Result<Option<String>, SeederError> {
        for run in &document.runs {
            if let Some(Fault { line, problem, diff, .. }) = self.fault_in(run, command)? {
                let legend = if diff.is_empty() { "" } else { " (- is expected, + is yours)" };
                let diff: String = diff.iter().map(|line| format!("\n| {line}")).collect();
                return Ok(Some(format!(
                    "{}:{line}: {problem}{legend}{diff}",
                    document.path.display()
                )));
            }
        }
        Ok(None)
    }

    /// Checks whether the program's output matches each run when spacing and letter case are ignored.
    pub fn nearly_follows(
        &self,
        document: &Document,
        command: &Command,
    ) -> Result<bool, SeederError> {
        for run in &document.runs {
            if !nearly_follows(run, &self.seeded(run, command)?, self.time_limit, self.interrupt)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn fault_in(&self, run: &Run, command: &Command) -> Result<Option<Fault>, SeederError> {
        Ok(check_program(run, &self.seeded(run, command)?, self.time_limit, self.interrupt)?)
    }

    fn seeded(&self, run: &Run, command: &Command) -> Result<Command, SeederError> {
        let recorded = if self.uses_recorded_seeds { run.recorded_seed() } else { None };
        let seed = recorded.or(self.seed.map(|seed| seed.for_program().into()));
        self.seeders.seed(command.clone(), seed, self.interrupt)
    }
}
