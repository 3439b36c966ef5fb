//! A call such as `f(x)`, where `f` may be a variable that holds a closure.

use std::rc::Rc;

use rhai::{FnCallExpr, FnPtr, Position};

use super::calls::FunctionCall;
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::machine::{CalledBy, Machine};
use crate::language::fast_path::mentions::Mentioned;
use crate::language::fast_path::pointers::KnownClosures;
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::rewrites::CallOrClosure;

pub fn closure_call(
    builder: &mut Builder,
    either: Rc<CallOrClosure>,
    mut call: FnCallExpr,
    position: Position,
) -> Term {
    let argument_count = call.args.len();
    // A closure reads its first argument before the others, but a function reads it after them. So if the others
    // mention that variable too, the call is built like a loop's body, where no read counts as the last.
    let is_named_again = call.args.split_first_mut().is_some_and(|(first, others)| {
        let others = Mentioned::collect_and_unindex_in(others);
        builder.variable(first).is_some_and(|first| others.names.contains(&first.name))
    });
    let build = |builder: &mut Builder| FunctionCall::new(builder, call, position);
    let call = if is_named_again { builder.repeated(build) } else { build(builder) };
    let slot = builder.slot(&either.name);
    ClosureCall { slot, either, call, argument_count, closures: KnownClosures::default(), position }
        .into()
}

struct ClosureCall {
    slot: usize,
    either: Rc<CallOrClosure>,
    call: FunctionCall,
    argument_count: usize,
    closures: KnownClosures,
    position: Position,
}

impl Evaluate for ClosureCall {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let variable = &machine.slots.get(self.slot).value;
        if !variable.is_fnptr() || self.call.is_defined(machine) {
            return self.call.value(machine);
        }
        let frame = machine.slots.height();
        let find = |machine: &mut Machine, variable: &mut rhai::Dynamic| {
            let pointer = variable.read_lock::<FnPtr>()?;
            self.closures.start_call(machine, &pointer, self.argument_count)
        };
        if !self.either.is_built_in
            && let Some(Some(function)) = machine.with_value(self.slot, find)
        {
            self.call.push_arguments(machine)?;
            return machine.call(&function, frame, None, CalledBy::Pointer, self.position);
        }
        let closure = machine.slots.get(self.slot).value.flatten_clone().cast::<FnPtr>();
        self.call.push_arguments(machine)?;
        let places = frame..machine.slots.height();
        let mut arguments: Vec<_> =
            places.map(|place| machine.slots.at(place).take_value()).collect();
        machine.slots.truncate(frame);
        let engine = machine.engine;
        let result = machine.call_out(0, |global| {
            let context = (engine, &*self.either.name, None, &*global, self.position).into();
            self.either.call(&context, &closure, &mut arguments)
        });
        result.map(|value| machine.held.keep(value)).map_err(|error| machine.fail(error))
    }
}
