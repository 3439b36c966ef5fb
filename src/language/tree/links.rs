//! A chain such as `a[i].b.c(x)` as its root and a list of links.
//!
//! Rhai nests a chain to the right: the right side of each `.` or `[` is either its own operand, or
//! the next link with that operand on its left.

use rhai::{ASTFlags, BinaryExpr, Expr, FnCallExpr, ImmutableString, Position};

#[derive(Debug, Clone)]
pub struct Link {
    /// An index, an `Expr::Property` or an `Expr::MethodCall`.
    pub operand: Expr,
    pub is_index: bool,
    /// Whether it is written with `?`, and so ends the chain at `nil`.
    pub skips_nil: bool,
    pub position: Position,
}

impl Link {
    pub fn method(&self) -> Option<&FnCallExpr> {
        match &self.operand {
            Expr::MethodCall(call, _) => Some(call),
            _ => None,
        }
    }

    pub fn property(&self) -> Option<&ImmutableString> {
        match &self.operand {
            Expr::Property(property, _) => Some(&property.2),
            _ => None,
        }
    }

    /// Returns the index, or the arguments of the method.
    pub fn operands(&self) -> &[Expr] {
        match &self.operand {
            Expr::MethodCall(call, _) => &call.args,
            Expr::Property(..) => &[],
            index => std::slice::from_ref(index),
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Expr] {
        match &mut self.operand {
            Expr::MethodCall(call, _) => &mut call.args,
            Expr::Property(..) => &mut [],
            index => std::slice::from_mut(index),
        }
    }
}

pub fn is_chain(expression: &Expr) -> bool {
    matches!(expression, Expr::Dot(..) | Expr::Index(..))
}

/// Returns the root and the links. An expression that is no chain is a root with no links.
pub fn split_chain(chain: Expr) -> (Expr, Vec<Link>) {
    let mut operands = Vec::new();
    let mut links = Vec::new();
    let mut rest = chain;
    loop {
        let (is_index, sides, flags, position) = match rest {
            Expr::Index(sides, flags, position) => (true, sides, flags, position),
            Expr::Dot(sides, flags, position) => (false, sides, flags, position),
            _ => break,
        };
        let skips_nil = flags.contains(ASTFlags::NEGATED);
        links.push(Link { operand: Expr::default(), is_index, skips_nil, position });
        operands.push(sides.lhs);
        rest = sides.rhs;
        if flags.contains(ASTFlags::BREAK) {
            break;
        }
    }
    operands.push(rest);
    let root = operands.remove(0);
    for (link, operand) in links.iter_mut().zip(operands) {
        link.operand = operand;
    }
    (root, links)
}

/// Builds a chain from its root and links, which is the opposite of [`split_chain`].
pub fn join_chain(root: Expr, links: &[Link]) -> Expr {
    let Some((first, rest)) = links.split_first() else { return root };
    let sides = BinaryExpr { lhs: root, rhs: join_chain(first.operand.clone(), rest) };
    let mut flags = ASTFlags::empty();
    flags.set(ASTFlags::NEGATED, first.skips_nil);
    flags.set(ASTFlags::BREAK, first.is_index && rest.is_empty());
    if first.is_index {
        Expr::Index(sides.into(), flags, first.position)
    } else {
        Expr::Dot(sides.into(), flags, first.position)
    }
}
