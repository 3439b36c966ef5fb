//! One engine with the variables, functions and imports that last from one source to the next.

use std::cell::OnceCell;
use std::rc::Rc;

use rhai::module_resolvers::DummyModuleResolver;
use rhai::{
    AST, ASTNode, Caches, Dynamic, Engine, EvalAltResult, EvalContext, Expr, GlobalRuntimeState,
    Module, Position, Scope, Stmt,
};

use super::bindings::Topic;
use super::catalog::Catalog;
use super::compiler::Compiler;
use super::diagnostic::Diagnostic;
use super::fast_path::block_of;
use super::host::{Halt, Host};
use super::imports::Imports;
use super::inspect::{self, Layout};
use super::variables::Variables;
use super::vocabulary::Vocabulary;
use super::{Native, Source, bindings, integers};
use crate::console::ConsoleError;

pub const MAX_CALL_DEPTH: usize = 20_000;
const MAX_EXPRESSION_DEPTH: usize = 5_000;

/// How a source ended, when it ended well.
#[derive(Debug)]
pub enum Ending {
    Value(Dynamic),
    /// It called `exit`. An integer given to that is the status, and any other value means 0.
    Exit(u8),
}

#[derive(Debug)]
pub enum Failure {
    Script(Box<Diagnostic>),
    Console(ConsoleError),
}

/// What the last statement gives when it is an assignment, which in Rhai has no value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Assignments {
    GiveNil,
    GiveTheirValue,
}

pub struct Session {
    engine: Engine,
    host: Rc<Host>,
    compiler: Rc<Compiler>,
    imports: Imports,
    variables: Variables,
    /// Holds the imports and, as its one library, every function defined so far.
    global: GlobalRuntimeState,
    /// Which function each call resolves to, until the next source defines more.
    caches: Caches,
    /// Built when first asked for, which a script that works never does.
    catalog: OnceCell<Catalog>,
}

impl Session {
    pub fn new(host: Rc<Host>) -> Self {
        Self::with_topics(host, &Topic::ALL)
    }

    /// A session that cannot import, and has only some of the native functions.
    pub fn sandboxed(host: Rc<Host>, topics: &[Topic]) -> Self {
        let mut session = Self::with_topics(host, topics);
        session.engine.set_module_resolver(DummyModuleResolver).disable_symbol("import");
        session
    }

    fn with_topics(host: Rc<Host>, topics: &[Topic]) -> Self {
        let mut engine = Engine::new();
        engine.set_max_call_levels(MAX_CALL_DEPTH);
        engine.set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH);
        let compiler = Compiler::install(&mut engine);
        let imports = Imports::new(compiler.clone());
        engine.set_module_resolver(imports.clone());
        integers::install(&mut engine);
        bindings::install(&mut engine, &host, topics);
        let watcher = host.clone();
        engine.on_progress(move |_| watcher.must_stop().then_some(Dynamic::UNIT));

