//! One engine with the variables, functions and imports that last from one source to the next.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use rhai::{
    ASTNode, Caches, Dynamic, Engine, EvalAltResult, EvalContext, Expr, GlobalRuntimeState, Ident,
    Namespace, Position, Scope, Stmt,
};

use super::backtrace::Backtrace;
use super::catalog::Catalog;
use super::classes::{Callee, Caller, Class, Instance, MethodName};
use super::compiler::{Compiled, Compiler, EntryState, Pause};
use super::diagnostics::{AddHints, Diagnostic, warnings};
use super::explained::Explained;
use super::fast_path::Runtime;
use super::host::{EngineTag, Halt, Host, MAX_CALL_DEPTH};
use super::imports::Imports;
use super::lookups::LookupCachePool;
use super::natives::Natives;
use super::rewrites::{ModuleNames, Surroundings, TopLevel};
use super::tree::{Program, block_of};
use super::values::characters::forget_indexes;
use super::values::inspect::{self, Layout};
use super::variables::{ScopeBefore, Variables, locate_implicit};
use super::vocabulary::Vocabulary;
use super::{Native, Source, integers, panics, rhai_quirks, values};
use crate::support::console::ConsoleError;
use crate::support::interrupt::Interrupted;

const MAX_EXPRESSION_DEPTH: usize = 5_000;

/// How a source ended, if it ended without an error.
#[derive(Debug)]
pub enum Ending {
    Value(Dynamic),
    /// The source called `exit`. An integer argument is the status, and any other value means 0.
    Exit(u8),
}

#[derive(Debug)]
pub enum RunError {
    Script(Box<Diagnostic>),
    Console(ConsoleError),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum RunAs {
    /// The source is an entry at the prompt. Unlike in Rhai, an assignment at its end gives its
    /// value.
    Entry,
    /// The source is a script whose variables may be used afterwards.
    Script,
    /// The source is a script after which nothing else runs.
    Program,
}

pub struct Session {
    /// The engine is shared with `for` loops over lazy sequences, which call closures where Rhai
    /// gives them no context.
    engine: Rc<Engine>,
    host: Rc<Host>,
    compiler: Rc<Compiler>,
    /// This is `None` at a breakpoint, where the paused session's modules stay loaded.
    imports: Option<Imports>,
    /// The module that a breakpoint is in.
    module: Option<Rc<ModuleNames>>,
    variables: Variables,
    /// Holds the imports and, as its one library, every function defined so far.
    global: GlobalRuntimeState,
    /// Rhai's cache of which function each call means. It is reset for each source, which may
    /// define more.
    caches: Caches,
    catalog: OnceCell<Rc<Catalog>>,
    add_hints: AddHints,
    /// The calls that the last error has passed through, if the host records them.
    backtrace: Backtrace,
}

impl Session {
    /// Makes a session. `install` registers the native functions.
    pub fn new(host: Rc<Host>, install: impl FnOnce(&mut Engine, &Natives)) -> Self {
        let mut engine = Engine::new();
        engine.set_max_call_levels(MAX_CALL_DEPTH);
        engine.set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH);
        // This state is made before the engine has a tag, which Rhai would otherwise clone for each
        // call of a closure.
        let mut global = engine.new_global_runtime_state();
        let natives = Rc::new(Natives::default());
        let lookups = Rc::new(LookupCachePool::default());
        let direct_calls = Rc::new(Runtime::new(host.clone(), lookups.clone()));
        let tag = EngineTag {
            host: host.clone(),
            direct_calls,
            natives: natives.clone(),
            catalog: Rc::default(),
            lookups,
            pure_closures: Rc::default(),
            closures_by_parameter: Rc::default(),
        };
        engine.set_default_tag(Dynamic::from(tag));
        let compiler = Compiler::install(&mut engine);
        let imports = Imports::install(&mut engine, compiler.clone());
        Explained::install(&mut engine);
        values::built_in::install(&mut engine, &natives);
        integers::install(&mut engine, &natives);
        install(&mut engine, &natives);
        let watcher = host.clone();
        engine.on_progress(move |_| if watcher.must_stop() { Some(Dynamic::UNIT) } else { None });

        global.lib.push(rhai_quirks::non_empty_library().into());
        let engine = Rc::new(engine);
        host.set_engine(&engine);
        Self {
            engine,
            host,
            compiler,
            imports: Some(imports),
            module: None,
            variables: Variables::default(),
            global,
            caches: Caches::new(),
            catalog: OnceCell::new(),
            add_hints: |_, _, _| (),
            backtrace: Backtrace::default(),
        }
    }

