//! The run-time check for lost changes, which are changes to a copy that nothing reads.
//!
//! The check needs two facts. Only the source shows that nothing reads a variable. Only the run shows whether a change
//! went into the variable's own value, or into a shared value such as a `Hash`. A [`Watch`] carries the first fact from
//! the compiler to the run.

use std::cell::OnceCell;
use std::rc::Rc;

use rhai::{Dynamic, Engine, EvalAltResult, EvalContext, Expression, Position};

use crate::language::Native;
use crate::language::explained::Explained;
use crate::language::tree::{CustomNode, Link, node_in, shared_node};
use crate::language::values::same::is_same;

/// Where the value that a piece of a chain works on is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// The value is in the root of the chain.
    Root,
    /// The value is in an entry of a `Hash`, where every change is kept.
    Entry,
    /// The value is in a field of an instance or an item of a `List`, which is locked meanwhile.
    /// Every change is kept.
    Field,
    /// The value is in the temporary result of a method, a property or a range.
    Result,
}

/// Watches the last method of a chain, or the assignment to it.
#[derive(Debug)]
pub struct Watch {
    /// The error for a change to the root. It is set only if the root is a copy that nothing reads.
    pub root: OnceCell<Explained>,
    /// The error for a change to a temporary result. It is `None` if that result may be a new
    /// object.
    pub result: Option<Explained>,
    /// Whether a function returns the method's value. If that value is not `nil`, the call has a
    /// purpose besides its change.
    pub is_returned: bool,
    pub position: Position,
}

impl Watch {
    /// Wraps the watch as an extra link. It travels through the tree that way, so that later passes
    /// still see a chain.
    pub fn as_link(self: Rc<Self>) -> Link {
        let position = self.position;
        Link {
            operand: shared_node(self, [], position),
            is_index: true,
            skips_nil: false,
            position,
        }
    }

    pub fn take_from(links: &mut Vec<Link>) -> Option<Rc<Self>> {
        let watch = node_in::<Self>(&links.last()?.operand)?;
        links.pop();
        Some(watch)
    }

    /// Returns the error for a change at this place, if such a change would be lost.
    #[inline]
    pub fn loss_at(&self, place: Place) -> Option<&Explained> {
        match place {
            Place::Root => self.root.get(),
            Place::Entry | Place::Field => None,
            Place::Result => self.result.as_ref(),
        }
    }

    pub fn error(&self, loss: &Explained) -> Box<EvalAltResult> {
        loss.clone().into_error(self.position)
    }

    /// Whether a method's change is lost: it has changed its receiver, and its result `value` is `nil` or is not
    /// returned.
    pub fn is_lost(
        &self,
        engine: &Engine,
        [before, after]: [&Dynamic; 2],
        value: &Dynamic,
    ) -> Native<bool> {
        if self.is_returned && !value.is_unit() {
            return Ok(false);
        }
        Ok(!is_same(engine, before, after)?)
    }
}

impl CustomNode for Watch {
    fn evaluate(&self, _: &mut EvalContext, _: &[Expression]) -> Native<Dynamic> {
        unreachable!("a watch is taken from its chain before that runs")
    }
}
