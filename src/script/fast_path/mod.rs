//! Wins back the speed that growing integers cost.
//!
//! With Rhai's fast operators off, every `+` is looked up like a function. This pass replaces
//! operators, and the assignments, branches and loops around them, by nodes of custom syntax that
//! work on plain numbers directly. It is only a short cut: whatever it leaves alone, and whatever a
//! node cannot do, takes the ordinary way.
//! The same walk mends one trap of Rhai's, in [`receiver`].

mod control;
mod receiver;
mod rewrite;
mod term;
mod update;

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{AST, ASTNode, Dynamic, Engine, Expr, Module, Position, ScriptFuncDef, Stmt, StmtBlock};

use term::Term;

const KEY: &str = "guesswork_fast_path";

#[derive(Debug, Default)]
pub struct FastPath {
    /// Carries a function's new body to the parser.
    body: RefCell<Dynamic>,
}

impl FastPath {
    pub fn install(engine: &mut Engine) -> Rc<Self> {
        let fast_path = Rc::new(Self::default());
        let for_parser = fast_path.clone();
        engine.register_custom_syntax_without_look_ahead_raw(
            KEY,
            move |_, term| {
                *term = for_parser.body.take();
                Ok(None)
            },
            false,
            |context, _, term| match term.read_lock::<Rc<Term>>() {
                Some(term) => term.evaluate(context),
                None => Err(format!("{KEY} is a reserved name").into()),
            },
        );
        fast_path
    }

    pub fn apply(&self, engine: &Engine, ast: &AST) -> AST {
        let mut statements = ast.statements().to_vec();
        rewrite::statements(&mut statements);
        let mut functions = Module::new();
        for function in ast.iter_fn_def() {
            functions.set_script_fn(
                self.quicken(engine, function).map_or_else(|| function.clone(), Rc::new),
            );
        }
        let mut quick = AST::new(statements, functions);
        quick.set_source(ast.source().unwrap_or_default());
        quick
    }

    /// Rhai does not export the type of a function's body, so the old one is read by walking it, and
    /// the new one is taken from a stub that the parser builds around a single node.
    fn quicken(&self, engine: &Engine, function: &Rc<ScriptFuncDef>) -> Option<ScriptFuncDef> {
        let mut alone = Module::new();
        alone.set_script_fn(function.clone());
        let mut body = Vec::new();
        AST::new_from_module(alone).walk(&mut |path: &[ASTNode<'_>]| {
            if let [ASTNode::Stmt(statement)] = path {
                body.push(Stmt::clone(statement));
            }
            true
        });
        rewrite::statements(&mut body);
        let term = rewrite::sequence(&body).unwrap_or_else(|| Term::Body(block_of(body)).into());
        *self.body.borrow_mut() = Dynamic::from(term);
        let stub = engine.compile(format!("fn stub() {{ {KEY} }}")).ok()?;
        let body = stub.iter_fn_def().next()?.body.clone();
        Some(ScriptFuncDef { body, ..ScriptFuncDef::clone(function) })
    }
}

pub fn block_of(statements: impl IntoIterator<Item = Stmt>) -> Expr {
    Expr::Stmt(StmtBlock::new(statements, Position::NONE, Position::NONE).into())
}
