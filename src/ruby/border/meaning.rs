//! Whether an entry that is valid in both languages means the same in both.

use rhai::{Expr, Stmt};

use crate::language::tree::{Link, Program, is_chain, split_chain};

/// Functions that translated Ruby calls, each with the Rhai operator that gives either the same
/// value or an error.
const SPELLINGS: [(&str, &str); 5] = [
    ("ruby_add", "+"),
    ("ruby_at", "[]"),
    ("ruby_set", "[]="),
    ("ruby_shift", "<<"),
    ("ruby_store", "[]="),
];

/// A program's tree in a normalized form, in which `a.f`, `a.f()` and `f(a)` are the same call.
#[derive(Debug, Clone, PartialEq)]
pub enum Meaning {
    Atom(String),
    Call(String, Vec<Meaning>),
}

impl Meaning {
    /// Returns `None` if the program has a construct that cannot occur in an entry that is valid in both languages.
    pub fn of(program: &Program) -> Option<Vec<Self>> {
        program.statements.iter().map(Self::of_statement).collect()
    }

    /// Returns the value that a program prints, if that is all it does.
    pub fn printed(program: &[Self]) -> Option<&Self> {
        match program {
            [Self::Call(name, values)] if name == "puts" || name == "ruby_puts" => values.first(),
            _ => None,
        }
    }

    fn of_statement(statement: &Stmt) -> Option<Self> {
        match statement {
            Stmt::Expr(expression) => Self::of_expression(expression),
            Stmt::FnCall(call, _) => Some(Self::call(&call.name, Self::of_all(&call.args)?)),
            Stmt::Assignment(assignment) => {
                let (operator, sides) = &**assignment;
                let target = Self::of_expression(&sides.lhs)?;
                let mut value = Self::of_expression(&sides.rhs)?;
                if let Some((.., symbol)) = operator.get_op_assignment_info() {
                    value = Self::call(symbol, vec![target.clone(), value]);
                }
                Some(match target {
                    Self::Call(name, operands) if name == "[]" => {
                        Self::call("[]=", [operands, vec![value]].concat())
                    }
                    _ => Self::call("=", vec![target, value]),
                })
            }
            _ => None,
        }
    }

    fn of_all(expressions: &[Expr]) -> Option<Vec<Self>> {
        expressions.iter().map(Self::of_expression).collect()
    }

    fn of_expression(expression: &Expr) -> Option<Self> {
        Some(match expression {
            Expr::Variable(variable, ..) => Self::Atom(variable.1.to_string()),
            Expr::FnCall(call, _) if call.name == "ruby_text" => {
                Self::of_expression(&call.args[0])?
            }
            Expr::FnCall(call, _) => Self::call(&call.name, Self::of_all(&call.args)?),
            Expr::Array(items, _) => Self::call("array", Self::of_all(items)?),
            Expr::And(all, _) => Self::call("&&", Self::of_all(all)?),
            Expr::Or(all, _) => Self::call("||", Self::of_all(all)?),
            Expr::Custom(custom, _) => Self::call("puts", Self::of_all(&custom.inputs)?),
            _ if is_chain(expression) => {
                let (root, links) = split_chain(expression.clone());
                links.iter().try_fold(Self::of_expression(&root)?, Self::linked)?
            }
            _ => Self::Atom(format!("{:?}", expression.get_literal_value(None)?)),
        })
    }

    /// Applies one link of a chain, which is a method, a property or an index, as a call.
    fn linked(self, link: &Link) -> Option<Self> {
        let (name, arguments) = match (link.method(), link.property()) {
            (Some(call), _) => (call.name.as_str(), Self::of_all(&call.args)?),
            (_, Some(property)) => (property.as_str(), Vec::new()),
            _ => ("[]", vec![Self::of_expression(&link.operand)?]),
        };
        Some(Self::call(name, [vec![self], arguments].concat()))
    }

    fn call(name: &str, arguments: Vec<Self>) -> Self {
        let spelling = SPELLINGS.iter().find(|(ruby, _)| *ruby == name);
        Self::Call(spelling.map_or(name, |(_, rhai)| rhai).to_owned(), arguments)
    }
}
