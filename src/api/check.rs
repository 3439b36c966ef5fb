//! `guesswork check`, for a front end's own editor.

use std::ops::Range;
use std::rc::Rc;

use super::PromptOptions;
use crate::language::Source;
use crate::language::check::Check;
use crate::language::diagnostics::Severity;
use crate::support::chance::Chance;
use crate::support::console::Silent;

/// A mistake that [`check`] has found.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The bytes of the script that it is about, if that has only `\n` at the ends of its lines.
    pub span: Range<usize>,
    /// Whether the code is certain to fail. If it is not, the finding is a warning.
    pub is_error: bool,
    /// The message, and then each hint on a line of its own.
    pub text: String,
}

/// Finds the mistakes in a script of Rhai, and runs none of it. Its imports start from the folder in `path`.
pub fn check(path: &str, script: &str, options: &PromptOptions) -> Vec<Finding> {
    let host = || options.host(Rc::new(Silent), Chance::from_seed(0), None);
    let source = Source::new(path, script);
    // The source lacks a first line such as `#!/usr/bin/env guesswork`.
    let skipped =
        if script.starts_with("#!") { script.find('\n').unwrap_or(script.len()) } else { 0 };
    host().on_own_stack(|| {
        let start_session = || options.setup(Vec::new()).start(host(), None).into_rhai();
        let check = Check::of(&source, &start_session);
        let findings = check.script().findings.iter().map(|finding| Finding {
            span: finding.span.start + skipped..finding.span.end + skipped,
            is_error: finding.severity == Severity::Error,
            text: finding.text(),
        });
        findings.collect()
    })
}
