//! The steps that destructure an array for a pattern, as in `let [a, b] = pair`.

use rhai::{Array, Expr, FnCallExpr, Position};

use super::calls::FunctionCall;
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::names::PART;

/// Builds a call of the function that checks a pattern's length, or of the one that takes a part.
pub fn pattern_step(builder: &mut Builder, call: FnCallExpr, position: Position) -> Term {
    let (Some(whole), Expr::IntegerConstant(number, _)) =
        (builder.variable(&call.args[0]), &call.args[1])
    else {
        return FunctionCall::new(builder, call, position).into();
    };
    let number = *number as usize;
    let step = if call.name == PART { Step::TakePart(number) } else { Step::CheckLength(number) };
    PatternStep { whole: whole.slot, step, call: FunctionCall::new(builder, call, position) }.into()
}

enum Step {
    CheckLength(usize),
    TakePart(usize),
}

struct PatternStep {
    whole: usize,
    step: Step,
    call: FunctionCall,
}

impl PatternStep {
    fn on_array(&self, machine: &mut Machine) -> Option<Value> {
        let whole = machine.slots.get_mut(self.whole);
        match self.step {
            Step::CheckLength(length) => {
                (whole.value.read_lock::<Array>()?.len() == length).then_some(Value::NIL)
            }
            Step::TakePart(index) if whole.is_private() => {
                Some(machine.held.keep(whole.value.write_lock::<Array>()?.get_mut(index)?.take()))
            }
            Step::TakePart(index) => {
                machine.held.copy(whole.value.read_lock::<Array>()?.get(index)?)
            }
        }
    }
}

impl Evaluate for PatternStep {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        self.on_array(machine).map_or_else(|| self.call.value(machine), Ok)
    }
}
