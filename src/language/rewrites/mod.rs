//! The changes to the syntax tree that give guesswork's additions their meaning.
//!
//! Unlike the fast path they are not optional. Each makes code work that would fail in plain Rhai, or
//! undoes a side effect of growing integers.

mod borrowed_this;
mod classes;
mod closure_calls;
mod conditions;
mod constants;
pub mod for_loops;
mod implicit_let;
mod in_module;
mod local_imports;
mod lost_changes;
mod module_names;
mod operands;
mod outer_names;
mod pure_closures;
mod switches;

use std::rc::Rc;

use rhai::{Dynamic, Engine, EvalContext, Expr, Expression, ImmutableString, Position, Stmt};

use super::globals::Globals;
use super::host::Host;
use super::names::UNNAMED;
use super::tree::{CustomNode, Program, Visitor, node, visit};
use super::{Native, Source};
pub use borrowed_this::UseBorrowedThis;
pub use classes::Construct;
use closure_calls::ClosureCalls;
pub use closure_calls::{CallOrClosure, CaptureIfClosure};
pub use conditions::without_condition_check;
pub use constants::ConstantCopy;
pub use implicit_let::{DeclareLocals, PassOn};
pub use in_module::{Environment, InModule};
pub use lost_changes::{CallOrMethod, LostAssignment, ScriptMethods, TopLevel};
pub use module_names::ModuleNames;
pub use switches::SwitchSubject;

pub fn install(engine: &mut Engine) {
    module_names::install(engine);
    for_loops::install(engine);
}

/// What the rewrites must know about the place where a program will run.
pub struct Surroundings<'a> {
    pub engine: &'a Engine,
    pub has_variable: &'a dyn Fn(&str) -> bool,
    /// The names of the module that the program is, or is part of.
    pub module: Option<&'a Rc<ModuleNames>>,
    pub source: &'a Source,
    pub top_level: TopLevel,
}

/// The state that the rewrites keep from one source of a session to the next.
#[derive(Debug, Default)]
pub struct Rewriter {
    pub globals: Rc<Globals>,
    script_methods: ScriptMethods,
}

impl Rewriter {
    /// Applies only the rewrites that tell which variables exist and which changes are lost, to a program that will
    /// not run. Returns the variables that its outermost code declares without `let`.
    pub fn analyse(
        &self,
        program: &mut Program,
        engine: &Engine,
        top_level: TopLevel,
    ) -> Vec<ImmutableString> {
        let undeclared = implicit_let::apply(program, &|_| false);
        self.script_methods.learn(program, engine);
        let is_outer = |name: &str| undeclared.iter().any(|it| it == name);
        lost_changes::apply(program, engine, &self.script_methods, &is_outer, top_level);
        undeclared
    }

    /// Applies all rewrites, and returns the variables that the caller must declare before the
    /// program runs.
    pub fn apply(
        &self,
        program: &mut Program,
        surroundings: &Surroundings<'_>,
    ) -> Vec<ImmutableString> {
        let Surroundings { engine, has_variable, module, top_level, .. } = *surroundings;
        let globals = module.map_or(&self.globals, |module| &module.globals);
        let undeclared = implicit_let::apply(program, has_variable);
        let calls = ClosureCalls::of(program, engine, has_variable);
        self.script_methods.learn(program, engine);
        pure_closures::record(program, engine, &self.script_methods);
        let is_outer = |name: &str| has_variable(name) || undeclared.iter().any(|it| it == name);
        lost_changes::apply(program, engine, &self.script_methods, &is_outer, top_level);
        match module {
            Some(module) => module.apply(program, &undeclared),
            None => remember_imports(&mut program.statements),
        }
        classes::apply(program, globals);
        outer_names::apply(program, globals, &calls);
        borrowed_this::apply(program, engine);
        for body in program.bodies() {
            visit(body, &mut LocalRewrites);
            constants::apply(body);
            calls.apply(body);
        }
        if module.is_none() {
            local_imports::apply(program, surroundings.source);
        }
        undeclared
    }
}

/// Adds a statement after each top-level `import` that makes the host remember it, since a class's `to_string` may need
/// the module.
fn remember_imports(statements: &mut Vec<Stmt>) {
    struct Remember;
    impl CustomNode for Remember {
        fn evaluate(&self, context: &mut EvalContext, _: &[Expression]) -> Native<Dynamic> {
            Host::of(context.engine()).remember_definitions(context.global_runtime_state());
            Ok(Dynamic::UNIT)
        }
    }
    for at in (0..statements.len()).rev() {
        if matches!(statements[at], Stmt::Import(..)) {
            statements.insert(at + 1, Stmt::Expr(node(Remember, [], Position::NONE).into()));
        }
    }
}

/// The rewrites that look at one expression or statement.
struct LocalRewrites;

impl Visitor for LocalRewrites {
    fn expression(&mut self, expression: &mut Expr) {
        operands::keep_order(expression);
        if let Expr::And(all, _) | Expr::Or(all, _) = expression {
            all.iter_mut().for_each(conditions::check);
        }
    }

    fn statement(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::If(inner, _) | Stmt::While(inner, _) | Stmt::Do(inner, ..) => {
                conditions::check(&mut inner.expr);
            }
            Stmt::For(inner, _) => {
                let (item, counter, parts) = &mut **inner;
                for_loops::apply(item, counter.as_ref(), parts);
            }
            Stmt::Switch(parts, _) => switches::apply(&mut parts.0, &parts.1),
            Stmt::Import(import, _) if import.1.is_empty() => mark_unnamed(&mut import.0),
            _ => {}
        }
    }
}

/// Marks the path of an `import` with no `as`, since Rhai tells a resolver nothing but the path.
fn mark_unnamed(path: &mut Expr) {
    let position = path.start_position();
    let parts = [Expr::StringConstant(UNNAMED.into(), position), std::mem::take(path)];
    *path = Expr::InterpolatedString(parts.into_iter().collect(), position);
}
