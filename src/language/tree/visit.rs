//! A walk that may change the tree. It goes in the order of evaluation, from the leaves up.

use rhai::{ASTFlags, Expr, FlowControl, Stmt};

pub trait Visitor {
    /// Runs before the parts of the expression are visited.
    fn enter(&mut self, _expression: &mut Expr) {}
    /// Runs after the parts of the expression are visited. A chain such as `a.b[c].d()` counts as
    /// one expression, with the parts `a` and `c`.
    fn expression(&mut self, _expression: &mut Expr) {}
    /// Runs before the parts of the statement are visited.
    fn enter_statement(&mut self, _statement: &mut Stmt) {}
    /// Runs after the parts of the statement are visited. The target of an assignment is not
    /// visited as an expression, but if it is a chain, its parts are.
    fn statement(&mut self, _statement: &mut Stmt) {}
    fn block(&mut self, _statements: &mut [Stmt]) {}
}

pub fn visit(statements: &mut [Stmt], visitor: &mut impl Visitor) {
    for it in statements.iter_mut() {
        statement(it, visitor);
    }
    visitor.block(statements);
}

pub fn each_expression(statements: &mut [Stmt], action: impl FnMut(&mut Expr)) {
    struct Each<Action>(Action);
    impl<Action: FnMut(&mut Expr)> Visitor for Each<Action> {
        fn expression(&mut self, expression: &mut Expr) {
            self.0(expression);
        }
    }
    visit(statements, &mut Each(action));
}

fn next_link(link: &mut Expr) -> Option<&mut Expr> {
    match link {
        Expr::Dot(sides, flags, _) | Expr::Index(sides, flags, _)
            if !flags.contains(ASTFlags::BREAK)
                && matches!(sides.rhs, Expr::Dot(..) | Expr::Index(..)) =>
        {
            Some(&mut sides.rhs)
        }
        _ => None,
    }
}

/// Returns the left side of a link: the root of the chain, or the operand of the link before.
pub fn operand_before(link: &mut Expr) -> Option<&mut Expr> {
    match link {
        Expr::Dot(sides, ..) | Expr::Index(sides, ..) => Some(&mut sides.lhs),
        _ => None,
    }
}

/// Calls `action` with each property, method call and index of a chain.
pub fn each_link(chain: &mut Expr, action: &mut impl FnMut(&mut Expr)) {
    match next_link(chain) {
        Some(next) => {
            if let Some(operand) = operand_before(next) {
                action(operand);
            }
            each_link(next, action);
        }
        None => {
            if let Expr::Dot(sides, ..) | Expr::Index(sides, ..) = chain {
                action(&mut sides.rhs);
            }
        }
    }
}

fn statement(node: &mut Stmt, visitor: &mut impl Visitor) {
    if let Stmt::FnCall(call, position) = node {
        *node = Stmt::Expr(Expr::FnCall(call.clone(), *position).into());
    }
    visitor.enter_statement(node);
    match node {
        Stmt::If(inner, _) | Stmt::While(inner, _) => flow(inner, visitor),
        Stmt::For(inner, _) => flow(&mut inner.2, visitor),
        Stmt::Do(inner, ..) => {
            visit(inner.body.statements_mut(), visitor);
            expression(&mut inner.expr, visitor);
        }
        Stmt::TryCatch(inner, _) => {
            visit(inner.body.statements_mut(), visitor);
            visit(inner.branch.statements_mut(), visitor);
        }
        Stmt::Block(block) => visit(block.statements_mut(), visitor),
        Stmt::Var(variable, ..) => expression(&mut variable.1, visitor),
        Stmt::Import(import, _) => expression(&mut import.0, visitor),
        Stmt::Expr(value) | Stmt::Return(Some(value), ..) | Stmt::BreakLoop(Some(value), ..) => {
            expression(value, visitor);
        }
        Stmt::Switch(switch, _) => {
            expression(&mut switch.0, visitor);
            let cases = switch.1.expressions.iter_mut();
            expressions(cases.flat_map(|case| [&mut case.lhs, &mut case.rhs]), visitor);
        }
        Stmt::Assignment(assignment) => {
            expression(&mut assignment.1.rhs, visitor);
            parts(&mut assignment.1.lhs, visitor);
        }
        _ => {}
    }
    visitor.statement(node);
}

fn flow(flow: &mut FlowControl, visitor: &mut impl Visitor) {
    expression(&mut flow.expr, visitor);
    visit(flow.body.statements_mut(), visitor);
    visit(flow.branch.statements_mut(), visitor);
}

fn expressions<'a>(all: impl IntoIterator<Item = &'a mut Expr>, visitor: &mut impl Visitor) {
    for it in all {
        expression(it, visitor);
    }
}

fn expression(node: &mut Expr, visitor: &mut impl Visitor) {
    visitor.enter(node);
    parts(node, visitor);
    visitor.expression(node);
}

fn parts(node: &mut Expr, visitor: &mut impl Visitor) {
    match node {
        Expr::FnCall(call, _) | Expr::MethodCall(call, _) => expressions(&mut call.args, visitor),
        Expr::And(all, _) | Expr::Or(all, _) | Expr::Coalesce(all, _) => {
            expressions(all.iter_mut(), visitor)
        }
        Expr::Dot(sides, ..) | Expr::Index(sides, ..) => {
            expression(&mut sides.lhs, visitor);
            each_link(node, &mut |operand| expression(operand, visitor));
        }
        Expr::Array(all, _) | Expr::InterpolatedString(all, _) => {
            expressions(all.iter_mut(), visitor)
        }
        Expr::Map(map, _) => expressions(map.0.iter_mut().map(|(_, value)| value), visitor),
        Expr::Stmt(block) => visit(block.statements_mut(), visitor),
        Expr::Custom(custom, _) => expressions(&mut custom.inputs, visitor),
        _ => {}
    }
}
