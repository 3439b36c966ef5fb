//! Turns sources into code that is ready to run, and remembers where each function came from.

mod breakpoint;
mod eval;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use rhai::{
    Dynamic, Engine, EvalContext, Expr, ImmutableString, LexError, ParseError, ParseErrorType,
    ScriptFuncDef,
};

use super::globals::Globals;
use super::names::{class_number, module_number, parsed_name};
use super::rewrites::{self, Rewriter, Surroundings};
use super::source::Source;
use super::syntax::lexer;
use super::syntax::outline::{self, ClassText, WrittenFunction};
use super::syntax::parser::Parser;
use super::tree::{Function, Nodes, Program, block_of, each_expression, is_constructor};
use super::{Native, fast_path};
pub use breakpoint::{BreakpointHandler, Pause, Resumption};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryState {
    Valid,
    /// The entry needs a further line: it is cut short, or it ends in an operator or a doc comment.
    Unfinished,
    Invalid,
}

/// Where a script function is written.
#[derive(Debug)]
struct Definition {
    parameters: usize,
    source: Source,
    lines: std::ops::RangeInclusive<usize>,
}

pub struct Compiled {
    /// The statements outside functions, as a block.
    pub code: Expr,
    pub functions: Vec<ScriptFuncDef>,
    /// The variables that the code assigns without `let`, which must exist before it runs.
    pub undeclared: Vec<ImmutableString>,
}

impl Compiled {
    /// Runs the code, and leaves the variables that it declares in the scope.
    pub fn run(&self, context: &mut EvalContext) -> Native<Dynamic> {
        #[expect(deprecated, reason = "Rhai marks its volatile API this way")]
        context.eval_expression_tree_raw(&(&self.code).into(), false)
    }
}

pub struct Compiler {
    parser: Rc<Parser>,
    nodes: Rc<Nodes>,
    /// Where each function is written. Rhai's errors name a function and a position, but not the
    /// text that the position is in.
    definitions: RefCell<HashMap<ImmutableString, Vec<Definition>>>,
    /// The sources of the modules, in the order in which they were loaded.
    modules: RefCell<Vec<Source>>,
    /// The text of the newest definition of each class.
    class_texts: RefCell<HashMap<String, String>>,
    pub rewriter: Rewriter,
    /// Whether every source is cut down to its declarations, so that none of its code runs.
    pub only_declares: Cell<bool>,
    pub breakpoint_handler: RefCell<Option<BreakpointHandler>>,
}

impl Compiler {
    pub fn install(engine: &mut Engine) -> Rc<Self> {
        rewrites::install(engine);
        Rc::new(Self {
            parser: Parser::install(engine),
            nodes: Nodes::install(engine),
            definitions: RefCell::default(),
            modules: RefCell::default(),
            class_texts: RefCell::default(),
            rewriter: Rewriter::default(),
            only_declares: Cell::new(false),
            breakpoint_handler: RefCell::default(),
        })
    }

    pub fn parse(&self, engine: &Engine, text: &str) -> Result<Program, ParseError> {
        self.parser.parse(engine, text)
    }

    pub fn globals(&self) -> &Globals {
        &self.rewriter.globals
    }

    /// Applies the rewrites and the fast path to a parsed program.
    pub fn finish(
        self: &Rc<Self>,
        mut program: Program,
        surroundings: &Surroundings<'_>,
    ) -> Compiled {
        let engine = surroundings.engine;
        if self.only_declares.get() {
            program = program.declarations();
        }
        let undeclared = self.rewriter.apply(&mut program, surroundings);
        for body in program.bodies() {
            each_expression(body, |expression| {
                eval::apply(self, surroundings.module, expression);
                breakpoint::apply(self, surroundings, expression);
            });
        }
        let capture_counts = program.capture_counts();
        let globals = surroundings.module.map_or(self.globals(), |module| &module.globals);
        fast_path::apply(engine, globals, &mut program.statements, surroundings.top_level);
        let functions = program.functions.into_iter().flat_map(for_each_type).map(|function| {
            let captured = capture_counts.get(&function.definition.name).copied().unwrap_or(0);
            fast_path::function(
                engine,
                globals,
                function.definition,
                captured,
                function.body,
                |definition, body| self.nodes.with_body(engine, definition, body),
            )
        });
        Compiled { functions: functions.collect(), code: block_of(program.statements), undeclared }
    }

