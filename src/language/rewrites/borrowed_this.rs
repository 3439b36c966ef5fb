//! Lets a closure use `this`, as in `this.left.filter(|c| score(c, this.last) == clue)`.
//!
//! Rhai's closures do not capture `this`. A closure that is written as an argument borrows the
//! `this` of the enclosing function while that call lasts, and uses it whenever its caller gives it
//! none.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use rhai::{
    Caches, Dynamic, Engine, EvalAltResult, EvalContext, Expr, Expression, FnPtr, ImmutableString,
    Position, Stmt,
};

use crate::language::Native;
use crate::language::host::EngineTag;
use crate::language::names::THIS_PARAMETER;
use crate::language::tree::{
    CustomNode, Program, ScopeUse, Visitor, closure_constant, closure_name, each_link, node, visit,
};
use crate::language::values::loans::BorrowedThis;

/// The stack of borrows at one call site. Recursion can have several under way at once.
type Loans = Rc<RefCell<Vec<BorrowedThis>>>;

/// Returns the names of the closures that use `this`, either directly or in a closure that they pass as an argument.
fn closures_using_this(program: &mut Program) -> HashSet<ImmutableString> {
    #[derive(Default)]
    struct Uses {
        this: bool,
        closures: Vec<ImmutableString>,
    }
    impl Visitor for Uses {
        fn expression(&mut self, expression: &mut Expr) {
            self.this |= matches!(expression, Expr::ThisPtr(_));
            each_closure_argument(expression, &mut |constant| {
                self.closures.extend(closure_name(constant))
            });
        }

        fn statement(&mut self, statement: &mut Stmt) {
            self.this |=
                matches!(statement, Stmt::Assignment(it) if matches!(it.1.lhs, Expr::ThisPtr(_)));
        }
    }
    let mut others = Vec::new();
    for closure in program.functions.iter_mut().filter(|function| function.is_closure()) {
        let mut uses = Uses::default();
        visit(&mut closure.body, &mut uses);
        others.push((closure.definition.name.clone(), uses));
    }
    let mut found = HashSet::new();
    loop {
        let uses_this = |(_, uses): &mut (ImmutableString, Uses)| {
            uses.this || uses.closures.iter().any(|closure| found.contains(closure))
        };
        let more: Vec<_> = others.extract_if(.., uses_this).collect();
        if more.is_empty() {
            break;
        }
        found.extend(more.into_iter().map(|(name, _)| name));
    }
    found
}

pub fn apply(program: &mut Program, engine: &Engine) {
    let using_this = closures_using_this(program);
    record_closures_by_parameter(program, &using_this, engine);
    if using_this.is_empty() {
        return;
    }
    let closures = program.functions.iter().filter(|it| using_this.contains(&it.definition.name));
    let pointers = closures.map(|closure| {
        let mut definition = closure.definition.clone();
        add_this_parameter(&mut definition);
        (closure.definition.name.clone(), FnPtr::from(definition))
    });
    let mut pass_this = PassThisToClosures { pointers: pointers.collect() };
    let mut borrowers = Vec::new();
    for function in &mut program.functions {
        visit(&mut function.body, &mut pass_this);
        if using_this.contains(&function.definition.name) {
            let mut borrower = function.clone();
            add_this_parameter(&mut borrower.definition);
            borrower.wrap_body(UseBorrowedThis);
            borrowers.push(borrower);
        }
    }
    program.functions.extend(borrowers);
}

fn record_closures_by_parameter(
    program: &Program,
    using_this: &HashSet<ImmutableString>,
    engine: &Engine,
) {
    let tag = EngineTag::of(engine);
    for closure in program.functions.iter().filter(|it| it.is_closure()).map(|it| &it.definition) {
        let names_parameter = closure.params.last().is_some_and(|name| !name.starts_with('_'));
        if names_parameter && !using_this.contains(&closure.name) {
            tag.closures_by_parameter.borrow_mut().insert(closure.name.clone());
        }
    }
}

/// Adds the parameter for `this`. It comes first, since Rhai finds a variable by its distance from the end of the
/// scope.
fn add_this_parameter(definition: &mut rhai::ScriptFuncDef) {
    definition.name += THIS_PARAMETER;
    definition.params.insert(0, THIS_PARAMETER.into());
}