    /// Starts a session that has the variables and functions of paused code.
    pub fn inside(pause: &mut Pause) -> Self {
        Self {
            engine: pause.host.engine(),
            host: pause.host.clone(),
            compiler: pause.compiler.clone(),
            imports: None,
            module: pause.module.clone(),
            variables: Variables::of(std::mem::take(&mut pause.scope)),
            global: pause.global.clone(),
            caches: Caches::new(),
            catalog: OnceCell::new(),
            add_hints: |_, _, _| (),
            backtrace: Backtrace::default(),
        }
    }

    /// Gives the paused code back the variables and functions that [`Self::inside`] took, with all changes to them.
    pub fn leave(&mut self, pause: &mut Pause) {
        pause.scope = std::mem::take(&mut self.variables).scope;
        pause.global.lib.clone_from(&self.global.lib);
    }

    pub fn backtrace(&self) -> &Backtrace {
        &self.backtrace
    }

    /// Defines the functions, classes, variables and imports of a program, without running its code or that of its
    /// modules. Returns an error for each that cannot be defined. The session cannot run code afterwards.
    pub fn declare(&mut self, program: &Program, source: &Source) -> Vec<EvalAltResult> {
        self.compiler.only_declares.set(true);
        self.compiler.remember_functions(program, source);
        let mut compiled = self.finish(program.declarations(), source, TopLevel::Unchecked);
        self.install(&mut compiled, source);
        let Expr::Stmt(block) = compiled.code else { unreachable!("compiled code is a block") };
        let mut context = EvalContext::new(
            &self.engine,
            &mut self.global,
            &mut self.caches,
            &mut self.variables.scope,
            None,
        );
        let run = |statement| {
            let alone = Compiled {
                code: block_of([statement]),
                functions: Vec::new(),
                undeclared: Vec::new(),
            };
            panics::contain(|| alone.run(&mut context)).err().map(|error| *error)
        };
        let errors = block.into_iter().filter_map(run).collect();
        self.variables = Variables::of(self.variables.scope.clone_visible());
        errors
    }

    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    pub fn compiler(&self) -> &Compiler {
        &self.compiler
    }

    pub fn host(&self) -> &Rc<Host> {
        &self.host
    }

