//! Turning a session's entries into one script that does the same.
//!
//! The prompt allows some things that a file does not: leaving out the `;` between entries, reading the last result as
//! `_`, going on after an error, and redefining a function.

mod last_result;
mod redefinitions;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use crate::language::names::extended_types;
use crate::language::syntax::lexer::{self, Kind};
use crate::language::syntax::outline::{self, ClassText, WrittenFunction};
use crate::language::{Source, Vocabulary};
use crate::support::files::{self, Destination, FileError};
use last_result::keeping_result;

const HEADER: &str = "// Saved from the guesswork prompt.\n";

/// An entry or a loaded script that has run, at least in part.
#[derive(Debug)]
pub struct ExecutedSource {
    pub source: Source,
    pub outcome: EntryOutcome,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryOutcome {
    Worked,
    /// The entry worked, and its value became `_`.
    GaveResult,
    /// The entry failed at this byte offset, which is 0 if the place is not known.
    Failed(usize),
}

#[derive(Debug)]
pub struct Saved {
    pub report: String,
    /// Notes on where the script may not do what the session did.
    pub caveats: Vec<String>,
}

/// The part of one executed source that goes into the saved script.
struct Piece<'a> {
    name: &'a str,
    /// The source without its functions. Those are kept apart, since they exist from the start of the source wherever
    /// they are written in it.
    statements: String,
    functions: Vec<(WrittenFunction<'a>, &'a str)>,
}

/// Writes the script. A different file that is already there is kept as a backup.
pub fn save(
    ran: &[ExecutedSource],
    file: &Path,
    known: Vocabulary<'_>,
) -> Result<Saved, FileError> {
    let destination = Destination::check(file)?;
    let codes: Vec<String> = ran.iter().map(|ran| with_imports_for(&ran.source, file)).collect();
    let extensions: Vec<String> = codes.iter().map(|code| extensions_as_functions(code)).collect();
    let mut caveats = failures(ran);
    let mut pieces: Vec<Piece<'_>> =
        (0..ran.len()).map(|at| Piece::of(&ran[at], &codes[at], &extensions[at])).collect();
    caveats.extend(
        pieces.iter().filter(|piece| may_return(&piece.statements)).map(|piece| {
            format!("{} has a `return`, which would end the whole script", piece.name)
        }),
    );
    caveats.extend(redefinitions::hidden_built_ins(&pieces, |name| known.is_built_in(name)));
    keep_results(&mut pieces, ran);
    let definitions = redefinitions::definitions(&pieces);
    let body = definitions
        .iter()
        .zip(&pieces)
        .map(|(functions, piece)| format!("{functions}{}", terminated(piece.statements.trim())));
    let text: String =
        [HEADER.to_owned()].into_iter().chain(body).chain(exports(&pieces, known)).collect();

    let worked = ran.iter().filter(|ran| !matches!(ran.outcome, EntryOutcome::Failed(_))).count();
    let mut report = format!("saved {worked} entries to {}", file.display());
    let is_kept_whole = |old: Vec<u8>| text.as_bytes().starts_with(&old);
    if matches!(destination, Destination::File(_))
        && file.exists()
        && !std::fs::read(file).is_ok_and(is_kept_whole)
    {
        report.push_str(&format!("; the old file is now {}", back_up(file)?.display()));
    }
    files::write_atomically(file, &text)?;
    Ok(Saved { report, caveats })
}

impl<'a> Piece<'a> {
    fn of(ran: &'a ExecutedSource, code: &'a str, extensions: &'a str) -> Self {
        let end = match ran.outcome {
            EntryOutcome::Failed(offset) => {
                // `offset` is in the original text, and `code` may have longer import paths. Both have the same number
                // of tokens, so the place is found by counting tokens.
                let text = ran.source.text();
                let kept = lexer::lex(&text[..outline::end_of_statement_before(text, offset)])
                    .tokens
                    .len();
                lexer::lex(code).tokens[..kept].last().map_or(0, |last| last.span().end)
            }
            EntryOutcome::Worked | EntryOutcome::GaveResult => code.len(),
        };
        let functions = outline::functions(code);
        let mut statements = code[..end].to_owned();
        let mut spans: Vec<_> = functions.iter().map(|function| function.span.clone()).collect();
        let classes = outline::classes(code).into_iter();
        spans
            .extend(classes.filter(|class| extended_types(class.name).is_some()).map(|it| it.span));
        spans.sort_by_key(|span| span.start);
        for span in spans.into_iter().rev().filter(|span| span.end <= end) {
            let spaces = statements[span.end..].len() - statements[span.end..].trim_start().len();
            statements.replace_range(span.start..span.end + spaces, "");
        }
        let typed =
            outline::functions(extensions).into_iter().map(|function| (function, extensions));
        let functions =
            functions.into_iter().map(|function| (function, code)).chain(typed).collect();
        Self { name: ran.source.name(), statements, functions }
    }
}

