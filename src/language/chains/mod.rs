//! Chains such as `a[i].b.c(x)`, and assignments to them.
//!
//! Rhai evaluates a chain as a whole, with its variable locked, and does not know about shared values such as a `Hash`.
//! So a chain is cut into *pieces*, and Rhai evaluates each piece. The cuts are after each method, at each instance, at
//! each index of a `Hash` or a `List`, and at each slice by a range. As in Rhai, the assigned value is evaluated first,
//! then every index and argument, then the root.

mod captured;
mod objects;
mod piece;
mod walk;
mod watch;

use std::ops::Range;
use std::rc::Rc;

use rhai::{BinaryExpr, Dynamic, EvalContext, Expr, Expression, OpAssignment, Stmt};

use super::Native;
use super::classes::Caller;
use super::names::INSTANCE;
use super::tree::{CustomNode, Link, Operands, Visitor, is_chain, node, split_chain, visit};
pub use captured::{may_hold_code, may_reach};
use piece::Pieces;
use walk::Walk;
pub use walk::leads_into_object;
pub use watch::{Place, Watch};

/// Replaces each chain by a node that evaluates it. This must be the last change to statements that
/// Rhai will run, since later passes could not see the chains.
pub fn apply(statements: &mut [Stmt]) {
    visit(statements, &mut Replace);
}

struct Replace;

impl Visitor for Replace {
    fn enter(&mut self, expression: &mut Expr) {
        if is_chain(expression) {
            let (root, links) = split_chain(std::mem::take(expression));
            *expression = chain_node(root, links, None, Place::Root);
        }
    }

    fn enter_statement(&mut self, statement: &mut Stmt) {
        let Stmt::Assignment(assignment) = statement else { return };
        let (kind, BinaryExpr { lhs, rhs }) = &mut **assignment;
        if is_chain(lhs) {
            let (root, links) = split_chain(std::mem::take(lhs));
            let assigned = Some((kind.clone(), std::mem::take(rhs)));
            *statement = Stmt::Expr(chain_node(root, links, assigned, Place::Root).into());
        }
    }
}

/// Makes the node for a chain. Its inputs are the operands in the order of their evaluation, and
/// then the root. `start` tells where the root is kept, which matters if these links are only the
/// tail of a longer chain.
pub fn chain_node(
    root: Expr,
    mut links: Vec<Link>,
    assigned: Option<(OpAssignment, Expr)>,
    start: Place,
) -> Expr {
    let watch = Watch::take_from(&mut links);
    let position = links.first().map_or(root.position(), |link| link.position);
    let mut cells = Operands::default();
    let mut inputs = Vec::new();
    let assignment = assigned.map(|(kind, mut value)| {
        let position = value.start_position();
        inputs.push(cells.replace(&mut value, position));
        (kind, value)
    });
    let mut operands = Vec::new();
    for link in &mut links {
        let first = inputs.len();
        let is_index = link.is_index;
        for operand in link.operands_mut() {
            let position = if is_index { operand.start_position() } else { operand.position() };
            inputs.push(cells.replace(operand, position));
        }
        operands.push(first..inputs.len());
    }
    // A variable is not made an input, because Rhai must look it up itself in order to change it in place.
    let variable = match &root {
        Expr::Variable(variable, ..) if variable.2.is_empty() => Some(root),
        Expr::ThisPtr(_) => Some(root),
        _ => {
            inputs.push(root);
            None
        }
    };
    let pieces = Pieces::default();
    node(
        Chain { variable, links, operands, assignment, cells, watch, start, pieces },
        inputs,
        position,
    )
}

/// Tells whether the first method of a chain with this root may be private.
pub fn caller_at(root: &Expr) -> Caller {
    match root {
        Expr::ThisPtr(_) => Caller::Inside,
        Expr::Variable(variable, ..) if variable.1 == INSTANCE => Caller::Inside,
        _ => Caller::Outside,
    }
}

struct Chain {
    /// The root, if it is a variable or `this`. Any other root is the node's last input.
    variable: Option<Expr>,
    /// The links read their operands from `cells`, and so does the assignment.
    links: Vec<Link>,
    /// The numbers of each link's operands. An assigned value has the number 0.
    operands: Vec<Range<usize>>,
    assignment: Option<(OpAssignment, Expr)>,
    cells: Operands,
    watch: Option<Rc<Watch>>,
    start: Place,
    pieces: Pieces,
}

impl CustomNode for Chain {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        let values =
            inputs.iter().map(|input| context.eval_expression_tree(input).map(Dynamic::flatten));
        let mut operands = values.collect::<Native<Vec<_>>>()?;
        let root = if self.variable.is_some() { None } else { operands.pop() };
        Walk { chain: self, operands }.run(context, root)
    }
}
