//! What runs the checks of one test of an assignment: a grader, or transcripts.

use crate::classroom::graders::Grader;
use crate::report::Check;
use crate::transcript::{Document, Fault};

#[derive(Debug)]
pub enum Examiner {
    Grader(Grader),
    /// Each run in these transcripts is one check.
    Transcripts(Vec<Document>),
}

/// Makes a check of each run. It is named by its file, and by its line too where the file has several.
pub fn transcript_checks(document: &Document, faults: &[Option<Fault>]) -> Vec<Check> {
    let path = document.path.display();
    let mut checks = Vec::new();
    for (run, fault) in document.runs.iter().zip(faults) {
        let name = if faults.len() > 1 { format!("{path}:{}", run.line) } else { path.to_string() };
        checks.push(Check::new(name, fault.as_ref().map(|fault| format!("{path}:{fault}"))));
    }
    checks
}