/// Rewrites each method that the code adds to a built-in class as one function for each type that the class covers.
/// Redefinitions of such a method can then be handled like those of any function.
fn extensions_as_functions(code: &str) -> String {
    let mut functions = String::new();
    for ClassText { name, methods, .. } in outline::classes(code) {
        for method in outline::functions(methods) {
            let heading = &methods[method.span.start..method.start];
            let rest = methods[method.start + "fn".len()..method.span.end].trim_start();
            for type_name in extended_types(name).unwrap_or_default() {
                functions.push_str(&format!("{heading}fn {type_name}.{rest}\n"));
            }
        }
    }
    functions
}

fn failures(ran: &[ExecutedSource]) -> Vec<String> {
    let failed = ran.iter().filter(|ran| matches!(ran.outcome, EntryOutcome::Failed(_)));
    let names: Vec<&str> = failed.map(|ran| ran.source.name()).collect();
    if names.is_empty() {
        return Vec::new();
    }
    vec![format!(
        "the statement that failed, and all after it, is left out of {}",
        names.join(", ")
    )]
}

/// Makes each entry whose result a later entry reads assign that result to `_`.
fn keep_results(pieces: &mut [Piece<'_>], ran: &[ExecutedSource]) {
    let mut is_wanted = false;
    for (piece, ran) in pieces.iter_mut().zip(ran).rev() {
        let reads_result = words_in(&piece.statements).contains("_");
        if ran.outcome == EntryOutcome::GaveResult && std::mem::take(&mut is_wanted) {
            piece.statements = keeping_result(&piece.statements);
        }
        is_wanted |= reads_result;
    }
}

/// Returns an `export` for each variable that holds a copy, such as `row = grid[0]`. At the prompt, a later entry can
/// read a change to such a copy. A script would report the change as lost, unless the variable is exported.
fn exports(pieces: &[Piece<'_>], known: Vocabulary<'_>) -> BTreeSet<String> {
    let tokens: Vec<&str> = pieces
        .iter()
        .flat_map(|piece| lexer::lex(&piece.statements).tokens)
        .map(|token| token.text)
        .collect();
    let is_container = |name: &str| {
        name != "_"
            && known
                .variable(name)
                .is_some_and(|value| value.is_array() || value.is_map() || value.is_string())
    };
    let copies = tokens.array_windows().filter(|[name, sign, source]| {
        *sign == "=" && is_container(name) && known.variable(source).is_some()
    });
    copies.map(|[name, ..]| format!("export {name};\n")).collect()
}

/// Returns the words in the code, including those in its strings, since `Fn("name")` also refers to a function.
fn words_in(code: &str) -> HashSet<&str> {
    let words = |text| str::split(text, |character| !lexer::is_word_character(character));
    lexer::lex(code).code().flat_map(|token| words(token.text)).collect()
}

fn terminated(code: &str) -> String {
    let Some(last) = lexer::lex(code).code().next_back() else { return String::new() };
    let (before, after) = code.split_at(last.span().end);
    format!("{before}{}{after}\n", if last.text == ";" { "" } else { ";" })
}

/// Whether a `return` stands outside all closures and classes.
fn may_return(statements: &str) -> bool {
    let classes = outline::classes(statements);
    let (mut depth, mut closure_depth) = (0usize, None);
    lexer::lex(statements).code().any(|token| {
        match token.kind {
            Kind::Open => depth += 1,
            Kind::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        closure_depth = closure_depth
            .filter(|&outside| depth > outside || (depth == outside && token.text != ";"));
        if closure_depth.is_none() && matches!(token.text, "|" | "||") {
            closure_depth = Some(depth);
        }
        token.text == "return"
            && closure_depth.is_none()
            && !classes.iter().any(|it| it.span.contains(&token.start))
    })
}

/// Returns the source's text with imports that work from `file`. An `import` is relative to its own file's folder, so
/// if `file` is in another folder, each relative path is made absolute.
fn with_imports_for(source: &Source, file: &Path) -> String {
    let folder_of = |file: &Path| file.parent()?.join(".").canonicalize().ok();
    let mut code = source.text().to_owned();
    let folder =
        folder_of(source.name().as_ref()).filter(|own| Some(own) != folder_of(file).as_ref());
    let Some(folder) = folder else { return code };
    let prefix = folder.join("").to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
    let tokens: Vec<_> = lexer::lex(source.text()).code().collect();
    for [keyword, path] in tokens.array_windows().rev() {
        if keyword.text == "import"
            && let Some(literal) = path.text.strip_prefix('"')
            && Path::new(literal).is_relative()
        {
            code.insert_str(path.start + 1, &prefix);
        }
    }
    code
}

fn back_up(file: &Path) -> Result<PathBuf, FileError> {
    let endings =
        std::iter::once("bak".to_owned()).chain((2..).map(|number| format!("bak{number}")));
    let mut names = endings.map(|ending| file.with_added_extension(ending));
    let backup = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
    std::fs::copy(file, &backup).map_err(FileError::writing(&backup))?;
    Ok(backup)
}