fn each_closure_argument(call: &mut Expr, action: &mut impl FnMut(&mut Expr)) {
    let mut arguments = |call: &mut rhai::FnCallExpr| {
        call.args.iter_mut().filter_map(closure_constant).for_each(&mut *action);
    };
    match call {
        Expr::FnCall(call, _) if call.name != "curry" => arguments(call),
        Expr::Dot(..) | Expr::Index(..) => each_link(call, &mut |operand| {
            if let Expr::MethodCall(call, _) = operand {
                arguments(call);
            }
        }),
        _ => {}
    }
}

struct PassThisToClosures {
    /// For each closure that uses `this`, a pointer to its copy that has the extra parameter.
    pointers: HashMap<ImmutableString, FnPtr>,
}

impl Visitor for PassThisToClosures {
    fn expression(&mut self, call: &mut Expr) {
        let loans = Loans::default();
        each_closure_argument(call, &mut |constant| {
            if let Some(pointer) = closure_name(constant).and_then(|name| self.pointers.get(&name))
            {
                let closure = ClosureWithThis { pointer: pointer.clone(), loans: loans.clone() };
                *constant = node(closure, [], constant.position());
            }
        });
        if Rc::strong_count(&loans) > 1 {
            let position = call.start_position();
            *call = node(ShareThis(loans), [std::mem::take(call)], position);
        }
    }
}

/// Wraps a call, and shares `this` with the closures among its arguments while it lasts.
struct ShareThis(Loans);

impl CustomNode for ShareThis {
    fn scope_use(&self) -> ScopeUse<'_> {
        ScopeUse::This
    }

    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        let was_shared = context.this_ptr().is_some_and(Dynamic::is_shared);
        let loan = BorrowedThis::default();
        loan.0.replace(context.this_ptr_mut().map(|this| {
            *this = this.take().into_shared();
            this.clone()
        }));
        self.0.borrow_mut().push(loan.clone());
        let result = context.eval_expression_tree(&inputs[0]);
        self.0.borrow_mut().pop();
        loan.0.take();
        if !was_shared && let Some(this) = context.this_ptr_mut() {
            *this = this.take().flatten();
        }
        result
    }
}

/// Replaces a closure's constant. It makes the closure with the borrowed `this` as its first
/// argument.
struct ClosureWithThis {
    pointer: FnPtr,
    loans: Loans,
}

impl CustomNode for ClosureWithThis {
    fn evaluate(&self, _: &mut EvalContext, _: &[Expression]) -> Native<Dynamic> {
        let mut pointer = self.pointer.clone();
        pointer.add_curry(Dynamic::from(self.loans.borrow().last().cloned().unwrap_or_default()));
        Ok(pointer.into())
    }
}

/// Wraps a closure's body, and binds `this` to the borrowed value unless the caller has bound it.
pub struct UseBorrowedThis;

impl UseBorrowedThis {
    /// Returns the borrowed `this`, if the borrow still lasts. `loan` is the closure's extra
    /// parameter.
    pub fn borrowed_value(loan: &Dynamic) -> Native<Option<Dynamic>> {
        let lent = BorrowedThis::value_in(loan);
        if lent.as_ref().is_some_and(Dynamic::is_locked) {
            return Err(EvalAltResult::ErrorDataRace("this".to_owned(), Position::NONE).into());
        }
        Ok(lent)
    }
}

impl CustomNode for UseBorrowedThis {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        let borrowed = match context.scope().get(THIS_PARAMETER) {
            Some(loan) if context.this_ptr().is_none() => Self::borrowed_value(loan)?,
            _ => None,
        };
        let Some(mut this) = borrowed else {
            return context.eval_expression_tree(&inputs[0]);
        };
        let (engine, mut scope) = (context.engine(), std::mem::take(context.scope_mut()));
        let global = context.global_runtime_state_mut();
        let result =
            EvalContext::new(engine, global, &mut Caches::new(), &mut scope, Some(&mut this))
                .eval_expression_tree(&inputs[0]);
        *context.scope_mut() = scope;
        result
    }
}
