//! Turns Rhai's syntax into terms, and gives each variable its slot.

use rhai::{ASTFlags, Dynamic, Engine, Expr, ImmutableString, Position, ScriptFuncDef, Stmt};

use super::entry::{CompiledCode, CompiledFunction, NamedSlot};
use super::last_reads::{LastReads, LifetimeEnd, OtherBranches};
use super::mentions::{Mentioned, THIS};
use super::nodes::{self, BlockTerm, ChainUse, Variable};
use super::runtime::Runtime;
use super::sharing::can_notice_sharing;
use super::slow_path::{Operands, SlowPath};
use super::term::Term;
use crate::language::globals::Globals;
use crate::language::names::{CHECK_PARTS, PART};
use crate::language::rewrites::TopLevel;
use crate::language::tree::{block_of, is_chain};

/// Whether a term is in tail position, where its value is the function's result and a `return` needs no jump.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TailPosition {
    Last,
    Inner,
}

pub struct Builder<'a> {
    engine: &'a Engine,
    pub runtime: &'a Runtime,
    /// The constants of the session or the module that the code belongs to.
    pub globals: &'a Globals,
    /// The parameters, and the variables of the open blocks. The newest is last.
    declared: Vec<NamedSlot>,
    outside: Vec<NamedSlot>,
    this: Option<usize>,
    slot_count: usize,
    pub last_reads: LastReads,
    /// Whether the code that is being built [can notice sharing](can_notice_sharing).
    notices_sharing: bool,
    /// Whether other code may notice that a variable from outside is shared.
    pub outside_notices_sharing: bool,
}

impl<'a> Builder<'a> {
    pub fn new(engine: &'a Engine, runtime: &'a Runtime, globals: &'a Globals) -> Self {
        Self {
            engine,
            runtime,
            globals,
            declared: Vec::new(),
            outside: Vec::new(),
            this: None,
            slot_count: 0,
            last_reads: LastReads::default(),
            notices_sharing: false,
            outside_notices_sharing: true,
        }
    }

    /// Compiles a function. For a closure, `captured` is the number of leading parameters that are captured variables.
    pub fn function(
        mut self,
        definition: &ScriptFuncDef,
        captured: usize,
        mut body: Vec<Stmt>,
    ) -> CompiledFunction {
        let notices_sharing = can_notice_sharing(self.engine, &mut body);
        self.notices_sharing = notices_sharing;
        for name in &definition.params {
            self.declare(name.clone());
        }
        // Captured variables outlive the call, so their values must not be moved.
        (0..captured).for_each(|slot| self.last_reads.treat_as_outer(slot));
        self.outside = self.declared.clone();
        let body = self.block(body, TailPosition::Last);
        let (name, parameters) = (definition.name.clone(), definition.params.len());
        CompiledFunction { name, parameters, captured, notices_sharing, code: self.finish(body) }
    }

    pub fn code(mut self, mut statements: Vec<Stmt>) -> CompiledCode {
        self.notices_sharing = can_notice_sharing(self.engine, &mut statements);
        let body = self.block(statements, TailPosition::Inner);
        self.finish(body)
    }

    fn finish(self, body: Term) -> CompiledCode {
        CompiledCode {
            body: body.into_node(),
            slot_count: self.slot_count,
            outside: self.outside,
            this: self.this,
        }
    }

    pub fn new_slot(&mut self) -> usize {
        self.slot_count += 1;
        self.slot_count - 1
    }

    pub fn declare(&mut self, name: ImmutableString) -> usize {
        let slot = self.new_slot();
        self.declared.push(NamedSlot { name, slot });
        self.last_reads.declare(slot);
        slot
    }

    /// Runs `build` in a new scope. Also returns the slots of the variables that it declares, which
    /// then go out of scope.
    pub fn scoped<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> (T, Box<[usize]>) {
        let before = self.declared.len();
        let built = build(self);
        (built, self.declared.drain(before..).map(|variable| variable.slot).collect())
    }

