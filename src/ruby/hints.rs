//! Hints for an error in Rhai that comes from writing Ruby.

use std::ops::Range;

use rhai::EvalAltResult;

use super::checking::CheckedTranslator;
use super::{Outline, Purpose, Untranslated};
use crate::language::Vocabulary;
use crate::language::compiler::Compiler;
use crate::language::diagnostics::Diagnostic;
use crate::language::diagnostics::hints::{FailedCall, Mistake, RANGE_HINT};
use crate::language::syntax::lexer;

/// In a longer source, only the line with the error is tried as Ruby.
const MAX_LINES: usize = 40;

pub fn add_hints(diagnostic: &mut Diagnostic, mistake: &Mistake<'_>, compiler: &Compiler) {
    let &Mistake { error, place: Some(place), known, .. } = mistake else { return };
    if !may_be_ruby(error) || place.source.is_translated() {
        return;
    }
    let text = place.source.text();
    let translate = |span: &Range<usize>| {
        let translation =
            CheckedTranslator { compiler, known }.translate(&text[span.clone()], Purpose::Value);
        translation.map(|it| it.rhai).map_err(|refusal| refusal.why)
    };
    let is_short = diagnostic.is_in_own_source && text.lines().count() <= MAX_LINES;
    let mut span = 0..text.len();
    let mut rhai = if is_short { translate(&span) } else { Err(Untranslated::Unreadable) };
    if rhai == Err(Untranslated::Unreadable) {
        span = place.line_span();
        rhai = translate(&span);
    }
    let (ruby, hints) = (&text[span.clone()], &mut diagnostic.hints);
    let is_syntax_error = matches!(error, EvalAltResult::ErrorParsing(..));
    match rhai {
        Ok(rhai) if rhai.is_empty() => {
            hints.insert(0, "in Rhai, a comment starts with `//`".to_owned())
        }
        Ok(rhai)
            if is_syntax_error || (is_only_ruby(error, known) && !has_same_tokens(&rhai, ruby)) =>
        {
            hints.insert(0, format!("that looks like Ruby; in Rhai it is\n{rhai}"));
            if rhai.contains("..=") && !ruby.contains("..=") {
                hints.push(RANGE_HINT.to_owned());
            }
            if diagnostic.is_in_own_source {
                diagnostic.correction =
                    Some([&text[..span.start], &rhai, &text[span.end..]].concat());
            }
        }
        // On its own, a line may look like Ruby when the real mistake is in the line before it.
        Err(_) if ruby.len() < text.len() && place.lacks_semicolon_above(error) => {
            *hints = vec!["the line before needs a `;` at its end".to_owned()];
        }
        Err(Untranslated::Refused(reason) | Untranslated::UnknownName(reason))
            if is_syntax_error && Outline::of(ruby).may_be_ruby() =>
        {
            *hints = vec![format!("as Ruby, it cannot run here: {reason}")];
        }
        _ => {}
    }
}

fn may_be_ruby(error: &EvalAltResult) -> bool {
    use EvalAltResult::{ErrorDotExpr, ErrorFunctionNotFound, ErrorParsing, ErrorVariableNotFound};
    matches!(
        error,
        ErrorParsing(..) | ErrorDotExpr(..) | ErrorFunctionNotFound(..) | ErrorVariableNotFound(..)
    )
}

/// Checks whether the error could come only from writing Ruby, unlike a typo or a wrong argument, which Ruby would also
/// reject.
fn is_only_ruby(error: &EvalAltResult, known: Vocabulary<'_>) -> bool {
    match error {
        EvalAltResult::ErrorVariableNotFound(name, _) => {
            name.starts_with(char::is_uppercase) || !known.signatures(name).is_empty()
        }
        EvalAltResult::ErrorFunctionNotFound(call, _) => {
            let call = FailedCall::parse(call);
            !call.script_types().iter().any(|it| it == "nil")
                && !call.name.starts_with(['+', '/', '<', '>'])
                || call.name == "<<"
        }
        _ => true,
    }
}

fn has_same_tokens(left: &str, right: &str) -> bool {
    lexer::lex(left)
        .code()
        .map(|token| token.text)
        .eq(lexer::lex(right).code().map(|token| token.text))
}
