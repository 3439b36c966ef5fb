//! Gives each part of a tree the position that it has in the user's text.

use rhai::{
    BinaryExpr, CustomExpr, Expr, Ident, OpAssignment, ParseError, ParseErrorType, Position, Stmt,
    StmtBlock,
};

use crate::language::names::ASSIGNMENT;
use crate::language::tree::{Program, assignment_code, each_expression, is_chain};

/// Maps a position in the text that Rhai parsed to the position in the user's text.
pub struct PositionMap<'a>(pub &'a dyn Fn(Position) -> Position);

impl PositionMap<'_> {
    /// Restores the user's positions throughout a program. It also turns the assignments that Rhai parsed as custom
    /// syntax into ordinary ones.
    pub fn restore(&self, mut program: Program) -> Result<Program, ParseError> {
        for function in &mut program.functions {
            function.span = function.span.map(self.0);
        }
        let mut refusal = None;
        for body in program.bodies() {
            body.iter_mut().for_each(|statement| self.statement(statement));
            each_expression(body, |expression| {
                if let Expr::Custom(custom, position) = expression
                    && custom.tokens[0] == ASSIGNMENT
                {
                    match as_assignment(custom) {
                        Some(assignment) => *expression = assignment,
                        None => refusal = Some(*position),
                    }
                }
            });
        }
        match refusal {
            Some(at) => {
                Err(ParseError(ParseErrorType::AssignmentToInvalidLHS(String::new()).into(), at))
            }
            None => Ok(program),
        }
    }

    fn ident(&self, ident: &mut Ident) {
        ident.pos = self.0(ident.pos);
    }

    fn block(&self, block: &mut StmtBlock) {
        block.set_position(self.0(block.position()), self.0(block.end_position()));
        block.statements_mut().iter_mut().for_each(|statement| self.statement(statement));
    }

    fn statement(&self, statement: &mut Stmt) {
        match statement {
            Stmt::Block(block) => return self.block(block),
            Stmt::Expr(value) => return self.expression(value),
            Stmt::Share(shared) => return shared.iter_mut().for_each(|it| self.ident(&mut it.0)),
            Stmt::Assignment(assignment) => {
                let (kind, BinaryExpr { lhs, rhs }) = &mut **assignment;
                let symbol =
                    kind.get_op_assignment_info().map_or("=", |(_, _, _, symbol, ..)| symbol);
                *kind = assignment_kind(symbol, self.0(kind.position()));
                return self.expressions([lhs, rhs]);
            }
            Stmt::If(parts, _)
            | Stmt::While(parts, _)
            | Stmt::Do(parts, ..)
            | Stmt::TryCatch(parts, _) => {
                self.expression(&mut parts.expr);
                self.block(&mut parts.body);
                self.block(&mut parts.branch);
            }
            Stmt::For(parts, _) => {
                let (item, counter, parts) = &mut **parts;
                std::iter::once(item).chain(counter).for_each(|name| self.ident(name));
                self.expression(&mut parts.expr);
                self.block(&mut parts.body);
            }
            Stmt::Switch(parts, _) => {
                self.expression(&mut parts.0);
                let cases = parts.1.expressions.iter_mut();
                self.expressions(cases.flat_map(|case| [&mut case.lhs, &mut case.rhs]));
            }
            Stmt::Var(variable, ..) => {
                self.ident(&mut variable.0);
                self.expression(&mut variable.1);
            }
            Stmt::FnCall(call, _) => {
                call.namespace.path.iter_mut().for_each(|module| self.ident(module));
                self.expressions(&mut call.args);
            }
            Stmt::BreakLoop(value, ..) | Stmt::Return(value, ..) => {
                self.expressions(value.as_deref_mut());
            }
            Stmt::Import(import, _) => {
                self.expression(&mut import.0);
                self.ident(&mut import.1);
            }
            Stmt::Export(export, _) => {
                self.ident(&mut export.0);
                self.ident(&mut export.1);
            }
            _ => {}
        }
        statement.set_position(self.0(statement.position()));
    }

    fn expressions<'e>(&self, all: impl IntoIterator<Item = &'e mut Expr>) {
        all.into_iter().for_each(|expression| self.expression(expression));
    }

    fn expression(&self, expression: &mut Expr) {
        match expression {
            Expr::Stmt(block) => return self.block(block),
            Expr::Variable(variable, ..) => {
                variable.2.path.iter_mut().for_each(|module| self.ident(module));
            }
            Expr::FnCall(call, _) | Expr::MethodCall(call, _) => {
                call.namespace.path.iter_mut().for_each(|module| self.ident(module));
                self.expressions(&mut call.args);
            }
            Expr::Array(all, _) | Expr::InterpolatedString(all, _) => {
                self.expressions(all.iter_mut())
            }
            Expr::And(all, _) | Expr::Or(all, _) | Expr::Coalesce(all, _) => {
                self.expressions(all.iter_mut());
            }
            Expr::Map(map, _) => {
                for (key, value) in &mut map.0 {
                    self.ident(key);
                    self.expression(value);
                }
            }
            Expr::Dot(sides, ..) | Expr::Index(sides, ..) => {
                self.expressions([&mut sides.lhs, &mut sides.rhs]);
            }
            Expr::Custom(custom, _) => self.expressions(&mut custom.inputs),
            _ => {}
        }
        expression.set_position(self.0(expression.position()));
    }
}

fn assignment_kind(symbol: &str, position: Position) -> OpAssignment {
    match symbol {
        "=" => OpAssignment::new_assignment(position),
        _ => OpAssignment::new_op_assignment(symbol, position),
    }
}

/// Converts the custom syntax to an ordinary assignment. Returns `None` if the target is neither a field nor an item.
fn as_assignment(custom: &mut CustomExpr) -> Option<Expr> {
    let [target, Expr::StringConstant(symbol, position), value] = &mut custom.inputs[..] else {
        return None;
    };
    if !is_chain(target) {
        return None;
    }
    let kind = assignment_kind(symbol, *position);
    Some(assignment_code(&kind, std::mem::take(target), std::mem::take(value)))
}