    /// Runs `build` for code that a loop evaluates again in each round.
    pub fn repeated<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        self.last_reads.depth.loops += 1;
        let built = build(self);
        self.last_reads.depth.loops -= 1;
        built
    }

    /// Builds the value of a `return` or an assignment. A variable that this ending frees or overwrites may be moved
    /// into the value, as `a` is in `a = add(a, i)`.
    pub fn ending_with(&mut self, ending: LifetimeEnd, mut value: Expr) -> Term {
        if Mentioned::collect_and_unindex_in([&mut value]).has_loop_jump {
            return self.term(value);
        }
        let start = self.last_reads.start_ending(ending);
        let term = self.term(value);
        self.last_reads.finish_ending(start);
        term
    }

    /// Runs `build` for a call or a loop, which may borrow what it is given.
    pub fn borrowing<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.last_reads.start();
        let built = build(self);
        self.last_reads.finish_borrowing(start);
        built
    }

    /// Builds a term for each branch, of which at most one runs.
    pub fn choice<T>(
        &mut self,
        branches: impl IntoIterator<Item = T>,
        mut build: impl FnMut(&mut Self, T) -> Term,
    ) -> Vec<Term> {
        let (mut terms, mut others) = (Vec::new(), OtherBranches::default());
        for branch in branches {
            let start = self.last_reads.start();
            terms.push(build(self, branch));
            self.last_reads.finish_branch(start, &mut others);
        }
        self.last_reads.finish_choice(others);
        terms
    }

    /// Builds a term whose value may be an item that is borrowed from its container, as in `f(grid[i])`. It must be
    /// built inside [`Self::borrowing`]. The code that evaluates it must later truncate the stack to its earlier
    /// height, which ends the loan.
    pub fn argument(&mut self, expression: Expr) -> Term {
        self.term_for(expression, ChainUse::Argument)
    }

    pub fn term_for(&mut self, expression: Expr, usage: ChainUse) -> Term {
        if is_chain(&expression) {
            nodes::fold_or_chain(self, expression, usage)
        } else {
            self.term(expression)
        }
    }

    /// Returns the slot of a variable, and records the mention. A name that is not declared gets a
    /// new slot, as a variable from outside.
    pub fn slot(&mut self, name: &str) -> usize {
        let mut known = self.declared.iter().rev().chain(&self.outside);
        let found = match name {
            THIS => self.this,
            _ => known.find(|variable| variable.name == name).map(|variable| variable.slot),
        };
        if let Some(slot) = found {
            self.last_reads.mention(slot);
            return slot;
        }
        let slot = self.new_slot();
        match name {
            THIS => self.this = Some(slot),
            _ => self.outside.push(NamedSlot { name: name.into(), slot }),
        }
        slot
    }

    /// Whether any code could notice that this variable is not shared, though a closure has captured it.
    pub fn needs_sharing(&self, slot: usize) -> bool {
        let is_declared = self.declared.iter().any(|variable| variable.slot == slot);
        self.notices_sharing || (self.outside_notices_sharing && !is_declared)
    }

    /// Returns `None` unless the expression is `this` or a variable with no module prefix.
    pub fn variable(&mut self, expression: &Expr) -> Option<Variable> {
        let name = match expression {
            Expr::Variable(variable, ..) if variable.2.is_empty() => variable.1.clone(),
            Expr::ThisPtr(_) => THIS.into(),
            _ => return None,
        };
        Some(Variable::new(self.slot(&name), name, expression.position()))
    }

    /// Returns the term for an operand, and leaves a placeholder in the syntax for the slow path.
    pub fn operand(&mut self, operands: &mut Operands, expression: &mut Expr) -> Term {
        let position = expression.start_position();
        self.term(operands.replace(expression, position))
    }

    pub fn slow_path(&mut self, code: Expr, operands: Operands) -> SlowPath {
        let mut statements = [Stmt::Expr(code.into())];
        let Mentioned { mut names, .. } = Mentioned::collect_and_unindex(&mut statements);
        super::apply(self.engine, self.globals, &mut statements, TopLevel::Lasts);
        let [Stmt::Expr(code)] = statements else { unreachable!("only loops are replaced") };
        let this = if names.iter().any(|name| name == THIS) { Some(self.slot(THIS)) } else { None };
        names.retain(|name| name != THIS);
        let variables = names.into_iter().map(|name| NamedSlot { slot: self.slot(&name), name });
        SlowPath { variables: variables.collect(), code: *code, operands, this }
    }

    /// Makes a term that has Rhai evaluate the code. This is for syntax that has no term of its
    /// own.
    pub fn left_to_rhai(&mut self, code: Expr) -> Term {
        self.slow_path(code, Operands::default()).into()
    }

    pub fn block(
        &mut self,
        statements: impl IntoIterator<Item = Stmt>,
        place: TailPosition,
    ) -> Term {
        self.block_term(statements, place).into_term()
    }

    pub fn block_term(
        &mut self,
        statements: impl IntoIterator<Item = Stmt>,
        place: TailPosition,
    ) -> BlockTerm {
        let mut statements: Vec<Stmt> = statements.into_iter().collect();
        let last = statements.pop();
        let ((first, last), declared) = self.scoped(|builder| {
            let first = statements
                .into_iter()
                .map(|it| builder.statement(it, TailPosition::Inner).into_node());
            (first.collect(), last.map_or(Term::NIL, |last| builder.statement(last, place)))
        });
        // The end of the function frees its variables anyway.
        let declared = if place == TailPosition::Last { Box::default() } else { declared };
        BlockTerm { first, last, declared }
    }

    fn statement(&mut self, statement: Stmt, place: TailPosition) -> Term {
        match statement {
            Stmt::Noop(_) => Term::NIL,
            Stmt::Expr(expression) => self.term_at(*expression, place),
            Stmt::FnCall(call, position) => self.term(Expr::FnCall(call, position)),
            Stmt::Block(block) => self.block(*block, place),
            Stmt::Var(variable, flags, _) => {
                let value = self.term(variable.1);
                let slot = self.declare(variable.0.name);
                nodes::declaration(slot, value, flags.contains(ASTFlags::CONSTANT))
            }
            Stmt::Assignment(assignment) => nodes::assignment(self, assignment.0, assignment.1),
            Stmt::Share(_) => nodes::share(self, statement),
            Stmt::If(parts, _) => nodes::branch(self, *parts, place),
            Stmt::Switch(parts, position) => nodes::switch(self, parts, position, place),
            Stmt::While(parts, position) => {
                self.repeated(|builder| nodes::while_loop(builder, *parts, position))
            }
            Stmt::Do(parts, flags, position) => {
                self.repeated(|builder| nodes::do_loop(builder, *parts, flags, position))
            }
            Stmt::For(parts, position) => {
                nodes::for_loop(self, parts.0, parts.1, parts.2, position)
            }
            Stmt::TryCatch(parts, position) => nodes::try_block(self, parts, position),
            Stmt::BreakLoop(value, flags, _) => nodes::break_or_continue(self, value, flags),
            Stmt::Return(value, flags, position) => {
                nodes::return_or_throw(self, value, flags, position, place)
            }
            other => self.left_to_rhai(block_of([other])),
        }
    }

    pub fn term(&mut self, expression: Expr) -> Term {
        self.term_at(expression, TailPosition::Inner)
    }

    pub fn term_at(&mut self, expression: Expr, place: TailPosition) -> Term {
        if let Some(mut variable) = self.variable(&expression) {
            variable.is_last_read = self.last_reads.claim_last(variable.slot);
            return Term::Variable(variable);
        }
        match expression {
            Expr::DynamicConstant(..)
            | Expr::IntegerConstant(..)
            | Expr::BoolConstant(..)
            | Expr::FloatConstant(..)
            | Expr::CharConstant(..)
            | Expr::StringConstant(..)
            | Expr::Unit(_) => {
                nodes::literal(expression.get_literal_value(None).unwrap_or(Dynamic::UNIT))
            }
            Expr::Variable(..) => nodes::qualified_variable(self, expression),
            Expr::Stmt(block) => self.block(*block, place),
            Expr::Array(items, _) => nodes::array(self, items),
            Expr::Map(map, _) => nodes::map(self, map.0, map.1),
            Expr::InterpolatedString(parts, position) => nodes::text(self, parts, position),
            Expr::And(all, _) => nodes::junction(self, *all, false),
            Expr::Or(all, _) => nodes::junction(self, *all, true),
            Expr::Coalesce(all, _) => nodes::first_not_nil(self, *all),
            Expr::FnCall(call, position) => self.call(*call, position),
            Expr::Dot(..) | Expr::Index(..) => {
                nodes::fold_or_chain(self, expression, ChainUse::Value)
            }
            Expr::Custom(..) => nodes::rewritten(self, expression, place),
            other => self.left_to_rhai(other),
        }
    }

    fn call(&mut self, call: rhai::FnCallExpr, position: Position) -> Term {
        match &*call.name {
            // These functions need the variable itself and not its value, so Rhai makes the call.
            "call" | "is_shared" => self.left_to_rhai(Expr::FnCall(call.into(), position)),
            "curry" => nodes::closure(self, call, position),
            CHECK_PARTS | PART => nodes::pattern_step(self, call, position),
            _ => nodes::operator(self, call, position)
                .unwrap_or_else(|call| nodes::function_call(self, *call, position)),
        }
    }
}
