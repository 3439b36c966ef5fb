//! Branches and loops over terms, so that a whole loop can run without going back to Rhai.

use std::rc::Rc;

use rhai::{Dynamic, EvalAltResult, EvalContext, Expr, Position};

use super::term::Term;
use crate::script::Native;

#[derive(Debug)]
pub enum Control {
    /// Statements that declare nothing. Gives the value of the last.
    Sequence(Vec<Rc<Term>>),
    If {
        condition: Condition,
        then: Rc<Term>,
        otherwise: Rc<Term>,
    },
    /// With no condition, `loop`.
    While {
        condition: Option<Condition>,
        body: Rc<Term>,
        position: Position,
    },
    /// `||` ends at the first `true`, and `&&` at the first `false`.
    Until {
        ends_at: bool,
        conditions: Vec<Condition>,
    },
}

#[derive(Debug)]
pub struct Condition {
    pub term: Rc<Term>,
    pub position: Position,
}

impl Condition {
    #[inline]
    fn holds(&self, context: &mut EvalContext) -> Native<bool> {
        self.term.run(context)?.as_bool().map_err(|found| {
            let found = context.engine().map_type_name(found).to_owned();
            EvalAltResult::ErrorMismatchDataType("bool".to_owned(), found, self.position).into()
        })
    }
}

impl Control {
    pub fn run(&self, context: &mut EvalContext) -> Native<Dynamic> {
        match self {
            Self::Sequence(steps) => {
                let variables = context.scope().len();
                let last = steps.iter().try_fold(Dynamic::UNIT, |_, step| step.run(context));
                // `eval` can declare variables anywhere.
                if context.scope().len() > variables {
                    context.scope_mut().rewind(variables);
                }
                last
            }
            Self::If { condition, then, otherwise } => {
                if condition.holds(context)? { then } else { otherwise }.run(context)
            }
            Self::While { condition, body, position } => {
                // Any node that Rhai evaluates makes it ask whether the script must stop.
                let checkpoint = Expr::Unit(*position);
                while condition.as_ref().map_or(Ok(true), |condition| condition.holds(context))? {
                    let _ = context.eval_expression_tree(&(&checkpoint).into())?;
                    match body.run(context).map_err(|error| *error) {
                        Ok(_) | Err(EvalAltResult::LoopBreak(false, ..)) => {}
                        Err(EvalAltResult::LoopBreak(true, value, _)) => return Ok(value),
                        Err(error) => return Err(error.into()),
                    }
                }
                Ok(Dynamic::UNIT)
            }
            Self::Until { ends_at, conditions } => {
                for condition in conditions {
                    if condition.holds(context)? == *ends_at {
                        return Ok((*ends_at).into());
                    }
                }
                Ok((!ends_at).into())
            }
        }
    }
}
