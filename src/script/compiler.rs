//! Turns sources into syntax trees, and remembers where each function came from.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use rhai::{AST, Engine, ImmutableString, LexError, ParseError, ParseErrorType};

use super::fast_path::FastPath;
use super::lexer::{self, Kind};
use super::source::Source;
use super::syntax::Syntax;

/// Beyond this many lines an open bracket alone makes an entry unfinished, since parsing it again
/// for each new line would make a long paste slow.
const LINES_WORTH_PARSING: usize = 40;

/// Where a script function is written.
#[derive(Debug)]
struct Definition {
    parameters: usize,
    source: Source,
    lines: std::ops::RangeInclusive<usize>,
}

#[derive(Debug)]
pub struct Compiler {
    syntax: Rc<Syntax>,
    fast_path: Rc<FastPath>,
    /// Rhai's errors name a function and a position, but not the text that the position is in.
    definitions: RefCell<HashMap<ImmutableString, Vec<Definition>>>,
    /// By name.
    modules: RefCell<HashMap<String, Source>>,
}

impl Compiler {
    pub fn install(engine: &mut Engine) -> Rc<Self> {
        Rc::new(Self {
            syntax: Syntax::install(engine),
            fast_path: FastPath::install(engine),
            definitions: RefCell::default(),
            modules: RefCell::default(),
        })
    }

    pub fn compile(&self, engine: &Engine, source: &Source) -> Result<AST, ParseError> {
        let mut ast = self.syntax.parse(engine, source.text())?;
        ast.set_source(source.name());
        let mut definitions = self.definitions.borrow_mut();
        for function in ast.iter_fn_def() {
            let parameters = function.params.len();
            let [first, last] =
                [function.body.start_position(), function.body.end_position()].map(|at| at.line());
            let namesakes = definitions.entry(function.name.clone()).or_default();
            namesakes
                .retain(|old| old.parameters != parameters || old.source.name() != source.name());
            let lines = first.unwrap_or(0)..=last.unwrap_or(usize::MAX);
            namesakes.push(Definition { parameters, source: source.clone(), lines });
        }
        Ok(ast)
    }

    /// The same program, quicker, but no longer fit to be searched for variables or calls.
    pub fn quicken(&self, engine: &Engine, ast: &AST) -> AST {
        self.fast_path.apply(engine, ast)
    }

    /// Whether `text` is valid, or the start of something valid.
    pub fn may_parse(&self, engine: &Engine, text: &str) -> bool {
        self.syntax.parse(engine, text).is_ok() || self.is_unfinished(engine, text)
    }

    /// Whether a further line could make `text` valid, or longer in a way that it asks for.
    pub fn is_unfinished(&self, engine: &Engine, text: &str) -> bool {
        let lexed = lexer::lex(text);
        let lines = text.split('\n').count();
        if lexed.ends_in_text || (!lexed.open.is_empty() && lines > LINES_WORTH_PARSING) {
            return true;
        }
        let Some(last) = lexed.code().next_back() else {
            return lexed.tokens.last().is_some_and(|comment| is_doc_comment(comment.text));
        };
        let awaits_operand = last.kind == Kind::Symbol && !matches!(last.text, ";" | ".." | "..=");
        // The end of the text is put on a line of its own, to tell errors there from all others.
        match self.syntax.parse(engine, &format!("{text}\n\n ")) {
            Ok(_) => awaits_operand,
            Err(ParseError(kind, _))
                if matches!(*kind, ParseErrorType::BadInput(LexError::UnterminatedString)) =>
            {
                false
            }
            Err(ParseError(kind, position)) => {
                *kind == ParseErrorType::UnexpectedEOF
                    || position.line().is_some_and(|line| line > lines)
            }
        }
    }

    /// The text of the function that an error at `line` happened in. Of several with that name it
    /// prefers one from `module`, then the newest that spans the line.
    pub fn source_of_function(
        &self,
        name: &str,
        module: &str,
        line: Option<usize>,
    ) -> Option<Source> {
        let definitions = self.definitions.borrow();
        let is_module = self.modules.borrow().contains_key(module);
        let best = definitions.get(name)?.iter().max_by_key(|definition| {
            let spans_line = line.is_some_and(|line| definition.lines.contains(&line));
            (spans_line, is_module && definition.source.name() == module)
        });
        best.map(|definition| definition.source.clone())
    }

    pub fn remember_module(&self, source: &Source) {
        self.modules.borrow_mut().insert(source.name().to_owned(), source.clone());
    }

    pub fn source_of_module(&self, path: &str) -> Option<Source> {
        self.modules.borrow().get(path).cloned()
    }
}

/// Such a comment belongs to the function that follows it.
fn is_doc_comment(comment: &str) -> bool {
    comment.starts_with("///") && !comment.starts_with("////")
}
