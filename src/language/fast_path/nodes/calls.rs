//! Calls such as `f(x, y)`.

use std::cell::Cell;
use std::rc::Rc;

use rhai::{Dynamic, FnCallExpr, FnCallHashes, Position};

use super::imported::ImportedName;
use super::native_calls::{NativeCall, evaluate_after};
use crate::language::direct_calls::{Binding, ShortCut};
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::containers::has_int;
use crate::language::fast_path::entry::CompiledFunction;
use crate::language::fast_path::machine::{CalledBy, Machine};
use crate::language::fast_path::runtime::BoundFunction;
use crate::language::fast_path::slot::Slot;
use crate::language::fast_path::term::{EarlyEnd, Evaluate, Flow, Term};
use crate::language::fast_path::value::{Value, is_in_use};

/// The name in a call, as a reference to the script function that the call would run instead of a native one.
pub struct ScriptName {
    binding: Binding,
    has_method: Rc<Cell<bool>>,
    hash: u64,
}

impl ScriptName {
    pub fn of(builder: &Builder, hashes: FnCallHashes) -> Option<Self> {
        if hashes.is_native_only() {
            return None;
        }
        let hash = hashes.script();
        let binding = builder.runtime.binding(hash);
        Some(Self { binding, has_method: builder.runtime.has_method(binding), hash })
    }

    #[inline(always)]
    pub fn function(&self, machine: &Machine) -> BoundFunction {
        self.or_imported(machine, machine.runtime.function(self.binding))
    }

    #[inline(always)]
    pub fn method(&self, machine: &Machine) -> BoundFunction {
        self.or_imported(machine, machine.runtime.method(self.binding))
    }

    /// Whether a call of a method by this name can only mean a native function.
    #[inline(always)]
    pub fn is_native_method(&self, machine: &Machine) -> bool {
        !self.has_method.get() && !self.is_imported(machine)
    }

    #[inline(always)]
    fn is_imported(&self, machine: &Machine) -> bool {
        let global = machine.global();
        global.num_imports() > 0 && global.contains_qualified_fn(self.hash)
    }

    #[inline(always)]
    fn or_imported(&self, machine: &Machine, own: BoundFunction) -> BoundFunction {
        match own {
            BoundFunction::None if self.is_imported(machine) => BoundFunction::LeftToRhai,
            own => own,
        }
    }
}

/// Whether an argument holds a captured variable that is in use, which Rhai calls a data race.
#[inline(always)]
pub fn has_data_race(arguments: &[Slot]) -> bool {
    arguments.iter().any(|slot| is_in_use(&slot.value))
}

pub fn function_call(builder: &mut Builder, call: FnCallExpr, position: Position) -> Term {
    FunctionCall::new(builder, call, position).into()
}

impl FunctionCall {
    pub fn new(builder: &mut Builder, call: FnCallExpr, position: Position) -> Self {
        let is_qualified = call.is_qualified();
        let name = ScriptName::of(builder, call.hashes);
        let imported = ImportedName::of(&call);
        let short_cut = builder.runtime.host.short_cuts.find(&call.name, call.args.len());
        let (call, arguments) = builder
            .borrowing(|builder| NativeCall::new(builder, call, position, Builder::argument));
        Self { name, is_qualified, imported, short_cut, call, arguments, position }
    }

    /// Whether a script has defined the function.
    #[inline(always)]
    pub fn is_defined(&self, machine: &Machine) -> bool {
        self.name
            .as_ref()
            .is_some_and(|name| !matches!(name.function(machine), BoundFunction::None))
    }

    /// Pushes all arguments, in the order in which they are written.
    #[inline(always)]
    pub fn push_arguments(&self, machine: &mut Machine) -> Flow<()> {
        if let Some(variable) = &self.call.variable {
            let place = machine.slots.push_missing();
            variable.pass(machine, place)?;
        }
        machine.push_all(&self.arguments)
    }
}

pub struct FunctionCall {
    name: Option<ScriptName>,
    is_qualified: bool,
    imported: Option<ImportedName>,
    short_cut: Option<ShortCut>,
    call: NativeCall,
    /// The arguments, without the first if that is a variable.
    arguments: Vec<Term>,
    position: Position,
}

impl Evaluate for FunctionCall {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        match &self.name {
            _ if self.is_qualified => self.call_imported(machine),
            Some(name) if name.has_method.get() => self.call_defined(machine, name),
            Some(name) if name.is_imported(machine) => self.call_imported(machine),
            _ => self.call_other(machine, true),
        }
    }
}

impl FunctionCall {
    #[inline(never)]
    fn call_defined(&self, machine: &mut Machine, name: &ScriptName) -> Flow<Value> {
        match machine.runtime.compiled(name.binding) {
            Some(function) => self.call_compiled(machine, &function, |_, stop| stop),
            None if self.is_defined(machine) => self.call_imported(machine),
            None => self.call_other(machine, true),
        }
    }

