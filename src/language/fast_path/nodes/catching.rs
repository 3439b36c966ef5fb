//! The `try` statement. Its block runs on the fast path. If that fails, Rhai is given the error and runs the `catch`.

use std::cell::Cell;
use std::rc::Rc;

use rhai::{Dynamic, EvalAltResult, EvalContext, Expression, FlowControl, Position, Stmt};

use crate::language::Native;
use crate::language::fast_path::builder::{Builder, TailPosition};
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::slow_path::{Operands, SlowPath};
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::tree::{CustomNode, block_of, shared_node};

pub fn try_block(builder: &mut Builder, mut parts: Box<FlowControl>, position: Position) -> Term {
    let raise = Rc::new(Raise::default());
    let raising = [Stmt::Expr(shared_node(raise.clone(), [], Position::NONE).into())];
    let block = std::mem::replace(parts.body.statements_mut(), raising.into_iter().collect());
    builder.last_reads.depth.tries += 1;
    let block = builder.block(block, TailPosition::Inner);
    builder.last_reads.depth.tries -= 1;
    let catching =
        builder.slow_path(block_of([Stmt::TryCatch(parts, position)]), Operands::default());
    Try { block, raise, catching }.into()
}

#[derive(Default)]
struct Raise(Cell<Option<Box<EvalAltResult>>>);

impl CustomNode for Raise {
    fn evaluate(&self, _: &mut EvalContext, _: &[Expression]) -> Native<Dynamic> {
        self.0.take().map_or(Ok(Dynamic::UNIT), Err)
    }
}

struct Try {
    block: Term,
    raise: Rc<Raise>,
    /// The original `try` statement, with its block replaced by a node that raises the error again.
    catching: SlowPath,
}

impl Evaluate for Try {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let height = machine.slots.height();
        self.block.value(machine).or_else(|stop| {
            self.raise.0.set(Some(machine.end_error().ok_or(stop)?));
            // The error may have happened while a call's arguments were being pushed, so those are removed.
            machine.slots.truncate(height);
            self.catching.value(machine)
        })
    }
}
