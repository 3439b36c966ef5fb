//! Builds the terms for the custom nodes that guesswork's rewrites and syntax put into the tree.

use std::rc::Rc;

use rhai::{Expr, Position};

use super::calls::ScriptName;
use super::closure_calls::closure_call;
use super::construction::construction;
use crate::language::fast_path::builder::{Builder, TailPosition};
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::mentions::THIS;
use crate::language::fast_path::native::{Access, NativeSite, Purpose};
use crate::language::fast_path::runtime::BoundFunction;
use crate::language::fast_path::slot::{Slot, State};
use crate::language::fast_path::slow_path::{Operands, SlowPath};
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::globals::Constant;
use crate::language::names::THIS_PARAMETER;
use crate::language::rewrites::{
    CallOrClosure, CallOrMethod, ConstantCopy, Construct, DeclareLocals, InModule, LostAssignment,
    UseBorrowedThis,
};
use crate::language::syntax::parser::is_puts;
use crate::language::tree::{node_in, only_input};

pub fn rewritten(builder: &mut Builder, mut node: Expr, place: TailPosition) -> Term {
    if let Some(locals) = node_in::<DeclareLocals>(&node) {
        let slots: Box<[_]> = locals.names.iter().map(|name| builder.slot(name)).collect();
        slots.iter().for_each(|&slot| builder.last_reads.declare(slot));
        let constants =
            locals.constants.iter().map(|it| (builder.slot(&it.name), it.clone())).collect();
        return WithLocals { slots, constants, body: builder.term_at(only_input(node), place) }
            .into();
    }
    if node_in::<ConstantCopy>(&node).is_some() {
        // The wrapper is not needed here, since a term's value is never marked as constant.
        return builder.term_at(only_input(node), place);
    }
    if node_in::<LostAssignment>(&node).is_some_and(|assignment| !assignment.is_lost()) {
        return builder.term_at(only_input(node), place);
    }
    if let Some(either) = node_in::<CallOrMethod>(&node)
        && let Expr::Custom(custom, _) = &mut node
        && let [as_written, as_method] = &mut custom.inputs[..]
    {
        let mut terms = builder
            .choice([as_written, as_method], |builder, call| builder.term(std::mem::take(call)));
        let (as_method, as_written) = (terms.remove(1), terms.remove(0));
        let name = ScriptName::of(builder, either.hashes)
            .expect("a written call may mean a script's function");
        return IfDefined { name, as_written, as_method }.into();
    }
    if let Some(either) = node_in::<CallOrClosure>(&node) {
        let Expr::FnCall(call, position) = only_input(node) else {
            unreachable!("it wraps a call")
        };
        return closure_call(builder, either, *call, position);
    }
    if let Some(construct) = node_in::<Construct>(&node) {
        return construction(builder, construct.0.clone(), node);
    }
    if node_in::<UseBorrowedThis>(&node).is_some() {
        let (loan, this) = (builder.slot(THIS_PARAMETER), builder.slot(THIS));
        return WithBorrowedThis { loan, this, body: builder.term_at(only_input(node), place) }
            .into();
    }
    if let Some(module) = node_in::<InModule>(&node) {
        return WithModule { module, body: builder.term_at(only_input(node), place) }.into();
    }
    if let Expr::Custom(custom, _) = &mut node
        && is_puts(custom)
        && let [value] = &mut custom.inputs[..]
    {
        let mut operands = Operands::default();
        let value = builder.operand(&mut operands, value);
        let site = NativeSite::new("puts".into(), Position::NONE, Purpose::Call);
        return Puts { value, site, slow_path: SlowPath::on_target(node, operands) }.into();
    }
    builder.left_to_rhai(node)
}

struct IfDefined {
    name: ScriptName,
    as_written: Term,
    as_method: Term,
}

impl Evaluate for IfDefined {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        match self.name.function(machine) {
            BoundFunction::None => self.as_method.value(machine),
            _ => self.as_written.value(machine),
        }
    }
}

struct WithLocals {
    slots: Box<[usize]>,
    constants: Box<[(usize, Rc<Constant>)]>,
    body: Term,
}

impl Evaluate for WithLocals {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        for &slot in &self.slots {
            let slot = machine.slots.get_mut(slot);
            // In a call written `f!()`, the slot may already hold the caller's variable. It is shared, so that its
            // value is not moved.
            if slot.state != State::Missing {
                slot.value = slot.take_value().into_shared();
            }
            slot.state = State::Own;
        }
        for (slot, constant) in &self.constants {
            let slot = machine.slots.get_mut(*slot);
            if slot.state == State::Missing
                && let Some(value) = constant.lend()
            {
                let state = if value.is_shared() { State::Lent } else { State::Own };
                *slot = Slot::new(value, state);
                slot.unbox();
            }
        }
        self.body.value(machine)
    }
}

struct WithBorrowedThis {
    loan: usize,
    this: usize,
    body: Term,
}

impl Evaluate for WithBorrowedThis {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        if machine.slots.get(self.this).state == State::Missing
            && let Some(this) = UseBorrowedThis::borrowed_value(&machine.slots.get(self.loan).value)
                .map_err(|error| machine.fail(error))?
        {
            *machine.slots.get_mut(self.this) = Slot::own(this);
        }
        self.body.value(machine)
    }
}

struct WithModule {
    module: Rc<InModule>,
    body: Term,
}

impl Evaluate for WithModule {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let outside = self.module.enter(machine.global_mut());
        let hid_source = std::mem::replace(&mut machine.hides_source, false);
        let result = self.body.value(machine);
        machine.hides_source = hid_source;
        outside.restore(machine.global_mut());
        result
    }
}

struct Puts {
    value: Term,
    site: NativeSite,
    slow_path: SlowPath,
}

impl Evaluate for Puts {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let mut value = self.value.dynamic(machine)?;
        let outcome = self.site.attempt(machine, Some(&mut value), &mut [], Access::Temporary);
        outcome.unwrap_or_else(|miss| {
            self.site.ask_rhai(machine, miss, self.slow_path.fill([value]), None)
        })
    }
}