    pub fn vocabulary(&self) -> Vocabulary<'_> {
        Vocabulary {
            engine: &self.engine,
            catalog: &self.catalog,
            variables: &self.variables,
            global: &self.global,
            globals: self.module.as_ref().map_or(self.compiler.globals(), |module| &module.globals),
        }
    }

    pub fn set_variable(&mut self, name: &str, value: Dynamic) {
        self.variables.set(name, value);
    }

    pub fn set_arguments(&mut self, arguments: &[String]) {
        self.set_variable("ARGS", arguments.iter().cloned().collect());
    }

    /// Lets a layer above the language add its own hints to each error.
    pub fn set_hints(&mut self, add_hints: AddHints) {
        self.add_hints = add_hints;
    }

    pub fn state_in_rhai(&self, entry: &str) -> EntryState {
        self.compiler.state_of(&self.engine, entry)
    }

    pub fn run_script(&mut self, source: &Source) -> Result<Ending, RunError> {
        self.run(source, RunAs::Script)
    }

    /// Runs a script whose variables are never read afterwards.
    pub fn run_program(&mut self, source: &Source) -> Result<Ending, RunError> {
        self.run(source, RunAs::Program)
    }

    /// Runs an entry from the prompt. An assignment at its end gives its value.
    pub fn run_entry(&mut self, source: &Source) -> Result<Ending, RunError> {
        self.run(source, RunAs::Entry)
    }

    pub fn has_variable(&self, name: &str) -> bool {
        self.variables.get(name).is_some()
    }

    pub fn has_function(&self, name: &str, parameters: usize) -> bool {
        self.global.lib[0].get_script_fn(name, parameters).is_some()
    }

    /// Returns the text of the user's class or functions of this name, with their doc comments.
    pub fn source_of(&self, name: &str) -> Vec<String> {
        if let Some(class) = self.compiler.text_of_class(name) {
            return vec![class];
        }
        let own = self.vocabulary().own_functions().filter(|function| function.name == name);
        let counts: BTreeSet<usize> = own.map(|function| function.parameters.len()).collect();
        counts.into_iter().filter_map(|count| self.compiler.text_of_function(name, count)).collect()
    }

    /// Makes an instance of a class.
    pub fn instantiate(
        &self,
        class: &Rc<Class>,
        arguments: &mut [Dynamic],
    ) -> Result<Ending, RunError> {
        let context = (&*self.engine, "init", None, &self.global, Position::NONE).into();
        let result = panics::contain(|| class.instantiate(&context, arguments));
        self.outcome_of(result, || Source::new(&class.name, ""))
    }

    /// Calls a method of `this`, which is a method of its class or else a script's function.
    pub fn call_method(
        &mut self,
        name: &str,
        this: &mut Dynamic,
        arguments: &mut [Dynamic],
    ) -> Result<Ending, RunError> {
        let call = MethodName::new(name, arguments.len(), Caller::Outside);
        if let Some(Ok(Callee::Method(method))) = Instance::within(this).map(|it| it.callee(call)) {
            let context = (&*self.engine, name, None, &self.global, Position::NONE).into();
            let result = panics::contain(|| method.call(&context, this, arguments));
            return self.outcome_of(result, || Source::new(name, ""));
        }
        let mut arguments: Vec<&mut Dynamic> = std::iter::once(this).chain(arguments).collect();
        let mut scope = Scope::new();
        let mut context =
            EvalContext::new(&self.engine, &mut self.global, &mut self.caches, &mut scope, None);
        let call = || panics::contain(|| context.call_fn_raw(name, true, true, &mut arguments));
        let (result, fits) = self.host.memory_limit.get().apply(call);
        if let Err(error) = fits {
            self.host.take_halt();
            return Err(RunError::Console(error.into()));
        }
        self.outcome_of(result, || Source::new(name, ""))
    }

    /// Returns a value's text as the prompt shows it.
    pub fn inspect(&self, value: &Dynamic, layout: Layout) -> Result<String, RunError> {
        self.convert(|| inspect::inspect(&self.engine, value, layout))
    }

    pub fn puts(&self, value: &Dynamic) -> Result<(), RunError> {
        let line = self.convert(|| inspect::as_line(&self.engine, value))?;
        self.host.console.write(&line).map_err(RunError::Console)
    }

    /// Runs work that turns values into text. It can fail like a script, since a class may have its
    /// own `to_string`.
    pub fn convert<T>(&self, work: impl FnOnce() -> Result<T, Interrupted>) -> Result<T, RunError> {
        let (converted, fits) = self.host.memory_limit.get().apply(work);
        let ended = self.outcome_of(Ok(Dynamic::UNIT), || Source::new("to_string", ""));
        fits.map_err(|error| RunError::Console(error.into()))?;
        ended.and(converted.map_err(|error| RunError::Console(error.into())))
    }

    fn run(&mut self, source: &Source, run_as: RunAs) -> Result<Ending, RunError> {
        let limit = self.host.memory_limit.get();
        let (mut result, fits) = limit.apply(|| self.evaluate(source, run_as));
        let backtrace = self.host.backtrace.take(result.as_ref().err().map(Box::as_ref));
        if result.is_err() {
            // After running out of memory the backtrace is dropped, since its arguments could keep that memory in use.
            self.backtrace = if fits.is_ok() { backtrace } else { Backtrace::default() };
        }
        if let Err(error) = fits {
            self.host.take_halt();
            let position = result.err().map_or(Position::NONE, |error| error.position());
            result = Err(EvalAltResult::ErrorDataTooLarge(error.to_string(), position).into());
        }
        self.outcome_of(result, || source.clone())
    }

    fn outcome_of(
        &self,
        result: Native<Dynamic>,
        source: impl FnOnce() -> Source,
    ) -> Result<Ending, RunError> {
        let error = match (self.host.take_halt(), result.map_err(|error| *error)) {
            (Some(Halt::Console(error)), _) => return Err(RunError::Console(error)),
            (Some(Halt::StackFull), result) => EvalAltResult::ErrorStackOverflow(
                result.err().map_or(Position::NONE, |error| error.position()),
            ),
            (Some(Halt::Failed(mut error)), result) => {
                error.set_position(result.err().map_or(Position::NONE, |error| error.position()));
                *error
            }
            (None, Ok(value) | Err(EvalAltResult::Return(value, _))) => {
                return Ok(Ending::Value(value.flatten()));
            }
            (None, Err(error)) => match error.unwrap_inner() {
                EvalAltResult::Exit(value, _) => {
                    let status =
                        value.as_int().map_or(0, |status| status.try_into().unwrap_or(u8::MAX));
                    return Ok(Ending::Exit(status));
                }
                _ => error,
            },
        };
        Err(RunError::Script(self.diagnose(&error, &source())))
    }

    pub fn diagnose(&self, error: &EvalAltResult, source: &Source) -> Box<Diagnostic> {
        Box::new(Diagnostic::new(error, source, &self.compiler, self.vocabulary(), self.add_hints))
    }

    fn compile(&self, source: &Source, run_as: RunAs) -> Native<Compiled> {
        let mut program = self.compiler.parse(&self.engine, source.text())?;
        self.compiler.remember_functions(&program, source);
        let written = if source.is_translated() { "" } else { source.text() };
        for warning in warnings::warnings(written, self.vocabulary()) {
            let console = &self.host.console;
            console.warn(&warning.render(source, console.screen().error_colour));
        }
        let shown = match program.statements.last() {
            Some(Stmt::Var(variable, ..)) => Some(variable_named(&variable.0)),
            Some(Stmt::Assignment(assignment)) => Some(repeatable_part(&assignment.1.lhs).clone()),
            _ => None,
        };
        if let Some(shown) = shown
            && run_as == RunAs::Entry
        {
            program.statements.push(Stmt::Expr(shown.into()));
        }
        let top_level = match run_as {
            _ if source.is_translated() => TopLevel::Unchecked,
            RunAs::Program => TopLevel::Ends,
            RunAs::Entry | RunAs::Script => TopLevel::Lasts,
        };
        Ok(self.finish(program, source, top_level))
    }

    fn finish(&self, program: Program, source: &Source, top_level: TopLevel) -> Compiled {
        let has_variable = &|name: &str| self.variables.get(name).is_some();
        let surroundings = Surroundings {
            engine: &self.engine,
            has_variable,
            module: self.module.as_ref(),
            source,
            top_level,
        };
        self.compiler.finish(program, &surroundings)
    }

    /// Makes the session ready to run the code: it gets the code's functions, and its implicit variables.
    fn install(&mut self, compiled: &mut Compiled, source: &Source) -> ScopeBefore {
        locate_implicit(&mut compiled.code, &compiled.undeclared);
        let before = self.variables.prepare_for(std::mem::take(&mut compiled.undeclared));
        self.host.change_functions(&mut self.global, |functions| {
            for function in std::mem::take(&mut compiled.functions) {
                functions.set_script_fn(function);
            }
        });
        self.global.source = Some(source.name().into());
        if let Some(imports) = &self.imports {
            imports.forget();
        }
        forget_indexes();
        self.caches = Caches::new();
        before
    }

    fn evaluate(&mut self, source: &Source, run_as: RunAs) -> Native<Dynamic> {
        let mut compiled = panics::contain(|| self.compile(source, run_as))?;
        let before = self.install(&mut compiled, source);
        let imports = self.global.num_imports();
        let constants = self.global.constants.get_or_insert_default().clone();
        self.host.remember_definitions(&self.global);
        let mut context = EvalContext::new(
            &self.engine,
            &mut self.global,
            &mut self.caches,
            &mut self.variables.scope,
            None,
        );
        let mut has_panicked = true;
        let result = panics::contain(|| {
            let result = compiled.run(&mut context);
            has_panicked = false;
            result
        });
        // A panic inside a module leaves that module's imports and constants in place.
        if has_panicked {
            self.global.truncate_imports(imports);
            self.global.constants = Some(constants);
        }
        self.global.always_search_scope = false;
        self.variables.drop_shadowed(&before);
        if result.is_err() {
            self.variables.drop_unassigned(&before);
        }
        result
    }
}

// The compiled functions refer to the host, so the host must release them to break the reference cycle.
impl Drop for Session {
    fn drop(&mut self) {
        self.host.forget_definitions();
    }
}

fn variable_named(name: &Ident) -> Expr {
    Expr::Variable((None, name.name.clone(), Namespace::NONE, 0).into(), None, name.pos)
}

/// Returns the target of an assignment if reading it again has no effects, or else the target's
/// variable.
fn repeatable_part(target: &Expr) -> &Expr {
    let has_no_call = target.walk(&mut Vec::new(), &mut |path: &[ASTNode<'_>]| match path.last() {
        Some(ASTNode::Expr(Expr::FnCall(call, _) | Expr::MethodCall(call, _))) => {
            call.is_operator_call() || call.name == "len"
        }
        Some(ASTNode::Expr(Expr::Stmt(_))) => false,
        _ => true,
    });
    match target {
        Expr::Dot(chain, ..) | Expr::Index(chain, ..) if !has_no_call => &chain.lhs,
        _ => target,
    }
}
