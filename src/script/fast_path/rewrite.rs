//! Finding what terms can do in a syntax tree, from the leaves up.

use std::rc::Rc;

use rhai::{CustomExpr, Dynamic, Expr, FlowControl, FnCallExpr, Position, Stmt, StmtBlock, Token};

use super::control::{Condition, Control};
use super::term::{Binary, Operation, Term};
use super::update::Update;
use super::{KEY, block_of, receiver};
use crate::numbers::Operator;
use crate::script::integers::Comparison;

pub fn statements(all: &mut [Stmt]) {
    all.iter_mut().for_each(statement);
}

/// Statements that are rewritten already, as one term. `None` if they declare something.
pub fn sequence(all: &[Stmt]) -> Option<Rc<Term>> {
    let step = |statement: &Stmt| match statement {
        Stmt::Var(..) | Stmt::Import(..) | Stmt::Export(..) => None,
        Stmt::Expr(value) => Some(term(value)),
        Stmt::FnCall(call, position) => Some(term(&Expr::FnCall(call.clone(), *position))),
        other => Some(term(&block_of([other.clone()]))),
    };
    match &all.iter().map(step).collect::<Option<Vec<_>>>()?[..] {
        [only] if !matches!(**only, Term::Other(_)) => Some(only.clone()),
        steps => Some(Term::Control(Control::Sequence(steps.to_vec())).into()),
    }
}

fn block(block: &StmtBlock) -> Rc<Term> {
    sequence(block.statements()).unwrap_or_else(|| term(&Expr::Stmt(block.clone().into())))
}

fn expressions<'a>(all: impl IntoIterator<Item = &'a mut Expr>) {
    all.into_iter().for_each(expression);
}

fn flow(flow: &mut FlowControl) {
    expression(&mut flow.expr);
    statements(flow.body.statements_mut());
    statements(flow.branch.statements_mut());
}

fn statement(node: &mut Stmt) {
    let position = node.position();
    let mut replacement = None;
    match node {
        Stmt::If(inner, _) => {
            flow(inner);
            let (condition, then, otherwise) =
                (condition(&inner.expr), block(&inner.body), block(&inner.branch));
            replacement = Some(Term::Control(Control::If { condition, then, otherwise }));
        }
        Stmt::While(inner, _) => {
            flow(inner);
            let condition = (!inner.expr.is_unit()).then(|| condition(&inner.expr));
            replacement = Some(Term::Control(Control::While {
                condition,
                body: block(&inner.body),
                position,
            }));
        }
        Stmt::For(inner, _) => {
            flow(&mut inner.2);
            if let Some(body) =
                sequence(inner.2.body.statements()).filter(|_| inner.2.body.len() > 1)
            {
                *inner.2.body.statements_mut() =
                    [Stmt::Expr(custom(body, position).into())].into_iter().collect();
            }
        }
        Stmt::Do(inner, ..) | Stmt::TryCatch(inner, _) => flow(inner),
        Stmt::Block(block) => statements(block.statements_mut()),
        Stmt::Var(variable, ..) => expression(&mut variable.1),
        Stmt::Expr(value) | Stmt::Return(Some(value), ..) | Stmt::BreakLoop(Some(value), ..) => {
            expression(value)
        }
        Stmt::Switch(switch, _) => {
            expression(&mut switch.0);
            expressions(
                switch.1.expressions.iter_mut().flat_map(|case| [&mut case.lhs, &mut case.rhs]),
            );
        }
        Stmt::FnCall(call, _) => replacement = operation(call, position),
        Stmt::Assignment(assignment) => {
            expressions([&mut assignment.1.lhs, &mut assignment.1.rhs]);
            replacement = update(node).map(|update| Term::Update(update.into()));
        }
        _ => {}
    }
    if let Some(term) = replacement {
        *node = Stmt::Expr(custom(term.into(), position).into());
    }
}

fn expression(node: &mut Expr) {
    let ends_at = matches!(node, Expr::Or(..));
    let mut replacement = None;
    match node {
        Expr::FnCall(call, position) => replacement = operation(call, *position),
        Expr::And(all, _) | Expr::Or(all, _) => {
            expressions(all.iter_mut());
            let conditions = all.iter().map(condition).collect();
            replacement = Some(Term::Control(Control::Until { ends_at, conditions }));
        }
        Expr::MethodCall(call, _) => expressions(&mut call.args),
        Expr::Dot(chain, ..) | Expr::Index(chain, ..) => {
            receiver::copy_if_captured(chain);
            expressions([&mut chain.lhs, &mut chain.rhs]);
        }
        Expr::Coalesce(all, _) => expressions(all.iter_mut()),
        Expr::Array(all, _) | Expr::InterpolatedString(all, _) => expressions(all.iter_mut()),
        Expr::Map(map, _) => expressions(map.0.iter_mut().map(|(_, value)| value)),
        Expr::Stmt(block) => statements(block.statements_mut()),
        Expr::Custom(custom, _) => expressions(&mut custom.inputs),
        _ => {}
    }
    if let Some(term) = replacement {
        *node = custom(term.into(), node.position());
    }
}

fn custom(term: Rc<Term>, position: Position) -> Expr {
    let node = CustomExpr {
        inputs: Default::default(),
        tokens: [KEY.into()].into_iter().collect(),
        state: Dynamic::from(term),
        scope_may_be_changed: false,
        self_terminated: false,
    };
    Expr::Custom(node.into(), position)
}

/// For an expression that is rewritten already.
fn term(node: &Expr) -> Rc<Term> {
    match node {
        Expr::Custom(custom, _) if let Some(term) = custom.state.read_lock::<Rc<Term>>() => {
            term.clone()
        }
        Expr::IntegerConstant(integer, _) => Term::Integer(*integer).into(),
        Expr::Variable(variable, ..) if variable.2.is_empty() => {
            Term::Variable(variable.1.clone(), node.clone()).into()
        }
        _ => Term::Other(node.clone()).into(),
    }
}

fn condition(node: &Expr) -> Condition {
    Condition { position: node.position(), term: term(node) }
}

fn named<T: Copy>(table: &[(T, &'static str)], symbol: &str) -> Option<(T, &'static str)> {
    table.iter().copied().find(|(_, listed)| *listed == symbol)
}

/// Rewrites the arguments of any call, and gives a term for one that is an operator.
fn operation(call: &mut FnCallExpr, position: Position) -> Option<Term> {
    expressions(&mut call.args);
    let token = call.op_token.as_ref()?;
    match &call.args[..] {
        [only] if *token == Token::Bang => Some(Term::Not(term(only), position)),
        [left, right] => {
            let arithmetic = named(&Operator::SYMBOLS, &call.name)
                .map(|(it, symbol)| (Operation::Arithmetic(it), symbol));
            let comparison = named(&Comparison::SYMBOLS, &call.name)
                .map(|(it, symbol)| (Operation::Comparison(it), symbol));
            let (operation, symbol) = arithmetic.or(comparison)?;
            Some(Term::Binary(Binary {
                operation,
                symbol,
                left: term(left),
                right: term(right),
                position,
            }))
        }
        _ => None,
    }
}

fn update(statement: &Stmt) -> Option<Update> {
    let Stmt::Assignment(assignment) = statement else { return None };
    let Term::Variable(name, _) = &*term(&assignment.1.lhs) else { return None };
    let operator = match assignment.0.get_op_assignment_info() {
        Some((.., symbol)) => Some(named(&Operator::SYMBOLS, symbol)?.0),
        None => None,
    };
    Some(Update::new(name.clone(), operator, term(&assignment.1.rhs), assignment))
}