    pub fn remember_functions(&self, program: &Program, source: &Source) {
        let mut definitions = self.definitions.borrow_mut();
        for function in program.functions.iter().filter(|it| !is_constructor(&it.definition)) {
            let parameters = function.definition.params.len();
            let [first, last] = function.span.map(|at| at.line());
            let namesakes = definitions.entry(function.definition.name.clone()).or_default();
            namesakes
                .retain(|old| old.parameters != parameters || old.source.name() != source.name());
            let lines = first.unwrap_or(0)..=last.unwrap_or(usize::MAX);
            namesakes.push(Definition { parameters, source: source.clone(), lines });
        }
        let is_method =
            |it: &Function| it.extends.is_some() || class_number(&it.definition.name).is_some();
        if !program.classes.is_empty() || program.functions.iter().any(is_method) {
            for class in outline::classes(source.text()) {
                let text = source.text()[class.span].to_owned();
                self.class_texts.borrow_mut().insert(class.name.to_owned(), text);
            }
        }
    }

    pub fn text_of_class(&self, name: &str) -> Option<String> {
        self.class_texts.borrow().get(name).cloned()
    }

    pub fn state_of(&self, engine: &Engine, text: &str) -> EntryState {
        let unfinished_or =
            |is_unfinished, state| if is_unfinished { EntryState::Unfinished } else { state };
        let lexed = lexer::lex(text);
        let lines = text.split('\n').count();
        if lexed.ends_in_text {
            return EntryState::Unfinished;
        }
        let Some(last) = lexed.code().next_back() else {
            return unfinished_or(
                lexed.tokens.last().is_some_and(|comment| is_doc_comment(comment.text)),
                EntryState::Valid,
            );
        };
        // Blank lines are appended, so that an error at the end of the text can be recognised by its line number.
        match self.parser.parse(engine, &format!("{text}\n\n ")) {
            Ok(_) => unfinished_or(last.awaits_operand(), EntryState::Valid),
            Err(ParseError(kind, _))
                if matches!(*kind, ParseErrorType::BadInput(LexError::UnterminatedString)) =>
            {
                EntryState::Invalid
            }
            Err(ParseError(kind, position)) => {
                let is_at_end = *kind == ParseErrorType::UnexpectedEOF
                    || position.line().is_some_and(|line| line > lines);
                unfinished_or(is_at_end, EntryState::Invalid)
            }
        }
    }

    /// Returns the source of the function in which an error at `line` happened. Among several of
    /// that name it prefers one that spans the line, then one from `module`, then the newest.
    pub fn source_of_function(
        &self,
        name: &str,
        module: &str,
        line: Option<usize>,
    ) -> Option<Source> {
        if let Some(number) = module_number(name) {
            return self.modules.borrow().get(number).cloned();
        }
        let definitions = self.definitions.borrow();
        let best = definitions.get(parsed_name(name))?.iter().max_by_key(|definition| {
            let spans_line = line.is_some_and(|line| definition.lines.contains(&line));
            let home = definition.source.name();
            // Only a module's exported functions are reported as called from that module.
            let place = match self.source_of_module(home) {
                Some(_) if home == module => 2,
                None => 1,
                Some(_) => 0,
            };
            (spans_line, place)
        });
        best.map(|definition| definition.source.clone())
    }

    /// Returns the text of a function's newest definition outside modules, or else of its newest
    /// one.
    pub fn text_of_function(&self, name: &str, parameters: usize) -> Option<String> {
        let definitions = self.definitions.borrow();
        let namesakes = definitions.get(name)?.iter().filter(|it| it.parameters == parameters);
        let code = namesakes
            .max_by_key(|it| self.source_of_module(it.source.name()).is_none())?
            .source
            .text();
        let is_it = |it: &WrittenFunction<'_>| {
            it.name.rsplit('.').next() == Some(name) && it.parameters.len() == parameters
        };
        let function = outline::functions(code).into_iter().find(is_it).map(|it| it.span);
        // For a method that is added to a built-in class, the text is that of its whole `class` statement.
        let has_it = |class: &ClassText<'_>| outline::functions(class.methods).iter().any(is_it);
        let class = || outline::classes(code).into_iter().find(has_it).map(|it| it.span);
        function.or_else(class).map(|span| code[span].to_owned())
    }

    /// Records a module's source, and returns the module's number.
    pub fn remember_module(&self, source: &Source) -> usize {
        let mut modules = self.modules.borrow_mut();
        modules.push(source.clone());
        modules.len() - 1
    }

    pub fn source_of_module(&self, path: &str) -> Option<Source> {
        self.modules.borrow().iter().rfind(|module| module.name() == path).cloned()
    }
}

/// Returns a method that is added to a built-in class once for each type of that class, and any other
/// function as it is.
fn for_each_type(function: Function) -> Vec<Function> {
    let Some(types) = function.extends else { return vec![function] };
    let typed = |&name: &&str| {
        let mut typed = function.clone();
        typed.definition.this_type = Some(name.into());
        typed
    };
    types.iter().map(typed).collect()
}

/// Whether the comment is a doc comment, which must be followed by a function.
fn is_doc_comment(comment: &str) -> bool {
    (comment.starts_with("///") && !comment.starts_with("////"))
        || (comment.starts_with("/**") && !comment.starts_with("/***"))
}
