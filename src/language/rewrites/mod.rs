//! The changes to the syntax tree that give guesswork's additions their meaning.
//!
//! Unlike the fast path they are not optional. Each makes code work that would fail in plain Rhai, or
//! undoes a side effect of growing integers.

mod borrowed_this;
mod conditions;
mod constants;
pub mod for_loops;
mod implicit_let;
mod in_module;
mod lost_changes;
mod module_names;
mod operands;

use std::rc::Rc;

use rhai::{Engine, Expr, ImmutableString, Stmt};

use super::names::UNNAMED;
use super::tree::{Program, Visitor, visit};
pub use borrowed_this::UseBorrowedThis;
pub use conditions::without_condition_check;
pub use constants::ConstantCopy;
pub use implicit_let::DeclareLocals;
pub use in_module::{Environment, InModule};
pub use lost_changes::{CallOrMethod, LostAssignment, ScriptMethods, TopLevel};
pub use module_names::ModuleNames;

pub fn install(engine: &mut Engine) {
    module_names::install(engine);
    for_loops::install(engine);
}

/// Applies all rewrites, and returns the variables that the caller must declare before the program
/// runs.
pub fn apply(
    program: &mut Program,
    engine: &Engine,
    has_variable: &dyn Fn(&str) -> bool,
    module: Option<&Rc<ModuleNames>>,
    script_methods: &ScriptMethods,
    top_level: TopLevel,
) -> Vec<ImmutableString> {
    let undeclared = implicit_let::apply(program, has_variable);
    lost_changes::apply(program, engine, script_methods, top_level);
    if let Some(module) = module {
        module.apply(program, &undeclared);
    }
    borrowed_this::apply(program);
    for body in program.bodies() {
        visit(body, &mut LocalRewrites);
        constants::apply(body);
    }
    undeclared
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
