//! Creates a closure that captures variables. Rhai's parser writes that as a `Share` statement followed by a call of
//! `curry`.

use rhai::{Dynamic, Expr, FnCallExpr, FnPtr, Position, Stmt};

use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::slot::State;
use crate::language::fast_path::slow_path::{Operands, SlowPath};
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::rewrites::CaptureIfClosure;
use crate::language::tree::{block_of, node_in};

pub fn share(builder: &mut Builder, statement: Stmt) -> Term {
    ShareVariables(builder.slow_path(block_of([statement]), Operands::default())).into()
}

struct ShareVariables(SlowPath);

impl Evaluate for ShareVariables {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        for variable in &self.0.variables {
            let slot = machine.slots.get_mut(variable.slot);
            if slot.state == State::Missing {
                return self.0.value(machine);
            }
            slot.share();
        }
        Ok(Value::NIL)
    }
}

pub fn closure(builder: &mut Builder, call: FnCallExpr, position: Position) -> Term {
    let parts = match &call.args[..] {
        [Expr::DynamicConstant(pointer, _), captured @ ..] if !captured.is_empty() => {
            let slot = |it: &Expr| match it {
                Expr::Unit(_) => Some(Capture::Nil),
                _ if let Some(called) = node_in::<CaptureIfClosure>(it) => {
                    Some(Capture::IfClosure(builder.slot(&called.0)))
                }
                _ => builder.variable(it).map(|variable| Capture::Variable(variable.slot)),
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

enum Capture {
    /// Nothing is captured, because the variable is local to the closure.
    Nil,
    Variable(usize),
    /// The closure calls this name, as in `f(x)`. The variable `f` is captured only if it may hold a closure.
    IfClosure(usize),
}

/// Shares the variable of a [`CaptureIfClosure`] if it may hold a closure, and returns whether it did.
#[inline]
pub fn share_if_closure(machine: &mut Machine, slot: usize) -> bool {
    let slot = machine.slots.get_mut(slot);
    let is_wanted = slot.state == State::Own && CaptureIfClosure::is_wanted(&slot.value);
    if is_wanted {
        slot.share();
    }
    is_wanted
}

struct Closure {
    pointer: FnPtr,
    captured: Box<[Capture]>,
    slow_path: SlowPath,
}

impl Evaluate for Closure {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let mut pointer = self.pointer.clone();
        for capture in &self.captured {
            let slot = match *capture {
                Capture::Variable(slot) => Some(machine.slots.get_mut(slot)),
                Capture::IfClosure(slot) if share_if_closure(machine, slot) => {
                    Some(machine.slots.get_mut(slot))
                }
                Capture::IfClosure(_) | Capture::Nil => None,
            };
            pointer.add_curry(match slot {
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
