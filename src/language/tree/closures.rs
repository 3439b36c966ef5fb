//! How Rhai writes a closure: as a constant that names a function, or, if it captures variables, as
//! a block that shares them and then calls `curry` on that constant.

use rhai::{Expr, FnPtr, ImmutableString, Stmt};

/// Returns the constant inside an expression that makes a closure.
pub fn closure_constant(expression: &mut Expr) -> Option<&mut Expr> {
    if closure_name(expression).is_some() {
        return Some(expression);
    }
    match expression {
        Expr::Stmt(block) => match &mut block.statements_mut()[..] {
            [Stmt::Share(_) | Stmt::Noop(_), Stmt::Expr(curry)] => closure_constant(curry),
            _ => None,
        },
        Expr::FnCall(call, _) if call.name == "curry" => closure_constant(call.args.first_mut()?),
        _ => None,
    }
}

/// Returns the name of the closure's function, if `constant` is a closure's constant.
pub fn closure_name(constant: &Expr) -> Option<ImmutableString> {
    let Expr::DynamicConstant(value, _) = constant else { return None };
    value.read_lock::<FnPtr>().filter(|it| it.is_anonymous()).map(|it| it.fn_name().into())
}

/// Stops sharing the variables that a rewrite has removed from the captures of a closure.
pub fn drop_unused_shares(statements: &mut [Stmt]) {
    for at in 1..statements.len() {
        if let [Stmt::Share(shared), Stmt::Expr(closure)] = &mut statements[at - 1..=at] {
            let captured = match &**closure {
                Expr::FnCall(curry, _) if curry.name == "curry" => &curry.args[..],
                Expr::DynamicConstant(..) => &[],
                _ => continue,
            };
            shared.retain(|(shared, _)| {
                captured
                    .iter()
                    .any(|it| matches!(it, Expr::Variable(it, ..) if it.1 == shared.name))
            });
            if shared.is_empty() {
                statements[at - 1] = Stmt::default();
            }
        }
    }
}
