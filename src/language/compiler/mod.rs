//! Turns sources into code that is ready to run, and remembers where each function came from.

mod eval;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use rhai::{
    Dynamic, Engine, EvalContext, Expr, ImmutableString, LexError, ParseError, ParseErrorType,
    ScriptFuncDef,
};

use super::names::{module_number, written_name};
use super::rewrites::{self, ModuleNames, ScriptMethods, TopLevel};
use super::source::Source;
use super::syntax::additions::Syntax;
use super::syntax::lexer;
use super::syntax::outline::{self, WrittenFunction};
use super::tree::{Nodes, Program, block_of, each_expression};
use super::{Native, fast_path};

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

/// What the compiler must know about the place where a program will run.
pub struct CompileContext<'a> {
    pub engine: &'a Engine,
    pub compiler: &'a Rc<Compiler>,
    pub has_variable: &'a dyn Fn(&str) -> bool,
    /// The names of the module that the program is, or is part of.
    pub module: Option<&'a Rc<ModuleNames>>,
    pub top_level: TopLevel,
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

#[derive(Debug)]
pub struct Compiler {
    syntax: Rc<Syntax>,
    nodes: Rc<Nodes>,
    /// Where each function is written. Rhai's errors name a function and a position, but not the
    /// text that the position is in.
    definitions: RefCell<HashMap<ImmutableString, Vec<Definition>>>,
    /// The sources of the modules, in the order in which they were loaded.
    modules: RefCell<Vec<Source>>,
    script_methods: ScriptMethods,
}

impl Compiler {
    pub fn install(engine: &mut Engine) -> Rc<Self> {
        rewrites::install(engine);
        Rc::new(Self {
            syntax: Syntax::install(engine),
            nodes: Nodes::install(engine),
            definitions: RefCell::default(),
            modules: RefCell::default(),
            script_methods: ScriptMethods::default(),
        })
    }

    pub fn parse(&self, engine: &Engine, text: &str) -> Result<Program, ParseError> {
        self.syntax.parse(engine, text).map(|ast| Program::of(&ast))
    }

    /// Applies the rewrites and the fast path to a parsed program.
    pub fn finish(mut program: Program, compile_context: &CompileContext<'_>) -> Compiled {
        let CompileContext { engine, compiler, has_variable, module, top_level } = *compile_context;
        let methods = &compiler.script_methods;
        let undeclared =
            rewrites::apply(&mut program, engine, has_variable, module, methods, top_level);
        for body in program.bodies() {
            each_expression(body, |expression| eval::apply(compile_context, expression));
        }
        let runtime = fast_path::Runtime::of(engine);
        fast_path::apply(&runtime, &mut program.statements);
        let functions = program.functions.into_iter().map(|function| {
            fast_path::function(&runtime, function.definition, function.body, |definition, body| {
                compiler.nodes.with_body(engine, definition, body)
            })
        });
        Compiled { functions: functions.collect(), code: block_of(program.statements), undeclared }
    }

    pub fn remember_functions(&self, program: &Program, source: &Source) {
        let mut definitions = self.definitions.borrow_mut();
        for function in program.functions.iter().map(|function| &function.definition) {
            let parameters = function.params.len();
            let [first, last] =
                [function.body.start_position(), function.body.end_position()].map(|at| at.line());
            let namesakes = definitions.entry(function.name.clone()).or_default();
            namesakes
                .retain(|old| old.parameters != parameters || old.source.name() != source.name());
            let lines = first.unwrap_or(0)..=last.unwrap_or(usize::MAX);
            namesakes.push(Definition { parameters, source: source.clone(), lines });
        }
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
        // The end of the text is put on a line of its own, to tell errors there from all others.
        match self.syntax.parse(engine, &format!("{text}\n\n ")) {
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
        let best = definitions.get(written_name(name))?.iter().max_by_key(|definition| {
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
        outline::functions(code)
            .into_iter()
            .find(is_it)
            .map(|function| code[function.span].to_owned())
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

/// Whether the comment is a doc comment, which must be followed by a function.
fn is_doc_comment(comment: &str) -> bool {
    comment.starts_with("///") && !comment.starts_with("////")
}
