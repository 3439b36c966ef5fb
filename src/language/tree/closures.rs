//! How Rhai writes a closure: as a constant that names a function, or, if it captures variables, as
//! a block that shares them and then calls `curry` on that constant.

use rhai::{Array, Dynamic, Expr, FnPtr, Ident, ImmutableString, Map, Stmt};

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

/// Turns a constant array or map that contains closures back into a literal, so that the rewrites find those closures.
/// Rhai's optimiser folds such a literal into one constant if its closures capture nothing.
pub fn unfold_closures(expression: &mut Expr) {
    let Expr::DynamicConstant(value, position) = expression else { return };
    let (position, mut has_closure) = (*position, false);
    if !value.is_array() && !value.is_map() {
        return;
    }
    value.deep_scan(|part| {
        has_closure |= part.read_lock::<FnPtr>().is_some_and(|it| it.is_anonymous())
    });
    if !has_closure {
        return;
    }
    let constant = |item: Dynamic| Expr::DynamicConstant(Box::new(item), position);
    *expression = match value.take().try_cast_result::<Array>() {
        Ok(items) => Expr::Array(items.into_iter().map(constant).collect(), position),
        Err(map) => {
            let map = map.cast::<Map>();
            let blank = map.keys().map(|key| (key.clone(), Dynamic::UNIT)).collect();
            let entry = |(key, item): (rhai::Identifier, _)| {
                (Ident { name: key.into(), pos: position }, constant(item))
            };
            Expr::Map((map.into_iter().map(entry).collect(), blank).into(), position)
        }
    };
}
