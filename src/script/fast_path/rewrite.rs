//! Finding the operators in a syntax tree. Each function returns whether it changed anything.

use std::rc::Rc;

use rhai::{CustomExpr, Dynamic, Expr, FlowControl, FnCallExpr, Position, Stmt, Token};

use super::term::{Binary, Operation, Term, Update};
use super::{KEY, receiver};
use crate::numbers::Operator;
use crate::script::integers::Comparison;

pub fn statements(all: &mut [Stmt]) -> bool {
    all.iter_mut().fold(false, |changed, one| statement(one) | changed)
}

fn expressions<'a>(all: impl IntoIterator<Item = &'a mut Expr>) -> bool {
    all.into_iter().fold(false, |changed, one| expression(one) | changed)
}

fn flow(flow: &mut FlowControl) -> bool {
    expression(&mut flow.expr)
        | statements(flow.body.statements_mut())
        | statements(flow.branch.statements_mut())
}

fn statement(node: &mut Stmt) -> bool {
    match node {
        Stmt::If(inner, _)
        | Stmt::While(inner, _)
        | Stmt::Do(inner, ..)
        | Stmt::TryCatch(inner, _) => flow(inner),
        Stmt::For(inner, _) => flow(&mut inner.2),
        Stmt::Block(block) => statements(block.statements_mut()),
        Stmt::Var(variable, ..) => expression(&mut variable.1),
        Stmt::Expr(value) | Stmt::Return(Some(value), ..) | Stmt::BreakLoop(Some(value), ..) => {
            expression(value)
        }
        Stmt::Switch(switch, _) => {
            let (subject, cases) = &mut **switch;
            expression(subject)
                | expressions(
                    cases.expressions.iter_mut().flat_map(|case| [&mut case.lhs, &mut case.rhs]),
                )
        }
        Stmt::FnCall(call, position) => match operation(call, *position) {
            Some(term) => {
                *node = Stmt::Expr(custom(term, *position).into());
                true
            }
            None => expressions(&mut call.args),
        },
        Stmt::Assignment(assignment) => {
            let changed = expressions([&mut assignment.1.lhs, &mut assignment.1.rhs]);
            let Some(update) = update(node) else { return changed };
            *node = Stmt::Expr(custom(Term::Update(update.into()), node.position()).into());
            true
        }
        _ => false,
    }
}

fn expression(node: &mut Expr) -> bool {
    match node {
        Expr::FnCall(call, position) => match operation(call, *position) {
            Some(term) => {
                *node = custom(term, *position);
                true
            }
            None => expressions(&mut call.args),
        },
        Expr::MethodCall(call, _) => expressions(&mut call.args),
        Expr::Dot(chain, ..) | Expr::Index(chain, ..) => {
            receiver::copy_if_captured(chain) | expressions([&mut chain.lhs, &mut chain.rhs])
        }
        Expr::And(all, _) | Expr::Or(all, _) | Expr::Coalesce(all, _) => {
            expressions(all.iter_mut())
        }
        Expr::Array(all, _) | Expr::InterpolatedString(all, _) => expressions(all.iter_mut()),
        Expr::Map(map, _) => expressions(map.0.iter_mut().map(|(_, value)| value)),
        Expr::Stmt(block) => statements(block.statements_mut()),
        Expr::Custom(custom, _) => expressions(&mut custom.inputs),
        _ => false,
    }
}

fn custom(term: Term, position: Position) -> Expr {
    let node = CustomExpr {
        inputs: Default::default(),
        tokens: [KEY.into()].into_iter().collect(),
        state: Dynamic::from(Rc::new(term)),
        scope_may_be_changed: false,
        self_terminated: false,
    };
    Expr::Custom(node.into(), position)
}

fn named<T: Copy>(table: &[(T, &'static str)], symbol: &str) -> Option<(T, &'static str)> {
    table.iter().copied().find(|(_, listed)| *listed == symbol)
}

/// Takes the operands out of `call` if, and only if, it returns a term.
fn operation(call: &mut FnCallExpr, position: Position) -> Option<Term> {
    let token = call.op_token.as_ref()?;
    match &mut call.args[..] {
        [only] if *token == Token::Bang => Some(Term::Not(operand(only).into(), position)),
        [left, right] => {
            let arithmetic = named(&Operator::SYMBOLS, &call.name)
                .map(|(it, symbol)| (Operation::Arithmetic(it), symbol));
            let comparison = named(&Comparison::SYMBOLS, &call.name)
                .map(|(it, symbol)| (Operation::Comparison(it), symbol));
            let (operation, symbol) = arithmetic.or(comparison)?;
            Some(Term::Binary(
                Binary { operation, symbol, left: operand(left), right: operand(right), position }
                    .into(),
            ))
        }
        _ => None,
    }
}

fn operand(node: &mut Expr) -> Term {
    if let Expr::FnCall(call, position) = node
        && let Some(term) = operation(call, *position)
    {
        return term;
    }
    expression(node);
    leaf(std::mem::take(node))
}

fn leaf(node: Expr) -> Term {
    match &node {
        Expr::IntegerConstant(integer, _) => Term::Integer(*integer),
        Expr::Variable(variable, ..) if variable.2.is_empty() => {
            Term::Variable(variable.1.clone(), node)
        }
        _ => Term::Other(node),
    }
}

fn update(statement: &Stmt) -> Option<Update> {
    let Stmt::Assignment(assignment) = statement else { return None };
    let (.., symbol) = assignment.0.get_op_assignment_info()?;
    let (operator, _) = named(&Operator::SYMBOLS, symbol)?;
    let Term::Variable(name, _) = leaf(assignment.1.lhs.clone()) else { return None };
    let amount = match &assignment.1.rhs {
        Expr::Custom(node, _) if node.tokens[0] == KEY => node.state.clone_cast(),
        other => Rc::new(leaf(other.clone())),
    };
    Some(Update::new(name, operator, amount, assignment))
}
