//! Making a closure that captures variables. Rhai writes that as sharing them, and a call of `curry`.

use rhai::{Dynamic, Expr, FnCallExpr, FnPtr, Position, Stmt};

use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::slots::State;
use crate::language::fast_path::slow_path::{Operands, SlowPath};
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::tree::block_of;

pub fn share(builder: &mut Builder, statement: Stmt) -> Term {
    ShareVariables(builder.slow_path(block_of([statement]), Operands::default())).into()
}

struct ShareVariables(SlowPath);

impl Evaluate for ShareVariables {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        for variable in &self.0.variables {
            machine.slots.make_own(variable.slot);
            let slot = machine.slots.get_mut(variable.slot);
            if slot.state == State::Missing {
                return self.0.value(machine);
            }
            slot.value = slot.value.take().into_shared();
        }
        Ok(Value::NIL)
    }
}

pub fn closure(builder: &mut Builder, call: FnCallExpr, position: Position) -> Term {
    let parts = match &call.args[..] {
        [Expr::DynamicConstant(pointer, _), captured @ ..] if !captured.is_empty() => {
            let slot = |it: &Expr| match it {
                Expr::Unit(_) => Some(None),
                _ => builder.variable(it).map(|variable| Some(variable.slot)),
            };
            pointer.flatten_clone().try_cast().zip(captured.iter().map(slot).collect())
        }
        _ => None,
    };
    let slow_path = builder.slow_path(Expr::FnCall(call.into(), position), Operands::default());
    match parts {
        Some((pointer, captured)) => Closure { pointer, captured, slow_path }.into(),
        None => slow_path.into(),
    }
}

struct Closure {
    pointer: FnPtr,
    /// The slot of each captured variable, or `None` for a variable that is the closure's own.
    captured: Box<[Option<usize>]>,
    slow_path: SlowPath,
}

impl Evaluate for Closure {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let mut pointer = self.pointer.clone();
        for slot in &self.captured {
            pointer.add_curry(match slot.map(|slot| machine.slots.get(slot)) {
                None => Dynamic::UNIT,
                Some(slot) if slot.state == State::Own && !slot.value.is_locked() => {
                    slot.value.clone()
                }
                Some(_) => return self.slow_path.value(machine),
            });
        }
        Ok(machine.held.keep(pointer.into()))
    }
}