        // Made before the tag is set, which Rhai would otherwise clone for each call of a closure.
        let mut global = engine.new_global_runtime_state();
        engine.set_default_tag(Dynamic::from(host.clone()));
        // Rhai records a constant for `global::` only while some library is not empty.
        let mut functions = Module::new();
        functions.set_var("", ());
        global.lib.push(functions.into());
        Self {
            engine,
            host,
            compiler,
            imports,
            variables: Variables::default(),
            global,
            caches: Caches::new(),
            catalog: OnceCell::new(),
        }
    }

    pub fn host(&self) -> &Rc<Host> {
        &self.host
    }

    pub fn vocabulary(&self) -> Vocabulary<'_> {
        let catalog = self.catalog.get_or_init(|| Catalog::of(&self.engine));
        Vocabulary {
            engine: &self.engine,
            catalog,
            functions: &self.global.lib[0],
            scope: &self.variables.scope,
        }
    }

    pub fn set_variable(&mut self, name: &str, value: Dynamic) {
        self.variables.set(name, value);
    }

    /// Lets a built-in script import another, which is named as its file would be.
    pub fn provide_module(&self, module: Source) {
        self.imports.provide(module);
    }

    pub fn set_arguments(&mut self, arguments: &[String]) {
        self.set_variable("ARGS", arguments.iter().cloned().collect());
    }

    pub fn is_unfinished(&self, entry: &str) -> bool {
        self.compiler.is_unfinished(&self.engine, entry)
    }

    pub fn run_script(&mut self, source: &Source) -> Result<Ending, Failure> {
        self.run(source, Assignments::GiveNil)
    }

    /// Like [`Self::run_script`], but an assignment at the end gives its value.
    pub fn run_entry(&mut self, source: &Source) -> Result<Ending, Failure> {
        self.run(source, Assignments::GiveTheirValue)
    }

    pub fn has_variable(&self, name: &str) -> bool {
        self.variables.scope.contains(name)
    }

    pub fn has_function(&self, name: &str, parameters: usize) -> bool {
        self.global.lib[0].get_script_fn(name, parameters).is_some()
    }

    /// Calls a script's function as a method of `this`.
    pub fn call_method(
        &mut self,
        name: &str,
        this: &mut Dynamic,
        arguments: &mut [Dynamic],
    ) -> Result<Ending, Failure> {
        let mut arguments: Vec<&mut Dynamic> = std::iter::once(this).chain(arguments).collect();
        let mut scope = Scope::new();
        let mut context =
            EvalContext::new(&self.engine, &mut self.global, &mut self.caches, &mut scope, None);
        let result = context.call_fn_raw(name, true, true, &mut arguments);
        self.conclude(result, || Source::new(name, ""))
    }

    /// A value as the prompt shows it.
    pub fn inspect(&self, value: &Dynamic, layout: Layout) -> Result<String, ConsoleError> {
        Ok(inspect::inspect(&self.engine, value, layout)?)
    }

    pub fn puts(&self, value: &Dynamic) -> Result<(), ConsoleError> {
        self.host.console.write(&inspect::as_line(&self.engine, value)?)
    }

    fn run(&mut self, source: &Source, assignments: Assignments) -> Result<Ending, Failure> {
        let result = self.evaluate(source, assignments);
        self.conclude(result, || source.clone())
    }

    fn conclude(
        &self,
        result: Native<Dynamic>,
        source: impl FnOnce() -> Source,
    ) -> Result<Ending, Failure> {
        let error = match (self.host.take_halt(), result.map_err(|error| *error)) {
            (Some(Halt::Console(error)), _) => return Err(Failure::Console(error)),
            (Some(Halt::StackFull), result) => EvalAltResult::ErrorStackOverflow(
                result.err().map_or(Position::NONE, |error| error.position()),
            ),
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
        Err(Failure::Script(Box::new(Diagnostic::new(
            &error,
            &source(),
            &self.compiler,
            self.vocabulary(),
        ))))
    }

    fn evaluate(&mut self, source: &Source, assignments: Assignments) -> Native<Dynamic> {
        let ast = self.compiler.compile(&self.engine, source)?;
        let mut statements = ast.statements().to_vec();
        let mut declared_last = None;
        match statements.last().filter(|_| assignments == Assignments::GiveTheirValue) {
            Some(Stmt::Var(variable, ..)) => declared_last = Some(variable.0.name.clone()),
            Some(Stmt::Assignment(assignment)) => {
                let shown = repeatable_part(&assignment.1.lhs).clone();
                statements.push(Stmt::Expr(shown.into()));
            }
            _ => {}
        }
        let before = self.variables.prepare_for(ast.statements());
        let ast =
            self.compiler.quicken(&self.engine, &AST::new(statements, ast.shared_lib().clone()));
        // Changed in place, so that a new entry costs the same however many came before.
        Rc::make_mut(&mut self.global.lib[0]).merge(ast.shared_lib());
        self.global.source = Some(source.name().into());
        self.imports.forget();
        let block = block_of(ast.statements().to_vec());
        self.caches = Caches::new();
        let mut context = EvalContext::new(
            &self.engine,
            &mut self.global,
            &mut self.caches,
            &mut self.variables.scope,
            None,
        );
        #[expect(deprecated, reason = "Rhai marks its volatile API this way")]
        let result = context.eval_expression_tree_raw(&(&block).into(), false);
        self.global.always_search_scope = false;
        self.variables.drop_shadowed(&before);
        if result.is_err() {
            self.variables.drop_unassigned(&before);
        }
        let value = result?;
        Ok(declared_last
            .and_then(|name| self.variables.scope.get(&name))
            .map_or(value, Dynamic::flatten_clone))
    }
}

/// The target of an assignment if reading it again has no effects, or else its variable.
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
