//! Making a closure that captures variables. Rhai writes that as sharing them, and a call of `curry`.

use rhai::{Dynamic, Expr, FnCallExpr, FnPtr, ImmutableString, Position};

use super::calls::ScriptName;
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::containers::holds_closure_named;
use crate::language::fast_path::entry::NamedSlot;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::read_only_captures::{ReadOnlyCaptures, Uses};
use crate::language::fast_path::slot::State;
use crate::language::fast_path::slow_path::{Operands, SlowPath};
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::rewrites::CaptureIfClosure;
use crate::language::tree::node_in;

pub fn share(builder: &mut Builder, read_only: &ReadOnlyCaptures, sharing: Expr) -> Term {
    let slow_path = builder.slow_path(sharing, Operands::default());
    let variable = |NamedSlot { name, slot }: &NamedSlot| SharedVariable {
        slot: *slot,
        reads: match read_only.0.get(name) {
            Some(uses) if builder.is_declared(*slot) => Some(Reads::new(builder, uses)),
            _ => None,
        },
    };
    ShareVariables { variables: slow_path.variables.iter().map(variable).collect(), slow_path }
        .into()
}

struct ShareVariables {
    variables: Box<[SharedVariable]>,
    slow_path: SlowPath,
}

struct SharedVariable {
    slot: usize,
    /// This is `None` if some code may change the variable.
    reads: Option<Reads>,
}

impl Evaluate for ShareVariables {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        for &SharedVariable { slot, ref reads } in &self.variables {
            if reads.as_ref().is_some_and(|reads| reads.capture_without_copy(machine, slot)) {
                continue;
            }
            let slot = machine.slots.get_mut(slot);
            slot.make_own();
            if slot.state == State::Missing {
                return self.slow_path.value(machine);
            }
            slot.value = slot.value.take().into_shared();
        }
        Ok(Value::NIL)
    }
}

/// The [`Uses`] of a variable that is only read.
struct Reads {
    needs_own_items: bool,
    has_item_methods: bool,
    methods: Box<[(ImmutableString, ScriptName)]>,
}

impl Reads {
    fn new(builder: &Builder, uses: &Uses) -> Self {
        let methods = uses.methods.iter().filter_map(|(name, hashes)| {
            ScriptName::of(builder, *hashes).map(|script_name| (name.clone(), script_name))
        });
        let Uses { needs_own_items, has_item_methods, .. } = *uses;
        Self { needs_own_items, has_item_methods, methods: methods.collect() }
    }

    /// Leaves a scalar or an instance unshared, and shares an array or a map as read-only. Returns
    /// false if the variable must be shared in the usual way.
    #[inline]
    fn capture_without_copy(&self, machine: &mut Machine, slot: usize) -> bool {
        if !self.methods.iter().all(|(_, method)| method.is_native_method(machine)) {
            return false;
        }
        let variable = machine.slots.get_mut(slot);
        variable.unbox();
        if variable.changeable_scalar().is_some() || variable.instance.is_some() {
            return true;
        }
        let is_read_only = variable.has_table()
            && !self.needs_own_items
            && !(self.has_item_methods && machine.runtime.has_user_of_this.get())
            && !self.methods.iter().any(|(name, _)| holds_closure_named(&variable.value, name));
        if is_read_only {
            machine.slots.share_read_only(slot);
        }
        is_read_only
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
    /// The variable is the closure's own.
    Nil,
    Variable(usize),
    /// The closure calls this name, which may be that of a variable.
    IfClosure(usize),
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
                Capture::IfClosure(slot) => {
                    let slot = machine.slots.get_mut(slot);
                    if slot.state == State::Own && CaptureIfClosure::is_wanted(&slot.value) {
                        slot.value = slot.value.take().into_shared();
                        Some(slot)
                    } else {
                        None
                    }
                }
                Capture::Nil => None,
            };
            pointer.add_curry(match slot {
                None => Dynamic::UNIT,
                Some(slot)
                    if !slot.is_on_loan()
                        && !slot.value.is_locked()
                        && let Some(captured) = slot.copy() =>
                {
                    captured
                }
                Some(_) => return self.slow_path.value(machine),
            });
        }
        Ok(machine.held.keep(pointer.into()))
    }
}
