//! Finding what terms can do in a syntax tree, from the leaves up.

use std::rc::Rc;

use rhai::{Expr, FnCallExpr, Position, Stmt, StmtBlock, Token};

use super::control::{Condition, Control};
use super::term::{Binary, Operation, Term};
use super::update::Update;
use crate::numbers::Operator;
use crate::script::integers::Comparison;
use crate::script::tree::{Visitor, block_of, node_in, shared_node};

/// Statements that are rewritten already, as one term. `None` if they declare something.
pub fn sequence(all: &[Stmt]) -> Option<Rc<Term>> {
    let step = |statement: &Stmt| match statement {
        Stmt::Var(..) | Stmt::Import(..) | Stmt::Export(..) => None,
        Stmt::Expr(value) => Some(term(value)),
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

pub struct Rewrite;

impl Visitor for Rewrite {
    fn statement(&mut self, node: &mut Stmt) {
        let position = node.position();
        let replacement = match node {
            Stmt::If(inner, _) => {
                let (condition, then, otherwise) =
                    (condition(&inner.expr), block(&inner.body), block(&inner.branch));
                Some(Term::Control(Control::If { condition, then, otherwise }))
            }
            Stmt::While(inner, _) => {
                let condition = (!inner.expr.is_unit()).then(|| condition(&inner.expr));
                Some(Term::Control(Control::While {
                    condition,
                    body: block(&inner.body),
                    position,
                }))
            }
            Stmt::For(inner, _) => {
                if let Some(body) =
                    sequence(inner.2.body.statements()).filter(|_| inner.2.body.len() > 1)
                {
                    *inner.2.body.statements_mut() =
                        [Stmt::Expr(shared_node(body, [], position).into())].into_iter().collect();
                }
                None
            }
            Stmt::Assignment(_) => update(node).map(|update| Term::Update(update.into())),
            _ => None,
        };
        if let Some(term) = replacement {
            *node = Stmt::Expr(shared_node(Rc::new(term), [], position).into());
        }
    }

    fn expression(&mut self, node: &mut Expr) {
        let replacement = match &*node {
            Expr::FnCall(call, position) => operation(call, *position),
            Expr::And(all, _) | Expr::Or(all, _) => {
                let conditions = all.iter().map(condition).collect();
                Some(Term::Control(Control::Until {
                    ends_at: matches!(node, Expr::Or(..)),
                    conditions,
                }))
            }
            _ => None,
        };
        if let Some(term) = replacement {
            *node = shared_node(Rc::new(term), [], node.position());
        }
    }
}

/// For an expression that is rewritten already.
fn term(node: &Expr) -> Rc<Term> {
    match node {
        _ if let Some(term) = node_in::<Term>(node) => term,
        // A term reads its operands in order, so it needs no copy of a variable to keep them so.
        Expr::Stmt(block)
            if let [Stmt::Expr(only)] = block.statements()
                && matches!(**only, Expr::Variable(..)) =>
        {
            term(only)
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

/// The term for a call that is an operator.
fn operation(call: &FnCallExpr, position: Position) -> Option<Term> {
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
