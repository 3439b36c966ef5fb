//! The run-time check that an assignment to a whole variable is not lost.

use std::rc::Rc;
use std::slice;

use rhai::{Dynamic, EvalContext, Expression, ImmutableString};

use crate::language::Native;
use crate::language::chains::{Place, Watch};
use crate::language::tree::{CustomNode, ScopeUse};
use crate::language::values::list::List;

/// Wraps the value that is assigned. It raises the error if that assignment is lost.
pub struct LostAssignment {
    pub watch: Rc<Watch>,
    pub variable: ImmutableString,
    /// Whether this is an op-assignment such as `+=`, which changes a `List` in place.
    pub is_update: bool,
}

impl LostAssignment {
    pub fn is_lost(&self) -> bool {
        self.watch.loss_at(Place::Root).is_some()
    }
}

impl CustomNode for LostAssignment {
    fn scope_use(&self) -> ScopeUse<'_> {
        ScopeUse::Variables(slice::from_ref(&self.variable))
    }

    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        let value = context.eval_expression_tree(&inputs[0])?;
        // These targets occur in a call written `f!()`. A caller's variable is shared, so the change is kept. A
        // caller's constant is left to Rhai, which refuses the change.
        let is_kept = |target: &Dynamic| {
            target.is_shared() || target.is_read_only() || (self.is_update && target.is::<List>())
        };
        match self.watch.loss_at(Place::Root) {
            Some(loss) if !context.scope().get(&self.variable).is_some_and(is_kept) => {
                Err(self.watch.error(loss))
            }
            _ => Ok(value),
        }
    }
}