    #[inline(always)]
    fn call_compiled(
        &self,
        machine: &mut Machine,
        function: &CompiledFunction,
        on_failure: impl FnOnce(&Machine, EarlyEnd) -> EarlyEnd,
    ) -> Flow<Value> {
        let frame = machine.slots.height();
        if self.call.variable.is_some() {
            machine.slots.push_missing();
        }
        machine.push_all(&self.arguments)?;
        if let Some(variable) = &self.call.variable {
            variable.pass(machine, frame)?;
        }
        if has_data_race(machine.slots.starting_at(frame)) {
            return self.report_race(machine, frame);
        }
        let result = machine.call(function, frame, None, CalledBy::Name, self.position);
        result.map_err(|stop| on_failure(machine, stop))
    }

    #[inline(never)]
    fn call_imported(&self, machine: &mut Machine) -> Flow<Value> {
        let is_own = |name: &ScriptName| {
            !matches!(machine.runtime.function(name.binding), BoundFunction::None)
        };
        let is_hidden = !self.is_qualified && self.name.as_ref().is_some_and(is_own);
        if !is_hidden
            && let Some(name) = &self.imported
            && let Some((function, module)) = name.find(machine)
        {
            let rename = |machine: &Machine, stop| name.rename_error(machine, &module, stop);
            return self.call_compiled(machine, &function, rename);
        }
        self.call_other(machine, false)
    }

    #[inline(never)]
    fn call_other(&self, machine: &mut Machine, is_native: bool) -> Flow<Value> {
        let height = machine.slots.height();
        let result = self.call_with_values(machine, is_native);
        // This ends the loans of the arguments.
        machine.slots.truncate(height);
        result
    }

    #[inline(always)]
    fn call_with_values(&self, machine: &mut Machine, is_native: bool) -> Flow<Value> {
        let Some((first, rest)) = self.arguments.split_first() else {
            let only = self.call.variable.as_ref().and_then(|it| it.scalar(machine));
            return match only.and_then(|only| self.without_call(machine, None, only)) {
                Some(result) if is_native => Ok(result),
                _ => self.finish(machine, &mut [], is_native),
            };
        };
        let first = first.value(machine)?;
        if first.is_loan() && is_native && self.call.variable.is_none() {
            return self.call.with_borrowed_first(machine, first, rest);
        }
        match rest {
            [] => {
                if is_native && let Some(result) = self.without_call(machine, None, first) {
                    return Ok(result);
                }
                self.finish(machine, &mut [machine.held.take(first)], is_native)
            }
            [last] => {
                if first.is_held() {
                    let mut arguments = [machine.held.take(first), last.dynamic(machine)?];
                    return self.finish(machine, &mut arguments, is_native);
                }
                let last = last.value(machine)?;
                if is_native && let Some(result) = self.without_call(machine, Some(first), last) {
                    return Ok(result);
                }
                let mut arguments = [machine.held.take(first), machine.held.take(last)];
                self.finish(machine, &mut arguments, is_native)
            }
            _ => {
                let first = machine.held.take(first);
                let mut arguments = evaluate_after(machine, first, rest)?;
                self.finish(machine, &mut arguments, is_native)
            }
        }
    }

    #[inline(always)]
    fn finish(
        &self,
        machine: &mut Machine,
        arguments: &mut [Dynamic],
        is_native: bool,
    ) -> Flow<Value> {
        if !is_native {
            return self
                .call
                .slow_path
                .fill(arguments.iter_mut().map(Dynamic::take))
                .value(machine);
        }
        self.call.call_with(machine, arguments)
    }

    /// Returns the result if a short cut for small integers applies. `first` is the first of two arguments. It is
    /// `None` if there is only one argument, or if the first is a variable.
    #[inline(always)]
    fn without_call(&self, machine: &Machine, first: Option<Value>, last: Value) -> Option<Value> {
        let (last, variable) = (last.as_int()?, self.call.variable.as_ref());
        if self.call.is_contains {
            return has_int(&machine.slots.get(variable?.slot).value, last).map(Value::bool);
        }
        let short_cut = self.short_cut?;
        let first = match variable {
            Some(variable) => variable.scalar(machine)?.as_int()?,
            None => first.map_or(Some(last), Value::as_int)?,
        };
        match short_cut {
            ShortCut::Integer(function) => function(first, last).map(Value::int),
            ShortCut::Test(test) => Some(Value::bool(test(first, last))),
            ShortCut::Index | ShortCut::Item(_) | ShortCut::Fold(_) => None,
        }
    }

    #[cold]
    fn report_race(&self, machine: &mut Machine, frame: usize) -> Flow<Value> {
        let first_operand = frame + usize::from(self.call.variable.is_some());
        self.call.slow_path.fill_from(&mut machine.slots, first_operand);
        machine.slots.truncate(frame);
        self.call.slow_path.value(machine)
    }
}
