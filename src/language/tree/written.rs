//! Simple expressions as text, for hints.

use rhai::Expr;

use super::links::{Link, is_chain, split_chain};
use crate::language::names::INSTANCE;

/// Returns an expression as text. Anything that is not simple is written as `...`.
pub fn written(expression: &Expr) -> String {
    match expression {
        Expr::Variable(variable, ..) if variable.1 == INSTANCE => "this".to_owned(),
        Expr::Variable(variable, ..) => variable.1.to_string(),
        Expr::ThisPtr(_) => "this".to_owned(),
        Expr::IntegerConstant(integer, _) => integer.to_string(),
        Expr::BoolConstant(truth, _) => truth.to_string(),
        Expr::CharConstant(character, _) => format!("{character:?}"),
        Expr::StringConstant(text, _) => format!("{:?}", text.as_str()),
        Expr::FnCall(call, _)
            if call.is_operator_call()
                && let [left, right] = &call.args[..] =>
        {
            let operand = |operand: &Expr| match operand {
                Expr::FnCall(inner, _) if inner.is_operator_call() => {
                    format!("({})", written(operand))
                }
                _ => written(operand),
            };
            format!("{} {} {}", operand(left), call.name, operand(right))
        }
        _ if is_chain(expression) => {
            let (root, links) = split_chain(expression.clone());
            format!("{}{}", written(&root), written_links(&links))
        }
        _ => "...".to_owned(),
    }
}

pub fn written_links(links: &[Link]) -> String {
    let link = |link: &Link| match (link.method(), link.property()) {
        (Some(call), _) => {
            format!(
                ".{}({})",
                call.name,
                call.args.iter().map(written).collect::<Vec<_>>().join(", ")
            )
        }
        (_, Some(name)) => format!(".{name}"),
        _ => format!("[{}]", written(&link.operand)),
    };
    links.iter().map(link).collect()
}
