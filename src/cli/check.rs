//! `guesswork check`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rhai::Dynamic;
use serde_json::{Value, json};

use super::{Context, Failure, Outcome, Status};
use crate::classroom::graders::{SUBMISSION_VARIABLE, all_topics};
use crate::games::dialogues::wording::counted;
use crate::language::check::Check;
use crate::language::diagnostics::{Finding, Severity};
use crate::language::imports::identity_of;
use crate::language::{Language, RunError, Session, Source};
use crate::ruby::{MixedSession, SourceKind};
use crate::support::files::{self, has_extension};

#[derive(Debug, clap::Args)]
pub struct CheckArguments {
    /// Scripts, or folders of them
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &CheckArguments, context: &Context) -> Outcome {
    let start_session = session_starter(context)?;
    let mut scripts = Vec::new();
    for path in &arguments.paths {
        scripts.extend(files::find(path, |file| has_extension(file, "rhai"))?);
    }
    if scripts.is_empty() {
        return Err(Failure::new("found no file whose name ends in .rhai"));
    }
    // A module that several scripts import is listed once.
    let mut by_file: BTreeMap<PathBuf, (Source, Vec<Finding>)> = BTreeMap::new();
    for script in &scripts {
        context.interrupt.check()?;
        for (source, findings) in findings_from(&Source::read(script)?, &start_session) {
            by_file
                .entry(identity_of(Path::new(source.name())))
                .or_insert((source, Vec::new()))
                .1
                .extend(findings);
        }
    }
    let mut all = Vec::new();
    for (source, findings) in by_file.values_mut() {
        findings.sort_by_key(|finding| (finding.span.start, finding.severity));
        findings.dedup_by_key(|finding| finding.span.start);
        all.extend(findings.iter().map(|finding| (&*source, finding)));
    }
    let errors = all.iter().filter(|(_, finding)| finding.severity == Severity::Error).count();
    if arguments.json {
        context.console.say(&format!(
            "{:#}",
            Value::from_iter(all.iter().map(|(source, finding)| to_json(source, finding)))
        ))?;
    } else {
        for (source, finding) in &all {
            context.console.say(&finding.render(source, context.console.screen().colour))?;
        }
        let (warnings, files) = (
            counted(all.len() - errors, "warning", "warnings"),
            counted(by_file.len(), "file", "files"),
        );
        context
            .console
            .say(&format!("{} and {warnings} in {files}", counted(errors, "error", "errors")))?;
    }
    Ok(Status::success_if(errors == 0))
}

/// Returns a function that starts a session with the same functions and variables that a script has when it is run.
pub fn session_starter(context: &Context) -> Result<impl Fn() -> Session, Failure> {
    context.host()?;
    Ok(|| {
        let mut session =
            MixedSession::new(context.host().expect("it has worked once"), &all_topics())
                .into_rhai();
        session.set_arguments(&[]);
        // A grader cannot be told from any other script, so every script gets the grader's variable.
        session.set_variable(SUBMISSION_VARIABLE, Dynamic::UNIT);
        session
    })
}

fn findings_from(
    script: &Source,
    start_session: &dyn Fn() -> Session,
) -> Vec<(Source, Vec<Finding>)> {
    if script.language() == Language::Rhai {
        return Check::of(script, start_session)
            .files
            .into_iter()
            .map(|file| (file.source, file.findings))
            .collect();
    }
    // A Ruby script is checked by translating it, since the translator refuses any code that it knows will fail.
    let refusal = match MixedSession::around(start_session()).in_rhai(script, SourceKind::Script) {
        Err(RunError::Script(refusal)) => vec![Finding::error(*refusal)],
        _ => Vec::new(),
    };
    vec![(script.clone(), refusal)]
}

fn to_json(source: &Source, finding: &Finding) -> Value {
    let [start, end] =
        [finding.span.start, finding.span.end].map(|offset| source.position_of(offset));
    json!({
        "file": source.name(),
        "line": start.line(),
        "column": start.position(),
        "end_line": end.line(),
        "end_column": end.position(),
        "severity": finding.severity,
        "message": finding.message,
        "hints": finding.hints,
    })
}
