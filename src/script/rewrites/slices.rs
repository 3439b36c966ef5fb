//! `a[1..3]`. Rhai's index takes no range for an array, so it becomes a call of `slice`.

use rhai::{ASTFlags, Engine, Expr, FnCallHashes, Stmt};

use crate::script::library::ranges::BigRange;
use crate::script::tree::{next_link, operand_before};

/// Rhai's methods that change their string or array, and give nothing.
const IN_PLACE_METHODS: [&str; 21] = [
    "append",
    "chop",
    "clear",
    "crop",
    "dedup",
    "for_each",
    "insert",
    "make_lower",
    "make_upper",
    "mixin",
    "pad",
    "push",
    "replace",
    "reverse",
    "set",
    "set_bit",
    "set_bits",
    "sort",
    "sort_desc",
    "trim",
    "truncate",
];

pub fn is_in_place_method(name: &str) -> bool {
    IN_PLACE_METHODS.contains(&name)
}

pub fn apply(engine: &Engine, link: &mut Expr) {
    let is_index = matches!(link, Expr::Index(..));
    let replace = |operand: &mut Expr| {
        let is_range = match operand {
            Expr::FnCall(call, _) => matches!(call.name.as_str(), ".." | "..="),
            Expr::DynamicConstant(value, _) => BigRange::of(value).is_some(),
            _ => false,
        };
        if is_index && is_range {
            *operand = slice_call(engine, std::mem::take(operand));
        }
        is_index && is_range
    };
    let is_replaced = if let Some(next) = next_link(link) {
        apply(engine, next);
        // Only Rhai's own index writes a changed part of a string back.
        !changes_its_left_side(next) && operand_before(next).is_some_and(replace)
    } else if let Expr::Index(sides, ..) = link {
        replace(&mut sides.rhs)
    } else {
        false
    };
    if !is_replaced {
        return;
    }
    if let Expr::Index(sides, flags, position) = std::mem::take(link) {
        *link = Expr::Dot(sides, flags - ASTFlags::BREAK, position);
    }
}

fn changes_its_left_side(link: &mut Expr) -> bool {
    let is_in_place = |operand: &Expr| matches!(operand, Expr::MethodCall(call, _) if is_in_place_method(&call.name) || matches!(call.name.as_str(), "pop" | "remove"));
    match next_link(link) {
        Some(Expr::Dot(sides, ..) | Expr::Index(sides, ..)) => is_in_place(&sides.lhs),
        _ => matches!(link, Expr::Dot(sides, ..) if is_in_place(&sides.rhs)),
    }
}

/// Only Rhai's parser can work out the hash by which a call finds its function.
fn slice_call(engine: &Engine, range: Expr) -> Expr {
    let stub = engine.compile("slice(items, range)").expect("the stub is valid");
    let [Stmt::FnCall(call, _)] = stub.statements() else { unreachable!("the stub is a call") };
    let mut call = call.clone();
    call.hashes = FnCallHashes::from_native_only(call.hashes.native());
    let position = range.start_position();
    call.args = [range].into_iter().collect();
    Expr::MethodCall(call, position)
}
