//! One file that is being checked, with a session in which its definitions are declared.

use std::path::PathBuf;

use rhai::{EvalAltResult, Expr, ImmutableString, Stmt};

use super::repair::{Repaired, repair};
use crate::language::diagnostics::{Finding, warnings};
use crate::language::imports::imported_file;
use crate::language::tree::{Visitor, visit};
use crate::language::{Session, Source};

pub struct CheckedFile {
    pub source: Source,
    pub repaired: Repaired,
    /// The session knows the file's functions, classes and modules. Its variables are all `nil`.
    pub session: Session,
    /// The variables that a run gives the script, such as `ARGS`.
    pub given_variables: Vec<String>,
    pub imports: Vec<Import>,
    /// The findings are in the order of the text.
    pub findings: Vec<Finding>,
}

pub struct Import {
    /// The alias is empty if the `import` has no `as`.
    pub alias: ImmutableString,
    /// The file is `None` if its path is known only when the script runs.
    pub file: Option<PathBuf>,
}

impl CheckedFile {
    pub(super) fn load(source: &Source, mut session: Session) -> Self {
        let given_variables =
            session.vocabulary().variables().map(|(name, _)| name.to_owned()).collect();
        let mut repaired = repair(source, &session);
        let mut findings = repaired.syntax_errors.clone();
        let errors = session.declare(&repaired.program, &repaired.source);
        if repaired.is_reliable {
            findings.extend(
                errors.iter().map(|error| failed_declaration(error, &repaired.source, &session)),
            );
        }
        findings.extend(warnings::warnings(source.text(), session.vocabulary()));
        let mut imports = Imports { importer: source.name(), found: Vec::new() };
        for body in repaired.program.bodies() {
            visit(body, &mut imports);
        }
        Self {
            source: source.clone(),
            given_variables,
            imports: imports.found,
            repaired,
            session,
            findings,
        }
    }
}

/// Turns an error from declaring the file into a finding. An error inside a module is shown at its `import`.
fn failed_declaration(error: &EvalAltResult, source: &Source, session: &Session) -> Finding {
    let diagnostic = session.diagnose(error, source);
    let EvalAltResult::ErrorInModule(.., position) = error else {
        return Finding::error(*diagnostic);
    };
    let message = format!("this module cannot be loaded: {}", diagnostic.summary());
    Finding::error(
        *session.diagnose(&EvalAltResult::ErrorRuntime(message.into(), *position), source),
    )
}

struct Imports<'a> {
    importer: &'a str,
    found: Vec<Import>,
}

impl Visitor for Imports<'_> {
    fn statement(&mut self, statement: &mut Stmt) {
        if let Stmt::Import(import, _) = statement {
            let file = match &import.0 {
                Expr::StringConstant(path, _) => Some(imported_file(self.importer, path)),
                _ => None,
            };
            self.found.push(Import { alias: import.1.name.clone(), file });
        }
    }
}
