//! Gets past syntax errors, by blanking each statement that has one.

use std::collections::HashSet;
use std::ops::Range;

use crate::language::diagnostics::Finding;
use crate::language::diagnostics::place::Place;
use crate::language::syntax::lexer::{self, Kind, Token};
use crate::language::syntax::outline::ends_statement;
use crate::language::tree::Program;
use crate::language::{Session, Source, panics};

/// The repair stops after this many syntax errors, since each costs another parse of the whole file.
const MAX_SYNTAX_ERRORS: usize = 20;

pub struct Repaired {
    /// The text with spaces in the place of what does not parse. Every other byte is where it was.
    pub source: Source,
    /// The program is empty if the text could not be repaired.
    pub program: Program,
    pub syntax_errors: Vec<Finding>,
    /// The words in the blanked statements. Any of them may be a name that those statements define.
    pub blanked_words: HashSet<String>,
    /// Whether the remaining code is certain to mean what it did before the repair. It is not if braces were unpaired,
    /// or if the repair gave up.
    pub is_reliable: bool,
}

pub fn repair(source: &Source, session: &Session) -> Repaired {
    let (program, syntax_errors, blanked_words) = Default::default();
    let mut repaired = Repaired {
        source: source.clone(),
        program,
        syntax_errors,
        blanked_words,
        is_reliable: true,
    };
    for _ in 0..MAX_SYNTAX_ERRORS {
        let text = repaired.source.text();
        let failure =
            match panics::contain(|| Ok(session.compiler().parse(session.engine(), text)?)) {
                Ok(program) => return Repaired { program, ..repaired },
                Err(failure) => failure,
            };
        let mut error = Finding::error(*session.diagnose(&failure, &repaired.source));
        let mut tokens = lexer::lex(text).tokens;
        // Only plain `//` comments are dropped. A doc comment must be blanked with its function, and a block comment
        // that is never closed must be blanked too.
        tokens.retain(|token| {
            token.kind != Kind::Comment
                || !token.text.starts_with("//")
                || token.text.starts_with("///")
        });
        let is_paired = are_braces_paired(&tokens);
        let place = Place { source: repaired.source.clone(), position: failure.position() };
        let mut faulty = if is_paired {
            statement_at(&tokens, error.span.start)
        } else {
            first_unpaired_item(text, &tokens)
        };
        // After a missing `;`, the error is reported on the line below the one being typed. That line is usually good
        // code, so it is not blanked.
        let at_error = tokens.partition_point(|token| token.start < error.span.start);
        if is_paired && place.lacks_semicolon_above(&failure) && faulty.start < at_error {
            faulty.end = at_error;
        }
        if !is_paired
            && let Some(first) = tokens.get(faulty.start)
            && let Some(line) = source.position_of(first.start).line()
        {
            error.hints.push(format!("the braces of what starts at line {line} do not pair up"));
        }
        if repaired.is_reliable {
            repaired.syntax_errors.push(error);
        }
        repaired.is_reliable &= is_paired;
        let faulty = &tokens[faulty];
        let Some((first, last)) = faulty.first().zip(faulty.last()) else { break };
        let words = text[first.start..last.span().end].split(|it| !lexer::is_word_character(it));
        repaired.blanked_words.extend(words.map(str::to_owned));
        repaired.source = Source::new(source.name(), &blanked(text, first.start..last.span().end));
    }
    Repaired { is_reliable: false, ..repaired }
}

fn blanked(text: &str, span: Range<usize>) -> String {
    let spaces: String =
        text[span.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
    [&text[..span.start], &spaces, &text[span.end..]].concat()
}

/// Returns 1 for a token that opens a brace, -1 for `}`, and otherwise 0. Other brackets are not counted, since
/// half-typed code often leaves one open.
fn depth_change(token: &Token<'_>) -> isize {
    isize::from(token.kind == Kind::Open && token.text.ends_with('{'))
        - isize::from(token.text == "}")
}

fn are_braces_paired(tokens: &[Token<'_>]) -> bool {
    let deeper = |depth: usize, token| depth.checked_add_signed(depth_change(token));
    tokens.iter().try_fold(0, deeper) == Some(0)
}

/// Returns the tokens of the innermost statement that has the byte at `offset`, or else of the last one before it.
fn statement_at(tokens: &[Token<'_>], offset: usize) -> Range<usize> {
    let target = tokens
        .partition_point(|token| token.span().end <= offset)
        .min(tokens.len().saturating_sub(1));
    // For each open brace, `starts` has the index of the token at which its current statement starts. The item is
    // `None` for a map or a `${`, which hold no statements.
    let mut starts = vec![Some(0)];
    let mut found: Option<(usize, usize)> = None;
    for (at, token) in tokens.iter().enumerate() {
        if at == target {
            found = starts
                .iter()
                .enumerate()
                .rev()
                .find_map(|(depth, start)| Some((depth + 1, (*start)?)));
        }
        if depth_change(token) > 0 {
            starts.push(if token.text == "{" { Some(at + 1) } else { None });
        } else if depth_change(token) < 0 {
            starts.pop();
        }
        let is_last = tokens.get(at + 1).is_none_or(|next| ends_statement(token, next));
        match (found, starts.len(), starts.last_mut()) {
            // An error at the brace of an empty block belongs to the statement around that block.
            (Some((depth, start)), now, _) if now < depth && start == at => {
                return statement_at(tokens, tokens[start - 1].start);
            }
            (Some((depth, start)), now, _) if now < depth => return start..at,
            (Some((depth, start)), now, _) if now == depth && is_last => return start..at + 1,
            (None, _, Some(Some(start))) if is_last => *start = at + 1,
            _ => {}
        }
    }
    0..tokens.len()
}

/// Returns the tokens of the first item whose braces do not pair up. An item starts on a line with no indentation.
fn first_unpaired_item(text: &str, tokens: &[Token<'_>]) -> Range<usize> {
    let starts_item =
        |token: &Token<'_>| token.kind != Kind::Close && text[..token.start].ends_with('\n');
    let mut start = 0;
    for item in tokens.chunk_by(|_, next| !starts_item(next)) {
        if !are_braces_paired(item) {
            return start..start + item.len();
        }
        start += item.len();
    }
    0..tokens.len()
}
